// Which host addresses belong to the pool of managed memory. Every free() asks, so it takes no
// lock.
#pragma once

#include "base/linkage.h"

#include <gpucontext.h>

#include <array>
#include <atomic>

namespace offramp {

/// Equal blocks of managed memory, in whole granules.
struct ManagedSlab {
  static constexpr uint64_t granule = 1 << 16;

  uintptr_t base;
  uint64_t size;
  uint64_t blockSize;
  uint32_t sizeClass;
  gpuctx_context *context;
  const gpuctx_mailbox *memory;

  uintptr_t blockOf(uintptr_t address) const { return address - (address - base) % blockSize; }
};

class OFFRAMP_SHARED ManagedRanges {
public:
  const ManagedSlab *find(uintptr_t address) const {
    const Leaf *leaf = leaves[(address >> 32) % leaves.size()].load(std::memory_order_acquire);
    const ManagedSlab *slab =
        leaf ? (*leaf)[indexOf(address)].load(std::memory_order_acquire) : nullptr;
    return slab && address - slab->base < slab->size ? slab : nullptr;
  }
  /// Makes the slab's addresses give `value`. One thread at a time may call it.
  void set(const ManagedSlab &slab, const ManagedSlab *value);

private:
  using Leaf = std::array<std::atomic<const ManagedSlab *>, 1 << 16>;
  static size_t indexOf(uintptr_t address) { return (address & UINT32_MAX) / ManagedSlab::granule; }

  std::array<std::atomic<Leaf *>, 1 << 16> leaves{};
};

OFFRAMP_SHARED extern constinit ManagedRanges managedRanges;

} // namespace offramp
