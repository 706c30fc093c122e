#pragma once

#include "table/mapping.h"

#include <vector>

namespace offramp {

/// Mappings in order of host address: sorted leaves under one sorted array. Against a node-based
/// tree it needs a third of the memory and a few cache misses for a lookup among millions.
class RangeIndex {
public:
  struct Neighbours {
    Mapping *atOrBefore = nullptr; // the last that starts at or before the address
    Mapping *after = nullptr;
  };

  Neighbours around(uintptr_t address) const;
  void insert(Mapping &mapping);
  void erase(const Mapping &mapping);

private:
  struct Entry {
    uintptr_t host;
    Mapping *mapping;
  };
  using Leaf = std::vector<Entry>;

  size_t leafFor(uintptr_t address) const;
  static Leaf::const_iterator firstAfter(const Leaf &leaf, uintptr_t address);

  // Only a lone leaf is ever empty. It stays, so that mapping and unmapping allocate nothing.
  std::vector<Leaf> leaves = std::vector<Leaf>(1);
  std::vector<uintptr_t> starts; // the first address of each leaf but the first
};

} // namespace offramp
