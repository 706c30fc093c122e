#pragma once

#include "core/support/function_ref.h"

#include <array>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

namespace gpucontext {

using Digest = std::array<uint64_t, 2>;

Digest digestOf(std::initializer_list<std::string_view> parts);

/// Compiled programs, a file each. It is only ever a short cut: whatever goes wrong is a miss.
/// Entries are code, so it uses no directory and no file that another user could have written.
class DiskCache {
public:
  static constexpr uint64_t defaultCapacity = uint64_t{256} << 20;

  /// Null is the user's choice or the usual place, and "" is no cache.
  explicit DiskCache(const char *directory, uint64_t capacity = defaultCapacity);

  std::optional<std::string> load(const Digest &key) const;
  void store(const Digest &key, std::string_view binary) const;

  /// Runs `work` while no other process or thread does so for the same key, as far as the file
  /// system can lock. A holder that is killed lets go.
  void exclusively(const Digest &key, FunctionRef<void()> work) const;

private:
  std::string directory;
  uint64_t capacity;
};

} // namespace gpucontext
