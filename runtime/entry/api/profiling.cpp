#include "device/callbacks.h"
#include "entry/entry.h"

namespace offramp {

OFFRAMP_PUBLIC void acc_callback_register(acc_event_t event, acc_callback callback,
                                          acc_register_t how) {
  enterRuntime(OFFRAMP_ROUTINE, [&](ThreadState &) { registerCallback(event, callback, how); });
}
OFFRAMP_PUBLIC void acc_callback_unregister(acc_event_t event, acc_callback callback,
                                            acc_register_t how) {
  enterRuntime(OFFRAMP_ROUTINE, [&](ThreadState &) { unregisterCallback(event, callback, how); });
}
OFFRAMP_PUBLIC acc_query_fn acc_callback_lookup(const char *) { return nullptr; }

OFFRAMP_PUBLIC void acc_prof_register(acc_event_t event, acc_callback callback,
                                      acc_register_t how) {
  enterRuntime(OFFRAMP_ROUTINE, [&](ThreadState &) { registerCallback(event, callback, how); });
}
OFFRAMP_PUBLIC void acc_prof_unregister(acc_event_t event, acc_callback callback,
                                        acc_register_t how) {
  enterRuntime(OFFRAMP_ROUTINE, [&](ThreadState &) { unregisterCallback(event, callback, how); });
}
OFFRAMP_PUBLIC acc_query_fn acc_prof_lookup(const char *) { return nullptr; }

} // namespace offramp
