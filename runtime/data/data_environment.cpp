#include "data/data_environment.h"

#include "base/settings.h"
#include "data/data_errors.h"
#include "data/mapped_vectors.h"
#include "data/mapping_life.h"
#include "data/transfers.h"

#include <algorithm>
#include <cassert>
#include <utility>

namespace offramp {
namespace {

bool holdsData(const DataAction &action) {
  return action.size != 0 && (action.action <= OFFRAMP_NO_CREATE || action.creates());
}

/// With shared memory the host's data is the device's, unless a clause captures a copy.
bool usesHostData(const Context &context, const DataAction &action) {
  return context.shares(action.host) &&
         (!action.has(OFFRAMP_ITEM_CAPTURE) || context.device.kind.type == acc_device_host);
}

/// OpenACC 2.6.2: an implicit clause uses the part of a variable that is present.
void narrow(Connection &connection, DataAction &action, const MappingView &part) {
  if (!action.has(OFFRAMP_ITEM_IMPLICIT) || action.has(DataAction::whole))
    failPartlyPresent(connection.context, action);
  if (!action.has(DataAction::anyPart | OFFRAMP_ITEM_REFERENT) && part.end < action.end() &&
      connection.find(part.end, action.end() - part.end))
    failPartlyPresent(connection.context, action);
  if (!action.narrowed) {
    action.base = action.host;
    action.elementSize = action.size;
  }
  uintptr_t end = std::min(action.end(), part.end);
  action.host = std::max(action.host, part.host);
  action.size = end - action.host;
  action.strided = {};
  action.narrowed = true;
}

bool isEmptySection(const Context &context, uintptr_t host) {
  return std::ranges::any_of(context.emptySections, [&](const auto &each) { return each == host; });
}

/// A bare pointer in a clause stands for the whole mapping that it points into, or for the pointer
/// itself where that is a mapping of its own.
void resolveTarget(Connection &connection, DataAction &action, bool entering) {
  Context &context = connection.context;
  MappingView target = action.host ? connection.find(action.host, 1) : MappingView();
  MappingView own = action.pointer ? connection.find(action.pointer, 1) : MappingView();
  bool alone = own && own.host == action.pointer && own.end == action.pointer + sizeof(void *);
  if (alone && !entering && (!target || !action.has(OFFRAMP_ITEM_MEMBER))) {
    action.host = std::exchange(action.pointer, 0);
    action.size = sizeof(void *);
  } else if (target) {
    action.host = target.host;
    action.size = target.end - target.host;
  } else if (!action.host || isEmptySection(context, action.host) ||
             (entering &&
              (own || gpuctx_lookup(context.handle(), action.host, nullptr, nullptr)))) {
    action.size = 0;
  } else if (entering && action.creates()) {
    action.action = OFFRAMP_PRESENT; // nothing says how long it is
  }
}

/// Takes a count on the action's mapping. Returns false if none of it is present.
bool hold(Connection &connection, Queue &queue, DataAction &action, Count count) {
  for (;;) {
    MappingView view = connection.find(action.host, action.size);
    if (!view) return false;
    if (!view.covers(action.host, action.size)) [[unlikely]]
      narrow(connection, action, view);
    if (!connection.context.table.hold(view, count)) continue;
    assert(view.covers(action.host, action.size));
    action.mapping = view.mapping;
    action.device = view.deviceAddress(action.host);
    queue.use(*view.mapping);
    return true;
  }
}

void mapAbsent(Connection &connection, Queue &queue, std::span<DataAction> actions, Count count) {
  for (DataAction &action : actions) {
    if (action.mapping) continue;
    if (action.has(OFFRAMP_ITEM_IMPLICIT) || action.action == OFFRAMP_PRESENT)
      refuseMovedVector(connection, action);
    if (action.has(OFFRAMP_ITEM_REFERENT) &&
        gpuctx_lookup(connection.context.handle(), action.host, nullptr, nullptr))
      action.size = 0;
  }
  std::vector<DataAction *> absent = std::move(connection.absentActions);
  for (DataAction &action : actions)
    if (holdsData(action) && action.creates() && !action.mapping &&
        !usesHostData(connection.context, action))
      absent.push_back(&action);
  // It takes more than one round only if another thread maps the same data at the same time.
  while (!absent.empty()) {
    createMappings(connection, queue, absent, count);
    absent.clear();
    for (DataAction &action : actions)
      if (holdsData(action) && action.creates() && !action.mapping &&
          !usesHostData(connection.context, action) && !hold(connection, queue, action, count))
        absent.push_back(&action);
  }
  connection.absentActions = std::move(absent);
  noteMappedVectors(connection.context, actions);

  for (DataAction &action : actions)
    if (holdsData(action) && !action.creates() && !action.mapping &&
        !hold(connection, queue, action, count) && action.action == OFFRAMP_PRESENT &&
        !connection.context.shares(action.host))
      failAbsent(connection.context, action);
}

/// Copies out and frees the mappings that the actions marked `removed` have taken from the table.
void copyOutAndFree(Connection &connection, Queue &queue, std::span<DataAction> actions) {
  std::vector<Mapping *> removed = std::move(connection.removedMappings);
  for (const DataAction &action : actions)
    if (action.removed) removed.push_back(action.mapping);
  std::sort(removed.begin(), removed.end());
  for (Mapping *mapping : removed) awaitUsers(queue, *mapping);
  // Whichever clause took the last count, each one that names the mapping gets its copy.
  for (const DataAction &action : actions)
    if (action.copiesOut() && !action.has(OFFRAMP_ITEM_ALWAYS_OUT) &&
        std::binary_search(removed.begin(), removed.end(), action.mapping))
      download(connection, queue, action, heldView(*action.mapping), actions);
  connection.batch.flush(queue);
  for (Mapping *mapping : removed) destroyMapping(connection, queue, *mapping);
  removed.clear();
  connection.removedMappings = std::move(removed);
}

void copyOutAlways(Connection &connection, Queue &queue, const DataAction &action,
                   const MappingView &view) {
  queue.use(*view.mapping);
  download(connection, queue, action, view);
  connection.batch.flush(queue);
}

} // namespace

void enterData(Connection &connection, Queue &queue, std::span<DataAction> actions, Count count) {
  Context &context = connection.context;
  bool nothingCaptured = context.sharedMemory && context.table.empty();
  bool anyAbsent = false;
  bool anyCopies = false;
  bool anyPointers = false;
  for (DataAction &action : actions) {
    if (action.has(OFFRAMP_ITEM_TARGET) && !nothingCaptured) [[unlikely]]
      resolveTarget(connection, action, true);
    if (holdsData(action) && (nothingCaptured || !hold(connection, queue, action, count))) {
      anyAbsent |= !usesHostData(context, action);
      if (action.creates()) context.prefetch(queue, action.host, action.size, true);
    }
    if (action.size == 0 && action.host != 0 && action.creates() &&
        !action.has(OFFRAMP_ITEM_IMPLICIT) && followsVendorHabits) [[unlikely]]
      if (!isEmptySection(context, action.host))
        context.emptySections[context.emptySectionCount++ % context.emptySections.size()] =
            action.host;
    anyCopies |= action.action == OFFRAMP_FIRSTPRIVATE || action.has(OFFRAMP_ITEM_ALWAYS_IN);
    anyPointers |= action.pointer != 0;
  }
  if (anyAbsent) mapAbsent(connection, queue, actions, count);
  if (anyCopies) {
    for (DataAction &action : actions) {
      if (action.action == OFFRAMP_FIRSTPRIVATE && action.size != 0)
        takeSnapshot(connection, queue, action);
      else if (action.mapping && !action.created && action.has(OFFRAMP_ITEM_ALWAYS_IN))
        upload(connection, queue, action, heldView(*action.mapping));
    }
    connection.batch.flush(queue);
  }
  if (anyPointers && !context.table.empty()) context.attachments.attach(connection, queue, actions);
}

void leaveData(Connection &connection, Queue &queue, std::span<DataAction> actions,
               Attachments::Detach detach) {
  bool anyRemoved = false;
  bool anyAttached = false;
  for (DataAction &action : actions) {
    anyAttached |= action.attached;
    if (action.mapping) {
      if (action.has(OFFRAMP_ITEM_ALWAYS_OUT) && action.copiesOut()) [[unlikely]]
        copyOutAlways(connection, queue, action, heldView(*action.mapping));
      action.removed = connection.context.table.release(*action.mapping);
      anyRemoved |= action.removed;
    } else if (action.action == OFFRAMP_FIRSTPRIVATE && action.size != 0) {
      dropSnapshot(queue, action);
    }
  }
  // A pointer whose own mapping has just gone needs no detaching: downloads skip attached pointers.
  if (anyAttached) connection.context.attachments.detach(connection, queue, actions, detach);
  if (anyRemoved) copyOutAndFree(connection, queue, actions);
}

void exitData(Connection &connection, Queue &queue, std::span<DataAction> actions,
              Finalize finalize) {
  Context &context = connection.context;
  for (const DataAction &action : actions)
    if (action.copiesOut()) context.prefetch(queue, action.host, action.size, false);
  if (context.table.empty()) return;
  // All are looked up first, so that a directive that fails changes nothing.
  std::vector<MappingView> views(actions.size());
  for (size_t i = 0; i < actions.size(); ++i) {
    DataAction &action = actions[i];
    if (action.has(OFFRAMP_ITEM_TARGET)) resolveTarget(connection, action, false);
    if (action.size != 0) views[i] = connection.find(action.host, action.size);
    if (views[i] && !views[i].covers(action.host, action.size)) failPartlyPresent(context, action);
    action.mapping = views[i].mapping;
    if (!views[i]) refuseMovedVector(connection, action);
  }
  using Release = PresentTable::Release;
  for (size_t i = 0; i < actions.size(); ++i) {
    DataAction &action = actions[i];
    action.attached = action.pointer != 0;
    if (!views[i]) continue;
    if (action.has(OFFRAMP_ITEM_ALWAYS_OUT) && action.copiesOut())
      copyOutAlways(connection, queue, action, views[i]);
  }
  for (size_t i = 0; i < actions.size(); ++i) {
    if (!views[i]) continue;
    PresentTable::Outcome outcome = context.table.releaseDynamic(
        views[i], finalize == Finalize::Yes ? Release::All : Release::One);
    actions[i].removed = outcome == PresentTable::Outcome::Removed;
    // Data that only a data construct holds stays attached, as it stays mapped.
    if (outcome == PresentTable::Outcome::NotHeld && connection.find(actions[i].host, 1))
      actions[i].attached = false;
  }
  context.attachments.detach(connection, queue, actions,
                             finalize == Finalize::Yes ? Attachments::Detach::All
                                                       : Attachments::Detach::One);
  copyOutAndFree(connection, queue, actions);
}

void updateData(Connection &connection, Queue &queue, std::span<DataAction> actions,
                IfAbsent ifAbsent) {
  Context &context = connection.context;
  if (context.sharedMemory && context.table.empty()) return;
  for (DataAction &action : actions) {
    if (action.has(OFFRAMP_ITEM_TARGET)) resolveTarget(connection, action, false);
    if (action.size == 0) continue;
    MappingView view = connection.find(action.host, action.size);
    if (view && !view.covers(action.host, action.size)) failPartlyPresent(context, action);
    if (!view) refuseMovedVector(connection, action);
    if (!view && ifAbsent == IfAbsent::Fail && !context.shares(action.host))
      failAbsent(context, action);
    if (!view)
      context.prefetch(queue, action.host, action.size, action.action == OFFRAMP_UPDATE_DEVICE);
  }
  uint8_t direction = OFFRAMP_UPDATE_SELF;
  for (const DataAction &action : actions) {
    MappingView view = action.size ? connection.find(action.host, action.size) : MappingView();
    if (!view) continue;
    // OpenACC 2.14.4: the updates are done in the order in which they are written.
    if (std::exchange(direction, action.action) != action.action) connection.batch.flush(queue);
    queue.use(*view.mapping);
    if (action.action == OFFRAMP_UPDATE_DEVICE)
      upload(connection, queue, action, view);
    else if (!action.has(OFFRAMP_ITEM_CONST))
      download(connection, queue, action, view);
  }
  connection.batch.flush(queue);
}

std::optional<gpuctx_address> deviceAddressOf(Connection &connection, uintptr_t host) {
  if (MappingView view = connection.find(host, 1)) {
    view.mapping->exposed.store(true, std::memory_order_relaxed);
    return view.deviceAddress(host);
  }
  if (connection.context.shares(host)) return host;
  return std::nullopt;
}

} // namespace offramp
