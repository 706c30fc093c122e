// Carries out a StagingPlan in a copy of a nest's body whose parameters stand for a tile's corner.
#pragma once

#include "passes/kernel/threads.h"
#include "passes/schedule/staging_plan.h"

namespace offramp {

/// A gang's tile, as its body sees it. Each value is an i32.
struct Tile {
  /// For each loop of the nest: the iterations that exist in this tile, and the one that is being
  /// run.
  llvm::SmallVector<llvm::Value *, 3> extents;
  llvm::SmallVector<llvm::Value *, 3> places;
  unsigned threads = 1;
  /// No other tile has used the gang's shared memory.
  bool isFirst = false;
};

/// Afterwards `tree` no longer describes the body. `staged` gains the accesses to the buffers.
void stageAccesses(const LoopTree &tree, const StagingPlan &plan, const Tile &tile,
                   Threads &threads, llvm::SmallPtrSetImpl<const llvm::Instruction *> &staged);

/// An i1 that says whether the plan is right for the nest whose first iteration has these operands
/// and whose loops have these counts.
llvm::Value *emitStagingCondition(const LoopTree &tree, const StagingPlan &plan,
                                  llvm::IRBuilderBase &builder,
                                  llvm::ArrayRef<llvm::Value *> operands,
                                  llvm::ArrayRef<llvm::Value *> counts);

} // namespace offramp
