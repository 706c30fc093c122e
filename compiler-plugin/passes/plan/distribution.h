// Loop distribution. Where a few iterations each make several long passes, it gives each pass a
// nest of its own, which all the gangs can share:
//
//     for (j...) {                          for (j...) { s = 0; for (i...) s += a[i][j];
//       s = 0;                                           kept[j] = s; }
//       for (i...) s += a[i][j];      ->    for (j...) { s = kept[j];
//       for (i...) a[i][j] /= s; }                       for (i...) a[i][j] /= s; }
//
// The iterations must be independent, and only small locals and numbers may pass from one part to
// the next. Each nest must then be a kernel, and the arrays that keep those last between them.
#pragma once

#include "passes/plan/restructure.h"

namespace offramp {

/// Whether the function has a loop of that shape. `isSplit` says that each nest is a kernel anyway.
bool hasLongPasses(Subscripts &subscripts, bool isSplit);

/// Splits the first pass off one loop, if there is any. The assumptions include the counts for
/// which that pays, unless it is `forAnyCounts`, so the region needs a fast version without them
/// too. They may name values of the blocks that this leaves unreachable.
std::optional<Restructuring> distributeLoop(Subscripts &subscripts, bool forAnyCounts);

} // namespace offramp
