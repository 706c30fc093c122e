#pragma once

#include <acc_callback.h>
#include <openacc.h>

// clang-format off
/// The C routines that libgomp has: X(result, name, parameters, arguments).
#define OFFRAMP_GOMP_ROUTINES(X) \
  X(int, acc_get_num_devices, (acc_device_t a), (a)) \
  X(void, acc_set_device_type, (acc_device_t a), (a)) \
  X(acc_device_t, acc_get_device_type, (), ()) \
  X(void, acc_set_device_num, (int a, acc_device_t b), (a, b)) \
  X(int, acc_get_device_num, (acc_device_t a), (a)) \
  X(size_t, acc_get_property, (int a, acc_device_t b, acc_device_property_t c), (a, b, c)) \
  X(const char *, acc_get_property_string, (int a, acc_device_t b, acc_device_property_t c), (a, b, c)) \
  X(void, acc_init, (acc_device_t a), (a)) \
  X(void, acc_shutdown, (acc_device_t a), (a)) \
  X(int, acc_on_device, (acc_device_t a), (a)) \
  X(int, acc_async_test, (int a), (a)) \
  X(int, acc_async_test_all, (), ()) \
  X(void, acc_wait, (int a), (a)) \
  X(void, acc_wait_async, (int a, int b), (a, b)) \
  X(void, acc_wait_all, (), ()) \
  X(void, acc_wait_all_async, (int a), (a)) \
  X(void *, acc_malloc, (size_t a), (a)) \
  X(void, acc_free, (void *a), (a)) \
  X(void, acc_memcpy_to_device, (void *a, const void *b, size_t c), (a, b, c)) \
  X(void, acc_memcpy_to_device_async, (void *a, const void *b, size_t c, int d), (a, b, c, d)) \
  X(void, acc_memcpy_from_device, (void *a, const void *b, size_t c), (a, b, c)) \
  X(void, acc_memcpy_from_device_async, (void *a, const void *b, size_t c, int d), (a, b, c, d)) \
  X(void *, acc_copyin, (const void *a, size_t b), (a, b)) \
  X(void, acc_copyin_async, (const void *a, size_t b, int c), (a, b, c)) \
  X(void *, acc_create, (const void *a, size_t b), (a, b)) \
  X(void, acc_create_async, (const void *a, size_t b, int c), (a, b, c)) \
  X(void, acc_copyout, (void *a, size_t b), (a, b)) \
  X(void, acc_copyout_async, (void *a, size_t b, int c), (a, b, c)) \
  X(void, acc_copyout_finalize, (void *a, size_t b), (a, b)) \
  X(void, acc_copyout_finalize_async, (void *a, size_t b, int c), (a, b, c)) \
  X(void, acc_delete, (const void *a, size_t b), (a, b)) \
  X(void, acc_delete_async, (const void *a, size_t b, int c), (a, b, c)) \
  X(void, acc_delete_finalize, (const void *a, size_t b), (a, b)) \
  X(void, acc_delete_finalize_async, (const void *a, size_t b, int c), (a, b, c)) \
  X(void, acc_update_device, (const void *a, size_t b), (a, b)) \
  X(void, acc_update_device_async, (const void *a, size_t b, int c), (a, b, c)) \
  X(void, acc_update_self, (void *a, size_t b), (a, b)) \
  X(void, acc_update_self_async, (void *a, size_t b, int c), (a, b, c)) \
  X(void, acc_map_data, (void *a, void *b, size_t c), (a, b, c)) \
  X(void, acc_unmap_data, (void *a), (a)) \
  X(void *, acc_deviceptr, (const void *a), (a)) \
  X(void *, acc_hostptr, (const void *a), (a)) \
  X(int, acc_is_present, (const void *a, size_t b), (a, b)) \
  X(void, acc_attach, (void **a), (a)) \
  X(void, acc_attach_async, (void **a, int b), (a, b)) \
  X(void, acc_detach, (void **a), (a)) \
  X(void, acc_detach_async, (void **a, int b), (a, b)) \
  X(void, acc_detach_finalize, (void **a), (a)) \
  X(void, acc_detach_finalize_async, (void **a, int b), (a, b)) \
  X(void, acc_async_wait, (int a), (a)) \
  X(void, acc_async_wait_all, (), ()) \
  X(void *, acc_present_or_copyin, (const void *a, size_t b), (a, b)) \
  X(void *, acc_pcopyin, (const void *a, size_t b), (a, b)) \
  X(void *, acc_present_or_create, (const void *a, size_t b), (a, b)) \
  X(void *, acc_pcreate, (const void *a, size_t b), (a, b)) \
  X(void *, acc_get_current_cuda_device, (), ()) \
  X(void *, acc_get_current_cuda_context, (), ()) \
  X(void *, acc_get_cuda_stream, (int a), (a)) \
  X(int, acc_set_cuda_stream, (int a, void *b), (a, b)) \
  X(void, acc_prof_register, (acc_event_t a, acc_callback b, acc_register_t c), (a, b, c)) \
  X(void, acc_prof_unregister, (acc_event_t a, acc_callback b, acc_register_t c), (a, b, c)) \
  X(acc_query_fn, acc_prof_lookup, (const char *a), (a))
// clang-format on

/// This library defines those names itself, so it reaches libofframp's as own_NAME.
#define OFFRAMP_DECLARE_OWN(result, name, parameters, arguments)                                   \
  extern "C" result own_##name parameters;                                                         \
  __asm__(".symver own_" #name ", " #name "@OFFRAMP_1");
OFFRAMP_GOMP_ROUTINES(OFFRAMP_DECLARE_OWN)
