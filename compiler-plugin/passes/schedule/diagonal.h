// Takes the test of a diagonal out of a nest's body, and leaves it to the tiles:
//
//     for (i...) for (j...)                  for (tiles that reach the triangle)
//       if (j <= i) for (k...) ...     ->      for (k...) ...   (threads beyond it take part, on
//       zeros)
//
// The threads of a gang then go through the inner loops together, and can stage what they share.
// The test must stand around all the body's effects, and compare the iteration numbers of two
// loops.
#pragma once

#include "passes/extract/optimiser.h"
#include "passes/schedule/loop_tree.h"

namespace offramp {

/// Whether the body has such a test, around a loop.
bool testsDiagonal(const LoopTree &tree);

/// Changes the nest of `call`, whose body nothing else may use, and sets its `diagonal`.
void liftDiagonal(llvm::CallInst &call, NestTable &nests, Optimiser &optimiser);

} // namespace offramp
