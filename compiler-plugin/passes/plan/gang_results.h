// What the outermost loops of a `parallel` region leave in storage that each gang has to itself.
// If the gangs share such a loop, each holds only its own iterations' part.
#pragma once

#include "passes/analysis/legality.h"

namespace offramp {

/// Is asked about the loops in their order in the region. A variable is a local in memory, or a
/// header phi.
class GangResults {
public:
  explicit GangResults(Loops &loops) : loops(loops) {}

  /// Whether the loop makes sense only if every gang runs all of it: it prepares the gang's own
  /// data, or hands the gang's totals in.
  bool isForEachGang(llvm::Loop &loop, const LoopDirective &clauses, const Legality &legality);

  /// Notes that the gangs share the loop. Returns the variables that later code needs whole.
  llvm::SmallVector<llvm::Value *> share(llvm::Loop &loop, const Legality &legality);

private:
  Loops &loops;
  /// The variables in which each gang has gathered its own iterations, for later code to merge.
  llvm::SmallVector<llvm::Value *> partialTotals;
};

} // namespace offramp
