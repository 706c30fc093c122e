#include "core/device_registry.h"

#include "core/support/counted.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <mutex>
#include <pthread.h>

namespace gpucontext {

std::atomic<uint32_t> forkGeneration{0};

namespace {

constexpr std::array<std::string_view, 5> backendNames = {"cuda", "opencl", "multicore", "emulated",
                                                          "host"};

struct Registry {
  std::mutex mutex;
  DeviceList *devices = nullptr; // never freed, so that exit handlers can use them
  uint32_t generation = 0;
};
constinit std::array<Registry, backendNames.size()> registries;

[[gnu::constructor]] void watchForFork() {
  pthread_atfork(nullptr, nullptr, [] {
    forkGeneration.fetch_add(1, std::memory_order_relaxed);
    for (Registry &registry : registries) std::construct_at(&registry.mutex);
  });
}

DeviceList discover(gpuctx_backend backend) {
  switch (backend) {
  case GPUCTX_CUDA:
#ifdef GPUCONTEXT_CUDA
    return findCudaDevices();
#else
    fail(GPUCTX_ERROR_UNAVAILABLE, "this library was built without a CUDA toolkit");
#endif
  case GPUCTX_OPENCL:
#ifdef GPUCONTEXT_OPENCL
    return findOpenclDevices();
#else
    fail(GPUCTX_ERROR_UNAVAILABLE, "this library was built without the OpenCL headers");
#endif
  case GPUCTX_MULTICORE:
  case GPUCTX_EMULATED:
  case GPUCTX_HOST: break;
  }
  return findHostDevices(backend);
}

// A failure is not remembered, so a later call tries again.
const DeviceList &devicesOf(gpuctx_backend backend) {
  if (static_cast<unsigned>(backend) >= registries.size())
    fail(GPUCTX_ERROR_INVALID, "%d is not a back end", static_cast<int>(backend));
  Registry &registry = registries[backend];
  const std::lock_guard lock(registry.mutex);
  if (!registry.devices) {
    DeviceList found = discover(backend);
    for (uint32_t index = 0; auto &device : found) {
      device->info.backend = backend;
      device->info.index = index++;
      device->info.id = device->id.c_str();
      device->info.name = device->name.c_str();
      device->info.vendor = device->vendor.c_str();
      device->info.driver = device->driver.c_str();
    }
    registry.generation = forkGeneration.load(std::memory_order_relaxed);
    registry.devices = new DeviceList(std::move(found));
  }
  return *registry.devices;
}

bool hasDriver(const gpuctx_device &device) {
  return !(device.info.flags & GPUCTX_DEVICE_HOST_KERNELS);
}

std::string listOf(const DeviceList &devices) {
  std::string text;
  for (const auto &device : devices) text += (text.empty() ? "" : ", ") + device->id;
  return text;
}

} // namespace

gpuctx_device &findDevice(const char *id) {
  std::string wanted;
  for (const unsigned char letter : std::string_view(&required(id, "the device id")))
    if (!std::isspace(letter)) wanted += static_cast<char>(std::tolower(letter));
  for (size_t backend = 0; backend < backendNames.size(); ++backend) {
    if (!wanted.starts_with(backendNames[backend])) continue;
    const DeviceList &devices = devicesOf(static_cast<gpuctx_backend>(backend));
    if (wanted == backendNames[backend]) return *devices.front();
    for (const auto &device : devices)
      if (wanted == device->id || wanted == device->id + "0" || wanted + ":0" == device->id)
        return *device;
    fail(GPUCTX_ERROR_UNAVAILABLE, "there is no device '%s'; this machine has %s", wanted.c_str(),
         listOf(devices).c_str());
  }
  fail(GPUCTX_ERROR_INVALID,
       "'%s' is not a device id; try cuda0, opencl0:0, multicore, emulated0 or host", id);
}

void checkDriverIsOurs(const gpuctx_device &device) {
  if (hasDriver(device) &&
      registries[device.info.backend].generation != forkGeneration.load(std::memory_order_relaxed))
    fail(GPUCTX_ERROR_FORKED,
         "the driver of %s was started before fork(), so the child cannot "
         "use it; fork first",
         device.info.id);
}

} // namespace gpucontext

using namespace gpucontext;

gpuctx_status gpuctx_device_count(gpuctx_backend backend, uint32_t *count) {
  return guarded([&] {
    uint32_t &result = output(count);
    result = static_cast<uint32_t>(devicesOf(backend).size());
  });
}

gpuctx_status gpuctx_device_get(gpuctx_backend backend, uint32_t index, gpuctx_device **device) {
  return guarded([&] {
    auto &result = output(device);
    const DeviceList &devices = devicesOf(backend);
    if (index >= devices.size())
      fail(GPUCTX_ERROR_UNAVAILABLE, "there is no device number %u; this machine has %s", index,
           listOf(devices).c_str());
    result = devices[index].get();
  });
}

gpuctx_status gpuctx_device_find(const char *id, gpuctx_device **device) {
  return guarded([&] {
    auto &result = output(device);
    result = &findDevice(id);
  });
}

const gpuctx_device_info *gpuctx_device_describe(const gpuctx_device *device) {
  return device ? &device->info : nullptr;
}

gpuctx_status gpuctx_device_native(gpuctx_device *device, void **native) {
  return guarded([&] {
    auto &result = output(native);
    if (!hasDriver(required(device, "the device")))
      fail(GPUCTX_ERROR_UNSUPPORTED, "%s has no native handles", device->info.id);
    result = device->native;
  });
}

gpuctx_status gpuctx_device_from_native(gpuctx_backend backend, void *native,
                                        gpuctx_device **device) {
  return guarded([&] {
    auto &result = output(device);
    const DeviceList &devices = devicesOf(backend);
    if (!hasDriver(*devices.front()))
      fail(GPUCTX_ERROR_UNSUPPORTED, "the CPU back ends have no native handles");
    const auto found =
        std::ranges::find_if(devices, [&](const auto &each) { return each->native == native; });
    if (found == devices.end())
      fail(GPUCTX_ERROR_NOT_FOUND, "the native device %p is none of %s", native,
           listOf(devices).c_str());
    result = found->get();
  });
}
