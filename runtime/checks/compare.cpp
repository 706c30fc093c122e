#include "checks/checks.h"
#include "checks/child_run.h"
#include "checks/differences.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace offramp {
namespace compare {
namespace {

/// Memory that the region may use. The serial run works on the host's own copy, since that is where
/// its callees find globals and where pointers in structs lead. It does so in a child process.
struct Area {
  uintptr_t host = 0; // 0 for a block that has no host copy
  uint64_t size = 0;
  gpuctx_address device = 0; // 0 if the result is in host memory or comes by mail
  std::string name;
  uint8_t type = OFFRAMP_TYPE_OTHER;
  int64_t firstOffset = 0; // of its first byte from the variable's element 0
  uint64_t objectSize = 0;
  int32_t result = -1;
  bool written = false;
  std::vector<Attachments::Slot> slots;
  std::vector<char> saved;
  std::vector<char> bytes; // the input, and then what the serial run made of it

  char *hostBytes() const { return static_cast<char *>(pointerTo(host)); }
  void restoreSlots(std::vector<char> &copy) const {
    for (const Attachments::Slot &slot : slots)
      std::memcpy(&copy[slot.host - host], &saved[slot.host - host], sizeof(void *));
  }
};

struct Rehearsal {
  std::deque<Area> areas;
  std::map<uintptr_t, Area *> byAddress;
  Tolerance tolerance;
  const char *obstacle = nullptr;

  /// Returns the area that starts there already, if there is one.
  Area &add(Area area) {
    Area *&known = byAddress[area.host ? area.host : area.device];
    if (!known || known->size < area.size) known = &areas.emplace_back(std::move(area));
    return *known;
  }
};

thread_local std::optional<Rehearsal> rehearsal;

Area &addMapping(Region &region, Rehearsal &run, const MappingView &view, const std::string &name,
                 uint8_t type) {
  if (auto known = run.byAddress.find(view.host); known != run.byAddress.end())
    return *known->second;
  Area area;
  area.host = view.host;
  area.size = view.end - view.host;
  area.device = view.device;
  area.name = name;
  area.type = type;
  area.slots =
      region.connection->context.attachments.within(*view.mapping, area.host, area.size, false);
  if (!hostRangeExists(area.host, area.size))
    run.obstacle = "some of its data has no memory on the host";
  return run.add(std::move(area));
}

Area *addDeviceBlock(Region &region, Rehearsal &run, const Binding &binding, uint64_t &word) {
  Area area;
  if (!gpuctx_lookup(region.connection->context.handle(), binding.host, &area.device, &area.size)) {
    run.obstacle = "it is handed a pointer that is not into device memory";
    return nullptr;
  }
  area.name = binding.text;
  area.type = binding.type;
  area.firstOffset = static_cast<int64_t>(area.device - binding.host);
  area.bytes = readDevice(*region.queue, area.device, area.size);
  Area &added = run.add(std::move(area));
  word = addressOf(added.bytes.data()) + (binding.host - added.device);
  return &added;
}

Area *addHostRange(Region &region, Rehearsal &run, size_t index) {
  const Binding &binding = region.bindings[index];
  offramp_reach range = region.reaches()[index];
  if (binding.kind == OFFRAMP_ARGUMENT_SCALAR)
    range = {0, static_cast<int64_t>(binding.size)};
  else if (!region.isExact(index))
    range = region.sections[index];
  if (!isKnown(range)) {
    if (binding.writes()) run.obstacle = "it writes through a pointer that has no data clause";
    return nullptr;
  }
  if (range.begin >= range.end) return nullptr;
  Area area;
  area.host = binding.host + range.begin;
  area.size = range.end - range.begin;
  area.name = binding.text;
  area.type = binding.type;
  area.firstOffset = range.begin;
  area.result = binding.result;
  return &run.add(std::move(area));
}

void addBinding(Region &region, Rehearsal &run, size_t index, uint64_t *words) {
  const Binding &binding = region.bindings[index];
  if (!binding.isAddress() || !binding.isUsed() || binding.host == 0) return;
  if (binding.action != OFFRAMP_NO_ITEM &&
      region.actions[binding.action].action == OFFRAMP_FIRSTPRIVATE)
    return;
  Area *area = nullptr;
  if (MappingView view = mappingOf(region, binding)) {
    if (binding.action == OFFRAMP_NO_ITEM)
      words[binding.word] = view.host + (binding.host - view.device);
    area = &addMapping(region, run, view, binding.text, binding.type);
    if (binding.writes()) area->name = binding.text;
    if (area->name == binding.text)
      area->firstOffset = static_cast<int64_t>(view.host - words[binding.word]);
  } else if (region.connection->context.shares(binding.host) || binding.result >= 0) {
    area = addHostRange(region, run, index);
  } else if (binding.kind == OFFRAMP_ARGUMENT_DEVICEPTR || binding.anchor != 0) {
    area = addDeviceBlock(region, run, binding, words[binding.word]);
  }
  if (!area) return;
  area->written |= binding.writes();
  if (binding.kind != OFFRAMP_ARGUMENT_POINTER && binding.kind != OFFRAMP_ARGUMENT_DEVICEPTR)
    area->objectSize = binding.size;
}

/// Adds all that attached pointers lead to.
void addTargets(Region &region, Rehearsal &run) {
  Connection &connection = *region.connection;
  if (connection.context.sharedMemory)
    run.obstacle = "it follows pointers, whose targets have no mappings here";
  for (size_t i = 0; i < run.areas.size(); ++i)
    for (const Attachments::Slot &slot : run.areas[i].slots)
      if (std::optional<Placement> target = connection.context.table.findByDevice(slot.target, 1))
        addMapping(region, run, connection.find(target->host, 1), target->label->name, target->type)
            .written = true;
}

bool holdsDeviceAddress(Context &context, std::span<const char> bytes) {
  for (size_t offset = 0; offset + sizeof(uintptr_t) <= bytes.size(); offset += sizeof(uintptr_t)) {
    uintptr_t word = 0;
    std::memcpy(&word, &bytes[offset], sizeof word);
    if (word != 0 && gpuctx_lookup(context.handle(), word, nullptr, nullptr)) return true;
  }
  return false;
}

void readInputs(Region &region, Rehearsal &run) {
  Context &context = region.connection->context;
  bool indirect = loadsPointers(region);
  const char *unattached = "it may follow a device pointer that is not attached";
  for (Area &area : run.areas) {
    if (area.host) area.saved.assign(area.hostBytes(), area.hostBytes() + area.size);
    if (area.bytes.empty())
      area.bytes = area.device ? readDevice(*region.queue, area.device, area.size) : area.saved;
    area.restoreSlots(area.bytes);
    // What is only written may hold anything.
    if (!area.written)
      run.tolerance.inputScale =
          std::max(run.tolerance.inputScale, largestMagnitude(area.bytes, area.type));
    if (indirect && (area.type == OFFRAMP_TYPE_OTHER || area.type == OFFRAMP_TYPE_POINTER) &&
        holdsDeviceAddress(context, area.bytes))
      run.obstacle = unattached;
  }
  for (const Binding &binding : region.bindings)
    if (indirect && binding.kind == OFFRAMP_ARGUMENT_VALUE &&
        holdsDeviceAddress(
            context, {reinterpret_cast<const char *>(region.words + binding.word), binding.size}))
      run.obstacle = unattached;
}

/// Constants may be in read-only memory, so equal bytes are not written.
void storeOnHost(const Area &area, const std::vector<char> &bytes) {
  if (area.host && std::memcmp(area.hostBytes(), bytes.data(), area.size) != 0)
    std::memcpy(area.hostBytes(), bytes.data(), area.size);
}

bool runSerially(Region &region, Rehearsal &run, const uint64_t *words) {
  std::vector<std::span<char>> results;
  for (Area &area : run.areas)
    if (area.written) results.emplace_back(area.bytes);
  return runInChild(
      [&] {
        for (const Area &area : run.areas) storeOnHost(area, area.bytes);
        region.site->host(words);
        for (Area &area : run.areas)
          if (area.host && area.written)
            std::memcpy(area.bytes.data(), area.hostBytes(), area.size);
      },
      results);
}

void beforeKernels(Region &region) {

  region.connection->context.finishAsyncQueues();
  Rehearsal &run = rehearsal.emplace();
  run.tolerance.relative = settings().tolerance;
  const uint64_t *given = region.wordsForHost();
  std::vector<uint64_t> words(given, given + region.wordStorage.size());
  for (size_t i = 0; i < region.bindings.size(); ++i) addBinding(region, run, i, words.data());
  if (loadsPointers(region)) addTargets(region, run);
  if (!run.obstacle) readInputs(region, run);
  if (!run.obstacle && !runSerially(region, run, words.data()))
    run.obstacle = "its serial run on the host has failed";
  if (run.obstacle) {
    const Label &label = here(nullptr);
    reportNote(
        "compare", label,
        format("the region at %s is not compared, as %s", label.place().c_str(), run.obstacle));
    return rehearsal.reset();
  }
}

std::vector<char> resultOf(Queue &queue, const Area &area) {
  if (area.device) return readDevice(queue, area.device, area.size);
  const char *bytes = area.result >= 0 ? &queue.slot.mail().results[area.result] : area.hostBytes();
  return {bytes, bytes + area.size};
}

void afterKernels(Region &region) {
  if (!rehearsal) return;
  Rehearsal run = *std::exchange(rehearsal, std::nullopt);
  region.queue->finish();
  for (const Area &area : run.areas) {
    if (!area.written) continue;
    std::vector<char> got = resultOf(*region.queue, area);
    area.restoreSlots(got);
    std::optional<Difference> found = firstDifference(got, area.bytes, area.type, run.tolerance);
    if (!found) continue;
    const Label &label = here(nullptr);
    int64_t offset = area.firstOffset + static_cast<int64_t>(found->offset);
    return reportFinding(
        "compare", label,
        format("the region at %s leaves %s in %s, but a serial run leaves %s\n%zu element%s\n"
               "look for iterations that depend on each other, or a missing reduction, private or "
               "atomic; OFFRAMP_TOLERANCE sets the allowance for rounding",
               label.place().c_str(), found->got.c_str(),
               elementName(area.name.c_str(), area.type, offset, area.objectSize).c_str(),
               found->expected.c_str(), found->count, found->count == 1 ? " differs" : "s differ"));
  }
}

} // namespace
} // namespace compare

void startCompareCheck() {
  using namespace compare;
  registerAroundKernels<beforeKernels, afterKernels>();
}

} // namespace offramp
