// Sees a reduction into an array as one scalar reduction for each of its elements.
//
//     loop reduction(+:total[0:n])               loop
//     for (r...)                          ->     for (c...)
//       for (c...) total[c] += a[r][c];            loop reduction(+:total[c])
//                                                  for (r...) total[c] += a[r][c];
//
// No thread then needs a copy of the array. The region must write nothing else, and its loops must
// be such that the dependence test alone allows the interchange and finds the scalar reduction.
#pragma once

#include "passes/extract/optimiser.h"

namespace offramp {

/// Whether the region, with its markers lowered to their serial meaning, comes to that form.
bool becomesColumnSums(llvm::Function &region, Optimiser &optimiser);

} // namespace offramp
