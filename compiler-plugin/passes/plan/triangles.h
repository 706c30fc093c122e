// Turns a triangular nest into a rectangular one with a test, so that its loops can be collapsed:
//
//     for (i = 0; i < n; i++)              for (i = 0; i < n; i++)
//       for (j = i; j < n; j++) S;   ->      for (j = 0; j < n; j++) if (j >= i) S;
//
// Any thread must be free to take any iteration of either loop, and the code between them may have
// no effect. The inner count must change by one from each row to the next.
#pragma once

#include "passes/plan/restructure.h"

namespace offramp {

/// Changes one nest, if there is any whose body holds a loop, as only such a one gains from tiles.
/// `isSplit` says that each nest will be a kernel.
std::optional<Restructuring> squareTriangle(Subscripts &subscripts, bool isSplit);

} // namespace offramp
