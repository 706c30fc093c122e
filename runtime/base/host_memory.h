// What the host's address space holds, found out without touching it.
#pragma once

#include <cstdint>

namespace offramp {

/// Whether the host's pages of a range exist. A program may map a range that it never touches.
bool hostRangeExists(uintptr_t host, uint64_t size);

/// Whether the range exists, and has no guard page within `margin` bytes of either end.
bool isReadable(uintptr_t host, uint64_t size, uint64_t margin);

} // namespace offramp
