#pragma once

#include <functional>
#include <span>
#include <vector>

namespace offramp {

/// Runs `work` in a copy of this process, so that nothing that it writes or prints has any effect.
/// Then `results` hold what they held in the copy. Returns false if the copy failed.
bool runInChild(const std::function<void()> &work, std::span<const std::span<char>> results);

} // namespace offramp
