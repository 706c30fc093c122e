// What one instruction does to memory.
#pragma once

#include <llvm/ADT/SmallVector.h>
#include <llvm/Analysis/MemoryLocation.h>
#include <llvm/IR/Instruction.h>

#include <cstdint>
#include <optional>
#include <string>

namespace offramp {

struct Access {
  llvm::Instruction *instruction = nullptr;
  /// Null, like `base`, for a call that may touch anything.
  llvm::Use *pointer = nullptr;
  /// The object that `pointer` points into, or the value behind which that is hidden.
  llvm::Value *base = nullptr;
  std::optional<int64_t> size;
  bool reads = false;
  bool writes = false;

  bool isAtomic() const { return instruction->isAtomic(); }
};

/// A reduction marker reads and writes its original. The other markers touch nothing.
llvm::SmallVector<Access, 2> accessesOf(llvm::Instruction &instruction);
llvm::SmallVector<Access, 0> accessesOf(llvm::Function &function);

/// Whether it has a fence, or an atomic operation that orders other accesses. No access of such a
/// function may be put off or brought forward.
bool ordersMemory(const llvm::Function &function);

/// All of the access's base, which must not be null, as memory of the type that it accesses.
llvm::MemoryLocation anywhereIn(const Access &access);

/// Whether the two lie at a constant distance that keeps them apart, as two members of a struct do.
bool areApart(const Access &a, const Access &b);

llvm::Value *baseOf(llvm::Value *pointer);

/// The user's name for a value, as far as it has survived optimisation.
std::string sourceName(const llvm::Value &value);
bool hasSourceName(const llvm::Value &value);

} // namespace offramp
