#pragma once

#include "entry/gomp/argument_uses.h"
#include "entry/gomp/clauses.h"

namespace offramp::gomp {

/// What a GCC kernel is given: an array with a device address for each entry of its construct.
/// Behind the array lie the scalars, pointers and descriptors that it leads to, so that all reach
/// the device in one copy and need no allocation.
class ArgumentBlock {
public:
  /// The clauses must have been entered.
  ArgumentBlock(Connection &connection, Queue &queue, const MapList &maps, const Clauses &clauses,
                const ArgumentUses &uses);

  /// Copies the block into the queue's work area, whose address it returns. The caller has the
  /// queue to itself until it has launched the kernel and called collect().
  gpuctx_address send();

  /// Waits for the kernel if it may change a scalar, since GCC's code may read them as soon as the
  /// call returns, async or not. One that is unchanged is not written: it may be a literal.
  void collect();

private:
  /// A device address, or an offset into the block.
  struct Location {
    uint64_t value = 0;
    bool inBlock = false;
    Location operator+(uint64_t bytes) const { return {value + bytes, inBlock}; }
  };
  struct Carried {
    uintptr_t host;
    uint64_t size;
    uint64_t offset;
    bool returns;
    bool writable = false;
  };

  Location locate(size_t i);
  Location locateData(size_t i, offramp_action what);
  Location locateStruct(size_t i);
  Location locatePointer(size_t i);
  std::optional<Location> translate(uintptr_t host);
  std::optional<Location> findPresent(uintptr_t host, uint64_t size);
  Carried *findCarried(uintptr_t host, uint64_t size);
  Location carry(size_t i, uint64_t size, bool returns = false);
  void markWritable(Location location);
  void store(uint64_t offset, Location location);

  Connection &connection;
  Queue &queue;
  const MapList &maps;
  const Clauses &clauses;
  const ArgumentUses &uses;
  std::vector<char> bytes;
  std::vector<Carried> carried;
  std::vector<uint64_t> relative; // the offsets of the words that hold offsets
  /// The latest entry that was data, which the pointers that follow it lead to.
  uintptr_t dataHost = 0;
  Location dataLocation;
};

} // namespace offramp::gomp
