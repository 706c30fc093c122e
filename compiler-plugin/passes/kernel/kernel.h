// A piece of a region, scheduled for one kind of device.
#pragma once

#include "passes/kernel/walk.h"

namespace offramp {

/// The parameters that a kernel has after those of its piece. The last six place a CPU's gang.
enum HiddenParameter : uint8_t {
  ScratchParameter,
  StripParameter,
  DoneParameter,
  WindowBeginParameter,
  WindowSizeParameter,
  PlaceParameters,
  HiddenParameterCount = PlaceParameters + 6
};

struct KernelOptions {
  bool forGpu = true;
  /// The user has said how many gangs there are, so they cannot be arranged in a grid.
  bool hasFixedGangs = false;
  /// Nothing of the region runs after this kernel.
  bool isLast = false;
  /// It has loops to share out, and is not of a region's second version.
  bool isHot = false;
  /// From findCounters, to count in a window.
  const llvm::Argument *counters = nullptr;
  /// Whether the host can tell a value of the kernel, or at least estimate it, before the launch.
  llvm::function_ref<bool(llvm::Value *)> isForeseeable;
  Place place;
};

struct Kernel {
  llvm::Function *function = nullptr;
  ShapeWishes wishes{};
  /// The scratch bytes for each gang, worker and lane, as values of the kernel.
  std::array<llvm::Value *, 3> scratch{};
  unsigned maxLanes = 1;
  unsigned maxWorkers = 1;
  bool hasWorkerBarriers = false;
  bool wantsFewGangs = false;
  bool joinsGangs = false;
  std::optional<unsigned> iterationCost{};

  llvm::Argument *hidden(unsigned which) const {
    return function->getArg(function->arg_size() - HiddenParameterCount + which);
  }
};

/// `piece` has been through markSharing, and is left as it is. Nothing after an error.
std::optional<Kernel> scheduleKernel(llvm::Function &piece, NestTable &nests,
                                     const KernelOptions &options);

} // namespace offramp
