#include "entry/gomp/kernel_table.h"

#include "data/declarations.h"
#include "device/launch.h"
#include "device/process_life.h"
#include "device/thread_state.h"

#include <algorithm>

namespace offramp::gomp {
namespace {

struct OnDevice {
  std::map<const void *, LoadedImage> images;
  std::unordered_map<const void *, RegionKernel> kernels;
};

struct KernelTable {
  std::mutex mutex;
  std::map<const void *, Image> images;
  /// Only a device that needs the code is stopped by it: the program may be one for OpenMP.
  std::map<const void *, Error> unreadable;
  std::map<const Device *, OnDevice> devices;
};

bool runsGccCode(const Context &context) {
  return context.info.backend == GPUCTX_CUDA || context.info.backend == GPUCTX_EMULATED;
}

LoadedImage &load(KernelTable &table, Connection &connection, const void *key, const Image &image) {
  return table.devices[&connection.context.device]
      .images.try_emplace(key, connection, image)
      .first->second;
}

/// Declared variables are present from the start. Other images wait for their first launch.
void loadVariables(KernelTable &table, Connection &connection) {
  if (!runsGccCode(connection.context)) return;
  if (!table.unreadable.empty()) throw Error(table.unreadable.begin()->second);
  for (const auto &[key, image] : table.images)
    if (!image.variables.empty()) load(table, connection, key, image);
}

void startDevice(Connection &connection) {
  KernelTable &table = immortal<KernelTable>();
  std::lock_guard lock(table.mutex);
  loadVariables(table, connection);
}

void stopDevice(const Device &device) {
  KernelTable &table = immortal<KernelTable>();
  std::lock_guard lock(table.mutex);
  table.devices.erase(&device);
}

[[gnu::constructor]] void followDevices() { setForeignCodeHooks({startDevice, stopDevice}); }

void loadKernel(KernelTable &table, Connection &connection, const void *hostFunction,
                const Origin &origin, RegionKernel &kernel) {
  Context &context = connection.context;
  if (!runsGccCode(context))
    throw Error(acc_error_wrong_device_type,
                format("code from GCC cannot run on %s: GCC compiles a region for NVIDIA GPUs and "
                       "for one CPU thread only\nset ACC_DEVICE_TYPE to nvidia, emulated or host",
                       context.device.name().c_str()));
  const char *name = "region";
  for (const auto &[key, image] : table.images) {
    auto found = std::ranges::find(image.kernels, hostFunction, &Image::Kernel::hostFunction);
    if (found == image.kernels.end()) continue;
    name = found->name;
    // The host version comes from the same source, so this holds on `emulated` too.
    kernel.uses = ArgumentUses(image.ptxOf(*found));
    if (context.info.backend != GPUCTX_CUDA) break;
    kernel.image = &load(table, connection, key, image);
    kernel.handle = kernel.image->kernel(name);
    kernel.computeUnits = context.info.compute_units;
    kernel.fixed = found->fixed;
    kernel.maxThreads = gpuctx_kernel_describe(kernel.handle.get())->max_threads;
    break;
  }
  if (context.info.backend == GPUCTX_EMULATED) {
    gpuctx_kernel *handle = nullptr;
    check(gpuctx_kernel_from_function(context.handle(), cpuTrampoline(acc_device_emulated), name,
                                      &handle),
          "load a kernel");
    kernel.handle.reset(handle);
  }
  if (!kernel.handle)
    throw Error(acc_error_wrong_device_type,
                format("GCC compiled this region without code for %s\n"
                       "build it with offramp-fc or with -foffload=nvptx-none, or set "
                       "ACC_DEVICE_TYPE to emulated or host",
                       context.device.name().c_str()));
  kernel.label = &internLabel(name, origin);
}

} // namespace

RegionKernel &findKernel(Connection &connection, const void *hostFunction, const Origin &origin) {
  KernelTable &table = immortal<KernelTable>();
  std::lock_guard lock(table.mutex);
  RegionKernel &kernel = table.devices[&connection.context.device].kernels[hostFunction];
  if (!kernel.label) loadKernel(table, connection, hostFunction, origin, kernel);
  return kernel;
}

void addImage(unsigned version, const void *hostTable, const void *data) {
  KernelTable &table = immortal<KernelTable>();
  std::lock_guard lock(table.mutex);
  try {
    table.images.emplace(data, readImage(version, hostTable, data));
  } catch (const Error &error) {
    table.unreadable.emplace(data, error);
  }
  for (const std::shared_ptr<Context> &context : runningContexts())
    if (Connection *connection = thisThread().runningConnection(context->device))
      loadVariables(table, *connection);
}

void removeImage(const void *data) {
  // At exit the code stays mapped, and later destructors or other threads may still launch it.
  if (!devicesUsable() || processExiting()) return;
  KernelTable &table = immortal<KernelTable>();
  std::lock_guard lock(table.mutex);
  table.unreadable.erase(data);
  auto image = table.images.extract(data);
  if (!image) return;
  for (const std::shared_ptr<Context> &context : runningContexts()) {
    // Queued work may call into the code that is about to be unmapped.
    context->finishAsyncQueues();
    OnDevice &device = table.devices[&context->device];
    for (const Image::Kernel &kernel : image.mapped().kernels)
      device.kernels.erase(kernel.hostFunction);
    if (auto loaded = device.images.extract(data))
      loaded.mapped().unload(thisThread().connection(context->device));
  }
}

} // namespace offramp::gomp
