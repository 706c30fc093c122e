#pragma once

#include "base/origin.h"

#include <gpucontext.h>

#include <atomic>

namespace offramp {

class Queue;

/// A set of one context's queues; see Queue::bit.
using QueueSet = uint64_t;

/// One device block that holds several small mappings, so that one copy can serve them all.
struct SharedBlock {
  gpuctx_address address = 0;
  std::atomic<uint32_t> mappings = 0;
  std::atomic<QueueSet> users = 0;
};

/// Where a mapping lies. It does not change while the mapping is in the table.
struct Placement {
  uintptr_t host = 0;
  uint64_t size = 0;
  gpuctx_address device = 0;
  const Label *label = nullptr;
  SharedBlock *sharedBlock = nullptr;
  uintptr_t base = 0;   // the pointer that it is a section of, if that lies outside it
  uint16_t padding = 0; // bytes of its own block that lie before `device`
  uint8_t type = OFFRAMP_TYPE_OTHER;
  bool borrowed = false; // the memory is the user's, by acc_map_data
  bool declared = false; // it lasts as long as the device

  bool zeroed = false; // by the zero modifier

  uintptr_t end() const { return host + size; }
  gpuctx_address deviceAddress(uintptr_t address) const { return device + (address - host); }
  gpuctx_address block() const { return sharedBlock ? sharedBlock->address : device - padding; }
};

/// A host range that is present on a device. The table reuses these objects and never frees one
/// while it lives, so a stale pointer can always be checked against the generation.
struct Mapping : Placement {
  /// The generation in the high half; below it, twice the structured count, plus one while the
  /// dynamic count is not zero. One word, so that present data is held and released with no lock.
  std::atomic<uint64_t> state = 0;
  /// The queues that have used it. Its memory is released only after their work.
  std::atomic<QueueSet> users = 0;
  /// The queue that allocated and filled it, which every other queue follows at its first use.
  std::atomic<Queue *> creator = nullptr;
  std::atomic<bool> hasAttachments = false;
  /// The program has asked for its device address, so work that we never see may use it.
  std::atomic<bool> exposed = false;
  /// A region may have written it. This is kept only where mistakes are looked for.
  std::atomic<bool> written = false;
  // Guarded by the table's lock.
  uint32_t dynamicCount = 0;
  Mapping *nextByBase = nullptr;
};

/// What a lookup saw. The mapping may have gone since, unless the caller holds a count.
struct MappingView {
  Mapping *mapping = nullptr;
  uintptr_t host = 0;
  uintptr_t end = 0;
  gpuctx_address device = 0;
  uint32_t generation = 0;

  explicit operator bool() const { return mapping != nullptr; }
  bool covers(uintptr_t address, uint64_t size) const {
    return mapping && host <= address && address + size <= end;
  }
  gpuctx_address deviceAddress(uintptr_t address) const { return device + (address - host); }
};

/// A copy for reports.
struct MappingSummary : Placement {
  uint32_t structuredCount = 0;
  uint32_t dynamicCount = 0;
};

} // namespace offramp
