#include "compute/region.h"

#include <algorithm>
#include <cstring>

// Memory that a region may write, although no clause says so and no subscript tells where. The host
// or another queue may be changing the rest of it, so only the bytes that differ go back.
namespace offramp {
namespace {

constexpr size_t largestKept = size_t{1} << 20;

void readAll(Region &region, char *to) {
  for (const Region::Part &part : region.watchedParts) {
    check(gpuctx_read(region.queue->submit(), to, gpuctx_at(part.within), part.size, nullptr),
          "copy a part of a variable from the device");
    to += part.size;
  }
}

void returnToHost(const Region &region, const Region::Part &part, const char *before, char *after) {
  const auto ignore = [&](uintptr_t begin, uintptr_t end) {
    begin = std::max(begin, part.host);
    end = std::min(end, part.host + part.size);
    if (begin < end)
      std::memcpy(after + (begin - part.host), before + (begin - part.host), end - begin);
  };
  // As in any download, attached pointers stay, and a clause decides for the bytes that it names.
  for (const DataAction &action : region.actions) {
    if (action.attached) ignore(action.pointer, action.pointer + sizeof(void *));
    if (action.creates() && !action.has(OFFRAMP_ITEM_IMPLICIT)) ignore(action.host, action.end());
  }
  if (std::memcmp(before, after, part.size) == 0) return;
  auto *host = static_cast<char *>(pointerTo(part.host));
  for (uint64_t i = 0; i < part.size; ++i)
    if (after[i] != before[i]) host[i] = after[i];
}

/// One copy spans all the changes, since a copy for each would take too long.
void returnToMapping(Queue &queue, const Region::Part &part, const char *before,
                     const char *after) {
  if (std::memcmp(before, after, part.size) == 0) return;
  uint64_t begin = 0, end = part.size;
  while (before[begin] == after[begin]) ++begin;
  while (before[end - 1] == after[end - 1]) --end;
  check(gpuctx_copy(queue.submit(), gpuctx_at(part.home + begin), gpuctx_at(part.within + begin),
                    end - begin, nullptr),
        "copy a part of a variable");
}

} // namespace

void readWatched(Region &region) {
  uint64_t size = 0;
  for (const Region::Part &part : region.watchedParts) size += part.size;
  region.watchedBytes.resize(2 * size);
  readAll(region, region.watchedBytes.data());
  region.runsAlone |= !region.queue->synchronous();
}

void returnChanges(Region &region) {
  const size_t half = region.watchedBytes.size() / 2;
  char *before = region.watchedBytes.data();
  readAll(region, before + half);
  region.queue->finish();
  for (const Region::Part &part : region.watchedParts) {
    if (part.home)
      returnToMapping(*region.queue, part, before, before + half);
    else
      returnToHost(region, part, before, before + half);
    before += part.size;
  }
  if (half > largestKept) std::vector<char>().swap(region.watchedBytes);
}

} // namespace offramp
