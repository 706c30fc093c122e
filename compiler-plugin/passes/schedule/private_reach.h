// Finds the part of a private array that a launch uses, which often is far less than was declared:
//
//     double c[MOST_LEVELS];                     double c[min(levels, MOST_LEVELS)];
//     for (k = 0; k < levels; k++) c[k] ...  ->  for (k = 0; k < levels; k++) c[k] ...
//
// Every access must be affine in the body's own loops, and the array's address may go nowhere else.
#pragma once

#include "passes/schedule/loop_tree.h"

namespace offramp {

/// Whether shortenPrivates would change an array. `call` stands for the tree's nest.
bool canShortenPrivates(const LoopTree &tree, const llvm::CallInst &call);

/// Gives such arrays sizes that are known at launch. The tree no longer holds after that.
void shortenPrivates(const LoopTree &tree, const llvm::CallInst &call);

} // namespace offramp
