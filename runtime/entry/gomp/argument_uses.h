#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace offramp::gomp {

/// Which of its arguments a kernel only reads. GCC copies many scalars in and out that no kernel
/// writes, such as loop bounds, and fetching one back would make every async launch wait.
class ArgumentUses {
public:
  /// Every argument may be written.
  ArgumentUses() = default;
  /// Follows the addresses through a kernel's PTX. Any use but a load counts as a write.
  explicit ArgumentUses(std::string_view ptx);

  /// Whether the kernel may write to what an entry leads to.
  bool mayWrite(size_t entry) const { return mayWrite(entry, direct); }
  /// The same, or to the target of the pointer that is there.
  bool mayWriteThrough(size_t entry) const { return mayWrite(entry, direct | indirect); }

private:
  class Tracker;
  static constexpr uint8_t direct = 1, indirect = 2;

  bool mayWrite(size_t entry, uint8_t ways) const {
    return !understood || (entry < written.size() && (written[entry] & ways) != 0);
  }

  bool understood = false;
  std::vector<uint8_t> written;
};

} // namespace offramp::gomp
