// Takes the scalars that a parallel loop carries out of its header.
#pragma once

#include "passes/plan/draft.h"

namespace offramp {

/// Leaves `loop`, the outermost of the draft, with no phis but inductions that are used only inside
/// it. Reductions and last values become the draft's reductions. Changes no blocks.
void detachScalars(llvm::Loop &loop, Draft &draft, Loops &loops);

} // namespace offramp
