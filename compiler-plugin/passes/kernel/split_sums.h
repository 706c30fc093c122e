// Shares a few long sums among all the gangs:
//
//     for (c...) {                     gang (tile of c, slice of r):  part = sum of its slice
//       s = 0;                         the gang that ends last, for each c of its tiles:
//       for (r...) s += a[r][c];   ->    s = 0;
//       total[c] = s;                    s += the parts, in the order of their slices;
//     }                                  total[c] = s;
//
// The first step runs the body's prefix up to the sum, and the second runs the whole body. With
// a jam of the outer nest, a thread sums a block of results, which share their loads.
#pragma once

#include "passes/kernel/launch_requirements.h"
#include "passes/kernel/storage.h"
#include "passes/kernel/walk.h"
#include "passes/schedule/piece_forms.h"

namespace offramp {

struct SplitOptions {
  const Schedule &schedule;
  const PieceForm::Entry &sum;
  Storage &storage;
  llvm::Value *computeUnits;
  /// Whether a launch should look at the counts before it takes the kernel.
  bool hasPreference;
};

/// `walk` is of the outer nest.
void walkSplitSums(const Walk &walk, const SplitOptions &options, LaunchRequirements &requirements);

} // namespace offramp
