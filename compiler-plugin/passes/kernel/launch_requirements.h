// What a kernel needs of its launch.
#pragma once

#include "passes/schedule/schedule.h"

#include <llvm/IR/Value.h>

namespace offramp {

/// The values are instructions or parameters of the kernel's own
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
  /// Integers: the gangs that it wants in each dimension. It must be right for any other number,
  /// unless it `needsAllGangs`.
  std::array<llvm::Value *, 3> gangs{};
  /// An integer that the host can compute exactly: the size of its Role::Shared.
  llvm::Value *sharedBytes = nullptr;
  /// The gangs that should fit on one multiprocessor at once, which limits its registers; or 0.
  unsigned minResidentGangs = 0;
  /// The host can compute `gangs` exactly, and the kernel is right with just those.
  bool needsAllGangs = false;
  /// It takes gpu::hasWarps for granted.
  bool needsWarps = false;
};

} // namespace offramp
