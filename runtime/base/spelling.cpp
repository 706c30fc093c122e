#include "base/spelling.h"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <vector>

namespace offramp {
namespace {

size_t editDistance(std::string_view typed, std::string_view word) {
  std::vector<size_t> row(word.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const unsigned char letter : typed) {
    size_t diagonal = row[0]++;
    for (size_t at = 1; at < row.size(); ++at) {
      const size_t replaced = diagonal + (std::toupper(letter) != std::toupper(word[at - 1]));
      diagonal = row[at];
      row[at] = std::min({replaced, row[at] + 1, row[at - 1] + 1});
    }
  }
  return row.back();
}

} // namespace

std::string_view nearestWord(std::string_view typed, std::span<const char *const> words) {
  std::string_view nearest;
  size_t least = 3;
  for (const std::string_view word : words)
    if (const size_t distance = editDistance(typed, word); distance < least) {
      least = distance;
      nearest = word;
    }
  return nearest;
}

} // namespace offramp
