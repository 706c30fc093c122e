// The least value of a polynomial over all the iterations of a loop tree, which a launch works out.
#pragma once

#include "passes/schedule/loop_tree.h"

namespace offramp {

/// Whether it is linear in the iteration numbers, and otherwise known where the nest is called.
bool hasBoxMinimum(const Polynomial &polynomial, const LoopTree &tree);

/// `operands` are those of the nest's first iteration, and `counts` those of its loops.
llvm::Value *emitBoxMinimum(Polynomial polynomial, const LoopTree &tree,
                            llvm::IRBuilderBase &builder, llvm::ArrayRef<llvm::Value *> operands,
                            llvm::ArrayRef<llvm::Value *> counts);

/// The same for the count of any of the tree's loops that is known there.
llvm::Value *emitCount(unsigned loop, const LoopTree &tree, llvm::IRBuilderBase &builder,
                       llvm::ArrayRef<llvm::Value *> operands,
                       llvm::ArrayRef<llvm::Value *> counts);

} // namespace offramp
