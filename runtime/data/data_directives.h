#pragma once

#include "data/data_environment.h"
#include "device/thread_state.h"

/// Whole data directives on the current device: their waits, their events, and the wait that ends
/// a synchronous one. `order` may be null.
namespace offramp {

OFFRAMP_SHARED void runEnterData(ThreadState &thread, std::span<DataAction> actions,
                                 const offramp_order *order);
/// Harmless if the device is not running.
OFFRAMP_SHARED void runExitData(ThreadState &thread, std::span<DataAction> actions,
                                const offramp_order *order, Finalize finalize);
OFFRAMP_SHARED void runUpdate(ThreadState &thread, std::span<DataAction> actions,
                              const offramp_order *order, IfAbsent ifAbsent);

/// A data construct. It ends on the device and the queue that it began on.
class OFFRAMP_SHARED DataScope {
public:
  DataScope(ThreadState &thread, std::vector<DataAction> actions, const offramp_order *order);
  /// Harmless if the device has been shut down since.
  void end(ThreadState &thread);

  const Origin origin;
  std::span<const DataAction> held() const { return actions; }

private:
  std::vector<DataAction> actions;
  std::vector<offramp_bound> bounds; // of the strided actions
  Device *device = nullptr;
  uint64_t contextSerial = 0;
  int async = acc_async_sync;
};

} // namespace offramp
