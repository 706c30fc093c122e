#pragma once

#include "table/mapping.h"

#include <span>
#include <vector>

namespace offramp {

/// The bytes between neighbours along a dimension. Which way it runs does not matter to a transfer.
inline uint64_t pitchOf(const offramp_bound &bound) {
  return static_cast<int64_t>(bound.stride) < 0 ? -bound.stride : bound.stride;
}

/// A std::vector, in libstdc++ and in libc++.
struct VectorHead {
  uintptr_t begin, end, capacityEnd;

  static VectorHead at(uintptr_t address);
};

/// One thing to do to one host range. Clauses, routines and GCC's map kinds all decode into this.
struct DataAction {
  uintptr_t host = 0;
  uint64_t size = 0;          // from the first byte to the last, with any gaps; may be zero
  const char *text = nullptr; // the variable as written, if known
  uint8_t action = OFFRAMP_COPY;
  uint8_t type = OFFRAMP_TYPE_OTHER;
  uint32_t flags = 0; // offramp_item_flag, and those below

  // What enterData found or did.
  bool created = false;
  bool attached = false;
  bool narrowed = false;      // to the part that is present
  bool removed = false;       // it took the last count, on the way out
  Mapping *mapping = nullptr; // on which it holds a count; null if there is none
  gpuctx_address device = 0;  // of `host`, if there is a mapping or a snapshot

  /// The host address of a pointer to attach, or 0. Its target is `host`, which the pointer's value
  /// may lie below. For OFFRAMP_ATTACH and OFFRAMP_DETACH, a `host` of 0 means the value itself.
  uintptr_t pointer = 0;

  /// For a section with gaps: only these elements are transferred. Otherwise empty.
  std::span<const offramp_bound> strided = {};
  uint64_t elementSize = 0; // once narrowed, the size that was asked for

  /// The address of element 0 of a section, or 0. Once narrowed, the start that was asked for.
  uintptr_t base = 0;

  /// An async upload reads the host now, not in queue order.
  static constexpr uint32_t snapshot = 1 << 16;
  /// All of it must be present or absent, even if it is implicit.
  static constexpr uint32_t whole = 1 << 17;
  /// Of several parts that are present, use the first. The caller sees to the others.
  static constexpr uint32_t anyPart = 1 << 18;
  /// From a declare directive at file scope.
  static constexpr uint32_t declared = 1 << 19;

  /// The range before it was narrowed.
  DataAction asked() const { return {base, elementSize, text}; }
  uintptr_t end() const { return host + size; }
  bool has(uint32_t flag) const { return (flags & flag) != 0; }
  bool copiesIn() const { return action == OFFRAMP_COPY || action == OFFRAMP_COPYIN; }
  bool copiesOut() const {
    return (action == OFFRAMP_COPY || action == OFFRAMP_COPYOUT) && !has(OFFRAMP_ITEM_CONST);
  }
  bool creates() const { return action <= OFFRAMP_CREATE || action == OFFRAMP_DEVICE_RESIDENT; }

  /// Whether it has attached a pointer to something in the other's range.
  bool isAttachedInto(const DataAction &other) const;
  /// Such as "'a[0:n]'", or the address if there is no name.
  OFFRAMP_SHARED std::string name() const;
};

/// Whether the rows behind a table of pointers need actions of their own.
enum class Rows { Expand, Skip };

/// Action i describes item i, or its outermost table of pointers. The rows come after all of them.
/// Throws for a negative length or a size that overflows.
void decodeItems(const offramp_site &site, const offramp_item_value *values, Rows rows,
                 std::vector<DataAction> &actions);

/// The action of a routine. Throws for a null pointer or a range that wraps round.
OFFRAMP_SHARED DataAction actionOn(offramp_action action, const void *host, uint64_t size);

} // namespace offramp
