// What each parameter of a piece or of a kernel stands for.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/IR/Function.h>

namespace offramp {

enum class Role : uint8_t {
  // A piece has these.
  /// The region's word `index`.
  Word,
  /// The device address of the region's argument or global `index`.
  Address,
  /// The offramp_status through which it reports a failure.
  Status,
  /// Device memory that lasts from the region's first kernel to its last.
  Carry,
  /// A value that the host has worked out between two pieces.
  HostValue,

  // A kernel may add these. The first three are as in enum offramp_parameter_kind.
  Scratch,

  Done,
  /// The shared memory that is sized at launch. Only on a GPU.
  Shared,
  /// i64: the first byte of argument `index` that is mapped, relative to its address.
  SectionBegin,
  /// i64: the bytes that are mapped from there on, or UINT64_MAX if that is not known.
  SectionSize,
  /// i64: the device's multiprocessors, or its CPU threads.
  ComputeUnits,
  /// i64, only on a CPU: the gang's number along dimension `index`, and how many there are.
  Gang,
  Gangs
};

struct Parameter {
  Role role;
  unsigned index = 0;

  bool operator==(const Parameter &) const = default;
  /// Whether `drive` has its value before the launch.
  bool isKnownToHost() const { return role == Role::Word || role == Role::Address || isExtra(); }
  /// Whether it travels in offramp_launch_request::extra.
  bool isExtra() const {
    return role == Role::HostValue || role == Role::SectionBegin || role == Role::SectionSize ||
           role == Role::ComputeUnits;
  }
};

/// A function with the role of each of its parameters.
class Signature {
public:
  Signature(llvm::Function &function, llvm::ArrayRef<Parameter> parameters);

  llvm::Function &function() const { return *owner; }
  const Parameter &of(const llvm::Argument &argument) const;
  /// The function must have that parameter.
  llvm::Argument *find(Role role, unsigned index = 0) const;
  /// Its place in offramp_launch_request::extra.
  unsigned extraSlotOf(const llvm::Argument &argument) const;

  /// A copy of the function that also takes `more`. Those that stay unused cost a launch nothing.
  Signature cloneWith(llvm::ArrayRef<Parameter> more) const;

private:
  llvm::Function *owner;
  llvm::SmallVector<Parameter, 0> parameters;
};

} // namespace offramp
