// The kernels that each piece of a region becomes, of which a launch picks one.
//
//     piece(words...)   =>   on a GPU:  tiled, for large counts; otherwise general
//                            on a CPU:  histogram, if the counters fit; otherwise general
//
// All variants of a piece must have the same effect wherever their conditions hold.
#pragma once

#include "passes/kernel/kernel.h"
#include "passes/plan/version.h"

namespace offramp {

/// A kernel, with what its descriptor and its launch need to know.
struct Variant {
  /// Of its strategy, in lower case. OFFRAMP_SKIP_VARIANTS knows it by this.
  std::string name;
  const TargetTraits *target = nullptr;
  /// Its conditions, block and gangs are in `kernel.requirements`.
  Kernel kernel;
  /// enum offramp_kernel_flag.
  uint32_t flags = 0;
  Place place{};
  /// Its place among the region's variants.
  unsigned index = 0;
  /// Another variant for its target follows it.
  bool isOptional = false;
  /// It is the one that most launches take, and worth tuning to the processor.
  bool isHot = false;
  /// It runs so seldom that its speed matters less than the time to compile it.
  bool isRare = false;
};

/// The choice among the variants of one piece.
struct Dispatch {
  /// Of the piece, from the host's part of the region.
  llvm::CallInst *call = nullptr;
  bool isOneGang = false;
  /// A launch tries those of its target in order, and takes the first whose conditions hold and
  /// that the device can run. The last of each target has no conditions.
  llvm::SmallVector<Variant, 0> variants;
};

/// Schedules each piece of the version for each target. `variantCount` counts the region's
/// variants. Nothing after an error.
std::optional<std::vector<Dispatch>> planDispatches(const Version &version,
                                                    const VersionRequest &request,
                                                    llvm::ArrayRef<const TargetTraits *> targets,
                                                    unsigned &variantCount);

} // namespace offramp
