#pragma once

#include "base/origin.h"

#include <gpucontext.h>

#include <atomic>

namespace offramp {

class Context;
class Queue;
struct Device;
struct KernelLaunch;
struct Mapping;
struct Region;

/// True while any callback is registered. Everything that observes the runtime hangs on this flag.
OFFRAMP_SHARED extern std::atomic<bool> anyCallbacks;
inline bool observed() { return __builtin_expect(anyCallbacks.load(std::memory_order_relaxed), 0); }

struct EventData {
  const char *text;
  uintptr_t host;
  gpuctx_address device;
  uint64_t bytes;
  bool implicit;
  uint64_t extent = 0; // from the first byte to the last, if there are gaps
  const Mapping *mapping = nullptr;
};

/// One event. Our own tools are callbacks too, and reach the rest of this through `of`.
struct OFFRAMP_SHARED Event {
  acc_callback_info info; // first
  acc_event_info details;
  acc_api_info api;
  const Origin *origin;
  Queue *queue;               // or null
  const KernelLaunch *launch; // of a launch event
  Region *region;             // of the data events that surround a region's kernels, or null
  size_t gangs[3];
  uint64_t extent;        // of a data event: its bytes and the gaps between them
  const Mapping *mapping; // of a delete event, or null
  // What our tools carry from a start event to its end, as tool_info belongs to the user's.
  int64_t startTime;
  gpuctx_event *startMarker;

  static Event &of(acc_callback_info *info) { return *reinterpret_cast<Event *>(info); }

  Event &describe(acc_event_t type, const Device *device);
  Event &describe(acc_event_t type, Queue &on, Region *within = nullptr);
  /// A wait on the device: `async` is the queue that waits, and `async_queue` the one awaited.
  Event &describe(acc_event_t type, Queue &awaited, const Queue &waiting);
  Event &describe(acc_event_t type, Queue &on, const EventData &data);
  Event &describe(acc_event_t type, Queue &on, const KernelLaunch &what);
  void raise();
  /// Raises the end event that matches this start event, with the tool's own data.
  void raiseEnd();
};

/// A pair of start and end events. A failure between the two leaves out the end.
class EventPair {
public:
  template <class... Details> explicit EventPair(acc_event_t start, Details &&...details) {
    if (active) event.describe(start, details...).raise();
  }
  void end() {
    if (active) event.raiseEnd();
  }

private:
  bool active = observed();
  Event event;
};

inline void raiseDataEvent(acc_event_t type, Queue &queue, const EventData &data) {
  if (!observed()) return;
  Event event;
  event.describe(type, queue, data).raise();
}

} // namespace offramp
