#include "core/memory/slab_allocator.h"

#include <algorithm>
#include <bit>

namespace gpucontext {
namespace {

template <class Map> auto holding(Map &blocks, Address address) {
  auto block = blocks.upper_bound(address);
  if (block == blocks.begin()) return blocks.end();
  --block;
  return address - block->first < block->second.capacity ? block : blocks.end();
}

constexpr uint64_t bitOf(uint64_t index) { return uint64_t{1} << index % 64; }

} // namespace

uint64_t SlabAllocator::capacityFor(uint64_t size) {
  return roundUp(size, size <= 256 ? smallestSlot : size < kiB ? 64 : alignment);
}

uint64_t SlabAllocator::leastSlabFor(uint64_t size) {
  return size <= largestSmall ? pageBytes : capacityFor(size);
}

// Shared slabs double, so that they are few. A large one has room for its block to grow a little.
uint64_t SlabAllocator::bestSlabFor(uint64_t size) const {
  if (size > largestMedium)
    return std::min(roundUp(size, std::clamp(std::bit_floor(size) / 8, 2 * miB, 32 * miB)),
                    capacityFor(size + maxSlack));
  return roundUp(std::clamp(std::max(sharedReserved, size), 2 * miB, 128 * miB), 2 * miB);
}

bool SlabAllocator::suits(uint64_t capacity, uint64_t size) const {
  if (size <= largestMedium) return capacity == capacityFor(size);
  return capacity >= size && capacity - size <= std::min(size / 2, maxSlack + alignment);
}

void SlabAllocator::listHole(Blocks::iterator block) {
  const auto &[address, hole] = *block;
  (hole.large ? largeHoles : holes).emplace(hole.capacity, address);
  if (hole.capacity != hole.slab.size) return;
  emptySlabs.emplace(hole.capacity, address);
  empty += hole.capacity;
}

void SlabAllocator::unlistHole(Blocks::iterator block) {
  const auto &[address, hole] = *block;
  (hole.large ? largeHoles : holes).erase({hole.capacity, address});
  if (hole.capacity != hole.slab.size) return;
  emptySlabs.erase({hole.capacity, address});
  empty -= hole.capacity;
}

void SlabAllocator::addSlab(Range slab, uint64_t forSize) {
  const bool large = forSize > largestMedium;
  listHole(blocks.emplace(slab.base, Block{slab.size, 0, slab, nullptr, State::Hole, large}).first);
  reserved += slab.size;
  if (!large) sharedReserved += slab.size;
}

std::optional<Range> SlabAllocator::removeEmptySlab() {
  if (emptySlabs.empty()) return std::nullopt;
  const auto block = blocks.find(emptySlabs.rbegin()->second);
  const Range slab = block->second.slab;
  reserved -= slab.size;
  if (!block->second.large) sharedReserved -= slab.size;
  unlistHole(block);
  blocks.erase(block);
  return slab;
}

std::vector<Range> SlabAllocator::slabs() const {
  std::vector<Range> result;
  for (const auto &[address, block] : blocks)
    if (address == block.slab.base) result.push_back(block.slab);
  return result;
}

SlabAllocator::Blocks::iterator SlabAllocator::carve(uint64_t capacity) {
  const bool large = capacity > largestMedium;
  const SizeIndex &index = large ? largeHoles : holes;
  const auto fit = index.lower_bound({capacity, 0});
  if (fit == index.end() || (large && !suits(fit->first, capacity))) return blocks.end();
  const auto block = blocks.find(fit->second);
  unlistHole(block);
  if (!large && block->second.capacity > capacity) {
    Block rest = block->second;
    rest.capacity -= capacity;
    listHole(blocks.emplace_hint(std::next(block), block->first + capacity, rest));
    block->second.capacity = capacity;
  }
  return block;
}

Address SlabAllocator::takeSlot(uint32_t slot) {
  auto room = pagesWithRoom.lower_bound({slot, 0});
  if (room == pagesWithRoom.end() || room->first != slot) {
    const auto block = carve(pageBytes);
    if (block == blocks.end()) return 0;
    block->second.state = State::Page;
    block->second.page = &pages[block->first];
    block->second.page->slot = slot;
    room = pagesWithRoom.emplace(slot, block->first).first;
  }
  const Address base = room->second;
  Page &page = pages.find(base)->second;
  size_t word = 0;
  while (page.taken[word] == ~uint64_t{0}) ++word;
  const uint64_t index = word * 64 + std::countr_one(page.taken[word]);
  page.taken[word] |= bitOf(index);
  page.live[word] |= bitOf(index);
  if (++page.takenCount == pageBytes / slot) pagesWithRoom.erase(room);
  live += slot;
  return base + index * slot;
}

Address SlabAllocator::take(uint64_t size) {
  if (size <= largestSmall) return takeSlot(static_cast<uint32_t>(capacityFor(size)));
  const auto block = carve(capacityFor(size));
  if (block == blocks.end()) return 0;
  block->second.state = State::Live;
  block->second.size = size;
  live += block->second.capacity;
  return block->first;
}

uint64_t SlabAllocator::retire(Address address) {
  const std::optional<Range> found = findLive(address);
  if (!found || found->base != address) return 0;
  auto &[base, block] = *holding(blocks, address);
  uint64_t capacity = block.capacity;
  if (block.state == State::Page) {
    capacity = block.page->slot;
    const uint64_t index = (address - base) / capacity;
    block.page->live[index / 64] &= ~bitOf(index);
  } else {
    block.state = State::Retired;
  }
  live -= capacity;
  return capacity;
}

void SlabAllocator::revive(Address address, uint64_t size) {
  auto &[base, block] = *holding(blocks, address);
  if (block.state == State::Page) {
    const uint64_t index = (address - base) / block.page->slot;
    block.page->live[index / 64] |= bitOf(index);
    live += block.page->slot;
  } else {
    block.state = State::Live;
    block.size = size;
    live += block.capacity;
  }
}

void SlabAllocator::giveBack(Address address) {
  const auto block = holding(blocks, address);
  if (block->second.state == State::Page) {
    Page &page = *block->second.page;
    const uint64_t index = (address - block->first) / page.slot;
    page.taken[index / 64] &= ~bitOf(index);
    if (page.takenCount-- == pageBytes / page.slot) pagesWithRoom.emplace(page.slot, block->first);
    if (page.takenCount > 0) return;
    pagesWithRoom.erase({page.slot, block->first});
    pages.erase(block->first);
  }
  makeHole(block);
}

void SlabAllocator::makeHole(Blocks::iterator block) {
  const Range slab = block->second.slab;
  block->second.state = State::Hole;
  block->second.page = nullptr;
  if (block->first + block->second.capacity != slab.base + slab.size) {
    const auto after = std::next(block);
    if (after->second.state == State::Hole) {
      unlistHole(after);
      block->second.capacity += after->second.capacity;
      blocks.erase(after);
    }
  }
  if (block->first != slab.base) {
    const auto before = std::prev(block);
    if (before->second.state == State::Hole) {
      unlistHole(before);
      before->second.capacity += block->second.capacity;
      blocks.erase(block);
      block = before;
    }
  }
  listHole(block);
}

std::optional<Range> SlabAllocator::findLive(Address address) const {
  const auto found = holding(blocks, address);
  if (found == blocks.end()) return std::nullopt;
  const auto &[base, block] = *found;
  if (block.state == State::Live && address - base < block.size) return Range{base, block.size};
  if (block.state != State::Page) return std::nullopt;
  const uint64_t index = (address - base) / block.page->slot;
  if (!(block.page->live[index / 64] & bitOf(index))) return std::nullopt;
  return Range{base + index * block.page->slot, block.page->slot};
}

std::optional<Range> SlabAllocator::findSlab(Address address) const {
  const auto block = holding(blocks, address);
  return block == blocks.end() ? std::nullopt : std::optional(block->second.slab);
}

} // namespace gpucontext
