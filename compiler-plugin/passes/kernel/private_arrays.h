// Layouts for the arrays that each thread has to itself, so that a warp's accesses to them combine.
#pragma once

#include "passes/ir/emitter.h"

#include <llvm/IR/Instructions.h>

namespace offramp {

/// The size of every access to `array`, if they are all plain loads and stores of one size, through
/// addresses that are plain offsets into it; otherwise 0.
uint64_t uniformAccessSize(llvm::AllocaInst &array);

/// Moves element e of the array to `first + e * pitch`. It must have a uniform access size.
void interleave(llvm::AllocaInst &array, llvm::Value *first, llvm::Value *pitch);

/// Takes back what the accesses assume of the array's alignment beyond their own sizes. Returns the
/// alignment that they still need, or nothing if its address goes where that cannot be done.
std::optional<llvm::Align> relaxAlignment(llvm::AllocaInst &array);

} // namespace offramp
