#pragma once

#include <gpucontext.h>
#include <openacc.h>

#include <array>

namespace offramp {

struct DeviceType {
  acc_device_t type;
  gpuctx_backend backend;
  const char *name; // as ACC_DEVICE_TYPE spells it
};

/// Indexed by back end.
inline constexpr std::array<DeviceType, 5> deviceTypes = {{
    {acc_device_nvidia, GPUCTX_CUDA, "nvidia"},
    {acc_device_opencl, GPUCTX_OPENCL, "opencl"},
    {acc_device_multicore, GPUCTX_MULTICORE, "multicore"},
    {acc_device_emulated, GPUCTX_EMULATED, "emulated"},
    {acc_device_host, GPUCTX_HOST, "host"},
}};

/// Null unless `type` names one kind of device that Offramp has.
inline const DeviceType *findDeviceType(int type) {
  for (const DeviceType &known : deviceTypes)
    if (known.type == type) return &known;
  return nullptr;
}

} // namespace offramp
