#include "table/managed_ranges.h"

namespace offramp {

constinit ManagedRanges managedRanges;

void ManagedRanges::set(const ManagedSlab &slab, const ManagedSlab *value) {
  for (uintptr_t address = slab.base; address < slab.base + slab.size; address += slab.granule) {
    std::atomic<Leaf *> &leaf = leaves[(address >> 32) % leaves.size()];
    if (!leaf.load()) leaf.store(new Leaf{});
    (*leaf.load())[indexOf(address)].store(value, std::memory_order_release);
  }
}

} // namespace offramp
