#include "data/mapping_life.h"

#include "base/settings.h"
#include "data/data_errors.h"
#include "device/events.h"
#include "device/thread_state.h"

#include <algorithm>
#include <cassert>

namespace offramp {
namespace {

constexpr uint64_t poolAlignment = 16;
/// Mappings up to this size share a block with the others that the same construct creates.
constexpr uint64_t largestPacked = 8192;
constexpr uint64_t largestSharedBlock = uint64_t{256} << 10;
constexpr uint64_t smallestSerialised = uint64_t{1} << 20;

/// Overlapping actions, which become one mapping.
struct Group {
  std::span<DataAction *> actions;
  uintptr_t host;
  uint64_t size;

  bool zeroes() const {
    return std::any_of(actions.begin(), actions.end(),
                       [](const DataAction *a) { return a->has(OFFRAMP_ITEM_ZERO); });
  }
  /// The strictest alignment that its type can have, as far as the CPU's vector loads go.
  uint64_t alignment() const {
    uint64_t bits = host | size | 64;
    return std::max(bits & -bits, poolAlignment);
  }
  /// The first address from `free` on that is aligned as the host's copy is.
  gpuctx_address placeAt(gpuctx_address free) const {
    return free + ((host - free) & (alignment() - 1));
  }
};

/// The first group of actions that are sorted by address.
Group firstGroup(std::span<DataAction *> actions) {
  uintptr_t end = actions.front()->end();
  size_t count = 1;
  for (; count < actions.size() && actions[count]->host < end; ++count)
    end = std::max(end, actions[count]->end());
  return {actions.first(count), actions.front()->host, end - actions.front()->host};
}

gpuctx_address allocate(Queue &queue, uint64_t size, const DataAction &action) {
  gpuctx_address block = 0;
  gpuctx_status status = gpuctx_allocate(queue.context.handle(), queue.handle(), size, &block);
  if (status != GPUCTX_OK)
    failAllocation(queue.context, status, std::min(size, action.size), action.name());
  return block;
}

void freeBlock(Queue &queue, gpuctx_address block) {
  checkUnlessGone(gpuctx_free(queue.context.handle(), queue.handle(), block), "free device memory");
}

void releaseMemory(Queue &queue, const Placement &placement) {
  SharedBlock *shared = placement.sharedBlock;
  if (!shared) return freeBlock(queue, placement.block());
  assert(shared->mappings != 0);
  shared->users |= queue.bit;
  if (--shared->mappings != 0) return;
  std::unique_ptr<SharedBlock> last(shared);
  queue.waitFor(last->users);
  freeBlock(queue, last->address);
}

EventData eventData(const Placement &placement, bool implicit) {
  const std::string &name = placement.label->name;
  return {name.empty() ? nullptr : name.c_str(), placement.host, placement.device, placement.size,
          implicit};
}

Placement placementOf(const Group &group, gpuctx_address device) {
  const DataAction &largest = **std::max_element(
      group.actions.begin(), group.actions.end(),
      [](const DataAction *a, const DataAction *b) { return a->size < b->size; });
  Placement placement{group.host, group.size, device,
                      &internLabel(largest.text, *thisThread().origin)};
  if (largest.base - group.host >= group.size) placement.base = largest.base;
  placement.type = largest.type;
  placement.declared = largest.has(DataAction::declared);
  placement.zeroed = group.zeroes();
  return placement;
}

void fill(Connection &connection, Queue &queue, const Group &group, gpuctx_address device,
          gpuctx_address block) {
  for (const DataAction *action : group.actions)
    if (action->has(OFFRAMP_ITEM_ZERO))
      check(gpuctx_fill(queue.submit(), gpuctx_at(device + (action->host - group.host)), 0, 1,
                        action->size, nullptr),
            "zero device memory");
  // Only a block of several mappings has nothing but padding between its pieces.
  bool fresh = group.actions.size() == 1;
  for (const DataAction *action : group.actions) {
    if (!action->copiesIn()) continue;
    gpuctx_address to = device + (action->host - group.host);
    if (action->strided.empty())
      connection.batch.upload(queue, *action, {action->host, to, action->size, block, fresh});
    else
      TransferBatch::transferStrided(queue, *action, to, true);
  }
}

/// The mapping enters the table with its upload queued, so whoever finds it can follow that queue.
void publish(Connection &connection, Queue &queue, const Group &group, const Placement &placement,
             Count count) {
  PresentTable &table = connection.context.table;
  MappingView view = table.insert(placement, count, &queue, queue.bit);
  if (!view) {
    raiseDataEvent(acc_ev_delete, queue, eventData(placement, true));
    raiseDataEvent(acc_ev_free, queue, eventData(placement, true));
    return releaseMemory(queue, placement);
  }
  for (DataAction *action : group.actions) {
    if (action != group.actions.front()) table.hold(view, count);
    action->mapping = view.mapping;
    action->device = view.deviceAddress(action->host);
    action->created = true;
  }
}

void createAlone(Connection &connection, Queue &queue, const Group &group, Count count) {
  std::unique_lock turn(connection.context.creationMutex(group.host), std::defer_lock);
  if (group.size >= smallestSerialised && !observed()) {
    turn.lock();
    if (connection.find(group.host, group.size)) return;
  }
  uint64_t guard = settings().checks & CheckBounds ? guardBytes : 0;
  // The pool aligns blocks from 1 KiB up to more than any type needs.
  uint64_t slack =
      group.host % poolAlignment + (group.size < 1024 ? group.alignment() - poolAlignment : 0);
  gpuctx_address block = allocate(queue, group.size + slack + 2 * guard, *group.actions.front());
  Placement placement = placementOf(group, group.placeAt(block + guard));
  placement.padding = static_cast<uint16_t>(placement.device - block);
  EventData data = eventData(placement, group.actions.front()->has(OFFRAMP_ITEM_IMPLICIT));
  raiseDataEvent(acc_ev_alloc, queue, data);
  raiseDataEvent(acc_ev_create, queue, data);
  fill(connection, queue, group, placement.device, block);
  connection.batch.flush(queue);
  publish(connection, queue, group, placement, count);
}

void createTogether(Connection &connection, Queue &queue, std::span<DataAction *> actions,
                    uint64_t bytes, Count count) {
  gpuctx_address block = allocate(queue, bytes, *actions.front());
  auto forEachGroup = [&](auto visit) {
    gpuctx_address free = block;
    for (auto rest = actions; !rest.empty();) {
      Group group = firstGroup(rest);
      rest = rest.subspan(group.actions.size());
      gpuctx_address device = group.placeAt(free);
      free = device + group.size;
      visit(group, device);
    }
  };
  uint32_t groups = 0;
  forEachGroup([&](const Group &group, gpuctx_address device) {
    ++groups;
    fill(connection, queue, group, device, block);
  });
  connection.batch.flush(queue);
  assert(groups == actions.size() && "only actions that overlap no other are packed");
  auto *shared = new SharedBlock{block, groups, queue.bit};
  forEachGroup([&](const Group &group, gpuctx_address device) {
    Placement placement = placementOf(group, device);
    placement.sharedBlock = shared;
    publish(connection, queue, group, placement, count);
  });
}

/// A merged upload overwrites the gaps between its pieces, so all must go through the batch.
bool packs(const Group &group) {
  return group.size <= largestPacked && group.actions.size() == 1 && !group.zeroes() &&
         group.actions.front()->strided.empty();
}

} // namespace

void createMappings(Connection &connection, Queue &queue, std::span<DataAction *> absent,
                    Count count) {
  // Ties keep the order of the clauses, which lie in one array.
  std::ranges::sort(absent, {},
                    [](const DataAction *a) { return std::pair(a->host, addressOf(a)); });
  bool packing = absent.size() > 1 && queue.synchronous() && !observed();
  size_t small = 0;
  for (auto rest = absent; !rest.empty();) {
    Group group = firstGroup(rest);
    rest = rest.subspan(group.actions.size());
    if (packing && packs(group))
      absent[small++] = group.actions.front();
    else
      createAlone(connection, queue, group, count);
  }
  for (auto rest = absent.first(small); !rest.empty();) {
    size_t taken = 0;
    uint64_t bytes = 0;
    for (; taken < rest.size() && bytes < largestSharedBlock; ++taken) {
      Group group = firstGroup(rest.subspan(taken));
      bytes += group.size + group.alignment();
    }
    if (taken == 1)
      createAlone(connection, queue, firstGroup(rest), count);
    else
      createTogether(connection, queue, rest.first(taken), bytes, count);
    rest = rest.subspan(taken);
  }
}

void awaitUsers(Queue &queue, const Mapping &removed) {
  QueueSet users = removed.users.load(std::memory_order_relaxed);
  if (queue.synchronous()) {
    users |= queue.context.indirectUsers.load(std::memory_order_relaxed);
    if (removed.exposed.load(std::memory_order_relaxed)) users |= queue.context.asyncQueues;
  }
  queue.waitFor(users);
}

void destroyMapping(Connection &connection, Queue &queue, Mapping &removed) {
  if (removed.hasAttachments) connection.context.attachments.forget(removed);
  EventData data = eventData(removed, false);
  data.mapping = &removed;
  raiseDataEvent(acc_ev_delete, queue, data);
  if (!removed.borrowed) {
    raiseDataEvent(acc_ev_free, queue, data);
    releaseMemory(queue, removed);
  }
  connection.context.table.recycle(removed);
}

void takeSnapshot(Connection &connection, Queue &queue, DataAction &action) {
  if (!queue.recording) connection.context.awaitDownloads(action.host, action.size);
  Group group{{}, action.host, action.size};
  // The block's address is kept in the pointer's place, as a snapshot attaches nothing.
  action.pointer = allocate(queue, action.size + group.alignment(), action);
  action.device = group.placeAt(action.pointer);
  action.flags |= DataAction::snapshot;
  connection.batch.upload(queue, action, {action.host, action.device, action.size});
}

void dropSnapshot(Queue &queue, const DataAction &action) { freeBlock(queue, action.pointer); }

} // namespace offramp
