#include "entry/managed/pool.h"

#include "base/settings.h"
#include "entry/entry.h"

#include <bit>
#include <pthread.h>

namespace offramp::managed {
namespace {

constexpr uint64_t smallestStep = 16, stepsInDoubling = 8, largestBlock = uint64_t{1} << 44;
constexpr uint32_t classCount = 304;
/// Blocks of up to 4 KiB, which each thread keeps a few of.
constexpr uint32_t smallClasses = 48, keptOfEach = 32;
/// A block of this size or more is a slab by itself.
constexpr uint64_t smallestLoneBlock = 512 << 10, sharedSlabBytes = 2 << 20;
constexpr uint64_t mostIdleBytes = uint64_t{1} << 30;

uint32_t classOf(uint64_t size) {
  const uint64_t units = (size - (size != 0)) / smallestStep;
  const auto shift = static_cast<uint32_t>(std::bit_width(units / (2 * stepsInDoubling)));
  return shift * stepsInDoubling + (units >> shift);
}

uint64_t sizeOfClass(uint32_t sizeClass) {
  const uint64_t shift = sizeClass < stepsInDoubling ? 0 : sizeClass / stepsInDoubling - 1;
  return ((sizeClass - shift * stepsInDoubling + 1) << shift) * smallestStep;
}

struct Pool {
  std::mutex mutex;
  std::array<std::vector<void *>, classCount> idle;
  uint64_t idleLoneBytes = 0;
  gpuctx_context *context = nullptr;
  uint64_t contextSerial = 0;

  void releaseLoneBlocks() {
    for (uint32_t each = classOf(smallestLoneBlock); each < classCount; ++each)
      for (void *block : std::exchange(idle[each], {})) {
        const std::unique_ptr<const ManagedSlab> slab(managedRanges.find(addressOf(block)));
        managedRanges.set(*slab, nullptr);
        gpuctx_mailbox_destroy(slab->memory);
      }
    idleLoneBytes = 0;
  }

  void grow(const Context &current, uint32_t sizeClass) {
    if (std::exchange(contextSerial, current.serial) != current.serial)
      gpuctx_context_retain(context = current.handle());
    if (idleLoneBytes > mostIdleBytes) releaseLoneBlocks();
    constexpr uint64_t granule = ManagedSlab::granule;
    const uint64_t blockSize = sizeOfClass(sizeClass);
    const uint64_t size = blockSize < smallestLoneBlock
                              ? sharedSlabBytes - granule
                              : (blockSize + granule - 1) / granule * granule;
    const gpuctx_mailbox *memory = nullptr;
    const gpuctx_status status =
        gpuctx_managed_create(context, size + granule, settings().pinsManaged, &memory);
    if (status == GPUCTX_ERROR_OUT_OF_MEMORY) return;
    check(status, "allocate managed memory, which -gpu=managed asks for");
    const auto *slab = new ManagedSlab{(memory->address + granule - 1) / granule * granule,
                                       size,
                                       blockSize,
                                       sizeClass,
                                       context,
                                       memory};
    managedRanges.set(*slab, slab);
    for (uint64_t index = size / blockSize; index-- > 0;)
      idle[sizeClass].push_back(pointerTo(slab->base + index * blockSize));
    if (blockSize >= smallestLoneBlock) idleLoneBytes += blockSize;
  }
};

struct ThreadCache {
  std::array<uint32_t, smallClasses> counts{};
  std::array<std::array<void *, keptOfEach>, smallClasses> blocks;
};

__thread ThreadCache *threadCache __attribute__((tls_model("initial-exec"))) = nullptr;
std::atomic<bool> isOnHost = false;

void giveBack(ThreadCache &cache, uint32_t sizeClass, uint32_t kept) {
  Pool &pool = immortal<Pool>();
  std::lock_guard lock(pool.mutex);
  for (uint32_t &count = cache.counts[sizeClass]; count > kept;)
    pool.idle[sizeClass].push_back(cache.blocks[sizeClass][--count]);
}

ThreadCache &startCache() {
  static const pthread_key_t key = [] {
    pthread_key_t created{};
    pthread_key_create(&created, [](void *) {
      const std::unique_ptr<ThreadCache> ending(std::exchange(threadCache, nullptr));
      for (uint32_t each = 0; each < smallClasses; ++each) giveBack(*ending, each, 0);
    });
    return created;
  }();
  pthread_setspecific(key, threadCache = new ThreadCache);
  return *threadCache;
}

void *takeFromPool(uint32_t sizeClass) {
  Pool &pool = immortal<Pool>();
  std::unique_lock lock(pool.mutex);
  std::vector<void *> &idle = pool.idle[sizeClass];
  if (idle.empty()) {
    lock.unlock();
    enterRuntime({nullptr, acc_construct_runtime_api, "an allocation"}, [&](ThreadState &thread) {
      const Context &context = thread.connection().context;
      lock.lock();
      if (context.sharedMemory)
        isOnHost = true;
      else
        pool.grow(context, sizeClass);
    });
    if (idle.empty()) return nullptr;
  }
  void *block = idle.back();
  idle.pop_back();
  if (sizeOfClass(sizeClass) >= smallestLoneBlock) pool.idleLoneBytes -= sizeOfClass(sizeClass);
  if (sizeClass < smallClasses)
    for (ThreadCache &cache = threadCache ? *threadCache : startCache();
         cache.counts[sizeClass] < keptOfEach / 2 && !idle.empty(); idle.pop_back())
      cache.blocks[sizeClass][cache.counts[sizeClass]++] = idle.back();
  return block;
}

} // namespace

bool usesHostHeap() { return isOnHost || processExiting() || !devicesUsable(); }

void *allocate(size_t size) {
  if (size > largestBlock || isOnHost.load(std::memory_order_relaxed)) return nullptr;
  const uint32_t sizeClass = classOf(size);
  if (ThreadCache *cache = threadCache;
      cache && sizeClass < smallClasses && cache->counts[sizeClass] != 0)
    return cache->blocks[sizeClass][--cache->counts[sizeClass]];
  return usesHostHeap() ? nullptr : takeFromPool(sizeClass);
}

void release(void *block, const ManagedSlab &slab) {
  if (slab.sizeClass < smallClasses) {
    ThreadCache &cache = threadCache ? *threadCache : startCache();
    if (cache.counts[slab.sizeClass] == keptOfEach) giveBack(cache, slab.sizeClass, keptOfEach / 2);
    cache.blocks[slab.sizeClass][cache.counts[slab.sizeClass]++] = block;
    return;
  }
  Pool &pool = immortal<Pool>();
  std::lock_guard lock(pool.mutex);
  pool.idle[slab.sizeClass].push_back(block);
  if (slab.blockSize >= smallestLoneBlock) pool.idleLoneBytes += slab.blockSize;
}

} // namespace offramp::managed
