// A piece of a region, scheduled for one kind of device.
#pragma once

#include "contract/target_traits.h"
#include "passes/kernel/signature.h"
#include "passes/kernel/walk.h"

namespace offramp {

struct KernelOptions {
  const TargetTraits *target = &gpuTraits;
  /// The user has said how many gangs there are, so they cannot be arranged in a grid.
  bool hasFixedGangs = false;
  /// Nothing of the region runs after this kernel.
  bool isLast = false;
  /// It has loops to share out, and is not of a region's second version.
  bool isHot = false;
  /// From findCounters, to count in a window.
  const llvm::Argument *counters = nullptr;
  /// Whether the host can tell a value of the kernel, or at least estimate it, before the launch.
  llvm::function_ref<bool(llvm::Value *, const Signature &)> hostCanEstimate;
  Place place;
};

struct Block {
  unsigned vector = 1;
  unsigned workers = 1;
};

/// What a kernel needs of its launch. The values are instructions or parameters of the kernel's own
/// function, which `drive` computes again on the host. They need no users in the kernel, and each
/// may be null.
struct LaunchRequirements {
  /// i1: the kernel is right only if this holds. It counts as false unless the host can compute it
  /// exactly.
  llvm::Value *condition = nullptr;
  /// i1: the kernel is worth launching only if this holds. The host may estimate it from its own
  /// copy of a struct. It counts as false if the host cannot even do that.
  llvm::Value *preference = nullptr;
  /// Its only block on a GPU. Without one, it must be right for every block that the runtime picks.
  std::optional<Block> block;
  /// Integers: the gangs that it wants in each dimension. It must be right for any other number.
  std::array<llvm::Value *, 3> gangs{};
  /// An integer that the host can compute exactly: the size of its Role::Shared.
  llvm::Value *sharedBytes = nullptr;
  /// The gangs that should fit on one multiprocessor at once, which limits its registers; or 0.
  unsigned minResidentGangs = 0;
  /// It takes gpu::hasWarps for granted.
  bool needsWarps = false;
};

struct Kernel {
  Signature signature;
  ShapeWishes wishes{};
  LaunchRequirements requirements{};
  /// The scratch bytes for each gang, worker and lane, as values of the kernel.
  std::array<llvm::Value *, 3> scratch{};
  unsigned maxLanes = 1;
  unsigned maxWorkers = 1;
  bool hasWorkerBarriers = false;
  bool wantsFewGangs = false;
  bool joinsGangs = false;
  std::optional<unsigned> iterationCost{};
};

/// `piece` has been through markSharing, and is left as it is. Nothing after an error.
std::optional<Kernel> scheduleKernel(const Signature &piece, NestTable &nests,
                                     const KernelOptions &options);

} // namespace offramp
