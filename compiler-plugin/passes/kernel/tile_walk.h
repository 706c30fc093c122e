// Gives each gang a tile of a nest, which all its threads go through together, so that they can
// meet at barriers. At the nest's edges, the threads that have no iteration run the body all the
// same, on zeros and with its accesses left out.
#pragma once

#include "passes/kernel/launch_requirements.h"
#include "passes/kernel/walk.h"

namespace offramp {

struct TileWalkOptions {
  const Schedule &schedule;
  /// The gangs will be just as many as the tiles.
  bool isExact = false;
  /// The least number of tiles that makes the kernel worth launching, or null.
  llvm::Value *leastTiles = nullptr;
  /// Each loop must also fill over half of a tile, as a later kernel has smaller ones.
  bool isChoosy = false;
  llvm::function_ref<bool(llvm::Value *)> hostCanEstimate;
};

void walkInTiles(const Walk &walk, const TileWalkOptions &options,
                 LaunchRequirements &requirements);

} // namespace offramp
