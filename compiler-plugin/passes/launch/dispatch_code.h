// The host code that picks one variant of a piece and launches it.
//
//     piece(words...);   =>   if (region->target == OFFRAMP_TARGET_GPU) {
//                               if (!(condition && offramp_launch_variant(region, &first, ...)))
//                                 offramp_launch_variant(region, &last, ...);
//                             } else ...
//
// It computes a kernel's conditions and sizes again on the host; see host_evaluation.h. What the
// host cannot compute is unknown, and an unknown condition is false.
#pragma once

#include "passes/launch/variants.h"

namespace offramp {

/// Replaces the dispatch's call, which is in a host function by now. `region` is that function's
/// offramp_region, and `descriptors` is the region's array of offramp_variant.
void writeDispatch(const Dispatch &dispatch, llvm::Value *region, llvm::GlobalVariable &descriptors,
                   const VersionRequest &request);

} // namespace offramp
