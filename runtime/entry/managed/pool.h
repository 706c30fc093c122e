// The pool of managed memory. It keeps nothing in the blocks themselves, since a write to one would
// move its page to the host. It holds its own context, so its blocks outlive acc_shutdown.
#pragma once

#include "table/managed_ranges.h"

namespace offramp::managed {

/// A block whose size is a power of two is aligned to that, up to a granule. Null if the current
/// device has no memory of its own, or none is left, or the process is ending.
void *allocate(size_t size);
/// After a null result: whether the C library's memory should take its place.
bool usesHostHeap();

void release(void *block, const ManagedSlab &slab);

} // namespace offramp::managed
