// Takes the loads of a sequential loop in batches, so that one thread has many in flight:
//
//     for (k...)                    for (batch of k) {
//       u[k + 1] += u[k];     ->      last = u[first k];
//                                     for (k in batch) next[k] = u[k + 1];
//                                     for (k in batch) u[k + 1] = last = next[k] + last; }
//
// A load must run in every iteration, and no store of an earlier iteration may reach its element.
// One that reads what the iteration before has stored takes that value instead. The loop
// itself stays, for what is left after the last whole batch.
#pragma once

#include "passes/schedule/loop_tree.h"

namespace offramp {

struct Prefetch {
  const ReferenceGroup *group = nullptr;
  llvm::LoadInst *load = nullptr;
  /// Set if the load reads what this stored in the iteration before.
  llvm::StoreInst *source = nullptr;
};

/// The loads of innermost sequential loops that can be taken early, and that differ between
/// threads.
llvm::SmallVector<Prefetch> findPrefetches(const LoopTree &tree);

/// Changes the body of `tree`, which then no longer holds.
void prefetchLoads(const LoopTree &tree, unsigned batch);

} // namespace offramp
