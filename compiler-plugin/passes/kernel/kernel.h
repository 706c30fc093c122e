// A piece of a region, under one schedule for one kind of device.
#pragma once

#include "contract/target_traits.h"
#include "passes/kernel/launch_requirements.h"
#include "passes/kernel/signature.h"
#include "passes/kernel/walk.h"
#include "passes/schedule/scheduler.h"

namespace offramp {

struct KernelOptions {
  const TargetTraits *target = &gpuTraits;
  /// Nothing of the region runs after this kernel.
  bool isLast = false;
  /// The parameters for Schedule::Atomics::Histogram.
  llvm::SmallVector<unsigned, 1> histograms;
  /// Whether the host can tell a value of the kernel, or at least estimate it, before the launch.
  llvm::function_ref<bool(llvm::Value *, const Signature &)> hostCanEstimate;
  llvm::function_ref<bool(llvm::Value *, const Signature &)> hostCanCompute;
  Place place;
};

struct Kernel {
  Signature signature;
  LaunchHints hints{};
  LaunchRequirements requirements{};
  /// The scratch bytes for each gang, worker and lane, as values of the kernel.
  std::array<llvm::Value *, 3> scratch{};
  unsigned maxLanes = 1;
  unsigned maxWorkers = 1;
  bool hasWorkerBarriers = false;
  bool wantsFewGangs = false;
  bool hasOnlyPrivateScratch = false;
  /// It needs more registers than some drivers give a kernel whose block they do not know.
  bool wantsUsualBlock = false;
  bool joinsGangs = false;
  std::optional<unsigned> iterationCost{};
};

/// Emits a legal schedule. `piece` is the function of `form`, which has been through markSharing
/// and is left as it is. Nothing after an error.
std::optional<Kernel> emitKernel(const Signature &piece, const PieceForm &form,
                                 const Choice &choice, NestTable &nests, Optimiser &optimiser,
                                 const KernelOptions &options);

} // namespace offramp
