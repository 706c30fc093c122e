#include "opencl/opencl_engine.h"

#include <CL/cl_ext.h>
#include <algorithm>

namespace gpucontext::opencl {

OpenclDevice::OpenclDevice(cl_platform_id platform, cl_device_id handle, std::string identifier)
    : platform(platform), handle(handle) {
  const auto number = [&](cl_device_info key) {
    return QUERY(cl_uint, clGetDeviceInfo, handle, key);
  };
  const auto wide = [&](cl_device_info key) {
    return QUERY(cl_ulong, clGetDeviceInfo, handle, key);
  };
  const auto text = [&](cl_device_info key) { return QUERY_TEXT(clGetDeviceInfo, handle, key); };
  native = handle;
  id = std::move(identifier);
  name = text(CL_DEVICE_NAME);
  vendor = text(CL_DEVICE_VENDOR);
  const std::string platformName = QUERY_TEXT(clGetPlatformInfo, platform, CL_PLATFORM_NAME);
  driver = platformName + " " + text(CL_DRIVER_VERSION);
  const std::string extensions = text(CL_DEVICE_EXTENSIONS);
  if (api.clSVMAlloc && !text(CL_DEVICE_VERSION).starts_with("OpenCL 1."))
    sharing = wide(CL_DEVICE_SVM_CAPABILITIES);
  // To hand a binary out, PoCL compiles every kernel once more, which costs more than it saves.
  cachesItself = platformName == "Portable Computing Language";

  roundsCorrectly = wide(CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
  if (wide(CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) {
    info.flags |= GPUCTX_DEVICE_GPU;
    separateMemory = !number(CL_DEVICE_HOST_UNIFIED_MEMORY);
  }
  if (sharing & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER) info.flags |= GPUCTX_DEVICE_REAL_ADDRESSES;
  if (extensions.find("cl_khr_fp64") != std::string::npos) info.flags |= GPUCTX_DEVICE_DOUBLE;
  if (wide(CL_DEVICE_QUEUE_PROPERTIES) & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
    info.flags |= GPUCTX_DEVICE_OUT_OF_ORDER;
  info.compute_units = number(CL_DEVICE_MAX_COMPUTE_UNITS);
  info.warp_size = 1;
  info.max_threads_per_unit = info.max_threads = wide(CL_DEVICE_MAX_WORK_GROUP_SIZE);
  std::vector<size_t> sizes =
      QUERY_LIST(size_t, clGetDeviceInfo, handle, CL_DEVICE_MAX_WORK_ITEM_SIZES);
  sizes.resize(3, 1);
  std::ranges::copy(sizes, info.max_block);
  std::ranges::fill(info.max_grid, INT32_MAX);
  info.max_argument_bytes = wide(CL_DEVICE_MAX_PARAMETER_SIZE);
  info.memory_bytes = wide(CL_DEVICE_GLOBAL_MEM_SIZE);
  info.max_allocation_bytes = wide(CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  info.local_memory_bytes = wide(CL_DEVICE_LOCAL_MEM_SIZE);

  if (extensions.find("cl_nv_device_attribute_query") != std::string::npos) {
    info.compute_capability = 10 * number(CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) +
                              number(CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV);
    info.warp_size = number(CL_DEVICE_WARP_SIZE_NV);
    info.max_grid[1] = info.max_grid[2] = UINT16_MAX;
    // No query gives this. Data-centre chips, x.0, hold 2048 threads; the others 1536 or 1024.
    const uint32_t capability = info.compute_capability;
    info.max_threads_per_unit = capability == 75 ? 1024
                                : capability < 75 || (capability % 10 == 0 && capability < 110)
                                    ? 2048
                                    : 1536;
  } else if (extensions.find("cl_amd_device_attribute_query") != std::string::npos &&
             (info.flags & GPUCTX_DEVICE_GPU)) {
    info.warp_size = number(CL_DEVICE_WAVEFRONT_WIDTH_AMD);
    // ROCm reports groups of 256 threads, but a unit holds 32 waves. An axis has 2^32 threads.
    info.max_threads_per_unit = 32 * info.warp_size;
    std::ranges::fill(info.max_grid, UINT32_MAX / std::max(info.max_threads, 2U));
  }
}

std::unique_ptr<Engine> OpenclDevice::open(const EngineOptions &options) {
  return std::make_unique<OpenclEngine>(*this, options);
}

} // namespace gpucontext::opencl

gpucontext::DeviceList gpucontext::findOpenclDevices() {
  using namespace opencl;
  loadDriver();
  cl_uint count = 0;
  const cl_int result = api.clGetPlatformIDs(0, nullptr, &count);
  if (result == CL_PLATFORM_NOT_FOUND_KHR || (result == CL_SUCCESS && count == 0))
    fail(GPUCTX_ERROR_UNAVAILABLE,
         "no OpenCL driver is installed; pocl-opencl-icd is one for CPUs");
  check(result, "clGetPlatformIDs");
  retireDriverAtExit();
  std::vector<cl_platform_id> platforms(count);
  CALL(clGetPlatformIDs, count, platforms.data(), nullptr);

  // One broken driver must not hide the devices of the others.
  DeviceList devices;
  std::exception_ptr failure;
  for (size_t platform = 0; platform < platforms.size(); ++platform) {
    try {
      const cl_int found =
          api.clGetDeviceIDs(platforms[platform], CL_DEVICE_TYPE_ALL, 0, nullptr, &count);
      if (found == CL_DEVICE_NOT_FOUND) continue;
      check(found, "clGetDeviceIDs");
      std::vector<cl_device_id> handles(count);
      CALL(clGetDeviceIDs, platforms[platform], CL_DEVICE_TYPE_ALL, count, handles.data(), nullptr);
      DeviceList own;
      for (size_t index = 0; index < handles.size(); ++index)
        own.push_back(std::make_unique<OpenclDevice>(platforms[platform], handles[index],
                                                     format("opencl%zu:%zu", platform, index)));
      std::ranges::move(own, std::back_inserter(devices));
    } catch (const Error &) {
      failure = std::current_exception();
    }
  }
  if (devices.empty() && failure) std::rethrow_exception(failure);
  if (devices.empty()) fail(GPUCTX_ERROR_UNAVAILABLE, "the OpenCL drivers report no device");
  return devices;
}
