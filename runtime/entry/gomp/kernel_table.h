#pragma once

#include "base/origin.h"
#include "entry/gomp/argument_uses.h"
#include "entry/gomp/gang_pacer.h"
#include "entry/gomp/loaded_image.h"

namespace offramp::gomp {

/// A region on one device. It lives until the device shuts down or its image is unregistered.
struct RegionKernel {
  KernelHandle handle;
  const Label *label = nullptr;
  LoadedImage *image = nullptr; // null on `emulated`
  Dimensions fixed = {};
  ArgumentUses uses;
  GangPacer pacer;
  uint32_t computeUnits = 1;
  uint32_t maxThreads = 1;
  /// Entry k: the blocks of k + 1 warps that the whole device runs at once, or 0 until needed.
  std::array<std::atomic<uint32_t>, 32> residentBlocks = {};
};

/// The kernel for the host version of a region, which is built at its first launch on the device.
/// Throws if the device cannot run GCC's code.
RegionKernel &findKernel(Connection &connection, const void *hostFunction, const Origin &origin);

/// `data` identifies the image.
void addImage(unsigned version, const void *hostTable, const void *data);
void removeImage(const void *data);

} // namespace offramp::gomp
