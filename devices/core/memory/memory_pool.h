#pragma once

#include "core/memory/slab_allocator.h"
#include "core/queue/progress.h"

#include <deque>
#include <list>
#include <mutex>

namespace gpucontext {

/// A context's device memory. A freed block waits until the queues that may use it have passed the
/// point where it was freed, except that its own queue can have it again at once.
class MemoryPool {
public:
  enum class Urgency : uint8_t { Poll, Wait };
  /// Brings the queues' progress up to date. Called with no lock held.
  using UpdateProgress = FunctionRef<void(Urgency)>;

  struct Allocation {
    Address address;
    bool stillInUse; // by earlier work of the same queue
  };

  MemoryPool(Engine &engine, const gpuctx_device_info &device, uint64_t keepLimit);
  MemoryPool(const MemoryPool &) = delete;
  MemoryPool &operator=(const MemoryPool &) = delete;
  ~MemoryPool();

  /// `queue` is null, or the in-order queue that will use the block.
  Allocation allocate(uint64_t size, const Progress *queue, UpdateProgress updateProgress);
  void free(Address address, const std::shared_ptr<Progress> &queue);
  void freeAfter(Address address, std::vector<Fence> fences);
  void trim();

  /// Ranges that are valid device memory, though not from the pool. They may overlap.
  void addExternal(Range range);
  void removeExternal(Range range);

  struct Lookup {
    std::optional<Range> block;
    bool inSlab;
  };
  Lookup find(Address address);
  std::optional<Range> findSlab(Address address);
  gpuctx_memory_usage usage();

private:
  struct Freed {
    Address address;
    uint64_t capacity;
    uint64_t ticket;
  };
  struct FreedOnQueue {
    std::shared_ptr<const Progress> queue;
    std::pmr::deque<Freed> blocks;
  };
  struct FreedEverywhere {
    Freed block;
    std::vector<Fence> fences;
  };

  uint64_t retire(Address address);
  std::optional<Allocation> reuse(uint64_t size, const Progress *queue);
  void collect();
  bool grow(uint64_t slabSize, uint64_t forSize);
  void releaseEmptySlabsAbove(uint64_t bytes);

  Engine &engine;
  const gpuctx_device_info &device;
  const uint64_t keepLimit;

  std::mutex mutex;
  SlabAllocator allocator;
  std::pmr::unsynchronized_pool_resource nodes;
  std::list<FreedOnQueue> freedOnQueues;
  std::deque<FreedEverywhere> freedEverywhere;
  uint64_t waitingBytes = 0;
  uint64_t peakBytes = 0;
  std::multimap<Address, uint64_t> externals;
  uint64_t longestExternal = 0;
};

} // namespace gpucontext
