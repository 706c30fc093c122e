// Expressions without effects, which can be computed again somewhere else.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/IR/IRBuilder.h>

namespace offramp {

/// Arithmetic that gives the same bits on the host and on every device.
bool isPortableArithmetic(const llvm::Instruction &instruction);

/// Whether `value` is portable arithmetic on constants and on values that `isLeaf` accepts. A phi
/// that joins the arms of an `if` counts as a select.
bool isFunctionOf(llvm::Value *value, llvm::function_ref<bool(llvm::Value *)> isLeaf);

/// Whether `value` is a function of parameters that are not pointers, and so known at launch.
bool isKnownAtLaunch(llvm::Value *value);

/// Computes a value for which isFunctionOf holds at the builder's position. The copy cannot trap
/// even where the original would not have run. `leaf` gives a leaf's replacement, or null for a
/// value that is not a leaf.
llvm::Value *recompute(llvm::Value *value, llvm::IRBuilderBase &builder,
                       llvm::function_ref<llvm::Value *(llvm::Value *)> leaf);

/// The same for a function of parameters, given the value of each.
llvm::Value *recomputeFrom(llvm::Value *value, llvm::IRBuilderBase &builder,
                           llvm::ArrayRef<llvm::Value *> parameters);

} // namespace offramp
