// The host function that chooses a version of a region and launches its kernels.
//
//     version 1, version 2   =>   void drive(offramp_region *region) {
//                                   if (region->disjoint && check(words...)) return version1(...);
//                                   version2(words..., region);
//                                 }
//
// A version's function must hold only what the host can run: arithmetic, branches, calls of its
// pieces and fetches from the carry.
#pragma once

#include "passes/launch/variants.h"

namespace offramp {

struct PlannedVersion {
  Version version;
  std::vector<Dispatch> dispatches;
};

/// Builds offramp_region_code::drive out of the versions' functions. `descriptors` is the
/// region's array of offramp_variant.
llvm::Function *buildDrive(llvm::ArrayRef<PlannedVersion> versions,
                           llvm::GlobalVariable &descriptors, const VersionRequest &request);

} // namespace offramp
