#pragma once

#include <algorithm>
#include <cstdint>
#include <map>

namespace offramp {

/// A set of numbers, kept as ranges [begin, end) that neither overlap nor touch.
class IntervalSet {
public:
  void add(uint64_t begin, uint64_t end) {
    if (begin >= end) return;
    auto next = ends.upper_bound(end);
    while (next != ends.begin() && std::prev(next)->second >= begin) {
      begin = std::min(begin, std::prev(next)->first);
      end = std::max(end, std::prev(next)->second);
      ends.erase(std::prev(next));
    }
    ends[begin] = end;
  }

  bool contains(uint64_t number) const {
    auto next = ends.upper_bound(number);
    return next != ends.begin() && std::prev(next)->second > number;
  }

  bool empty() const { return ends.empty(); }

private:
  std::map<uint64_t, uint64_t> ends;
};

} // namespace offramp
