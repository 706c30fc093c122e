#include "checks/checks.h"
#include "checks/interval_set.h"
#include "device/thread_state.h"

#include <algorithm>
#include <cstring>
#include <ranges>

OFFRAMP_PUBLIC uint8_t offramp_checks_host_reads;
uint8_t offramp_checks_host_reads = 0;

namespace offramp {
namespace stale {
namespace {

/// What the check knows of one mapping.
struct Shadow {
  uintptr_t host = 0;
  uint64_t size = 0;
  const Label *mapped = nullptr;
  /// The host's bytes when they last agreed with the device, or were overtaken there.
  std::vector<char> baseline;
  const Label *lastTransfer = nullptr;
  bool uploaded = false;
  const Label *writer = nullptr; // the last region that wrote it
  bool consumed = false;         // a result has been read, or copied back

  IntervalSet filled; // the offsets on the device that anything may have written
  /// The last region that may have changed it since all of it was last transferred.
  const Label *changer = nullptr;

  void rebase(uint64_t offset, uint64_t bytes) {
    bytes = std::min(bytes, size - offset);
    if (!baseline.empty() && hostRangeExists(host + offset, bytes))
      std::memcpy(&baseline[offset], pointerTo(host + offset), bytes);
  }
};

struct Shadows {
  std::mutex mutex;
  std::map<std::pair<const Device *, gpuctx_address>, Shadow> all;

  /// The shadow that holds a device address, and the offset into it.
  std::pair<Shadow *, uint64_t> find(const Device &device, gpuctx_address address) {
    auto after = all.upper_bound({&device, address});
    if (after == all.begin()) return {};
    auto &[key, shadow] = *std::prev(after);
    if (key.first != &device || address - key.second >= shadow.size) return {};
    return {&shadow, address - key.second};
  }
};

void onCreate(acc_callback_info *info, acc_event_info *details, acc_api_info *) {
  const acc_data_event_info &data = details->data_event;
  Shadow shadow;
  shadow.host = addressOf(data.host_ptr);
  shadow.size = data.bytes;
  shadow.mapped = &here(data.var_name);
  if (hostRangeExists(shadow.host, shadow.size)) shadow.baseline.resize(shadow.size);
  shadow.rebase(0, shadow.size);
  Shadows &shadows = immortal<Shadows>();
  std::lock_guard lock(shadows.mutex);
  shadows.all[{&Event::of(info).queue->context.device, addressOf(data.device_ptr)}] =
      std::move(shadow);
}

void onTransfer(acc_callback_info *info, acc_event_info *details, acc_api_info *) {
  const Event &event = Event::of(info);
  Queue &queue = *event.queue;
  bool download = info->event_type == acc_ev_enqueue_download_end;
  if (download && !queue.recording) check(gpuctx_queue_finish(queue.handle()), "finish a download");
  Shadows &shadows = immortal<Shadows>();
  std::lock_guard lock(shadows.mutex);
  auto [shadow, offset] =
      shadows.find(queue.context.device, addressOf(details->data_event.device_ptr));
  if (!shadow) return;
  // Replays will move this data with no event.
  if (queue.recording) shadow->baseline.clear();
  shadow->rebase(offset, event.extent);
  shadow->lastTransfer = &here(nullptr);
  shadow->uploaded |= !download;
  if (!download) shadow->filled.add(offset, offset + event.extent);
  if (offset == 0 && details->data_event.bytes == shadow->size) shadow->changer = nullptr;
  shadow->consumed |= download && (shadow->writer || queue.recording);
}

void onDelete(acc_callback_info *info, acc_event_info *details, acc_api_info *) {
  const Event &event = Event::of(info);
  Shadows &shadows = immortal<Shadows>();
  std::lock_guard lock(shadows.mutex);
  auto node = shadows.all.extract(
      {&event.queue->context.device, addressOf(details->data_event.device_ptr)});
  if (!node || !event.mapping || event.mapping->exposed) return;
  const Shadow &shadow = node.mapped();
  if (!shadow.writer || shadow.consumed) return;
  reportFinding("stale", here(shadow.writer->name.c_str()),
                format("the results in %s are dropped at %s, and were never read or copied back\n"
                       "they were written by the region at %s\nit was mapped at %s\n"
                       "use copy or copyout for it, or add 'update self'",
                       nameOf(*shadow.writer).c_str(), here(nullptr).place().c_str(),
                       shadow.writer->place().c_str(), shadow.mapped->place().c_str()));
}

void onShutdown(acc_callback_info *, acc_event_info *, acc_api_info *api) {
  Shadows &shadows = immortal<Shadows>();
  std::lock_guard lock(shadows.mutex);
  std::erase_if(shadows.all,
                [&](const auto &entry) { return entry.first.first->handle == api->device_handle; });
}

/// How a region uses one mapping.
struct Use {
  Shadow *shadow;
  const char *name;
  uint8_t type;
  uintptr_t origin; // the host address of element 0
  uint64_t objectSize;
  uint64_t begin, end; // offsets into the mapping
  bool reads;          // as far as is known
  bool mayRead;
  bool writes;
  bool mayWrite;
  bool readsFirst = false; // surely, at both ends
  bool mayBeFilled = true; // by means that raise no event
};

std::vector<Use> usesOf(Region &region, Shadows &shadows) {
  const Device &device = region.connection->context.device;
  std::vector<Use> uses;
  for (size_t i = 0; i < region.bindings.size(); ++i) {
    const Binding &binding = region.bindings[i];
    MappingView view = binding.isUsed() ? mappingOf(region, binding) : MappingView();
    Shadow *shadow = view ? shadows.find(device, view.device).first : nullptr;
    if (!shadow) continue;
    bool byDeviceAddress =
        binding.action == OFFRAMP_NO_ITEM && binding.kind != OFFRAMP_ARGUMENT_SCALAR;
    uintptr_t origin = byDeviceAddress ? view.host + (binding.host - view.device) : binding.host;
    offramp_reach reach = binding.kind == OFFRAMP_ARGUMENT_SCALAR
                              ? offramp_reach{0, static_cast<int64_t>(binding.size)}
                              : region.reaches()[i];
    auto offsetOf = [&](int64_t bytes) -> uint64_t {
      return std::clamp<int64_t>(origin + bytes - view.host, 0, shadow->size);
    };
    bool known = isKnown(reach);
    bool escapes = binding.access & OFFRAMP_ACCESS_ESCAPES;
    bool reads = binding.access & OFFRAMP_ACCESS_READ;
    // The host may well change those members of a struct that the region does not read.
    bool comparable = known || binding.type != OFFRAMP_TYPE_OTHER;
    uses.push_back({shadow, binding.text, binding.type, origin, binding.size,
                    known ? offsetOf(reach.begin) : 0, known ? offsetOf(reach.end) : shadow->size,
                    reads && comparable, reads || escapes,
                    (binding.access & OFFRAMP_ACCESS_WRITE) != 0, binding.writes(),
                    (binding.access & OFFRAMP_ACCESS_READS_FIRST) && region.isExact(i),
                    view.mapping->zeroed || view.mapping->borrowed || view.mapping->declared ||
                        view.mapping->exposed});
  }
  // What a clause names and no argument leads to is reached through attached pointers.
  for (const DataAction &action : region.actions) {
    Shadow *shadow = action.mapping ? shadows.find(device, action.device).first : nullptr;
    if (!shadow || !loadsPointers(region) ||
        std::any_of(uses.begin(), uses.end(), [&](const Use &use) { return use.shadow == shadow; }))
      continue;
    uint64_t begin = action.host - shadow->host;
    uses.push_back({shadow, action.text, OFFRAMP_TYPE_OTHER, action.host, 0, begin,
                    begin + action.size, action.attached && action.type != OFFRAMP_TYPE_OTHER, true,
                    false, true});
  }
  return uses;
}

void checkFresh(const Use &use) {
  const Shadow &shadow = *use.shadow;
  // Data that was never uploaded, and that the region writes too, may be just its scratch.
  if (!use.reads || shadow.baseline.empty() || (use.mayWrite && !shadow.uploaded) ||
      use.begin >= use.end || !hostRangeExists(shadow.host + use.begin, use.end - use.begin))
    return;
  const char *host = static_cast<const char *>(pointerTo(shadow.host));
  if (std::memcmp(host + use.begin, &shadow.baseline[use.begin], use.end - use.begin) == 0) return;
  const char *changed =
      std::mismatch(host + use.begin, host + use.end, &shadow.baseline[use.begin]).first;
  std::string text = format(
      "the region at %s reads '%s', which the host has changed since its last transfer\n"
      "the first change is in %s\n",
      here(nullptr).place().c_str(), use.name,
      elementName(use.name, use.type, addressOf(changed) - use.origin, use.objectSize).c_str());
  text += shadow.lastTransfer ? "it was last transferred at " + shadow.lastTransfer->place()
                              : "it was mapped, and not copied, at " + shadow.mapped->place();
  reportFinding("stale", here(use.name),
                text + "\nadd 'update device' for it after the host's change");
}

void checkFilled(const Use &use) {
  const Shadow &shadow = *use.shadow;
  if (use.mayBeFilled || use.begin >= use.end) return;
  std::string advice = "it was mapped, and not copied, at " + shadow.mapped->place() +
                       "\nuse copy or copyin for it, or the zero modifier";
  if (!use.readsFirst) {
    if (use.reads && !use.mayWrite && shadow.filled.empty())
      reportNote(
          "stale", here(use.name),
          format("the region at %s may read '%s', which nothing has written on the device\n%s",
                 here(nullptr).place().c_str(), use.name, advice.c_str()));
    return;
  }
  for (uint64_t offset : {use.begin, use.end - 1})
    if (!shadow.filled.contains(offset))
      return reportFinding(
          "stale", here(use.name),
          format("the region at %s reads %s, which nothing has written on the device\n%s",
                 here(nullptr).place().c_str(),
                 elementName(use.name, use.type, shadow.host + offset - use.origin, use.objectSize)
                     .c_str(),
                 advice.c_str()));
}

void beforeKernels(Region &region) {
  Shadows &shadows = immortal<Shadows>();
  std::lock_guard lock(shadows.mutex);
  std::vector<Use> uses = usesOf(region, shadows);
  for (const Use &use : uses) checkFresh(use);
  for (const Use &use : uses) {
    // The region may fill the mapping under another name.
    auto fills = [&](const Use &other) {
      return &other != &use && other.shadow == use.shadow && other.mayWrite;
    };
    if (std::ranges::none_of(uses, fills) && !loadsPointers(region)) checkFilled(use);
  }

  bool indirect = loadsPointers(region);
  auto outputs =
      std::count_if(region.bindings.begin(), region.bindings.end(),
                    [](const Binding &binding) { return binding.isAddress() && binding.writes(); });
  for (const Use &use : uses) {
    Shadow &shadow = *use.shadow;
    // Reading it only to write it again gets a result nowhere, unless there is another output.
    bool feeds = !use.writes || outputs > 1 || indirect;
    bool ownScratch = !shadow.uploaded && shadow.mapped->line == here(nullptr).line;
    if (feeds && (shadow.writer || use.writes) && (use.mayRead || ownScratch))
      shadow.consumed = true;
    if (use.writes) shadow.writer = &here(use.name);
    if (!use.mayWrite || use.begin >= use.end) continue;
    shadow.rebase(use.begin, use.end - use.begin);
    shadow.filled.add(use.begin, use.end);
    shadow.changer = &here(use.name);
  }
  if (indirect)
    for (Shadow &shadow : std::views::values(shadows.all)) shadow.filled.add(0, shadow.size);
  if (indirect)
    for (Shadow &shadow : std::views::values(shadows.all))
      if (shadow.writer && std::none_of(uses.begin(), uses.end(),
                                        [&](const Use &use) { return use.shadow == &shadow; }))
        shadow.consumed = true;
}

void afterKernels(Region &) {}

/// The host reads a value that it has not changed itself, and that the device has since replaced.
void checkCurrent(Context &context, const HostRead &read) {
  uintptr_t lowest = read.first + std::min<int64_t>(read.stride, 0) * (read.count - 1);
  uintptr_t end = lowest + std::abs(read.stride) * (read.count - 1) + read.size;
  Connection *connection = thisThread().runningConnection(context.device);
  MappingView view = connection ? connection->find(lowest, end - lowest) : MappingView();
  if (!view.covers(lowest, end - lowest) || view.mapping->hasAttachments) return;
  Shadows &shadows = immortal<Shadows>();
  std::lock_guard lock(shadows.mutex);
  Shadow *shadow = shadows.find(context.device, view.device).first;
  if (!shadow || !shadow->changer || shadow->baseline.empty()) return;
  std::vector<char> device =
      readDevice(connection->synchronousQueue(), view.deviceAddress(lowest), end - lowest);
  for (uint64_t i = 0; i < read.count; ++i) {
    uintptr_t host = read.first + i * read.stride;
    uint64_t offset = host - view.host;
    if (!shadow->filled.contains(offset) ||
        std::memcmp(pointerTo(host), &shadow->baseline[offset], read.size) != 0 ||
        std::memcmp(pointerTo(host), &device[host - lowest], read.size) == 0)
      continue;
    const Label &changer = *std::exchange(shadow->changer, nullptr);
    return reportFinding("stale", here(changer.name.c_str()),
                         format("the host reads %s at %s, but the device holds a newer value\nit "
                                "was written by the region at %s\n"
                                "add 'update self' for it before the host's read",
                                nameOf(changer).c_str(), here(nullptr).place().c_str(),
                                changer.place().c_str()));
  }
}

} // namespace
} // namespace stale

void checkHostRead(const HostRead &read) {
  if (read.size == 0 || read.count == 0) return;
  for (const std::shared_ptr<Context> &context : runningContexts())
    if (!context->sharedMemory) stale::checkCurrent(*context, read);
}

void startStaleCheck() {
  using namespace stale;
  offramp_checks_host_reads = 1;
  registerTool(onCreate, {acc_ev_create});
  registerTool(onTransfer, {acc_ev_enqueue_upload_end, acc_ev_enqueue_download_end});
  registerTool(onDelete, {acc_ev_delete});
  registerTool(onShutdown, {acc_ev_device_shutdown_start});
  registerAroundKernels<beforeKernels, afterKernels>();
}

} // namespace offramp
