#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <vector>

namespace offramp {

/// The host ranges that one async queue may still write, because the host has not waited for their
/// downloads. Ranges are merged, so they may be too wide, which costs only a needless wait.
class PendingDownloads {
public:
  struct Range {
    uintptr_t begin, end;
    uint64_t serial; // of the last download into it
  };

  /// `busyQueues` counts the queues of a context that have any.
  explicit PendingDownloads(std::atomic<int> &busyQueues) : busyQueues(busyQueues) {}

  static bool anyInProcess();
  void add(uintptr_t host, uint64_t size);
  bool overlap(uintptr_t host, uint64_t size) const;
  std::vector<Range> all() const;

  /// Read before a wait and passed to completeThrough after it, since another thread may add more
  /// in between.
  uint64_t lastSerial() const { return serial.load(std::memory_order_acquire); }
  void completeThrough(uint64_t last);

private:
  std::atomic<int> &busyQueues;
  mutable std::mutex mutex;
  std::vector<Range> ranges;
  std::atomic<uint64_t> serial = 0;
};

} // namespace offramp
