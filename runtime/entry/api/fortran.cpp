// The routines of offramp-flang's `openacc` module that have no like in C. Its interfaces pass all
// integers in 64 bits.
#include "entry/entry.h"

#include <algorithm>
#include <cstring>

namespace offramp {
namespace {

/// Flang's CFI_cdesc_t.
struct Descriptor {
  struct Dimension {
    int64_t lower, extent, stride;
  };

  char *base;
  uint64_t elementBytes;
  int32_t version;
  uint8_t rank, type, attribute, extra;

  std::span<const Dimension> dimensions() const {
    return {reinterpret_cast<const Dimension *>(this + 1), rank};
  }
};

/// The bytes from the lowest element to the highest.
std::span<char> bytesOf(const Descriptor &variable) {
  char *first = variable.base;
  uint64_t size = variable.elementBytes;
  for (const Descriptor::Dimension &dimension : variable.dimensions()) {
    if (dimension.extent <= 0 || !first) return {};
    const int64_t distance = (dimension.extent - 1) * dimension.stride;
    first += std::min<int64_t>(distance, 0);
    size += std::abs(distance);
  }
  return {first, size};
}

/// A copy would overwrite what lies between the elements.
std::span<char> contiguousBytesOf(const Descriptor &variable, const Origin &origin) {
  const std::span<char> bytes = bytesOf(variable);
  uint64_t size = variable.elementBytes;
  for (const Descriptor::Dimension &dimension : variable.dimensions()) size *= dimension.extent;
  if (!bytes.empty() && size != bytes.size())
    enterRuntime(origin, [](ThreadState &) {
      throw Error(acc_error_invalid_data_section,
                  "the array is not contiguous; name it in a directive");
    });
  return bytes;
}

int fromOne(int index) { return index < 0 ? index : index + 1; }

} // namespace
} // namespace offramp

using namespace offramp;

#define WHOLE_VARIABLE(name)                                                                       \
  OFFRAMP_PUBLIC void offramp_whole_##name(const Descriptor *variable) {                           \
    const std::span<char> bytes = contiguousBytesOf(*variable, OFFRAMP_ROUTINE);                   \
    acc_##name(bytes.data(), bytes.size());                                                        \
  }                                                                                                \
  OFFRAMP_PUBLIC void offramp_whole_##name##_async(const Descriptor *variable, int64_t async) {    \
    const std::span<char> bytes = contiguousBytesOf(*variable, OFFRAMP_ROUTINE);                   \
    acc_##name##_async(bytes.data(), bytes.size(), static_cast<int>(async));                       \
  }

WHOLE_VARIABLE(copyin)
WHOLE_VARIABLE(create)
WHOLE_VARIABLE(copyout)
WHOLE_VARIABLE(copyout_finalize)
WHOLE_VARIABLE(delete)
WHOLE_VARIABLE(delete_finalize)
WHOLE_VARIABLE(update_device)
WHOLE_VARIABLE(update_self)
#undef WHOLE_VARIABLE

OFFRAMP_PUBLIC int offramp_whole_is_present(const Descriptor *variable) {
  const std::span<char> bytes = bytesOf(*variable);
  return acc_is_present(bytes.data(), bytes.size());
}

OFFRAMP_PUBLIC void offramp_property_string(int64_t number, int64_t type, int64_t property,
                                            const Descriptor *string) {
  const char *text =
      acc_get_property_string(static_cast<int>(number), static_cast<acc_device_t>(type),
                              static_cast<acc_device_property_t>(property));
  std::fill_n(string->base, string->elementBytes, ' ');
  if (text) std::copy_n(text, strnlen(text, string->elementBytes), string->base);
}

OFFRAMP_PUBLIC int offramp_wait_any(int64_t count, int *queues) {
  return fromOne(acc_wait_any(static_cast<int>(count), queues));
}

OFFRAMP_PUBLIC int offramp_wait_any_device(int64_t count, int *queues, int64_t device) {
  return fromOne(acc_wait_any_device(static_cast<int>(count), queues, static_cast<int>(device)));
}
