#include "table/range_index.h"

#include <algorithm>
#include <cassert>

namespace offramp {
namespace {
constexpr size_t leafCapacity = 64;
}

size_t RangeIndex::leafFor(uintptr_t address) const {
  return std::upper_bound(starts.begin(), starts.end(), address) - starts.begin();
}

RangeIndex::Leaf::const_iterator RangeIndex::firstAfter(const Leaf &leaf, uintptr_t address) {
  // A leaf is usually out of cache. A scan fetches its lines all at once, a bisection one by one.
  ptrdiff_t count = 0;
  for (const Entry &entry : leaf) count += entry.host <= address;
  return leaf.begin() + count;
}

RangeIndex::Neighbours RangeIndex::around(uintptr_t address) const {
  size_t index = leafFor(address);
  const Leaf &leaf = leaves[index];
  auto next = firstAfter(leaf, address);
  Neighbours found;
  if (next != leaf.begin()) {
    found.atOrBefore = next[-1].mapping;
    __builtin_prefetch(&found.atOrBefore->users, 1);
  }
  if (next != leaf.end())
    found.after = next->mapping;
  else if (index + 1 < leaves.size())
    found.after = leaves[index + 1].front().mapping;
  return found;
}

void RangeIndex::insert(Mapping &mapping) {
  size_t index = leafFor(mapping.host);
  if (Leaf &full = leaves[index]; full.size() == leafCapacity) {
    Leaf upper(full.begin() + leafCapacity / 2, full.end());
    full.resize(leafCapacity / 2);
    auto offset = static_cast<ptrdiff_t>(index);
    starts.insert(starts.begin() + offset, upper.front().host);
    leaves.insert(leaves.begin() + offset + 1, std::move(upper));
    index = leafFor(mapping.host);
  }
  Leaf &leaf = leaves[index];
  leaf.insert(firstAfter(leaf, mapping.host), {mapping.host, &mapping});
}

void RangeIndex::erase(const Mapping &mapping) {
  size_t index = leafFor(mapping.host);
  Leaf &leaf = leaves[index];
  assert(firstAfter(leaf, mapping.host)[-1].mapping == &mapping);
  leaf.erase(firstAfter(leaf, mapping.host) - 1);
  if (!leaf.empty()) {
    if (index > 0) starts[index - 1] = leaf.front().host;
  } else if (leaves.size() > 1) {
    auto offset = static_cast<ptrdiff_t>(index);
    leaves.erase(leaves.begin() + offset);
    starts.erase(starts.begin() + std::max<ptrdiff_t>(offset - 1, 0));
  }
}

} // namespace offramp
