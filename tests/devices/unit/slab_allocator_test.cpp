#include "core/memory/slab_allocator.h"

#include <gtest/gtest.h>
#include <malloc.h>
#include <random>

using namespace gpucontext;

namespace {

/// Slabs are adjacent, to catch a hole that merges across two of them.
struct Growing : SlabAllocator {
  Address allocate(uint64_t size) {
    if (const Address address = take(size)) return address;
    const uint64_t slab = bestSlabFor(size);
    addSlab({std::exchange(next, next + slab), slab}, size);
    return take(size);
  }
  Address next = 1 << 20;
};

} // namespace

TEST(SlabAllocator, AgreesWithAPlainListUnderRandomUse) {
  std::mt19937_64 random(7); // NOLINT(bugprone-random-generator-seed): failures must repeat
  Growing allocator;
  std::map<Address, uint64_t> live;
  const auto release = [&](auto block) {
    ASSERT_GE(allocator.retire(block->first), block->second);
    ASSERT_FALSE(allocator.findLive(block->first));
    allocator.giveBack(block->first);
    live.erase(block);
  };
  for (int step = 0; step < 40'000; ++step) {
    if (random() % 100 < 45 && !live.empty()) {
      const auto block = live.lower_bound(random() % allocator.next);
      release(block == live.end() ? live.begin() : block);
      continue;
    }
    const uint64_t size = 1 + random() % (uint64_t{16} << random() % 22);
    const Address address = allocator.allocate(size);
    const auto after = live.lower_bound(address);
    ASSERT_TRUE(after == live.end() || address + size <= after->first);
    ASSERT_TRUE(after == live.begin() ||
                std::prev(after)->first + std::prev(after)->second <= address);
    ASSERT_EQ(allocator.findLive(address + size - 1).value().base, address);
    live[address] = size;
  }
  while (!live.empty()) release(live.begin());
  EXPECT_EQ(allocator.liveBytes(), 0U);
  EXPECT_EQ(allocator.emptySlabBytes(), allocator.reservedBytes());
  const size_t slabs = allocator.slabs().size();
  size_t removed = 0;
  while (allocator.removeEmptySlab()) ++removed;
  EXPECT_EQ(removed, slabs);
}

TEST(SlabAllocator, PacksSmallBlocksWithNoObjectForEach) {
  Growing allocator;
  const auto heapBytes = [] {
#if __GLIBC_PREREQ(2, 33)
    const auto heap = mallinfo2();
#else
    const auto heap = mallinfo();
#endif
    return static_cast<size_t>(heap.uordblks) + heap.hblkhd;
  };
  const size_t before = heapBytes();
  for (int count = 0; count < 200'000; ++count) allocator.allocate(32);
  EXPECT_LT(heapBytes() - before, 4 * 200'000U);
  EXPECT_LE(allocator.reservedBytes(), 8 * miB);
}

TEST(SlabAllocator, NeverPutsASmallBlockInALargeSlab) {
  Growing allocator;
  const Address large = allocator.allocate(500 * miB);
  allocator.retire(large);
  allocator.giveBack(large);
  allocator.allocate(64);
  allocator.allocate(20 * miB);
  EXPECT_EQ(allocator.removeEmptySlab().value().base, large);
}
