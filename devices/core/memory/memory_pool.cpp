#include "core/memory/memory_pool.h"

#include <algorithm>
#include <cassert>
#include <cinttypes>

namespace gpucontext {

MemoryPool::MemoryPool(Engine &engine, const gpuctx_device_info &device, uint64_t keepLimit)
    : engine(engine), device(device), keepLimit(keepLimit),
      allocator(std::min(device.memory_bytes / 256, 256 * miB)) {}

MemoryPool::~MemoryPool() {
  for (const Range slab : allocator.slabs()) engine.free(slab);
}

void MemoryPool::collect() {
  const auto giveBack = [&](const Freed &block) {
    assert(waitingBytes >= block.capacity);
    allocator.giveBack(block.address);
    waitingBytes -= block.capacity;
  };
  for (auto list = freedOnQueues.begin(); list != freedOnQueues.end();) {
    auto &[queue, blocks] = *list;
    for (; !blocks.empty() && queue->passed(blocks.front().ticket); blocks.pop_front())
      giveBack(blocks.front());
    const bool queueIsGone = blocks.empty() && queue.use_count() == 1;
    list = queueIsGone ? freedOnQueues.erase(list) : std::next(list);
  }
  for (; !freedEverywhere.empty(); freedEverywhere.pop_front()) {
    if (!std::ranges::all_of(freedEverywhere.front().fences, &Fence::passed)) break;
    giveBack(freedEverywhere.front().block);
  }
}

std::optional<MemoryPool::Allocation> MemoryPool::reuse(uint64_t size, const Progress *queue) {
  // A loop frees and allocates the same few sizes, so the latest blocks are the ones to try.
  constexpr size_t searchDepth = 128;
  if (waitingBytes > 0) {
    for (auto &[owner, blocks] : freedOnQueues) {
      if (owner.get() != queue) continue;
      for (size_t back = 1; back <= std::min(blocks.size(), searchDepth); ++back) {
        const auto candidate = blocks.end() - static_cast<ptrdiff_t>(back);
        if (!allocator.suits(candidate->capacity, size)) continue;
        const Freed block = *candidate;
        blocks.erase(candidate);
        waitingBytes -= block.capacity;
        allocator.revive(block.address, size);
        return Allocation{block.address, !queue->passed(block.ticket)};
      }
    }
    collect();
  }
  const Address address = allocator.take(size);
  return address ? std::optional(Allocation{address, false}) : std::nullopt;
}

bool MemoryPool::grow(uint64_t slabSize, uint64_t forSize) {
  if (slabSize > device.memory_bytes - allocator.reservedBytes()) return false;
  const Address base = engine.allocate(slabSize);
  if (base) allocator.addSlab({base, slabSize}, forSize);
  return base != 0;
}

void MemoryPool::releaseEmptySlabsAbove(uint64_t bytes) {
  while (allocator.emptySlabBytes() > bytes)
    if (const std::optional<Range> slab = allocator.removeEmptySlab()) engine.free(*slab);
}

MemoryPool::Allocation MemoryPool::allocate(uint64_t size, const Progress *queue,
                                            UpdateProgress updateProgress) {
  std::unique_lock lock(mutex);
  const auto reuseAfter = [&](Urgency urgency) {
    if (waitingBytes > 0) {
      lock.unlock();
      updateProgress(urgency);
      lock.lock();
    }
    return reuse(size, queue);
  };

  if (size <= device.memory_bytes) {
    if (const auto found = reuse(size, queue)) return *found;
    const bool hoarding = waitingBytes > std::max(keepLimit, 64 * miB);
    if (const auto found = reuseAfter(hoarding ? Urgency::Wait : Urgency::Poll)) return *found;

    // Empty slabs that do not fit this request are a sign that sizes have moved on.
    peakBytes = std::max(peakBytes, allocator.liveBytes() + size);
    if (allocator.emptySlabBytes() > peakBytes + 128 * miB) releaseEmptySlabsAbove(0);
    // Near the limit, slack in one slab would be memory that another block cannot have.
    const uint64_t best = allocator.bestSlabFor(size);
    const uint64_t least = SlabAllocator::leastSlabFor(size);
    const bool roomy = best - least <= (device.memory_bytes - allocator.reservedBytes()) / 16;
    if (grow(roomy ? best : least, size)) return {allocator.take(size), false};

    if (const auto found = reuseAfter(Urgency::Wait)) return *found;
    releaseEmptySlabsAbove(0);
    if (grow(least, size)) return {allocator.take(size), false};
  }
  if (size > device.max_allocation_bytes && size <= device.memory_bytes)
    fail(GPUCTX_ERROR_OUT_OF_MEMORY,
         "%s has no room for %" PRIu64 " bytes: its driver allows %" PRIu64 " in one allocation",
         device.id, size, device.max_allocation_bytes);
  fail(GPUCTX_ERROR_OUT_OF_MEMORY,
       "%s has no room for %" PRIu64 " bytes: %" PRIu64 " of %" PRIu64
       " are in use by this context",
       device.id, size, allocator.liveBytes(), device.memory_bytes);
}

uint64_t MemoryPool::retire(Address address) {
  const uint64_t capacity = allocator.retire(address);
  if (capacity == 0)
    fail(GPUCTX_ERROR_NOT_FOUND, "%#" PRIx64 " is not the start of a live block of this context",
         address);
  return capacity;
}

void MemoryPool::free(Address address, const std::shared_ptr<Progress> &queue) {
  const std::lock_guard lock(mutex);
  const uint64_t capacity = retire(address);
  if (!queue || queue->idle()) {
    allocator.giveBack(address);
  } else {
    auto list = std::ranges::find_if(freedOnQueues,
                                     [&](const FreedOnQueue &each) { return each.queue == queue; });
    if (list == freedOnQueues.end())
      list = freedOnQueues.insert(list, {queue, std::pmr::deque<Freed>(&nodes)});
    list->blocks.push_back({address, capacity, queue->horizon()});
    waitingBytes += capacity;
  }
  releaseEmptySlabsAbove(keepLimit);
}

void MemoryPool::freeAfter(Address address, std::vector<Fence> fences) {
  if (fences.empty()) return free(address, nullptr);
  const std::lock_guard lock(mutex);
  const uint64_t capacity = retire(address);
  freedEverywhere.push_back({{address, capacity, 0}, std::move(fences)});
  waitingBytes += capacity;
}

void MemoryPool::trim() {
  const std::lock_guard lock(mutex);
  collect();
  releaseEmptySlabsAbove(0);
}

void MemoryPool::addExternal(Range range) {
  const std::lock_guard lock(mutex);
  externals.emplace(range.base, range.size);
  longestExternal = std::max(longestExternal, range.size);
}

void MemoryPool::removeExternal(Range range) {
  const std::lock_guard lock(mutex);
  const auto [first, last] = externals.equal_range(range.base);
  const auto found = std::find_if(
      first, last, [&](const auto &external) { return external.second == range.size; });
  if (found != last) externals.erase(found);
}

MemoryPool::Lookup MemoryPool::find(Address address) {
  const std::lock_guard lock(mutex);
  if (const std::optional<Range> block = allocator.findLive(address)) return {block, true};
  if (allocator.inSlab(address)) return {std::nullopt, true};
  std::optional<Range> best;
  for (auto external = externals.upper_bound(address); external != externals.begin();) {
    const auto [base, size] = *--external;
    if (address - base >= longestExternal) break;
    if (address - base < size && (!best || base + size > best->base + best->size))
      best = Range{base, size};
  }
  return {best, false};
}

std::optional<Range> MemoryPool::findSlab(Address address) {
  const std::lock_guard lock(mutex);
  return allocator.findSlab(address);
}

gpuctx_memory_usage MemoryPool::usage() {
  const std::optional<uint64_t> driverFree = engine.freeBytes();
  const std::lock_guard lock(mutex);
  const uint64_t live = allocator.liveBytes();
  const uint64_t reserved = allocator.reservedBytes();
  uint64_t available = device.memory_bytes - live;
  if (driverFree) available = std::min(available, *driverFree + reserved - live);
  return {live, reserved, available};
}

} // namespace gpucontext
