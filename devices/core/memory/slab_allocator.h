#pragma once

#include "core/backend.h"

#include <array>
#include <map>
#include <memory_resource>
#include <set>

namespace gpucontext {

/// Divides slabs of device memory into blocks. It only keeps the books: it calls no driver, takes
/// no lock and knows no queue.
///
/// A small block is a slot in a page of equal slots, and costs two bits. A medium block is the
/// best fit among the holes of shared slabs. A large block has a slab to itself, so that nothing
/// small can keep a big slab from going back to the driver.
class SlabAllocator {
public:
  static constexpr uint64_t alignment = 256;
  static constexpr uint64_t largestSmall = 4 * kiB;
  static constexpr uint64_t largestMedium = 8 * miB;

  /// A large block's slab is at most `maxSlack` bytes longer than the block.
  explicit SlabAllocator(uint64_t maxSlack = 256 * miB) : maxSlack(maxSlack) {}

  /// The smallest slab, and the best one, to add so that `take(size)` succeeds.
  static uint64_t leastSlabFor(uint64_t size);
  uint64_t bestSlabFor(uint64_t size) const;
  void addSlab(Range slab, uint64_t forSize);
  /// Removes a slab with no block in it, the largest first.
  std::optional<Range> removeEmptySlab();
  std::vector<Range> slabs() const;

  /// A block is taken, then retired (dead, but not yet reusable), then given back or revived.
  /// Returns 0 if no slab has room.
  Address take(uint64_t size);
  /// Returns the block's capacity, or 0 if no live block starts there.
  uint64_t retire(Address address);
  bool suits(uint64_t capacity, uint64_t size) const;
  void revive(Address address, uint64_t size);
  void giveBack(Address address);

  std::optional<Range> findLive(Address address) const;
  std::optional<Range> findSlab(Address address) const;
  bool inSlab(Address address) const { return findSlab(address).has_value(); }

  uint64_t reservedBytes() const { return reserved; }
  uint64_t liveBytes() const { return live; }
  uint64_t emptySlabBytes() const { return empty; }

private:
  static constexpr uint64_t pageBytes = 64 * kiB;
  static constexpr uint64_t smallestSlot = 16;
  using Bits = std::array<uint64_t, pageBytes / smallestSlot / 64>;
  using SizeIndex = std::pmr::set<std::pair<uint64_t, Address>>;

  enum class State : uint8_t { Hole, Live, Retired, Page };
  struct Page {
    uint32_t slot = 0;
    uint32_t takenCount = 0;
    Bits taken{};
    Bits live{};
  };
  struct Block {
    uint64_t capacity;
    uint64_t size; // as asked for
    Range slab;
    Page *page;
    State state;
    bool large;
  };
  using Blocks = std::pmr::map<Address, Block>;

  static uint64_t capacityFor(uint64_t size);
  Blocks::iterator carve(uint64_t capacity);
  Address takeSlot(uint32_t slot);
  void makeHole(Blocks::iterator block);
  void listHole(Blocks::iterator block);
  void unlistHole(Blocks::iterator block);

  const uint64_t maxSlack;
  std::pmr::unsynchronized_pool_resource nodes; // so that a steady state never calls malloc
  Blocks blocks{&nodes};
  std::pmr::map<Address, Page> pages{&nodes};
  SizeIndex holes{&nodes}, largeHoles{&nodes}, emptySlabs{&nodes}, pagesWithRoom{&nodes};
  uint64_t reserved = 0, sharedReserved = 0, live = 0, empty = 0;
};

} // namespace gpucontext
