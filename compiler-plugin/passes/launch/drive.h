// The host function that chooses a version of a region and launches its kernels.
#pragma once

#include "passes/launch/launch.h"

namespace offramp {

struct PlannedVersion {
  Version version;
  std::vector<Launch> launches;
};

/// Builds offramp_region_code::drive out of the versions' functions. `kernels` is the region's
/// array of descriptors.
llvm::Function *buildDrive(llvm::ArrayRef<PlannedVersion> versions, llvm::GlobalVariable &kernels,
                           const VersionRequest &request);

} // namespace offramp
