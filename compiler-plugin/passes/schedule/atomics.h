// The atomic additions that threads may combine before they reach memory.
//
// Atomic operations have no order among iterations, so adding their operands first gives a result
// that some order would have given, apart from the rounding that any order changes.
#pragma once

#include "passes/schedule/loop_tree.h"

namespace offramp {

/// An atomic addition or subtraction of at least 32 bits whose result is not used.
bool isBlindAddition(const Access &access);
/// What the operation adds, which for a subtraction is the negated operand.
llvm::Value *addendOf(llvm::IRBuilderBase &builder, llvm::AtomicRMWInst &update);
llvm::Value *createSum(llvm::IRBuilderBase &builder, llvm::Value *a, llvm::Value *b);

/// The reduction that the operation is a step of, if its result is not used.
std::optional<Reduction> blindReductionOf(const Access &access);
/// The steps of one such reduction at a fixed address that no other access of the body can touch.
llvm::SmallVector<llvm::AtomicRMWInst *> findAtomicTotal(const LoopTree &tree);

/// An addition to an integer, whose result is used, and which no other access of the body can
/// touch. An iteration reaches it at most once, and can tell beforehand whether it will.
struct Counter {
  llvm::AtomicRMWInst *update = nullptr;
  /// Otherwise it lies in an array that is an input, and iterations may choose the same element.
  bool isFixed = true;
};

/// At most one of them is not fixed.
llvm::SmallVector<Counter> findCounters(const LoopTree &tree);
/// The blind additions whose addresses neighbouring iterations of `loop` may share.
llvm::SmallVector<llvm::AtomicRMWInst *> findRuns(const LoopTree &tree, unsigned loop);
/// The parameters of the piece that alias nothing, and that it uses only for blind additions.
llvm::SmallVector<unsigned, 1> findHistograms(llvm::Function &piece, NestTable &nests);

} // namespace offramp
