#pragma once

#include "device/connection.h"

#include <optional>

namespace offramp {

struct Region;

/// A host thread's control variables (OpenACC 2.3) and its connections.
class OFFRAMP_SHARED ThreadState {
public:
  ThreadState();
  ~ThreadState();

  const int id;
  const Origin *origin = nullptr; // of the call in progress
  int defaultAsync = 0;
  bool hasOpenRun = false; // see device/open_run.h

  /// The connection with the current device, which starts if it has not.
  Connection &connection() {
    if (current && epoch == contextEpoch.load(std::memory_order_relaxed)) return *current;
    return connect();
  }
  Connection &connection(Device &with);
  /// Null if the device is not running. Starts nothing, and is harmless at any time.
  Connection *runningConnection();
  Connection *runningConnection(Device &with);

  Device &device();
  const DeviceType &deviceType();
  int deviceNumber(const DeviceType &kind);
  /// The type that an acc_device_t stands for now. Throws if it stands for none.
  const DeviceType &resolveType(int type);
  void selectType(const DeviceType &kind);
  /// A negative number means the default.
  void selectNumber(const DeviceType &kind, int number);

  /// The queue number that an async argument stands for, or acc_async_sync.
  int resolveAsync(int async) const { return async >= 0 ? async : resolveSpecialAsync(async); }

  /// Kept between regions, so that a launch allocates nothing. Null while in use. Unlike a
  /// unique_ptr, a shared_ptr can be destroyed where its type is incomplete.
  std::shared_ptr<Region> spareRegion;

  // The dispatcher's own.
  std::shared_ptr<const void> callbacks;
  uint64_t callbacksVersion = 0;
  bool callbacksDisabled = false;

  struct Choice {
    const DeviceType *type = nullptr;
    std::array<std::optional<int>, deviceTypes.size()> numbers;
  };

private:
  Connection &connect();
  int resolveSpecialAsync(int async) const;
  void dropEndedConnections();
  void choiceChanged();

  Connection *current = nullptr;
  uint64_t epoch = 0;
  Device *currentDevice = nullptr;
  Choice choice;
  std::vector<std::unique_ptr<Connection>> connections; // by Device::index
};

extern __thread ThreadState *currentThread
    __attribute__((tls_model("initial-exec"))) OFFRAMP_SHARED;
OFFRAMP_SHARED ThreadState &startThread();

inline ThreadState &thisThread() { return currentThread ? *currentThread : startThread(); }

/// The threads that have called the runtime and not yet ended.
int liveThreads();

} // namespace offramp
