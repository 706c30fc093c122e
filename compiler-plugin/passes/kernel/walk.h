// The loops through which a launch's threads cover a nest's iterations.
#pragma once

#include "offramp/abi.h"
#include "passes/extract/optimiser.h"
#include "passes/kernel/iterations.h"
#include "passes/kernel/threads.h"
#include "passes/schedule/loop_tree.h"
#include "passes/schedule/schedule.h"

#include <array>

namespace offramp {

/// What the runtime needs to choose a kernel's shape. The values are the kernel's own.
struct LaunchHints {
  /// The largest of each list counts.
  std::array<llvm::SmallVector<llvm::Value *, 1>, 3> extents;
  llvm::SmallVector<llvm::Value *, 1> vectorExtents;
  uint8_t vectorDimension = OFFRAMP_NO_DIMENSION;
  uint8_t workerDimension = OFFRAMP_NO_DIMENSION;
  unsigned vector = 0;
  unsigned workers = 0;
  /// The fields of offramp_variant_request.
  unsigned rowLanes = 0;
  unsigned laneIterations = 0;
  unsigned wideLaneIterations = 0;
};

struct Walk {
  Emitter &emit;
  Threads &threads;
  Iterations &iterations;
  LaunchHints &hints;
  const NestSchedule &schedule;
  /// Null if the nest holds others.
  const LoopTree *tree;
  Optimiser &optimiser;

  /// Deals `total` iterations out to the gangs in order, and calls `chunk` for each run of them
  /// that falls to this gang. Runs of at least `roundedFrom` become multiples of `unit`, unless the
  /// iterations of each gang are fixed.
  void forChunks(llvm::Value *total,
                 llvm::function_ref<void(llvm::Value *begin, llvm::Value *end)> chunk,
                 uint64_t unit = 1, uint64_t roundedFrom = 0) const;
};

void walkOnCpu(const Walk &walk);

struct GpuWalkOptions {
  /// The host knows the counts well enough for the grid that the schedule asks for.
  bool asGrid = false;
  /// Each thread runs many iterations.
  bool fewGangs = false;
  /// If set, the kernel jams iterations only where that leaves these multiprocessors enough
  /// threads.
  llvm::Value *computeUnits = nullptr;
  /// If this is set too, the kernel always jams, and this receives whether that is worth it.
  llvm::Value **isWorthJamming = nullptr;
};

void walkOnGpu(const Walk &walk, const GpuWalkOptions &options);

/// For a nest that is the interior of a larger one, visits the rest. Returns how many they are.
llvm::Value *walkBoundary(const Walk &walk);

/// Visits `first`, `first + width` and so on below `end`, along the only loop of the nest.
void walkLine(const Walk &walk, llvm::Value *first, llvm::Value *end, llvm::Value *width);

} // namespace offramp
