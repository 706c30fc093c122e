#include "device/pending_downloads.h"

#include <algorithm>
#include <cassert>

namespace offramp {

static std::atomic<int> busyInProcess = 0;

bool PendingDownloads::anyInProcess() { return busyInProcess.load(std::memory_order_relaxed) != 0; }

void PendingDownloads::add(uintptr_t host, uint64_t size) {
  constexpr size_t mostRanges = 32;
  std::lock_guard lock(mutex);
  if (ranges.empty()) {
    ++busyQueues;
    ++busyInProcess;
  }
  Range added{host, host + size, ++serial};
  auto same = std::ranges::find_if(ranges, [&](const Range &each) {
    return each.begin <= added.end && added.begin <= each.end;
  });
  if (same == ranges.end() && ranges.size() < mostRanges) return ranges.push_back(added);
  Range &grown = same == ranges.end() ? ranges.back() : *same;
  grown = {std::min(grown.begin, added.begin), std::max(grown.end, added.end), added.serial};
}

bool PendingDownloads::overlap(uintptr_t host, uint64_t size) const {
  std::lock_guard lock(mutex);
  return std::ranges::any_of(
      ranges, [&](const Range &each) { return each.begin < host + size && host < each.end; });
}

std::vector<PendingDownloads::Range> PendingDownloads::all() const {
  std::lock_guard lock(mutex);
  return ranges;
}

void PendingDownloads::completeThrough(uint64_t last) {
  std::lock_guard lock(mutex);
  assert(ranges.empty() || busyQueues > 0);
  if (std::erase_if(ranges, [&](const Range &each) { return each.serial <= last; }) &&
      ranges.empty()) {
    --busyQueues;
    --busyInProcess;
  }
}

} // namespace offramp
