#pragma once

#include "cuda/driver.h"

#include <array>
#include <mutex>
#include <vector>

namespace gpucontext::cuda {

/// Events that are kept for their next use, since making and destroying one takes the lock that
/// launches need. A wait refers to the record that it saw, so an event may return while it is
/// pending. The context must be current for `take` and `clear`.
class EventPool {
public:
  explicit EventPool(gpuctx_wait_mode waitMode) : blocks(waitMode == GPUCTX_WAIT_BLOCK) {}

  CUevent take(bool timed);
  /// False if the pool is full, and the event is still the caller's.
  bool keep(CUevent event, bool timed) noexcept;
  void clear() noexcept;

private:
  const bool blocks;
  std::mutex mutex;
  std::array<std::vector<CUevent>, 2> spare; // untimed, timed
};

} // namespace gpucontext::cuda
