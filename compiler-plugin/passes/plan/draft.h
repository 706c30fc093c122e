// A nest that has been chosen, while its loops are still in their function.
#pragma once

#include "passes/analysis/legality.h"
#include "passes/plan/nest.h"

#include <vector>

namespace offramp {

struct Draft {
  struct Member {
    llvm::BasicBlock *header = nullptr;
    llvm::BasicBlock *latch = nullptr;
    llvm::BasicBlock *exit = nullptr;
    /// Available before the nest, like the starts and steps of `inductions`.
    llvm::Value *count = nullptr;
    llvm::SmallVector<Induction, 2> inductions;
    /// Those whose start or step depends on an outer loop of the nest.
    llvm::SmallVector<Induction, 0> dependentInductions;
    /// Stands for the iteration number.
    llvm::Instruction *iteration = nullptr;
  };

  struct Reduced : LoopReduction {
    NestReduction::Delivery delivery = NestReduction::Direct;
  };

  /// Its terminator leads to `entry`, the first block of the nest.
  llvm::BasicBlock *before = nullptr;
  llvm::BasicBlock *entry = nullptr;
  llvm::BasicBlock *exit = nullptr;
  llvm::SmallVector<Member, 0> members;
  /// The code around an inner loop must run even if that loop does not.
  bool visitsEmptyLoops = false;
  bool joinsGangs = false;
  Distribution distribution;
  llvm::SmallVector<Reduced, 0> reductions;
  /// The locals of which each iteration has its own.
  llvm::SmallVector<llvm::AllocaInst *> privates;
  std::vector<Draft> children;
};

} // namespace offramp
