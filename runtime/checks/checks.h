#pragma once

#include "base/host_memory.h"
#include "base/settings.h"
#include "compute/region.h"
#include "device/callbacks.h"

/// OFFRAMP_CHECK. A check waits for the queue whenever it looks at device memory, and leaves alone
/// a queue that is being recorded.
namespace offramp {

void startChecks(const Settings &settings);
/// Looks for leaks, and ends the program with status 1 if any check has found something.
void finishChecks(const Settings &settings);

void startStaleCheck();
void startBoundsCheck();
void startCompareCheck();
void findLeaks();

/// The cheap checks of a region whose data is in place. An `emulated` device always makes them.
void findMistakes(Region &region);

/// Elements that host code is about to read.
struct HostRead {
  uintptr_t first;
  uint64_t size;
  int64_t stride;
  uint64_t count;
};
void checkHostRead(const HostRead &read);

/// Prints a finding, once for each check, name and line. Its first line is the cause.
void reportFinding(const char *check, const Label &subject, const std::string &text);
/// The same for a remark that is no fault of the program.
void reportNote(const char *check, const Label &subject, const std::string &text);

/// A finding if OFFRAMP_CHECK=stale is set, and otherwise a warning that leaves the exit status.
void reportMistake(const Label &subject, const std::string &text);

/// Registers for the moments when a region's data is in place and its kernels are yet to be queued,
/// and when they have been queued.
template <void (*before)(Region &), void (*after)(Region &)> void registerAroundKernels() {
  registerTool(
      [](acc_callback_info *info, acc_event_info *, acc_api_info *) {
        Region *region = Event::of(info).region;
        if (region && !region->queue->recording)
          (info->event_type == acc_ev_enter_data_end ? before : after)(*region);
      },
      {acc_ev_enter_data_end, acc_ev_exit_data_start});
}

/// A name with the line that the program is at.
const Label &here(const char *name);
/// Such as "'a'", or "the data".
std::string nameOf(const Label &label);
std::vector<char> readDevice(Queue &queue, gpuctx_address device, uint64_t size);
/// The bytes of a type, or 1 for OFFRAMP_TYPE_OTHER.
uint64_t sizeOfType(uint8_t type);
/// Such as "a[12]", or "byte 96 of 's'".
std::string elementName(const char *name, uint8_t type, int64_t offset, uint64_t objectSize);
bool loadsPointers(const Region &region);

/// The mapping that a binding's memory lies in, if any.
MappingView mappingOf(Region &region, const Binding &binding);

} // namespace offramp
