// The variables, constants and memory objects of one kernel, as OpenCL C.
//
// A vector or an aggregate is one variable for each of its scalars, its *leaves*. An integer is
// unsigned, with zeros above its width; one of 65 to 128 bits is a ulong2.
#pragma once

#include "targets/opencl/address_spaces.h"
#include "targets/opencl/constant_pool.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/Twine.h>
#include <llvm/IR/Value.h>

#include <set>
#include <string>

namespace llvm {
class APInt;
} // namespace llvm

namespace offramp::opencl {

llvm::SmallVector<llvm::Type *, 4> leavesOf(llvm::Type *type);
std::string integerLiteral(const llvm::APInt &value);

class Values {
public:
  Values(const llvm::Function &kernel, Spaces inherited, ConstantPool &constants)
      : spaces(kernel, inherited), constants(constants) {}

  /// Of a scalar in memory or in an aggregate, where a pointer is tagged.
  std::string typeName(llvm::Type *scalar);

  /// The variable of an instruction or a parameter. A phi has a second one, which its edges set.
  std::string variable(const llvm::Value &value, unsigned leaf = 0);
  std::string incoming(const llvm::Value &phi, unsigned leaf);

  /// An operand, tagged if it is a pointer.
  std::string get(const llvm::Value &value, unsigned leaf = 0);
  /// A pointer in the form of one that can point into `wanted`.
  std::string pointer(const llvm::Value &value, Spaces wanted);
  /// An operand in the form that `result` has.
  std::string getLike(const llvm::Value &value, const llvm::Value &result, unsigned leaf);
  /// A tagged pointer that is known to point into `space`.
  std::string untag(const std::string &tagged, Space space);

  Spaces spacesOf(const llvm::Value &pointer) const { return spaces.of(pointer); }

  /// Of everything that was named so far.
  std::string declarations();

  /// Only the first reason is kept. The text that follows a refusal is of no use.
  std::string refuse(const llvm::Twine &reason);
  const std::string &limit() const { return firstReason; }

  void require(llvm::StringRef extension) { requiredExtensions.insert(extension); }
  const std::set<llvm::StringRef> &extensions() const { return requiredExtensions; }

private:
  std::string constant(const llvm::Constant &value, unsigned leaf);
  std::string object(const llvm::Value &value);
  std::string arena(Space space);
  std::string objectDeclarations(Space space);

  AddressSpaces spaces;
  ConstantPool &constants;
  llvm::MapVector<const llvm::Value *, unsigned> variables;
  llvm::MapVector<const llvm::Value *, unsigned> objects;
  Spaces arenas = 0;
  bool usesLaunchShared = false;
  std::set<llvm::StringRef> requiredExtensions;
  std::string firstReason;
};

} // namespace offramp::opencl
