#include "device/device.h"

#include "base/settings.h"
#include "device/context.h"
#include "device/events.h"
#include "device/hooks.h"
#include "device/process_life.h"

#include <deque>

namespace offramp {

std::atomic<uint64_t> contextEpoch = 1;

namespace {

struct Devices {
  std::mutex mutex;
  std::deque<Device> all;
};

std::atomic<acc_device_t> preferredType = acc_device_default;

std::atomic<uint32_t> neededFlags = GPUCTX_DEVICE_GPU;

template <class Test> std::vector<int> openclDevices(Test isMeant) {
  const DeviceType &kind = deviceTypes[GPUCTX_OPENCL];
  std::vector<int> numbers;
  for (int number = 0, count = countDevices(kind); number < count; ++number)
    if (isMeant(*gpuctx_device_describe(findDevice(kind, number).handle)))
      numbers.push_back(number);
  return numbers;
}

std::vector<int> suitableOpenclGpus() {
  return openclDevices(
      [](const gpuctx_device_info &info) { return (info.flags & neededFlags) == neededFlags; });
}

const DeviceType &bestAvailableType() {
  uint32_t count = 0;
  const gpuctx_status status = gpuctx_device_count(GPUCTX_CUDA, &count);
  if (count > 0) return deviceTypes[GPUCTX_CUDA];
  if (status == GPUCTX_ERROR_FORKED) failDevice(status, "use nvidia devices");
  const bool isBroken = status != GPUCTX_OK && status != GPUCTX_ERROR_UNAVAILABLE;
  const std::string why = gpuctx_last_error();
  const DeviceType &kind =
      deviceTypes[suitableOpenclGpus().empty() ? GPUCTX_MULTICORE : GPUCTX_OPENCL];
  if (static std::atomic_flag isTold; isBroken && !isTold.test_and_set())
    printError(
        format("offramp: warning: NVIDIA's driver does not start, so the program runs on %s\n"
               "  %s\n",
               kind.name, why.c_str()));
  return kind;
}

acc_device_t requestedType() {
  acc_device_t type = settings().deviceType;
  return type == acc_device_default ? preferredType.load() : type;
}

ContextHandle openContext(const Device &device, void *native) {
  const Settings &wanted = settings();
  gpuctx_context_options options{};
  options.struct_size = sizeof options;
  if (wanted.profile || !wanted.traceFile.empty()) options.queue_flags = GPUCTX_QUEUE_PROFILING;
  options.threads = wanted.cores;
  options.memory_limit = wanted.memoryLimit;
  gpuctx_context *context = nullptr;
  gpuctx_status status = native ? gpuctx_context_adopt(device.handle, native, &options, &context)
                                : gpuctx_context_create(device.handle, &options, &context);
  if (status != GPUCTX_OK)
    throw Error(acc_error_device_init, "cannot start " + device.name() + ": " + gpuctx_last_error(),
                status);
  return ContextHandle(context);
}

/// Sets a flag for the length of a scope.
struct ScopedFlag {
  explicit ScopedFlag(bool &flag) : flag(flag) { flag = true; }
  ~ScopedFlag() { flag = false; }
  bool &flag;
};

} // namespace

std::string Device::name() const { return format("%s device %d", kind.name, number); }

std::shared_ptr<Context> Device::running() {
  if (!devicesUsable()) return nullptr;
  std::lock_guard lock(contextMutex);
  return context;
}

std::shared_ptr<Context> Device::start(void *native) {
  requireUsableDevices();
  std::lock_guard life(lifeMutex);
  if (std::shared_ptr<Context> started = running()) {
    if (!native) return started;
    throw Error(acc_error_device_init,
                name() + " has started already, so it cannot adopt another context\n"
                         "adopt it before any other use of the device, or call acc_shutdown first");
  }
  if (changing)
    throw Error(acc_error_device_init,
                "a callback uses " + name() + " while it is starting or shutting down");

  EventPair events = [&] {
    ScopedFlag busy(changing);
    return EventPair(acc_ev_device_init_start, this);
  }();
  {
    ScopedFlag busy(changing);
    auto started = std::make_shared<Context>(*this, openContext(*this, native));
    noteDeviceStarted();
    hooks::deviceStarts(started, [&] {
      std::lock_guard lock(contextMutex);
      context = started;
    });
  }
  events.end();
  return running();
}

void Device::shutDown() {
  if (!devicesUsable()) return;
  std::lock_guard life(lifeMutex);
  std::shared_ptr<Context> ending = running();
  if (!ending || changing) return;
  ScopedFlag busy(changing);
  ending->finishAsyncQueues();
  EventPair events(acc_ev_device_shutdown_start, this);
  {
    std::lock_guard lock(contextMutex);
    context.reset();
  }
  ++contextEpoch;
  hooks::deviceStops(*this);
  ending->close();
  events.end();
}

int countDevices(const DeviceType &kind, std::string *why) {
  uint32_t count = 0;
  gpuctx_status status = gpuctx_device_count(kind.backend, &count);
  if (status == GPUCTX_ERROR_FORKED) failDevice(status, format("use %s devices", kind.name));
  if (status != GPUCTX_OK && why) *why = gpuctx_last_error();
  return static_cast<int>(count);
}

Device &findDevice(const DeviceType &kind, int number) {
  Devices &devices = immortal<Devices>();
  auto known = [&]() -> Device * {
    for (Device &device : devices.all)
      if (device.kind.type == kind.type && device.number == number) return &device;
    return nullptr;
  };
  requireUnforked();
  if (std::lock_guard lock(devices.mutex); Device *device = known()) return *device;

  std::string why;
  int count = countDevices(kind, &why);
  if (count == 0)
    throw Error(acc_error_device_type_unavailable,
                format("there is no %s device: %s\n"
                       "offramp-info lists this machine's devices, and ACC_DEVICE_TYPE selects one",
                       kind.name, why.c_str()));
  if (number < 0 || number >= count)
    throw Error(acc_error_device_unavailable,
                format("there is no %s device %d: the device numbers are 0 to %d%s", kind.name,
                       number, count - 1,
                       settings().deviceNumber == number ? "\ncheck ACC_DEVICE_NUM" : ""));
  gpuctx_device *handle = nullptr;
  check(gpuctx_device_get(kind.backend, number, &handle), "open a device");
  std::lock_guard lock(devices.mutex);
  if (Device *device = known()) return *device;
  return devices.all.emplace_back(kind, number, devices.all.size(), handle);
}

std::vector<std::shared_ptr<Context>> runningContexts() {
  std::vector<std::shared_ptr<Context>> contexts;
  if (!devicesUsable()) return contexts;
  Devices &devices = immortal<Devices>();
  std::lock_guard lock(devices.mutex);
  for (Device &device : devices.all)
    if (std::shared_ptr<Context> context = device.running()) contexts.push_back(std::move(context));
  return contexts;
}

const DeviceType &defaultDeviceType() {
  if (requestedType() == acc_device_radeon) return deviceTypes[GPUCTX_OPENCL];
  const DeviceType *requested = findDeviceType(requestedType());
  return requested ? *requested : bestAvailableType();
}

const DeviceType &acceleratorType() {
  const DeviceType &kind = defaultDeviceType();
  return kind.type == acc_device_host ? bestAvailableType() : kind;
}

int defaultDeviceNumber(const DeviceType &kind) {
  if (kind.type == acc_device_opencl && requestedType() == acc_device_radeon)
    return openclNumberOfRadeon(-1);
  const Settings &wanted = settings();
  // A program that turns to the CPU for a while does not mean its GPU's number there.
  bool single = kind.type == acc_device_host || kind.type == acc_device_multicore;
  if (wanted.deviceNumber && (!single || kind.type == defaultDeviceType().type))
    return *wanted.deviceNumber;

  const int rank = wanted.localRank.value_or(0);
  if (kind.type == acc_device_opencl)
    if (const std::vector<int> gpus = suitableOpenclGpus(); !gpus.empty())
      return gpus[rank % gpus.size()];
  return rank == 0 ? 0 : rank % std::max(countDevices(kind), 1);
}

std::vector<int> radeonDevices() {
  return openclDevices([](const gpuctx_device_info &info) {
    const std::string_view vendor = info.vendor;
    return (info.flags & GPUCTX_DEVICE_GPU) &&
           (vendor.starts_with("Advanced Micro Devices") || vendor.starts_with("AMD"));
  });
}

int openclNumberOfRadeon(int number) {
  const std::vector<int> all = radeonDevices();
  const int count = static_cast<int>(all.size());
  if (count == 0)
    throw Error(acc_error_device_type_unavailable,
                "there is no radeon device: no OpenCL driver reports an AMD GPU");
  if (number < 0)
    number = settings().deviceNumber.value_or(settings().localRank.value_or(0) % count);
  if (number >= count)
    throw Error(
        acc_error_device_unavailable,
        format("there is no radeon device %d: the device numbers are 0 to %d", number, count - 1));
  return all[number];
}

void preferDoublePrecision() { neededFlags |= GPUCTX_DEVICE_DOUBLE; }

void preferDeviceType(acc_device_t type) { preferredType = type; }

} // namespace offramp
