// The reductions of a `parallel` region that span its gangs.
#pragma once

#include "passes/plan/planner.h"

namespace offramp {

/// Wraps the plan's nests in one of no loops that holds the region's own reductions, and those of
/// gang loops into variables that the gangs share. Asks for one gang if the region reads such a
/// result, which is complete only when all gangs have ended.
void gatherRegionReductions(llvm::Function &function, Plan &plan, const Region &region,
                            Loops &loops);

} // namespace offramp
