#include "checks/checks.h"

#include "base/abi_version.h"
#include "device/thread_state.h"

#include <cinttypes>
#include <set>
#include <unistd.h>

namespace offramp {
namespace {

struct Findings {
  std::mutex mutex;
  std::set<std::pair<std::string, const Label *>> reported;
  size_t faults = 0;
};

void print(const std::string &heading, const Label &subject, const std::string &text, bool fault) {
  Findings &findings = immortal<Findings>();
  std::lock_guard lock(findings.mutex);
  if (!findings.reported.emplace(heading, &subject).second) return;
  findings.faults += fault;
  std::fflush(stdout);
  printError(indentDetail("offramp: " + heading + ": " + text) + "\n");
}

void noteSharedMemory(acc_callback_info *info, acc_event_info *, acc_api_info *) {
  uint32_t idle = CheckStale | CheckBounds | CheckLeaks;
  if (info->device_type == acc_device_host) idle |= CheckCompare;
  if ((info->device_type == acc_device_host || info->device_type == acc_device_multicore) &&
      (settings().checks & idle))
    reportNote("OFFRAMP_CHECK", internLabel(nullptr, {}),
               "this device shares the host's memory, so it has no mappings to check\n"
               "ACC_DEVICE_TYPE=emulated has separate memory on any machine");
}

} // namespace

void startChecks(const Settings &settings) {
  registerTool(noteSharedMemory, {acc_ev_device_init_end});
  // The ends of pairs run in reverse, so bounds refuses a host pointer before compare follows it.
  if (settings.checks & CheckCompare) startCompareCheck();
  if (settings.checks & CheckStale) startStaleCheck();
  if (settings.checks & CheckBounds) startBoundsCheck();
}

void finishChecks(const Settings &settings) {
  if (settings.checks & CheckLeaks) findLeaks();
  Findings &findings = immortal<Findings>();
  std::lock_guard lock(findings.mutex);
  if (findings.faults == 0) return;
  std::fflush(nullptr);
  printError(format("offramp: OFFRAMP_CHECK found %zu fault%s\n", findings.faults,
                    findings.faults == 1 ? "" : "s"));
  _exit(EXIT_FAILURE);
}

void reportFinding(const char *check, const Label &subject, const std::string &text) {
  print(check, subject, text, true);
}

void reportNote(const char *check, const Label &subject, const std::string &text) {
  print(format("note: %s", check), subject, text, false);
}

void reportMistake(const Label &subject, const std::string &text) {
  bool asked = settings().checks & CheckStale;
  print(asked ? "stale" : "warning", subject, text, asked);
}

const Label &here(const char *name) { return internLabel(name, *thisThread().origin); }

std::string nameOf(const Label &label) {
  return label.name.empty() ? "the data" : "'" + label.name + "'";
}

std::vector<char> readDevice(Queue &queue, gpuctx_address device, uint64_t size) {
  std::vector<char> bytes(size);
  check(gpuctx_read(queue.handle(), bytes.data(), gpuctx_at(device), size, &blockingOrder),
        "read device memory for OFFRAMP_CHECK");
  return bytes;
}

uint64_t sizeOfType(uint8_t type) {
  static constexpr std::array<uint8_t, 12> sizes = {1, 1, 2, 4, 8, 1, 2, 4, 8, 4, 8, 8};
  return type < sizes.size() ? sizes[type] : 1;
}

std::string elementName(const char *name, uint8_t type, int64_t offset, uint64_t objectSize) {
  auto size = static_cast<int64_t>(sizeOfType(type));
  if (type == OFFRAMP_TYPE_OTHER) return format("byte %" PRId64 " of '%s'", offset, name);
  if (objectSize == sizeOfType(type) && offset >= 0 && offset < size) return format("'%s'", name);
  return format("%s[%" PRId64 "]", name, (offset - (offset < 0 ? size - 1 : 0)) / size);
}

bool loadsPointers(const Region &region) {
  return anyKernelHas(*region.code, OFFRAMP_KERNEL_LOADS_POINTERS);
}

MappingView mappingOf(Region &region, const Binding &binding) {
  Connection &connection = *region.connection;
  if (binding.action != OFFRAMP_NO_ITEM) {
    const DataAction &action = region.actions[binding.action];
    return action.mapping ? connection.find(action.host, 1) : MappingView();
  }
  if (binding.kind == OFFRAMP_ARGUMENT_SCALAR) return connection.find(binding.host, binding.size);
  if (!binding.isAddress()) return {};
  std::optional<Placement> holder = connection.context.table.findByDevice(binding.host, 1);
  return holder ? connection.find(holder->host, 1) : MappingView();
}

} // namespace offramp
