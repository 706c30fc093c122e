#pragma once

#include <span>
#include <string_view>

namespace offramp {

/// The one of `words` that `typed` most likely stands for, in any letter case, or an empty text.
std::string_view nearestWord(std::string_view typed, std::span<const char *const> words);

} // namespace offramp
