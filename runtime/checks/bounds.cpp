#include "checks/checks.h"
#include "data/data_errors.h"
#include "data/mapping_life.h"

#include <algorithm>
#include <cinttypes>
#include <cstring>

namespace offramp {
namespace bounds {
namespace {

/// As a float or a double it is of ordinary size, so that adding to it changes it, and no NaN.
constexpr char guardByte = 0x3d;
/// Larger objects are not searched for pointers.
constexpr uint64_t largestSearched = uint64_t{1} << 20;

void paint(Queue &queue, gpuctx_address guard) {
  check(gpuctx_fill(queue.submit(), gpuctx_at(guard), guardByte, 1, guardBytes, nullptr),
        "fill a guard");
}

void onAlloc(acc_callback_info *info, acc_event_info *details, acc_api_info *) {
  const acc_data_event_info &data = details->data_event;
  if (!data.host_ptr) return; // acc_malloc
  paint(*Event::of(info).queue, addressOf(data.device_ptr) - guardBytes);
  paint(*Event::of(info).queue, addressOf(data.device_ptr) + data.bytes);
}

/// The host address that corresponds to the damaged guard byte nearest the mapping. Mends it.
std::optional<uintptr_t> findDamage(Queue &queue, const Placement &mapping) {
  if (mapping.borrowed || queue.recording) return std::nullopt;
  auto damaged = [](char byte) { return byte != guardByte; };
  std::optional<uintptr_t> found;
  std::vector<char> below = readDevice(queue, mapping.device - guardBytes, guardBytes);
  if (auto at = std::find_if(below.rbegin(), below.rend(), damaged); at != below.rend()) {
    found = mapping.host - 1 - (at - below.rbegin());
    paint(queue, mapping.device - guardBytes);
  }
  std::vector<char> above = readDevice(queue, mapping.device + mapping.size, guardBytes);
  if (auto at = std::find_if(above.begin(), above.end(), damaged); at != above.end()) {
    found = mapping.end() + (at - above.begin());
    paint(queue, mapping.device + mapping.size);
  }
  return found;
}

void reportOutside(const std::string &deed, const char *name, const Placement &mapping,
                   uintptr_t address) {
  reportFinding(
      "bounds", here(name),
      format(
          "%s, %s of its mapping\nthe mapping is %s\nwiden the section, or mend the loop's bounds",
          deed.c_str(), address < mapping.host ? "before the start" : "past the end",
          describe(mapping).c_str()));
}

/// The subscripts alone may show that the region leaves its mapping, by any distance.
void checkReach(Region &region, size_t index) {
  const Binding &binding = region.bindings[index];
  if (binding.action == OFFRAMP_NO_ITEM || !region.isExact(index)) return;
  const Mapping *mapping = region.actions[binding.action].mapping;
  offramp_reach reach = region.reaches()[index];
  const offramp_reach &section = region.sections[index];
  if (!mapping || reach.begin >= reach.end) return;
  if (reach.begin >= section.begin && reach.end <= section.end) return;
  int64_t offset = reach.begin < section.begin ? reach.begin : reach.end - 1;
  reportOutside(format("the region at %s accesses %s", here(nullptr).place().c_str(),
                       elementName(binding.text, binding.type, offset, 0).c_str()),
                binding.text, *mapping, binding.host + offset);
}

bool isDeviceAddress(Context &context, uintptr_t address) {
  return gpuctx_lookup(context.handle(), address, nullptr, nullptr) ||
         gpuctx_lookup(context.handle(), address - 1, nullptr, nullptr);
}

/// A region that follows pointers, and has been given some into the host and none into the device.
void checkStoredPointers(Region &region) {
  Context &context = region.connection->context;
  std::string suspect;
  for (const Binding &binding : region.bindings) {
    if (binding.type != OFFRAMP_TYPE_OTHER && binding.type != OFFRAMP_TYPE_POINTER) continue;
    std::vector<char> bytes;
    if (MappingView view = mappingOf(region, binding)) {
      if (view.mapping->hasAttachments || view.end - view.host > largestSearched) return;
      bytes = readDevice(*region.queue, view.device, view.end - view.host);
    } else if (binding.kind == OFFRAMP_ARGUMENT_VALUE) {
      const auto *value = reinterpret_cast<const char *>(region.words + binding.word);
      bytes.assign(value, value + binding.size);
    } else if (binding.isAddress() && binding.isUsed()) {
      return; // it may hold the pointers that are meant
    }
    for (size_t offset = 0; offset + sizeof(uintptr_t) <= bytes.size();
         offset += sizeof(uintptr_t)) {
      uintptr_t word = 0;
      std::memcpy(&word, &bytes[offset], sizeof word);
      if (word == 0) continue;
      if (isDeviceAddress(context, word)) return;
      if (suspect.empty() && hostRangeExists(word, 1))
        suspect = format("byte %zu of '%s' holds the host pointer %#" PRIxPTR, offset, binding.text,
                         word);
    }
  }
  if (!suspect.empty())
    reportFinding(
        "bounds", here(nullptr),
        format("the region at %s follows pointers, and %s\nname what it points to in a data "
               "clause, such as copy(s.p[0:n]), once the object that holds it is present",
               here(nullptr).place().c_str(), suspect.c_str()));
}

void beforeKernels(Region &region) {
  Context &context = region.connection->context;
  if (context.sharedMemory) return;
  for (size_t i = 0; i < region.bindings.size(); ++i) {
    const Binding &binding = region.bindings[i];
    if (!binding.isAddress() || !binding.isUsed()) continue;
    checkReach(region, i);
    if (binding.kind == OFFRAMP_ARGUMENT_DEVICEPTR && binding.host != 0 &&
        !isDeviceAddress(context, binding.host) && hostRangeExists(binding.host, 1))
      reportFinding(
          "bounds", here(binding.text),
          format("the region at %s is handed a host pointer in deviceptr(%s)\n"
                 "use a data clause for it, or take its address from acc_malloc or acc_deviceptr",
                 here(nullptr).place().c_str(), binding.text));
  }
  if (loadsPointers(region)) checkStoredPointers(region);
}

void afterKernels(Region &region) {
  for (size_t i = 0; i < region.actions.size(); ++i) {
    const DataAction &action = region.actions[i];
    std::optional<uintptr_t> damage =
        action.mapping ? findDamage(*region.queue, *action.mapping) : std::nullopt;
    if (!damage) continue;
    auto binding =
        std::find_if(region.bindings.begin(), region.bindings.end(), [&](const Binding &each) {
          return each.action != OFFRAMP_NO_ITEM && each.writes() &&
                 region.actions[each.action].mapping == action.mapping;
        });
    bool bound = binding != region.bindings.end();
    std::string what = bound ? elementName(binding->text, binding->type, *damage - binding->host, 0)
                             : "next to " + action.name();
    reportOutside("the region at " + here(nullptr).place() + " wrote " + what,
                  bound ? binding->text : action.text, *action.mapping, *damage);
  }
}

/// Catches writes through attached pointers, which no region's clauses name.
void onDelete(acc_callback_info *info, acc_event_info *, acc_api_info *) {
  const Event &event = Event::of(info);
  if (!event.mapping) return;
  if (std::optional<uintptr_t> damage = findDamage(*event.queue, *event.mapping))
    reportOutside("before " + here(nullptr).place() + ", a kernel wrote next to " +
                      nameOf(*event.mapping->label),
                  event.mapping->label->name.c_str(), *event.mapping, *damage);
}

} // namespace
} // namespace bounds

void startBoundsCheck() {
  using namespace bounds;
  registerTool(onAlloc, {acc_ev_alloc});
  registerTool(onDelete, {acc_ev_delete});
  registerAroundKernels<beforeKernels, afterKernels>();
}

} // namespace offramp
