// What the threads of a team must share, and where they must take turns.
//
// Between parallel loops every thread of a team runs the same code on the same values, so nothing
// needs to be handed to the lanes. A local that only such code writes is simply repeated in each
// thread. Every other effect is left to the team's first thread, between two barriers.
#pragma once

#include "passes/plan/nest.h"

namespace offramp {

struct Ownership {
  Team team = Team::Thread;
  /// For a local: each thread has a copy. For an effect: no other thread can notice its order.
  bool isLoose = false;
};

/// Tags the locals of the kernel's tree, and the effects that one thread has for its team. Settles
/// the nests' barriers and which of their reductions are private.
void markSharing(llvm::Function &kernel, NestTable &nests);

std::optional<Ownership> ownershipOf(const llvm::Instruction &instruction);

} // namespace offramp
