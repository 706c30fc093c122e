#include "data/mapped_vectors.h"

#include "data/data_errors.h"

namespace offramp {
namespace {

bool isStillMapped(const Context::MappedVector &vector) {
  return PresentTable::generationOf(vector.mapping->state.load()) == vector.generation;
}

} // namespace

void noteMappedVectors(Context &context, std::span<const DataAction> actions) {
  for (const DataAction &action : actions) {
    if (!action.has(OFFRAMP_ITEM_VECTOR) || action.has(OFFRAMP_ITEM_IMPLICIT) || !action.created ||
        !action.pointer)
      continue;
    std::lock_guard lock(context.vectorMutex);
    if (context.vectors.size() >= context.vectorsAtNextPruning) {
      std::erase_if(context.vectors, [](const auto &each) { return !isStillMapped(each.second); });
      context.vectorsAtNextPruning = 2 * context.vectors.size() + 64;
    }
    context.vectors[action.pointer] = {VectorHead::at(action.pointer), action.mapping,
                                       PresentTable::generationOf(action.mapping->state.load())};
  }
}

void refuseMovedVector(Connection &connection, const DataAction &action) {
  if (!action.has(OFFRAMP_ITEM_VECTOR) || !action.pointer) return;
  Context &context = connection.context;
  std::lock_guard lock(context.vectorMutex);
  const auto found = context.vectors.find(action.pointer);
  if (found == context.vectors.end() || !isStillMapped(found->second)) return;
  const VectorHead then = found->second.head, now = VectorHead::at(action.pointer);
  // A vector that has been moved from is empty. One that has taken its place tends to be of the
  // same size, or smaller where no data construct is open. After a swap of two mapped vectors, both
  // are present.
  const auto room = now.capacityEnd - now.begin, oldRoom = then.capacityEnd - then.begin;
  if (now.begin == then.begin || now.begin == now.end || room == oldRoom ||
      (room < oldRoom && !PresentTable::isHeldByConstruct(*found->second.mapping)) ||
      connection.find(now.begin, now.end - now.begin))
    return;
  throw Error(acc_error_not_present,
              "the vector " + action.name() + " was reallocated while it was mapped\n" +
                  "its elements were " + describe(*found->second.mapping) +
                  "\nreserve its size before it is mapped, or unmap it before it grows");
}

std::string describeGrowth(Context &context, const DataAction &action) {
  if (!action.has(OFFRAMP_ITEM_VECTOR)) return {};
  std::lock_guard lock(context.vectorMutex);
  const auto found = context.vectors.find(action.pointer);
  if (found == context.vectors.end() || !isStillMapped(found->second)) return {};
  const VectorHead then = found->second.head, now = VectorHead::at(action.pointer);
  const Mapping &mapping = *found->second.mapping;
  if (now.begin != then.begin || now.end <= then.end || mapping.end() != then.end) return {};
  return "the vector " + action.name() + " has grown since it was mapped\n" +
         "the device has only " + describe(mapping) +
         "\ngive it its size before it is mapped, or unmap it before it grows";
}

} // namespace offramp
