// The routines that NVIDIA's compilers add to the specification's.
#include "data/data_errors.h"
#include "entry/entry.h"

namespace offramp {
namespace {

void dump(const Context &context) {
  std::string text = "offramp: present on " + context.device.name() + ":\n";
  for (const MappingSummary &mapping : context.table.summarise())
    text += format("  %s; counts %u structured, %u dynamic\n", describe(mapping).c_str(),
                   mapping.structuredCount, mapping.dynamicCount);
  printError(text);
}

} // namespace

OFFRAMP_PUBLIC void acc_present_dump(void) {
  enterRuntime(OFFRAMP_ROUTINE, [](ThreadState &thread) { dump(thread.connection().context); });
}

OFFRAMP_PUBLIC void acc_present_dump_all(void) {
  enterRuntime(OFFRAMP_ROUTINE, [](ThreadState &) {
    for (const std::shared_ptr<Context> &context : runningContexts()) dump(*context);
  });
}

OFFRAMP_PUBLIC void acc_set_error_routine(void (*routine)(char *)) { setErrorRoutine(routine); }

OFFRAMP_PUBLIC size_t acc_get_memory(void) {
  return acc_get_property(0, acc_device_current, acc_property_memory);
}

OFFRAMP_PUBLIC size_t acc_get_free_memory(void) {
  return acc_get_property(0, acc_device_current, acc_property_free_memory);
}

OFFRAMP_PUBLIC void acc_clear_freelists(void) {
  enterRuntime(OFFRAMP_ROUTINE, [](ThreadState &thread) {
    if (const Connection *connection = thread.runningConnection())
      check(gpuctx_trim(connection->context.handle()), "give memory back");
  });
}

OFFRAMP_PUBLIC void acc_set_device(acc_device_t type) { acc_set_device_type(type); }
OFFRAMP_PUBLIC acc_device_t acc_get_device(void) { return acc_get_device_type(); }

} // namespace offramp
