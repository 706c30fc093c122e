#pragma once

#include "base/linkage.h"

#include <offramp/abi.h>

#include <array>

namespace offramp {

/// What the choice of a shape needs to know about a device and one kernel loaded on it.
struct ShapeTraits {
  enum class Kind {
    Gpu,       // CUDA, or a GPU behind OpenCL
    OpenclCpu, // blocks have many threads, which the driver runs as loops
    Cpu        // multicore and emulated: a gang is one call, with one worker and one lane
  };
  Kind kind = Kind::Cpu;
  bool warps = false;        // lanes of a warp can synchronise by themselves (NVIDIA)
  bool emulated = false;     // several gangs are wanted even for small loops, to show races
  uint32_t computeUnits = 1; // multiprocessors, or CPU threads
  uint32_t leastThreads = 1; // a smaller block leaves part of a wave idle
  uint32_t maxThreads = 1;   // in a block of this kernel
  /// The only block that the kernel takes, or both 0.
  uint32_t fixedVector = 0;
  uint32_t fixedWorkers = 0;
  /// Of shared memory: what a block may have, and what the kernel declares by itself.
  uint64_t sharedLimit = 0;
  uint64_t staticSharedBytes = 0;
  std::array<uint64_t, 3> maxGrid = {1, 1, 1};
  /// Entry k: the blocks of 2^k threads that the whole device runs at once. With a fixed block,
  /// every entry is for that block.
  std::array<uint32_t, 11> residentBlocks = {};
};

struct LaunchShape {
  std::array<uint64_t, 3> gangs = {1, 1, 1};
  uint32_t workers = 1;
  uint32_t vector = 1;
  uint64_t strip = 1;
  /// With the header. UINT64_MAX if it overflows.
  uint64_t scratchBytes = 0;
  /// The kernel can tell when it has ended, and polling for that beats a stream wait.
  bool worthPolling = false;
};

/// A pure function. The scratch stays within the budget unless one gang, or the user's num_gangs,
/// needs more. The user's num_gangs is returned as it is, even beyond the grid's limits.
OFFRAMP_SHARED LaunchShape chooseShape(const offramp_kernel &kernel,
                                       const offramp_variant_request &request,
                                       const ShapeTraits &traits, uint64_t scratchBudget);

} // namespace offramp
