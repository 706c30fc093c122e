#pragma once

#include "table/range_index.h"

#include <array>
#include <deque>
#include <map>
#include <optional>
#include <shared_mutex>

namespace offramp {

enum class Count { Structured, Dynamic };

/// One thread's recent lookups in one table. A hit takes no lock and writes no shared memory.
class LookupCache {
  friend class PresentTable;
  struct Entry {
    uintptr_t address = UINTPTR_MAX;
    MappingView view;        // with no mapping, `end` is where the next one starts
    uint64_t insertions = 0; // of the table, when no mapping was found
  };
  /// Two ways, so that two addresses of one region that collide do not evict each other.
  using Set = std::array<Entry, 2>;
  Set &setFor(uintptr_t address) { return sets[(address * 0x9e3779b97f4a7c15) >> 57]; }
  std::array<Set, 128> sets;
};

/// The host ranges that are present on one device, with their counts (OpenACC 2.6.7). It knows
/// nothing of device memory. Whoever removes a mapping owns it until they recycle it.
class OFFRAMP_SHARED PresentTable {
public:
  /// The first mapping that overlaps the range, whose size must not be zero.
  MappingView find(LookupCache &cache, uintptr_t host, uint64_t size) const {
    for (const LookupCache::Entry &entry : cache.setFor(host)) {
      if (entry.address != host) continue;
      if (entry.view) {
        if (generationOf(entry.view.mapping->state.load(std::memory_order_acquire)) ==
            entry.view.generation)
          return entry.view;
      } else if (size <= entry.view.end - host &&
                 entry.insertions == insertions.load(std::memory_order_acquire)) {
        return {};
      }
    }
    return search(cache, host, size);
  }

  /// The mapping that was made as a section of a pointer which lies outside it, as p[5:n] is. The
  /// pointer may lie in another array then. Returns no view if that one is more likely meant.
  MappingView findSectionOf(uintptr_t pointer, const char *name) const {
    if (!byBase[bucketOf(pointer)].load(std::memory_order_relaxed)) return {};
    return searchByBase(pointer, name);
  }

  /// Adds one to a count. Returns false if the mapping has gone.
  bool hold(const MappingView &view, Count count) {
    if (count == Count::Dynamic) return holdDynamic(view);
    std::atomic<uint64_t> &state = view.mapping->state;
    for (uint64_t seen = state.load(std::memory_order_relaxed);
         generationOf(seen) == view.generation;)
      if (state.compare_exchange_weak(seen, seen + structuredUnit, std::memory_order_acquire))
        return true;
    return false;
  }

  static bool isHeldByConstruct(const Mapping &mapping) {
    return static_cast<uint32_t>(mapping.state.load()) >= structuredUnit;
  }
  /// Gives up a structured count. Returns true if that removed the mapping.
  bool release(Mapping &mapping) {
    for (uint64_t seen = mapping.state.load(std::memory_order_relaxed);
         static_cast<uint32_t>(seen) != structuredUnit;)
      if (mapping.state.compare_exchange_weak(seen, seen - structuredUnit,
                                              std::memory_order_release))
        return false;
    return releaseLast(mapping);
  }

  enum class Release { One, All, Unmap };
  enum class Outcome { NotHeld, Kept, Removed };
  /// Gives up dynamic counts. Only Unmap takes the last one of a borrowed mapping, and it takes
  /// none while there is a structured count.
  Outcome releaseDynamic(const MappingView &view, Release how);

  /// Adds a mapping with one count. Returns no view if the range overlaps a mapping.
  MappingView insert(const Placement &placement, Count count, Queue *creator, QueueSet users);
  void recycle(Mapping &removed);

  bool empty() const { return live.load(std::memory_order_acquire) == 0; }
  bool hasBorrowed() const { return borrowed.load(std::memory_order_acquire) != 0; }

  /// A mapping whose device memory overlaps the range.
  std::optional<Placement> findByDevice(gpuctx_address device, uint64_t size);

  /// The mappings that overlap [begin, end), in order.
  std::vector<MappingSummary> summarise(uintptr_t begin = 0, uintptr_t end = UINTPTR_MAX) const;
  /// The last mapping that starts at or before the address and the first one after it.
  std::vector<MappingSummary> neighbours(uintptr_t host) const;

  /// Forgets everything, when the device shuts down. No cache may be used with it afterwards.
  void clear();

  static uint32_t generationOf(uint64_t state) { return static_cast<uint32_t>(state >> 32); }

private:
  static constexpr uint64_t dynamicBit = 1;
  static constexpr uint64_t structuredUnit = 2;

  MappingView search(LookupCache &cache, uintptr_t host, uint64_t size) const;
  static size_t bucketOf(uintptr_t base) { return (base * 0x9e3779b97f4a7c15) >> 54; }
  MappingView searchByBase(uintptr_t pointer, const char *name) const;
  bool holdDynamic(const MappingView &view);
  bool releaseLast(Mapping &mapping);
  bool subtract(Mapping &mapping, uint64_t amount);
  void unlink(Mapping &mapping);
  Mapping *firstOverlap(uintptr_t host, uint64_t size) const;

  alignas(64) std::atomic<uint64_t> insertions = 0;
  std::atomic<size_t> live = 0;
  std::atomic<size_t> borrowed = 0;

  alignas(64) mutable std::shared_mutex mutex;
  RangeIndex index;
  /// Chains of the mappings that have a base. An empty one can be told without the lock.
  std::array<std::atomic<Mapping *>, 1024> byBase{};
  std::deque<Mapping> storage;
  std::vector<Mapping *> spare;
  /// Built when first asked for, since most programs never look up a device address.
  std::optional<std::multimap<gpuctx_address, Mapping *>> byDevice;
};

} // namespace offramp
