#pragma once

#include "core/support/race_detector.h"

#include <atomic>
#include <cstdint>
#include <memory>

namespace gpucontext {

/// How far a queue has come, in tickets that number its commands from 1. Reading it costs no
/// driver call and no lock.
struct Progress {
  std::atomic<uint64_t> submitted{0};
  std::atomic<uint64_t> issued{0};    // handed to the stream
  std::atomic<uint64_t> completed{0}; // known to be complete
  /// The application has the native queue, so there may be work that has no ticket.
  std::atomic<bool> shared{false};

  /// A ticket whose completion means that all the work so far is complete.
  uint64_t horizon() const { return submitted.load() + (shared.load() ? 1 : 0); }
  bool passed(uint64_t ticket) const {
    if (completed.load(std::memory_order_acquire) < ticket) return false;
    noteAcquire(this);
    return true;
  }
  bool idle() const { return passed(horizon()); }

  void complete(uint64_t ticket) {
    noteRelease(this);
    uint64_t seen = completed.load(std::memory_order_relaxed);
    while (seen < ticket && !completed.compare_exchange_weak(seen, ticket)) {
    }
  }
};

/// A point in a queue, which may outlive the queue.
struct Fence {
  std::shared_ptr<const Progress> progress;
  uint64_t ticket;
  bool passed() const { return progress->passed(ticket); }
};

} // namespace gpucontext
