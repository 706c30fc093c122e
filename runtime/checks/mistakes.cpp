// Mistakes that a region's arguments show, with no record of what came before.
#include "checks/checks.h"

#include <algorithm>
#include <cstring>

namespace offramp {
namespace mistakes {
namespace {

/// Larger variables are left to the rest of OFFRAMP_CHECK=stale.
constexpr uint64_t largestCompared = uint64_t{64} << 10;

/// The host has pointed an attached pointer at other present data, as a swap of two fields does.
void checkAttached(Region &region, const Binding &binding, const MappingView &view) {
  Connection &connection = *region.connection;
  uintptr_t first = binding.size != 0 ? std::max(binding.host, view.host) : view.host;
  uintptr_t end = binding.size != 0 ? std::min(binding.host + binding.size, view.end) : view.end;
  if (first >= end || end - first > largestCompared || !hostRangeExists(first, end - first)) return;
  for (const Attachments::Slot &slot :
       connection.context.attachments.within(*view.mapping, first, end - first, false)) {
    uintptr_t onHost = 0;
    std::memcpy(&onHost, pointerTo(slot.host), sizeof onHost);
    MappingView target = connection.find(onHost, 1);
    if (!target || target.deviceAddress(onHost) == slot.deviceValue) continue;
    // It may lead to an assembled copy.
    if (!region.assembledStructs.empty()) continue;
    // A kernel may have made the same change.
    gpuctx_address wanted = target.deviceAddress(onHost);
    if (std::memcmp(readDevice(*region.queue, view.deviceAddress(slot.host), sizeof wanted).data(),
                    &wanted, sizeof wanted) == 0)
      continue;
    return reportMistake(
        here(binding.text),
        format("the region at %s uses '%s', in which the host has changed a pointer since it was "
               "attached\n"
               "the pointer is at byte %zu; on the host it now leads to %s, but on the device it "
               "still has its old target\n"
               "after a swap, attach the pointer again, as in 'enter data attach(s.p)'",
               here(nullptr).place().c_str(), binding.text, slot.host - binding.host,
               nameOf(*target.mapping->label).c_str()));
  }
}

/// A declared variable that no kernel writes can differ from the host's only by a missing update.
void checkDeclared(Region &region, size_t index, const MappingView &view) {
  const Binding &binding = region.bindings[index];
  const Mapping &mapping = *view.mapping;
  if (mapping.written || mapping.exposed || mapping.hasAttachments || !region.queue->synchronous())
    return;
  offramp_reach reach = region.reaches()[index];
  if (binding.kind == OFFRAMP_ARGUMENT_SCALAR ||
      (!isKnown(reach) && binding.type != OFFRAMP_TYPE_POINTER))
    reach = {0, static_cast<int64_t>(binding.size)};
  uintptr_t first = binding.host + reach.begin;
  uint64_t size = reach.end - reach.begin;
  if (reach.begin >= reach.end || size > largestCompared || !view.covers(first, size) ||
      std::memcmp(readDevice(*region.queue, view.deviceAddress(first), size).data(),
                  pointerTo(first), size) == 0)
    return;
  reportMistake(
      here(binding.text),
      format("the region at %s reads '%s', which the host has changed since its last transfer\n"
             "it was declared at %s\nadd 'update device' for it after the host's change",
             here(nullptr).place().c_str(), binding.text, mapping.label->place().c_str()));
}

void checkDevicePointer(Context &context, const Binding &binding) {
  for (uintptr_t address : {binding.host, binding.host - 1})
    if (gpuctx_lookup_reserved(context.handle(), address, nullptr, nullptr)) return;
  if (hostRangeExists(binding.host, 1) &&
      !gpuctx_is_pinned(context.handle(), pointerTo(binding.host), 1))
    reportMistake(
        here(binding.text),
        format("the region at %s is handed a host pointer in deviceptr(%s), which would fault on a "
               "GPU\n"
               "use a data clause for it, or take its address from acc_malloc or acc_deviceptr",
               here(nullptr).place().c_str(), binding.text));
}

} // namespace
} // namespace mistakes

void findMistakes(Region &region) {
  using namespace mistakes;
  Context &context = region.connection->context;
  if (context.sharedMemory || region.queue->recording) return;

  for (const Binding &binding : region.bindings)
    if (MappingView view = binding.writes() ? mappingOf(region, binding) : MappingView())
      view.mapping->written = true;
  for (size_t i = 0; i < region.bindings.size(); ++i) {
    const Binding &binding = region.bindings[i];
    if (!binding.isUsed()) continue;
    if (binding.kind == OFFRAMP_ARGUMENT_DEVICEPTR) {
      if (!(settings().checks & CheckBounds)) checkDevicePointer(context, binding);
    } else if (MappingView view = mappingOf(region, binding)) {
      if (view.mapping->hasAttachments && loadsPointers(region))
        checkAttached(region, binding, view);
      if (view.mapping->declared && !(settings().checks & CheckStale))
        checkDeclared(region, i, view);
    }
  }
}

} // namespace offramp
