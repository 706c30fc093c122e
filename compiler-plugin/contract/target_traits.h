// What the scheduler may know of the devices that a kernel is for.
#pragma once

#include "offramp/abi.h"

#include <llvm/ADT/StringRef.h>

namespace offramp {

/// Targets that have the same traits share their scheduled kernels, as PTX and OpenCL C do.
struct TargetTraits {
  offramp_target kind;
  /// It ends the names of kernels, which must differ within a file.
  llvm::StringLiteral kernelSuffix;
  /// The threads that can exchange values without a barrier, where gpu::hasWarps holds.
  unsigned warpSize;
  /// The most threads in a gang whose block the runtime chooses.
  unsigned gangThreads;
  /// The most threads in a gang whose block is fixed.
  unsigned fixedGangThreads;
  /// Of the globals that are a gang's shared memory. Every other pointer is in address space 0.
  unsigned sharedAddressSpace;
  /// The most shared memory that a kernel can declare. More can only be asked for at launch.
  uint64_t staticSharedBytes;

  bool isGpu() const { return kind == OFFRAMP_TARGET_GPU; }
};

inline constexpr TargetTraits gpuTraits{.kind = OFFRAMP_TARGET_GPU,
                                        .kernelSuffix = "",
                                        .warpSize = 32,
                                        .gangThreads = 256,
                                        .fixedGangThreads = 1024,
                                        .sharedAddressSpace = 3,
                                        .staticSharedBytes = 48 << 10};

inline constexpr TargetTraits cpuTraits{.kind = OFFRAMP_TARGET_CPU,
                                        .kernelSuffix = "_cpu",
                                        .warpSize = 1,
                                        .gangThreads = 1,
                                        .fixedGangThreads = 1,
                                        .sharedAddressSpace = 0,
                                        .staticSharedBytes = 0};

} // namespace offramp
