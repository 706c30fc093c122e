// The loops through which a launch's threads cover a nest's iterations.
#pragma once

#include "offramp/abi.h"
#include "passes/kernel/iterations.h"
#include "passes/kernel/threads.h"

#include <array>

namespace offramp {

/// What the runtime needs to choose a kernel's shape. The values are the kernel's own.
struct ShapeWishes {
  /// The largest of each list counts.
  std::array<llvm::SmallVector<llvm::Value *, 1>, 3> extents;
  llvm::SmallVector<llvm::Value *, 1> vectorExtents;
  uint8_t vectorDimension = OFFRAMP_NO_DIMENSION;
  uint8_t workerDimension = OFFRAMP_NO_DIMENSION;
  uint8_t stripDimension = OFFRAMP_NO_DIMENSION;
  unsigned vector = 0;
  unsigned workers = 0;
  unsigned strip = 0;
  /// Each thread has many loads in flight, for which registers matter more than occupancy.
  bool wantsRegisters = false;
  /// The iterations of a strip run their inner loops together.
  bool isInLockstep = false;
};

struct Walk {
  Emitter &emit;
  Threads &threads;
  Iterations &iterations;
  ShapeWishes &wishes;

  /// Deals `total` iterations out to the gangs in order, and calls `chunk` for each run of them
  /// that falls to this gang.
  void forChunks(llvm::Value *total,
                 llvm::function_ref<void(llvm::Value *begin, llvm::Value *end)> chunk) const;
};

/// Only a hot kernel is worth more code.
void walkOnCpu(const Walk &walk, bool isHot);

struct GpuWalkOptions {
  /// Each loop of the nest gets a dimension of the launch.
  bool asGrid = false;
  /// Each thread runs many iterations.
  bool fewGangs = false;
  /// The kernel's STRIP parameter.
  llvm::Value *strip = nullptr;
};

void walkOnGpu(const Walk &walk, const GpuWalkOptions &options);

} // namespace offramp
