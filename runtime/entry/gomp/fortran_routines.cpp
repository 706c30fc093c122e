// The procedures behind gfortran's `openacc` module. Arguments come by reference, except those of
// the two property routines, and a logical is 0 or 1.
#include "base/linkage.h"
#include "entry/gomp/routines.h"

#include <algorithm>
#include <cstdint>
#include <string_view>

namespace {

/// gfortran's descriptor of an array of any rank. The module has it passed contiguous.
struct Descriptor {
  struct Dimension {
    ptrdiff_t stride, lower, upper;
  };
  void *data;
  ptrdiff_t offset;
  size_t elementBytes;
  int version;
  uint8_t rank, type;
  int16_t attribute;
  ptrdiff_t span;
  Dimension dimensions[15]; // only `rank` of them exist

  size_t bytes() const {
    size_t total = data ? elementBytes : 0;
    for (uint8_t d = 0; d < rank; ++d)
      total *= std::max<ptrdiff_t>(dimensions[d].upper - dimensions[d].lower + 1, 0);
    return total;
  }
};

using Type = const acc_device_t *;
using Integer = const int *;

} // namespace

#define OFFRAMP_RANGE_ROUTINE(result, name)                                                        \
  OFFRAMP_PUBLIC result name##_32_h_(void *data, const int32_t *bytes) {                           \
    return static_cast<result>(own_##name(data, *bytes));                                          \
  }                                                                                                \
  OFFRAMP_PUBLIC result name##_64_h_(void *data, const int64_t *bytes) {                           \
    return static_cast<result>(own_##name(data, *bytes));                                          \
  }                                                                                                \
  OFFRAMP_PUBLIC result name##_array_h_(const Descriptor *array) {                                 \
    return static_cast<result>(own_##name(array->data, array->bytes()));                           \
  }

#define OFFRAMP_ASYNC_RANGE_ROUTINE(name)                                                          \
  OFFRAMP_PUBLIC void name##_32_h_(void *data, const int32_t *bytes, Integer async) {              \
    own_##name(data, *bytes, *async);                                                              \
  }                                                                                                \
  OFFRAMP_PUBLIC void name##_64_h_(void *data, const int64_t *bytes, Integer async) {              \
    own_##name(data, *bytes, *async);                                                              \
  }                                                                                                \
  OFFRAMP_PUBLIC void name##_array_h_(const Descriptor *array, Integer async) {                    \
    own_##name(array->data, array->bytes(), *async);                                               \
  }

OFFRAMP_RANGE_ROUTINE(void, acc_copyin)
OFFRAMP_RANGE_ROUTINE(void, acc_present_or_copyin)
OFFRAMP_RANGE_ROUTINE(void, acc_create)
OFFRAMP_RANGE_ROUTINE(void, acc_present_or_create)
OFFRAMP_RANGE_ROUTINE(void, acc_copyout)
OFFRAMP_RANGE_ROUTINE(void, acc_copyout_finalize)
OFFRAMP_RANGE_ROUTINE(void, acc_delete)
OFFRAMP_RANGE_ROUTINE(void, acc_delete_finalize)
OFFRAMP_RANGE_ROUTINE(void, acc_update_device)
OFFRAMP_RANGE_ROUTINE(void, acc_update_self)
OFFRAMP_RANGE_ROUTINE(int, acc_is_present)
OFFRAMP_ASYNC_RANGE_ROUTINE(acc_copyin_async)
OFFRAMP_ASYNC_RANGE_ROUTINE(acc_create_async)
OFFRAMP_ASYNC_RANGE_ROUTINE(acc_copyout_async)
OFFRAMP_ASYNC_RANGE_ROUTINE(acc_delete_async)
OFFRAMP_ASYNC_RANGE_ROUTINE(acc_update_device_async)
OFFRAMP_ASYNC_RANGE_ROUTINE(acc_update_self_async)

OFFRAMP_PUBLIC int acc_get_num_devices_h_(Type type) { return own_acc_get_num_devices(*type); }
OFFRAMP_PUBLIC void acc_set_device_type_h_(Type type) { own_acc_set_device_type(*type); }
OFFRAMP_PUBLIC acc_device_t acc_get_device_type_h_() { return own_acc_get_device_type(); }
OFFRAMP_PUBLIC void acc_set_device_num_h_(Integer number, Type type) {
  own_acc_set_device_num(*number, *type);
}
OFFRAMP_PUBLIC int acc_get_device_num_h_(Type type) { return own_acc_get_device_num(*type); }
OFFRAMP_PUBLIC void acc_init_h_(Type type) { own_acc_init(*type); }
OFFRAMP_PUBLIC void acc_shutdown_h_(Type type) { own_acc_shutdown(*type); }
OFFRAMP_PUBLIC int acc_on_device_h_(Type type) { return own_acc_on_device(*type); }

OFFRAMP_PUBLIC size_t acc_get_property_h_(int number, acc_device_t type,
                                          acc_device_property_t property) {
  return own_acc_get_property(number, type, property);
}

OFFRAMP_PUBLIC void acc_get_property_string_h_(int number, acc_device_t type,
                                               acc_device_property_t property, char *text,
                                               size_t length) {
  const char *value = own_acc_get_property_string(number, type, property);
  size_t copied = std::string_view(value ? value : "").copy(text, length);
  std::fill(text + copied, text + length, ' ');
}

OFFRAMP_PUBLIC int acc_async_test_h_(Integer queue) { return own_acc_async_test(*queue); }
OFFRAMP_PUBLIC int acc_async_test_all_h_() { return own_acc_async_test_all(); }
OFFRAMP_PUBLIC void acc_wait_h_(Integer queue) { own_acc_wait(*queue); }
OFFRAMP_PUBLIC void acc_wait_async_h_(Integer queue, Integer async) {
  own_acc_wait_async(*queue, *async);
}
OFFRAMP_PUBLIC void acc_wait_all_h_() { own_acc_wait_all(); }
OFFRAMP_PUBLIC void acc_wait_all_async_h_(Integer async) { own_acc_wait_all_async(*async); }
