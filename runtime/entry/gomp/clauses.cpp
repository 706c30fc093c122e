#include "entry/gomp/clauses.h"

#include "entry/gomp/known_pointers.h"
#include "entry/gomp/read_only.h"
#include "entry/gomp/struct_members.h"

#include <algorithm>
#include <utility>

namespace offramp::gomp {
namespace {

/// Of a variable that only goes to the device, such as a firstprivate struct.
constexpr uint64_t largestCarried = 1024;

bool isCarried(const DataAction &action, uint64_t alignment) {
  if (action.action == OFFRAMP_COPYIN) return action.size <= largestCarried && alignment <= 256;
  return action.creates() && action.size <= largestScalar;
}

bool attachesAny(const MapList &maps) {
  for (size_t i = 0; i < maps.count; ++i)
    if (maps.is(i, Kind::Attach) || maps.is(i, Kind::AlwaysPointer)) return true;
  return false;
}

} // namespace

OpenScope *&innermostScope() {
  static thread_local OpenScope *innermost = nullptr;
  return innermost;
}

bool inDevicePointerClause(uintptr_t address) {
  for (const OpenScope *scope = innermostScope(); scope; scope = scope->outer)
    if (scope->clauses)
      for (auto [start, size] : scope->clauses->deviceRanges)
        if (address - start < size) return true;
  return false;
}

std::optional<offramp_action> dataActionOf(Kind kind) {
  switch (kind) {
  case Kind::Alloc:
  case Kind::ForceAlloc:
  case Kind::DeviceResident: return OFFRAMP_CREATE;
  case Kind::To:
  case Kind::ForceTo: return OFFRAMP_COPYIN;
  case Kind::From:
  case Kind::ForceFrom: return OFFRAMP_COPYOUT;
  case Kind::ToFrom:
  case Kind::ForceToFrom: return OFFRAMP_COPY;
  case Kind::Present: return OFFRAMP_PRESENT;
  case Kind::NoCreate: return OFFRAMP_NO_CREATE;
  default: return std::nullopt;
  }
}

bool hasDeviceCopy(Connection &connection, uintptr_t host) {
  MappingView view = connection.find(host, 1);
  return view && view.device != view.host;
}

DataAction pointerAction(Connection &connection, const MapList &maps, size_t i,
                         offramp_action what) {
  DataAction action{0, 0, nullptr, static_cast<uint8_t>(what)};
  if (!maps.host(i) ||
      (connection.find(maps.host(i), 1) && !hasDeviceCopy(connection, maps.host(i))))
    return action;
  action.pointer = maps.host(i);
  if (what == OFFRAMP_ATTACH) action.host = maps.pointerValue(i) + maps.sizes[i];
  return action;
}

void readHostNow(Connection &connection, DataAction &action) {
  action.flags |= DataAction::snapshot;
  connection.context.awaitDownloads(action.host, action.size);
}

void failKind(const MapList &maps, size_t i) {
  throw Error(acc_error_other,
              format("GCC passed a clause of kind %#x, which Offramp does not know for this "
                     "directive\nOfframp knows the code of GCC 12 to 15",
                     static_cast<unsigned>(maps.kind(i))));
}

Clauses::Clauses(Connection &connection, const MapList &maps, Use use) : use(use) {
  if (connection.context.sharedMemory) return;
  // A pointer can be attached only if it and its target are in the present table.
  if (use == Use::ComputeCarryingScalars && attachesAny(maps)) this->use = Use::Compute;
  if (computes()) indices.assign(maps.count, none);
  actions.reserve(maps.count);
  for (size_t i = 0; i < maps.count; ++i)
    if (maps.is(i, Kind::Struct) || maps.is(i, Kind::UnorderedStruct))
      i += addStruct(connection, maps, i);
    else
      addEntry(connection, maps, i);
}

void Clauses::addEntry(Connection &connection, const MapList &maps, size_t i) {
  if (std::optional<offramp_action> what = dataActionOf(maps.kind(i)))
    return addData(connection, maps, i, *what);
  if (!maps.host(i)) return; // an optional argument that is absent
  switch (maps.kind(i)) {
  case Kind::Descriptor: return addDescriptor(connection, maps, i);
  case Kind::Pointer:
    if (hasDeviceCopy(connection, maps.host(i)))
      actions.push_back(pointerAction(connection, maps, i, OFFRAMP_ATTACH));
    else if (!computes() && i > 0 && dataActionOf(maps.kind(i - 1)) &&
             !maps.is(i - 1, Kind::Present))
      rememberPointer(maps.host(i), maps.pointerValue(i));
    return;
  case Kind::AlwaysPointer:
  case Kind::Attach: return actions.push_back(pointerAction(connection, maps, i, OFFRAMP_ATTACH));
  case Kind::DevicePointer:
    if (maps.is(i + 1, Kind::Pointer)) deviceRanges.emplace_back(maps.host(i), maps.sizes[i]);
    return;
  case Kind::Link:
  case Kind::Firstprivate:
  case Kind::FirstprivateInteger:
  case Kind::ZeroLength: return;
  default: failKind(maps, i);
  }
}

size_t Clauses::addStruct(Connection &connection, const MapList &maps, size_t i) {
  size_t members = std::min(maps.sizes[i], maps.count - i - 1);
  size_t first = actions.size();
  Use outer = std::exchange(use, std::min(use, Use::Compute));
  for (size_t member = i + 1; member <= i + members; ++member) {
    // From GCC 14 on, a member's descriptor is listed here and not after its data.
    bool descriptor = maps.is(member, Kind::Descriptor);
    if (std::optional<offramp_action> what = dataActionOf(maps.kind(member)); what || descriptor)
      addData(connection, maps, member, what.value_or(OFFRAMP_CREATE));
    else if (!maps.is(member, Kind::ZeroLength))
      failKind(maps, member);
    if (descriptor) addDescriptor(connection, maps, member);
  }
  use = outer;
  if (actions.size() - first > 1) structs.emplace_back(first, actions.size() - first);
  return members;
}

void Clauses::addData(Connection &connection, const MapList &maps, size_t i, offramp_action what) {
  if (!maps.host(i) || maps.sizes[i] == 0) return;
  DataAction action = actionOn(what, maps.addresses[i], maps.sizes[i]);
  if (!connection.find(action.host, action.size)) {
    if (inDevicePointerClause(action.host)) return;
    if (use == Use::ComputeCarryingScalars && isCarried(action, maps.alignment(i))) return;
    if (action.copiesOut() && isReadOnly(action.host)) action.flags |= OFFRAMP_ITEM_CONST;
    // GCC writes firstprivate as copyin, and that takes its value when the construct is reached.
    if (action.copiesIn() &&
        (action.size <= largestScalar || (computes() && what == OFFRAMP_COPYIN)))
      readHostNow(connection, action);
  }
  if (computes()) indices[i] = actions.size();
  actions.push_back(action);
}

/// The bounds may have changed on the host since the descriptor was copied, unless its data has
/// been present all along.
void Clauses::addDescriptor(Connection &connection, const MapList &maps, size_t i) {
  bool present = static_cast<bool>(connection.find(maps.host(i), 1));
  if (present ? !hasDeviceCopy(connection, maps.host(i)) : maps.is(i + 1, Kind::Pointer)) return;
  bool dataPresent = i > 0 && connection.find(maps.host(i - 1), 1) && !maps.is(i - 1, Kind::Struct);
  if (present && dataPresent && use != Use::EnterData) return;
  staleDescriptors.push_back(actionOn(OFFRAMP_UPDATE_DEVICE, maps.addresses[i], maps.sizes[i]));
  staleDescriptors.back().flags |= DataAction::snapshot;
}

bool Clauses::copiesScalarOut() const {
  return std::ranges::any_of(actions, [](const DataAction &action) {
    return action.created && action.copiesOut() && action.size <= largestScalar;
  });
}

void Clauses::enter(Connection &connection, Queue &queue, Count count) {
  std::vector<Mapping *> placed;
  for (auto [first, members] : structs)
    placeMembers(connection, queue, std::span(actions).subspan(first, members), placed);
  enterData(connection, queue, actions, count);
  for (Mapping *mapping : placed) connection.context.table.release(*mapping);
  if (computes())
    for (auto [first, members] : structs)
      checkMembersTogether(std::span(actions).subspan(first, members));
  if (!staleDescriptors.empty()) updateData(connection, queue, staleDescriptors, IfAbsent::Skip);
}

} // namespace offramp::gomp
