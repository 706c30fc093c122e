#include "device/attachments.h"

#include "device/connection.h"

#include <algorithm>
#include <cstring>
#include <string_view>

namespace offramp {
namespace {

constexpr uint64_t pointerBytes = sizeof(void *);

uintptr_t valueAt(uintptr_t pointer) {
  uintptr_t value = 0;
  std::memcpy(&value, pointerTo(pointer), sizeof value);
  return value;
}

/// What follows the address in a Fortran descriptor: two words, and three for each dimension.
std::string_view shapeOf(const DataAction &action) {
  if (!action.has(OFFRAMP_ITEM_DESCRIPTOR)) return {};
  const auto *descriptor = static_cast<const char *>(pointerTo(action.pointer));
  constexpr size_t rankOffset = 20;
  return {descriptor + pointerBytes, (2 + 3 * descriptor[rankOffset]) * pointerBytes};
}

/// What the device's copy of the pointer must hold, if its target is present.
std::optional<gpuctx_address> deviceValueFor(Connection &connection, const DataAction &action) {
  uintptr_t value = valueAt(action.pointer);
  if (action.mapping || action.device) return action.device + (value - action.host);
  MappingView target = connection.find(action.host ? action.host : value, 1);
  if (value == 0) return std::nullopt;
  if (!action.host && action.has(OFFRAMP_ITEM_IMPLICIT) && !action.has(OFFRAMP_ITEM_VECTOR))
    if (MappingView section = connection.context.table.findSectionOf(value, action.text))
      target = section;
  // It may be the end of a range.
  if (!target && !action.host && !action.has(OFFRAMP_ITEM_VECTOR))
    target = connection.find(value - 1, 1);
  if (!target) return std::nullopt;
  return target.deviceAddress(value);
}

/// The bytes from the action's pointer on that hold pointers to its data.
uint64_t pointersOf(const DataAction &action) {
  return action.has(OFFRAMP_ITEM_VECTOR) ? sizeof(VectorHead) : pointerBytes;
}

bool createdBy(std::span<const DataAction> actions, const MappingView &view) {
  return std::any_of(actions.begin(), actions.end(), [&](const DataAction &action) {
    return action.created && action.mapping == view.mapping;
  });
}

} // namespace

Attachments::Entry *Attachments::entryFor(uintptr_t pointer, const MappingView &parent) {
  auto found = entries.find(pointer);
  return found != entries.end() && found->second.parent == parent.mapping ? &found->second
                                                                          : nullptr;
}

void Attachments::store(Connection &connection, Queue &queue, const DataAction &action,
                        const MappingView &parent, Entry &entry, gpuctx_address value) {
  queue.use(*parent.mapping);
  queue.waitFor(entry.users);
  connection.batch.uploadWord(
      queue, action, {0, parent.deviceAddress(action.pointer), pointerBytes, parent.device}, value);
  entry.deviceValue = value;
  entry.writer = &queue;
  entry.users = queue.bit;
}

void Attachments::attachOne(Connection &connection, Queue &queue, const DataAction &action,
                            const MappingView &parent, gpuctx_address value,
                            std::unique_lock<std::shared_mutex> &changing) {
  const std::string_view bounds = shapeOf(action);
  const size_t shape = bounds.empty() ? 0 : std::hash<std::string_view>()(bounds);

  if (!changing) {
    std::shared_lock reading(mutex);
    Entry *entry = entryFor(action.pointer, parent);
    if (entry && entry->deviceValue == value && entry->hostValue == valueAt(action.pointer) &&
        entry->shape == shape && (entry->users & queue.bit & ~Queue::overflowBit)) {
      ++entry->count;
      return;
    }
    reading.unlock();
    changing.lock();
  }
  if (!(connection.context.info.flags & GPUCTX_DEVICE_REAL_ADDRESSES))
    throw Error(acc_error_wrong_device_type,
                format("cannot attach %s: %s has no shared virtual memory, so its kernels cannot "
                       "follow a pointer",
                       action.name().c_str(), connection.context.device.name().c_str()));
  Entry &entry = entries[action.pointer];
  if (entry.parent != parent.mapping) entry.users = 0;
  if (entry.parent == parent.mapping && entry.deviceValue == value && entry.shape == shape) {
    queue.waitFor(entry.writer->bit);
    entry.users |= queue.bit;
    ++entry.count;
  } else {
    entry.parent = parent.mapping;
    entry.count = 1;
    parent.mapping->hasAttachments = true;
    store(connection, queue, action, parent, entry, value);
    entry.shape = shape;
    const uintptr_t end = action.has(OFFRAMP_ITEM_IMPLICIT) ? 0 : action.pointer + bounds.size();
    for (uintptr_t word = action.pointer + pointerBytes; word <= end; word += pointerBytes)
      connection.batch.uploadWord(queue, action,
                                  {0, parent.deviceAddress(word), pointerBytes, parent.device},
                                  valueAt(word));
  }
  entry.hostValue = valueAt(action.pointer);
  entry.target = action.mapping ? action.device : value;
}

void Attachments::attach(Connection &connection, Queue &queue, std::span<DataAction> actions) {
  // Held from the first change until the stores are queued, so that no other thread's kernel
  // relies on a pointer that is yet to be written.
  std::unique_lock changing(mutex, std::defer_lock);
  for (DataAction &action : actions) {
    if (!action.pointer || action.attached || action.action == OFFRAMP_FIRSTPRIVATE) continue;
    MappingView parent = connection.find(action.pointer, pointerBytes);
    // What a region copies of a struct may end within a vector, if it asks for no size.
    const bool isImplicit = action.action == OFFRAMP_ATTACH && action.has(OFFRAMP_ITEM_IMPLICIT);
    if (!parent.covers(action.pointer, isImplicit ? pointerBytes : pointersOf(action))) continue;
    if (isImplicit && !createdBy(actions, parent)) continue;
    std::optional<gpuctx_address> value = deviceValueFor(connection, action);
    // The device's copy of a vector that has been emptied must not keep its old elements.
    if (!value && action.has(OFFRAMP_ITEM_VECTOR) && parent.mapping->hasAttachments)
      if (const VectorHead head = VectorHead::at(action.pointer); head.begin == head.end)
        value = head.begin;
    if (!value) continue;
    action.attached = true;
    const gpuctx_address shift = *value - valueAt(action.pointer);
    for (DataAction each = action; each.pointer < action.pointer + pointersOf(action) &&
                                   parent.covers(each.pointer, pointerBytes);
         each.pointer += pointerBytes)
      attachOne(connection, queue, each, parent, valueAt(each.pointer) + shift, changing);
  }
  if (changing) connection.batch.flush(queue);
}

void Attachments::attachInCopy(Connection &connection, Queue &queue, DataAction &action,
                               const DataAction &copy) {
  const std::optional<gpuctx_address> value = deviceValueFor(connection, action);
  if (!value) return;
  action.attached = true;
  const gpuctx_address shift = *value - valueAt(action.pointer);
  const uintptr_t end = std::min(action.pointer + pointersOf(action), copy.end());
  for (uintptr_t each = action.pointer; each + pointerBytes <= end; each += pointerBytes)
    connection.batch.uploadWord(queue, action, {0, copy.device + (each - copy.host), pointerBytes},
                                valueAt(each) + shift);
}

void Attachments::detach(Connection &connection, Queue &queue, std::span<const DataAction> actions,
                         Detach how) {
  std::unique_lock changing(mutex, std::defer_lock);
  std::shared_lock reading(mutex, std::defer_lock);
  for (const DataAction &action : actions) {
    if (!action.attached) continue;
    MappingView parent = connection.find(action.pointer, pointerBytes);
    if (!parent) continue;
    if (!changing && !reading) how == Detach::Lazily ? reading.lock() : changing.lock();
    for (DataAction each = action; each.pointer < action.pointer + pointersOf(action);
         each.pointer += pointerBytes) {
      Entry *entry = entryFor(each.pointer, parent);
      if (!entry) continue;
      uint32_t count = entry->count;
      while (count != 0 &&
             !entry->count.compare_exchange_weak(count, how == Detach::All ? 0 : count - 1)) {
      }
      if (how == Detach::Lazily || count == 0 || entry->count != 0) continue;
      entry->hostValue = valueAt(each.pointer);
      store(connection, queue, each, parent, *entry, entry->hostValue);
    }
  }
  if (changing) connection.batch.flush(queue);
}

std::vector<Attachments::Slot> Attachments::within(const Mapping &parent, uintptr_t host,
                                                   uint64_t size, bool uploading) {
  std::vector<Slot> slots;
  std::lock_guard lock(mutex);
  for (auto each = entries.lower_bound(host);
       each != entries.end() && each->first + pointerBytes <= host + size;) {
    const auto &[pointer, entry] = *each;
    if (entry.parent == &parent && uploading && valueAt(pointer) != entry.hostValue) {
      each = entries.erase(each);
      continue;
    }
    if (entry.parent == &parent && entry.deviceValue != entry.hostValue)
      slots.push_back({pointer, entry.deviceValue, entry.target});
    ++each;
  }
  return slots;
}

std::vector<uintptr_t> Attachments::leadingInto(const DataAction &range) {
  std::vector<uintptr_t> pointers;
  std::shared_lock lock(mutex);
  for (const auto &[pointer, entry] : entries)
    if (entry.count != 0 && entry.hostValue - range.host < range.size) pointers.push_back(pointer);
  return pointers;
}

void Attachments::forget(const Mapping &parent) {
  std::lock_guard lock(mutex);
  for (auto each = entries.lower_bound(parent.host);
       each != entries.end() && each->first < parent.end();)
    each = each->second.parent == &parent ? entries.erase(each) : std::next(each);
}

void Attachments::clear() {
  std::lock_guard lock(mutex);
  entries.clear();
}

} // namespace offramp
