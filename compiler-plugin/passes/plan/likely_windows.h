// Guesses the radius of a window whose size is known only at run time:
//
//     for (y = -r; y <= r; y++)
//       for (x = -r; x <= r; x++) sum += in[j + y][i + x];     ->   r is probably 1, 2, 3 or 4
//
// With a constant radius the loops unroll, and neighbouring results share their loads. The launch
// checks each guess, so a wrong one costs only compile time.
#pragma once

#include "passes/plan/likely_extents.h"

namespace offramp {

/// The values of the parameters for each likely radius. Empty unless a window slides along two or
/// more loops, as a narrow one along a single loop needs no help.
std::vector<llvm::SmallVector<LikelyValue>> guessWindows(Loops &loops);

} // namespace offramp
