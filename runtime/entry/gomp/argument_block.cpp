#include "entry/gomp/argument_block.h"

#include "data/data_errors.h"
#include "entry/gomp/known_pointers.h"

#include <algorithm>
#include <bit>

namespace offramp::gomp {
namespace {

constexpr uint64_t wordBytes = sizeof(gpuctx_address);

} // namespace

ArgumentBlock::ArgumentBlock(Connection &connection, Queue &queue, const MapList &maps,
                             const Clauses &clauses, const ArgumentUses &uses)
    : connection(connection), queue(queue), maps(maps), clauses(clauses), uses(uses) {
  bytes.reserve(maps.count * 48);
  bytes.resize(maps.count * wordBytes);
  carried.reserve(maps.count);
  relative.reserve(maps.count);
  // These may point into a scalar that a later entry brings.
  auto comesLast = [&](size_t i) { return maps.is(i, Kind::ZeroLength); };
  for (bool last : {false, true})
    for (size_t i = 0; i < maps.count; ++i) {
      if (comesLast(i) != last) continue;
      Location location = locate(i);
      store(i * wordBytes, location);
      if (uses.mayWrite(i)) markWritable(location);
    }
}

ArgumentBlock::Location ArgumentBlock::locate(size_t i) {
  uintptr_t host = maps.host(i);
  if (!host) return {};
  if (std::optional<offramp_action> what = dataActionOf(maps.kind(i))) {
    dataLocation = locateData(i, *what);
    dataHost = host;
    return dataLocation;
  }
  switch (maps.kind(i)) {
  case Kind::Struct:
  case Kind::UnorderedStruct: return locateStruct(i);
  case Kind::Descriptor:
    if (!maps.is(i + 1, Kind::Pointer))
      if (std::optional<Location> member = findPresent(host, maps.sizes[i])) return *member;
    return carry(i, maps.sizes[i]);
  case Kind::Attach:
  case Kind::AlwaysPointer:
    if (std::optional<Location> attached = findPresent(host, wordBytes)) return *attached;
    return locatePointer(i);
  case Kind::Pointer: return locatePointer(i);
  case Kind::DevicePointer:
    // C passes the address of the pointer. Fortran passes its value, and then the pointer.
    if (!maps.is(i + 1, Kind::Pointer)) return carry(i, maps.sizes[i]);
    dataHost = host;
    return dataLocation = {host};
  case Kind::Firstprivate: return carry(i, maps.sizes[i]);
  case Kind::FirstprivateInteger: return {host};
  default: return translate(host).value_or(Location());
  }
}

ArgumentBlock::Location ArgumentBlock::locateData(size_t i, offramp_action what) {
  uintptr_t host = maps.host(i);
  uint64_t size = maps.sizes[i];
  if (const DataAction *action = clauses.actionOf(i))
    return {action->mapping ? action->device : host};
  if (size == 0) return translate(host).value_or(Location{what == OFFRAMP_NO_CREATE ? host : 0});
  if (inDevicePointerClause(host)) return {host};
  // It may be a part of something larger that this construct has mapped.
  if (std::optional<Location> present = findPresent(host, size)) return *present;
  Location location = carry(i, size, what == OFFRAMP_COPY || what == OFFRAMP_COPYOUT);
  if (what == OFFRAMP_COPYIN && size == wordBytes && isKnownPointer(host, maps.pointerValue(i)))
    if (std::optional<Location> target = findPresent(maps.pointerValue(i), 1))
      store(location.value, *target);
  return location;
}

ArgumentBlock::Location ArgumentBlock::locateStruct(size_t i) {
  for (size_t member = i + 1; member <= i + maps.sizes[i] && member < maps.count; ++member)
    if (const DataAction *action = clauses.actionOf(member); action && action->mapping)
      return {action->device - (action->host - maps.host(i))};
  return translate(maps.host(i)).value_or(Location{maps.host(i)});
}

ArgumentBlock::Location ArgumentBlock::locatePointer(size_t i) {
  Location pointer = carry(i, wordBytes);
  uintptr_t value = maps.pointerValue(i);
  if (value == 0) return pointer;
  uint64_t bias = maps.sizes[i];
  std::optional<Location> target =
      value + bias == dataHost ? dataLocation : translate(value + bias);
  if (!target) return pointer;
  store(pointer.value, *target + -bias);
  // The kernel's uses say nothing of a pointer in a descriptor, or of one to another pointer.
  bool plain = value + bias == dataHost && dataActionOf(maps.kind(i - 1));
  if (!plain || uses.mayWriteThrough(i)) {
    markWritable(*target);
    markWritable(dataLocation);
  }
  return pointer;
}

std::optional<ArgumentBlock::Location> ArgumentBlock::translate(uintptr_t host) {
  if (const Carried *item = findCarried(host, 1))
    return Location{item->offset + (host - item->host), true};
  if (std::optional<Location> present = findPresent(host, 1)) return present;
  // A pointer to the end of an array.
  if (std::optional<Location> before = findPresent(host - 1, 1)) return *before + 1;
  if (const Carried *item = findCarried(host - 1, 1))
    return Location{item->offset + (host - item->host), true};
  if (gpuctx_lookup(connection.context.handle(), host, nullptr, nullptr)) return Location{host};
  return std::nullopt;
}

std::optional<ArgumentBlock::Location> ArgumentBlock::findPresent(uintptr_t host, uint64_t size) {
  MappingView view = connection.find(host, size);
  if (!view) return std::nullopt;
  if (!view.covers(host, size)) failPartlyPresent(connection.context, {host, size});
  queue.use(*view.mapping);
  return Location{view.deviceAddress(host)};
}

ArgumentBlock::Carried *ArgumentBlock::findCarried(uintptr_t host, uint64_t size) {
  for (Carried &item : carried)
    if (item.host <= host && host + size <= item.host + item.size) return &item;
  return nullptr;
}

ArgumentBlock::Location ArgumentBlock::carry(size_t i, uint64_t size, bool returns) {
  uintptr_t host = maps.host(i);
  if (Carried *item = findCarried(host, size)) {
    uint64_t offset = item->offset + (host - item->host);
    if (returns) carried.push_back({host, size, offset, true, true});
    return {offset, true};
  }
  connection.context.awaitDownloads(host, size);
  uint64_t alignment = std::clamp<uint64_t>(maps.alignment(i), 16, 256);
  // The gap keeps the end of one item from being taken for the start of the next.
  uint64_t offset = bytes.size() + 1 + ((host - bytes.size() - 1) & (alignment - 1));
  bytes.resize(offset + size);
  std::memcpy(&bytes[offset], pointerTo(host), size);
  carried.push_back({host, size, offset, returns});
  return {offset, true};
}

void ArgumentBlock::markWritable(Location location) {
  if (!location.inBlock) return;
  for (Carried &item : carried)
    if (location.value - item.offset <= item.size) item.writable = true;
}

void ArgumentBlock::store(uint64_t offset, Location location) {
  std::memcpy(&bytes[offset], &location.value, wordBytes);
  // Two entries may name one pointer.
  if (offset >= maps.count * wordBytes) std::erase(relative, offset);
  if (location.inBlock) relative.push_back(offset);
}

gpuctx_address ArgumentBlock::send() {
  if (bytes.empty()) return 0;
  WorkArea &area = queue.carry;
  if (area.size < bytes.size()) {
    queue.releaseWorkArea(area);
    uint64_t size = std::bit_ceil(std::max<uint64_t>(bytes.size(), 4096));
    gpuctx_address address = 0;
    if (gpuctx_status status =
            gpuctx_allocate(connection.context.handle(), queue.handle(), size, &address);
        status != GPUCTX_OK)
      failAllocation(connection.context, status, size, "a kernel's arguments");
    area = {address, size};
  }
  for (uint64_t offset : relative) {
    gpuctx_address word = 0;
    std::memcpy(&word, &bytes[offset], wordBytes);
    word += area.address;
    std::memcpy(&bytes[offset], &word, wordBytes);
  }
  check(gpuctx_write(queue.submit(), gpuctx_at(area.address), bytes.data(), bytes.size(),
                     &snapshotOrder),
        "copy a kernel's arguments to the device");
  return area.address;
}

void ArgumentBlock::collect() {
  uint64_t begin = UINT64_MAX, end = 0;
  for (const Carried &item : carried)
    if (item.returns && item.writable) {
      begin = std::min(begin, item.offset);
      end = std::max(end, item.offset + item.size);
    }
  if (end == 0) return;
  // The queue's mail is pinned, which spares the copy its staging.
  std::span<char> results = queue.slot.mail().results;
  std::vector<char> larger(end - begin > results.size() ? end - begin : 0);
  if (!larger.empty()) results = larger;
  check(gpuctx_read(queue.submit(), results.data(), gpuctx_at(queue.carry.address + begin),
                    end - begin, &blockingOrder),
        "finish the kernel and copy its scalars back");
  for (const Carried &item : carried) {
    if (!item.returns || !item.writable) continue;
    const char *result = &results[item.offset - begin];
    if (std::memcmp(result, &bytes[item.offset], item.size) != 0)
      std::memcpy(pointerTo(item.host), result, item.size);
  }
}

} // namespace offramp::gomp
