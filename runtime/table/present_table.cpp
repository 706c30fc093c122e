#include "table/present_table.h"

#include <cassert>
#include <mutex>
#include <utility>

namespace offramp {
namespace {

constexpr uint64_t nextGeneration = uint64_t{1} << 32;

uint32_t generationNow(const Mapping &mapping) {
  return PresentTable::generationOf(mapping.state.load(std::memory_order_relaxed));
}

MappingView viewOf(Mapping &mapping) {
  return {&mapping, mapping.host, mapping.end(), mapping.device, generationNow(mapping)};
}

MappingSummary summaryOf(const Mapping &mapping) {
  auto counts = static_cast<uint32_t>(mapping.state.load(std::memory_order_relaxed));
  return {mapping, counts >> 1, mapping.dynamicCount};
}

} // namespace

Mapping *PresentTable::firstOverlap(uintptr_t host, uint64_t size) const {
  auto [before, after] = index.around(host);
  if (before && host < before->end()) return before;
  return after && after->host - host < size ? after : nullptr;
}

MappingView PresentTable::search(LookupCache &cache, uintptr_t host, uint64_t size) const {
  LookupCache::Set &set = cache.setFor(host);
  if (set[0].address != host) set[1] = set[0];
  LookupCache::Entry &entry = set[0];

  std::shared_lock lock(mutex);
  auto [before, after] = index.around(host);
  if (before && host < before->end()) {
    entry = {host, viewOf(*before), 0};
    return entry.view;
  }
  entry = {host, {}, insertions.load(std::memory_order_relaxed)};
  entry.view.end = after ? after->host : UINTPTR_MAX;
  return after && after->host - host < size ? viewOf(*after) : MappingView();
}

MappingView PresentTable::searchByBase(uintptr_t pointer, const char *name) const {
  const auto hasName = [&](const Mapping &mapping) {
    const std::string_view text = mapping.label->name;
    return name && text.substr(0, text.rfind('[')) == name;
  };
  std::shared_lock lock(mutex);
  Mapping *section = nullptr;
  for (Mapping *each = byBase[bucketOf(pointer)]; each; each = each->nextByBase)
    if (each->base == pointer && std::exchange(section, each)) return {};
  if (!section) return {};
  const Mapping *holder = firstOverlap(pointer, 1);
  if (holder && (holder->host == pointer || hasName(*holder))) return {};
  return viewOf(*section);
}

bool PresentTable::holdDynamic(const MappingView &view) {
  std::lock_guard lock(mutex);
  Mapping &mapping = *view.mapping;
  if (generationNow(mapping) != view.generation) return false;
  // The count sticks at its top: a program that enters that often is never going to exit as often.
  if (mapping.dynamicCount != UINT32_MAX) ++mapping.dynamicCount;
  mapping.state.fetch_or(dynamicBit, std::memory_order_acq_rel);
  return true;
}

bool PresentTable::releaseLast(Mapping &mapping) {
  std::lock_guard lock(mutex);
  return subtract(mapping, structuredUnit);
}

/// The generation changes in the same step that takes the last count, so no thread that is
/// holding without the lock can revive the mapping.
bool PresentTable::subtract(Mapping &mapping, uint64_t amount) {
  uint64_t seen = mapping.state.load(std::memory_order_relaxed);
  bool last = false;
  do {
    assert(static_cast<uint32_t>(seen) >= amount && "the caller holds this count");
    last = static_cast<uint32_t>(seen) == amount;
  } while (!mapping.state.compare_exchange_weak(seen, seen - amount + (last ? nextGeneration : 0),
                                                std::memory_order_acq_rel));
  if (last) unlink(mapping);
  return last;
}

void PresentTable::unlink(Mapping &mapping) {
  index.erase(mapping);
  --live;
  if (mapping.borrowed) --borrowed;
  if (mapping.base) {
    std::atomic<Mapping *> &chain = byBase[bucketOf(mapping.base)];
    Mapping *before = chain;
    if (before == &mapping) {
      chain.store(mapping.nextByBase, std::memory_order_relaxed);
    } else {
      while (before->nextByBase != &mapping) before = before->nextByBase;
      before->nextByBase = mapping.nextByBase;
    }
  }
  if (!byDevice) return;
  auto entry = byDevice->lower_bound(mapping.device);
  while (entry->second != &mapping) ++entry;
  byDevice->erase(entry);
}

PresentTable::Outcome PresentTable::releaseDynamic(const MappingView &view, Release how) {
  std::lock_guard lock(mutex);
  Mapping &mapping = *view.mapping;
  if (generationNow(mapping) != view.generation) return Outcome::NotHeld;
  if (how == Release::Unmap) {
    if (!mapping.borrowed) return Outcome::NotHeld;
    uint64_t generation = uint64_t{view.generation} << 32;
    uint64_t alone = generation | dynamicBit;
    if (!mapping.state.compare_exchange_strong(alone, generation + nextGeneration))
      return Outcome::Kept;
    unlink(mapping);
    return Outcome::Removed;
  }
  uint32_t floor = mapping.borrowed ? 1 : 0;
  if (mapping.dynamicCount == floor) return Outcome::NotHeld;
  mapping.dynamicCount = how == Release::All ? floor : mapping.dynamicCount - 1;
  if (mapping.dynamicCount != 0) return Outcome::Kept;
  return subtract(mapping, dynamicBit) ? Outcome::Removed : Outcome::Kept;
}

MappingView PresentTable::insert(const Placement &placement, Count count, Queue *creator,
                                 QueueSet users) {
  assert(placement.size != 0);
  std::lock_guard lock(mutex);
  if (firstOverlap(placement.host, placement.size)) return {};
  if (spare.empty()) spare.push_back(&storage.emplace_back());
  Mapping &mapping = *spare.back();
  static_cast<Placement &>(mapping) = placement;
  index.insert(mapping);
  spare.pop_back();
  if (mapping.base) mapping.nextByBase = byBase[bucketOf(mapping.base)].exchange(&mapping);

  mapping.users.store(users, std::memory_order_relaxed);
  mapping.creator.store(creator, std::memory_order_release);
  mapping.hasAttachments.store(false, std::memory_order_relaxed);
  mapping.written.store(false, std::memory_order_relaxed);
  mapping.exposed.store(placement.borrowed, std::memory_order_relaxed);
  mapping.dynamicCount = count == Count::Dynamic ? 1 : 0;
  mapping.state.fetch_add(count == Count::Dynamic ? dynamicBit : structuredUnit,
                          std::memory_order_release);
  if (byDevice) byDevice->emplace(mapping.device, &mapping);
  if (mapping.borrowed) ++borrowed;
  ++live;
  ++insertions;
  return viewOf(mapping);
}

void PresentTable::recycle(Mapping &removed) {
  assert(static_cast<uint32_t>(removed.state.load()) == 0 && "a removed mapping has no counts");
  std::lock_guard lock(mutex);
  spare.push_back(&removed);
}

std::optional<Placement> PresentTable::findByDevice(gpuctx_address device, uint64_t size) {
  std::lock_guard lock(mutex);
  if (!byDevice) {
    byDevice.emplace();
    for (Mapping *each = firstOverlap(0, UINTPTR_MAX); each; each = index.around(each->host).after)
      byDevice->emplace(each->device, each);
  }
  auto next = byDevice->upper_bound(device + size - 1);
  if (next == byDevice->begin()) return std::nullopt;
  const Placement &last = *std::prev(next)->second;
  if (last.device + last.size <= device) return std::nullopt;
  return last;
}

std::vector<MappingSummary> PresentTable::summarise(uintptr_t begin, uintptr_t end) const {
  std::shared_lock lock(mutex);
  std::vector<MappingSummary> found;
  for (Mapping *each = firstOverlap(begin, end - begin); each && each->host < end;
       each = index.around(each->host).after)
    found.push_back(summaryOf(*each));
  return found;
}

std::vector<MappingSummary> PresentTable::neighbours(uintptr_t host) const {
  std::shared_lock lock(mutex);
  std::vector<MappingSummary> found;
  auto [before, after] = index.around(host);
  for (Mapping *each : {before, after})
    if (each) found.push_back(summaryOf(*each));
  return found;
}

void PresentTable::clear() {
  std::lock_guard lock(mutex);
  index = {};
  for (std::atomic<Mapping *> &chain : byBase) chain = nullptr;
  byDevice.reset();
  std::deque<Mapping>().swap(storage);
  std::vector<Mapping *>().swap(spare);
  live = 0;
  borrowed = 0;
}

} // namespace offramp
