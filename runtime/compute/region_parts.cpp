#include "compute/region.h"

#include "data/data_environment.h"
#include "data/data_errors.h"

#include <algorithm>

// Variables with no clause, of which only parts are present (OpenACC 2.6.2).
namespace offramp {
namespace {

/// Assembling a larger object on an async queue could overwrite another queue's part of it.
constexpr uint64_t largestAssembledAsync = uint64_t{64} << 10;

DataAction rangeOf(const Binding &binding, offramp_reach reach) {
  return {binding.host + reach.begin, static_cast<uint64_t>(reach.end - reach.begin), binding.text};
}

void copy(Queue &queue, gpuctx_address to, gpuctx_address from, uint64_t size) {
  check(gpuctx_copy(queue.submit(), gpuctx_at(to), gpuctx_at(from), size, nullptr),
        "copy a part of a variable");
}

/// The kernel takes one address, but the parts lie apart, as after copyin(s.a, s.b). So it gets a
/// copy of the whole object with the parts laid over it.
void assemble(Region &region, Binding &binding, const std::vector<MappingSummary> &parts) {
  Queue &queue = *region.queue;
  DataAction object = rangeOf(binding, {0, static_cast<int64_t>(binding.size)});
  bool aliased =
      std::any_of(region.bindings.begin(), region.bindings.end(), [&](const Binding &other) {
        return &other != &binding && other.isAddress() && other.host - object.host < object.size;
      });
  if (aliased || (!queue.synchronous() && object.size > largestAssembledAsync))
    failPartlyPresent(region.connection->context, object);

  size_t first = region.actions.size();
  binding.action = region.addAction(OFFRAMP_FIRSTPRIVATE, binding, object.host, object.size);
  for (const MappingSummary &part : parts) {
    uintptr_t begin = std::max(part.host, object.host);
    region.addAction(OFFRAMP_PRESENT, binding, begin, std::min(part.end(), object.end()) - begin);
  }
  region.enterFrom(first);
  for (size_t i = first + 1; i < region.actions.size(); ++i) {
    const DataAction &part = region.actions[i];
    gpuctx_address within = region.actions[first].device + (part.host - object.host);
    copy(queue, within, part.device, part.size);
    if (binding.writes()) region.assembledParts.push_back({part.device, within, part.size});
  }
}

} // namespace

void bindParts(Region &region, size_t index) {
  Binding &binding = region.bindings[index];
  Context &context = region.connection->context;
  if (!binding.isUsed()) return;
  offramp_reach reach = region.reaches()[index];
  if (reach.begin >= reach.end) return;
  bool exact = region.isExact(index);
  if (!isKnown(reach)) reach = {0, static_cast<int64_t>(binding.size)};
  DataAction reached = rangeOf(binding, reach);
  if (reached.size == 0) return;

  MappingView first = region.connection->find(reached.host, reached.size);
  if (first && first.end < reached.end() &&
      region.connection->find(first.end, reached.end() - first.end)) {
    if (binding.kind != OFFRAMP_ARGUMENT_OBJECT || binding.size == 0)
      failPartlyPresent(context, reached);
    return assemble(region, binding,
                    context.table.summarise(binding.host, binding.host + binding.size));
  }
  if (exact && !first.covers(reached.host, reached.size))
    (first ? failPartlyPresent : failAbsent)(context, reached);
  if (!first || first.mapping == region.actions[binding.action].mapping) return;
  binding.action = region.addAction(OFFRAMP_PRESENT, binding, first.host, 1);
  region.enterFrom(binding.action);
}

void returnParts(Region &region) {
  for (auto [home, within, size] : region.assembledParts) copy(*region.queue, home, within, size);
  region.assembledParts.clear();
}

} // namespace offramp
