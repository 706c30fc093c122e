// Keeps what is known of an array's aliasing in a kernel whose threads meet at barriers.
#pragma once

#include "passes/analysis/pointer_uses.h"

namespace offramp {

/// LLVM takes `noalias` on a parameter to mean that not even a barrier changes the memory. This
/// removes it, and says instead that the loads and stores through it meet no other load or store.
void weakenNoAlias(llvm::Argument &parameter, const PointerUses &uses);

} // namespace offramp
