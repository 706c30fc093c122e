#pragma once

#include <algorithm>
#include <iterator>

namespace offramp {

/// For short ranges. With libstdc++ 12, Clang warns of a deprecation inside std::stable_sort.
template <class Range, class Less> void stableSort(Range &&range, Less less) {
  const auto first = std::begin(range);
  for (auto next = first; next != std::end(range); ++next)
    std::rotate(std::upper_bound(first, next, *next, less), next, std::next(next));
}

} // namespace offramp
