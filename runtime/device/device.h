#pragma once

#include "base/device_type.h"
#include "base/handles.h"
#include "base/linkage.h"

#include <atomic>
#include <mutex>
#include <string>
#include <vector>

namespace offramp {

class Context;

/// One device of one type, started or not. Devices live for ever.
struct OFFRAMP_SHARED Device {
  Device(const DeviceType &kind, int number, size_t index, gpuctx_device *handle)
      : kind(kind), number(number), index(index), handle(handle) {}

  const DeviceType &kind;
  const int number;
  const size_t index; // among all devices that have been named so far
  gpuctx_device *const handle;

  /// Such as "nvidia device 0".
  std::string name() const;

  /// The running context, or null.
  std::shared_ptr<Context> running();
  /// Starts the device unless it runs. `native` is a context of the caller's to adopt, or null.
  std::shared_ptr<Context> start(void *native = nullptr);
  void shutDown();

private:
  std::recursive_mutex lifeMutex; // held throughout a start or a shutdown
  bool changing = false;
  std::mutex contextMutex;
  std::shared_ptr<Context> context;
};

/// Changes whenever a thread's idea of the running contexts may have become wrong.
OFFRAMP_SHARED extern std::atomic<uint64_t> contextEpoch;

/// The devices of a type. If there are none, `why` says why.
OFFRAMP_SHARED int countDevices(const DeviceType &kind, std::string *why = nullptr);
/// Throws if there is no such device.
OFFRAMP_SHARED Device &findDevice(const DeviceType &kind, int number);
/// The contexts that run now. None in a forked child, or after a failure.
OFFRAMP_SHARED std::vector<std::shared_ptr<Context>> runningContexts();

/// The type and number that a program gets when it chooses none.
OFFRAMP_SHARED const DeviceType &defaultDeviceType();
OFFRAMP_SHARED int defaultDeviceNumber(const DeviceType &kind);
/// The best type but the host.
const DeviceType &acceleratorType();
void preferDeviceType(acc_device_t type);
/// From now on, a GPU without it is not a default.
void preferDoublePrecision();

/// `radeon` is a second name for the OpenCL devices that are AMD GPUs. These are their numbers.
std::vector<int> radeonDevices();
/// A negative number stands for the default. Throws if there is no such device.
int openclNumberOfRadeon(int number);

} // namespace offramp
