#include "cuda/event_pool.h"

namespace gpucontext::cuda {

CUevent EventPool::take(bool timed) {
  constexpr size_t mostSpareEvents = 4096;
  CUevent event = nullptr;
  {
    const std::lock_guard lock(mutex);
    std::vector<CUevent> &events = spare[timed];
    events.reserve(mostSpareEvents);
    if (!events.empty()) {
      event = events.back();
      events.pop_back();
      return event;
    }
  }
  unsigned flags = timed ? CU_EVENT_DEFAULT : CU_EVENT_DISABLE_TIMING;
  if (blocks) flags |= CU_EVENT_BLOCKING_SYNC;
  cu.eventCreate(&event, flags);
  return event;
}

bool EventPool::keep(CUevent event, bool timed) noexcept {
  const std::lock_guard lock(mutex);
  std::vector<CUevent> &events = spare[timed];
  if (events.size() == events.capacity()) return false;
  events.push_back(event);
  return true;
}

void EventPool::clear() noexcept {
  for (std::vector<CUevent> &events : spare) {
    for (CUevent event : events) cu.eventDestroy.unchecked(event);
    events.clear();
  }
}

} // namespace gpucontext::cuda
