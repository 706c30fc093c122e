// Leaves each effect that markSharing has given to a team to the team's first thread:
//
//     x = 1;   ->   barrier;  if (first) x = 1;  barrier;
#pragma once

#include "passes/kernel/threads.h"

namespace offramp {

void guardTeamEffects(llvm::Function &function, Threads &threads);

} // namespace offramp
