#include "data/transfers.h"

#include <algorithm>

namespace offramp {
namespace {

struct Hole {
  uintptr_t begin, end;
};

/// Calls `visit(host, size)` for the bytes of the action that lie in the mapping and in no hole.
template <class Visit>
void forEachPiece(const DataAction &action, const MappingView &view, std::span<const Hole> holes,
                  Visit visit) {
  forEachRun(action.strided, action.strided.empty() ? action.size : action.elementSize, 0,
             [&](uint64_t offset, uint64_t size) {
               uintptr_t from = std::max(action.host + offset, view.host);
               uintptr_t to = std::min(action.host + offset + size, view.end);
               for (; !holes.empty() && holes.front().begin < to; holes = holes.subspan(1)) {
                 if (holes.front().begin > from) visit(from, holes.front().begin - from);
                 from = std::max(from, holes.front().end);
                 if (holes.front().end > to) break;
               }
               if (from < to) visit(from, to - from);
             });
}

std::vector<Attachments::Slot> slotsOf(Connection &connection, const DataAction &action,
                                       const Mapping &mapping, bool uploading) {
  if (!mapping.hasAttachments.load(std::memory_order_relaxed)) return {};
  return connection.context.attachments.within(mapping, action.host, action.size, uploading);
}

std::vector<Hole> holesAt(const std::vector<Attachments::Slot> &slots) {
  std::vector<Hole> holes;
  holes.reserve(slots.size());
  for (const Attachments::Slot &slot : slots)
    holes.push_back({slot.host, slot.host + sizeof(void *)});
  return holes;
}

} // namespace

void upload(Connection &connection, Queue &queue, const DataAction &action,
            const MappingView &view) {
  std::vector<Attachments::Slot> slots = slotsOf(connection, action, *view.mapping, true);
  if (!action.strided.empty() && slots.empty())
    return TransferBatch::transferStrided(queue, action, view.deviceAddress(action.host), true);
  gpuctx_address block = view.mapping->block();
  forEachPiece(action, view, holesAt(slots), [&](uintptr_t host, uint64_t size) {
    connection.batch.upload(queue, action, {host, view.deviceAddress(host), size, block});
  });
  // Storing the pointers again closes the gaps, so that the pieces merge into one copy.
  if (queue.synchronous())
    for (const Attachments::Slot &slot : slots)
      connection.batch.uploadWord(queue, action, {0, view.deviceAddress(slot.host), 0, block},
                                  slot.deviceValue);
}

void download(Connection &connection, Queue &queue, const DataAction &action,
              const MappingView &view, std::span<const DataAction> siblings) {
  std::vector<Hole> holes = holesAt(slotsOf(connection, action, *view.mapping, false));
  if (action.has(OFFRAMP_ITEM_IMPLICIT)) {
    for (const DataAction &other : siblings)
      if (other.mapping == view.mapping && other.creates() && !other.has(OFFRAMP_ITEM_IMPLICIT))
        holes.push_back({other.host, other.end()});
    std::sort(holes.begin(), holes.end(), [](Hole a, Hole b) { return a.begin < b.begin; });
  }
  if (!action.strided.empty() && holes.empty())
    return TransferBatch::transferStrided(queue, action, view.deviceAddress(action.host), false);
  forEachPiece(action, view, holes, [&](uintptr_t host, uint64_t size) {
    connection.batch.download(queue, action,
                              {host, view.deviceAddress(host), size, view.mapping->block()});
  });
}

} // namespace offramp
