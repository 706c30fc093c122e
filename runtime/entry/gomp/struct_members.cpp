#include "entry/gomp/struct_members.h"

#include "data/data_errors.h"
#include "device/events.h"
#include "device/thread_state.h"

#include <algorithm>

namespace offramp::gomp {

void placeMembers(Connection &connection, Queue &queue, std::span<DataAction> members,
                  std::vector<Mapping *> &placed) {
  constexpr uint64_t alignment = 64;
  std::vector<DataAction *> absent;
  uintptr_t begin = UINTPTR_MAX, end = 0;
  for (DataAction &member : members) {
    if (!member.creates() || connection.find(member.host, member.size)) continue;
    absent.push_back(&member);
    begin = std::min(begin, member.host);
    end = std::max(end, member.end());
  }
  if (absent.size() < 2) return;

  Context &context = connection.context;
  gpuctx_address block = 0;
  if (gpuctx_status status =
          gpuctx_allocate(context.handle(), queue.handle(), end - begin + alignment, &block);
      status != GPUCTX_OK)
    failAllocation(context, status, end - begin, "the members of a struct");
  gpuctx_address first = block + ((begin - block) & (alignment - 1));
  auto *shared = new SharedBlock{block, 0, queue.bit};
  for (DataAction *member : absent) {
    Placement placement{member->host, member->size, first + (member->host - begin),
                        &internLabel(nullptr, *thisThread().origin), shared};
    // This fails for a member that is named twice.
    MappingView view = context.table.insert(placement, Count::Structured, &queue, queue.bit);
    if (member->copiesIn()) member->flags |= OFFRAMP_ITEM_ALWAYS_IN;
    if (!view) continue;
    ++shared->mappings;
    placed.push_back(view.mapping);
    EventData data{nullptr, placement.host, placement.device, placement.size, false};
    raiseDataEvent(acc_ev_alloc, queue, data);
    raiseDataEvent(acc_ev_create, queue, data);
  }
  if (shared->mappings != 0) return; // NOLINT(clang-analyzer-cplusplus.NewDeleteLeaks)
  // Another thread has mapped them all meanwhile.
  delete shared;
  check(gpuctx_free(context.handle(), queue.handle(), block), "free device memory");
}

void checkMembersTogether(std::span<const DataAction> members) {
  const DataAction *first = nullptr;
  for (const DataAction &member : members) {
    if (!member.mapping) continue;
    if (!first) first = &member;
    if (member.device - member.host != first->device - first->host)
      throw Error(acc_error_partly_present,
                  first->name() + " and " + member.name() +
                      " are members of one struct, but were mapped apart\n"
                      "map the whole struct first, or name its members in one directive");
  }
}

} // namespace offramp::gomp
