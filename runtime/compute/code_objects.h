// Which code object of an image suits a device, and how it becomes a program there.
#pragma once

#include "device/context.h"

#include <optional>

namespace offramp {

inline offramp_target targetOf(const gpuctx_device_info &device) {
  return device.backend >= GPUCTX_MULTICORE ? OFFRAMP_TARGET_CPU : OFFRAMP_TARGET_GPU;
}

/// NVIDIA's own OpenCL takes inline PTX, and with it the kernels use warps.
bool isNvidiasOpencl(const gpuctx_device_info &device);

/// Prefers machine code to text, and then the latest architecture that the device runs. It reads
/// images of every version.
OFFRAMP_SHARED std::optional<offramp_code_object>
chooseCodeObject(const offramp_image &image, const gpuctx_device_info &device);

/// Says, for the user, why chooseCodeObject found none.
OFFRAMP_SHARED std::string whyNoCodeObject(const offramp_image &image,
                                           const gpuctx_device_info &device);

struct ImageProgram {
  ProgramHandle handle;
  /// Its OFFRAMP_KERNEL_SELF_ORDERING kernels do order themselves on this device.
  bool selfOrdering = false;
};

/// If the driver refuses machine code, the image's PTX takes its place.
OFFRAMP_SHARED ImageProgram buildProgram(Context &context, const offramp_image &image,
                                         const offramp_code_object &code);

/// PTX with the lines for compute capability 9.0 switched on.
OFFRAMP_SHARED std::string ptxForHopper(std::string_view ptx);

} // namespace offramp
