// The kernels that one piece of a region becomes, and the host code that launches one of them.
#pragma once

#include "passes/kernel/kernel.h"
#include "passes/plan/version.h"

namespace offramp {

/// A kernel, with what its descriptor and its launch need to know.
struct Variant {
  Kernel kernel;
  bool forGpu = true;
  /// The argument that it counts into through a window.
  std::optional<unsigned> counters;
  /// enum offramp_kernel_flag.
  uint32_t flags = 0;
  Place place;
  /// Its place among the region's kernels.
  unsigned index = 0;
  /// It is the one that most launches take, and worth tuning to the processor.
  bool isHot = false;
  bool isRare = false;
};

struct Launch {
  llvm::CallInst *call = nullptr;
  bool isOneGang = false;
  llvm::SmallVector<Variant, 0> variants;
};

/// Schedules each piece of the version. `kernelCount` counts the region's kernels. Nothing after an
/// error.
std::optional<std::vector<Launch>>
planLaunches(const Version &version, const VersionRequest &request, unsigned &kernelCount);

/// For a load of a kernel that the host can repeat from its own copy of an object: the object's
/// argument and the offset in it.
std::optional<std::pair<unsigned, int64_t>> hostCopyOf(llvm::Value *value,
                                                       const VersionRequest &request);

/// Whether the host can tell a kernel's value, or estimate it through hostCopyOf.
bool isForeseeable(llvm::Value *value, const VersionRequest &request);

} // namespace offramp
