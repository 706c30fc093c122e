#include "compute/region.h"

#include "data/data_environment.h"
#include "data/data_errors.h"

#include <algorithm>

// Arguments of which only parts are present: variables with no clause (OpenACC 2.6.2), and pointers
// with several sections.
namespace offramp {
namespace {

/// Assembling a larger object on an async queue could overwrite another queue's part of it.
constexpr uint64_t largestAssembledAsync = uint64_t{64} << 10;

DataAction rangeOf(const Binding &binding, offramp_reach reach) {
  return {binding.host + reach.begin, static_cast<uint64_t>(reach.end) - reach.begin, binding.text};
}

void copy(Queue &queue, gpuctx_address to, gpuctx_address from, uint64_t size) {
  check(gpuctx_copy(queue.submit(), gpuctx_at(to), gpuctx_at(from), size, nullptr),
        "copy a part of a variable");
}

/// The kernel takes one address, but the parts lie apart, as after copyin(s.a, s.b). So it gets a
/// copy of the whole object with the parts laid over it.
void assemble(Region &region, Binding &binding, const DataAction &object) {
  std::vector<MappingSummary> parts =
      region.connection->context.table.summarise(object.host, object.end());
  Queue &queue = *region.queue;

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

/// Whether two texts name different sections of one variable, as a[0:9] and a[90:9] do.
bool areSiblings(std::string_view a, std::string_view b) {
  size_t bracket = a.find('[');
  return bracket != a.npos && b.starts_with(a.substr(0, bracket + 1)) && a != b;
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
    return assemble(region, binding, rangeOf(binding, {0, static_cast<int64_t>(binding.size)}));
  }
  if (exact && !first.covers(reached.host, reached.size))
    (first ? failPartlyPresent : failAbsent)(context, reached);
  if (!first || first.mapping == region.actions[binding.action].mapping) return;
  binding.action = region.addAction(OFFRAMP_PRESENT, binding, first.host, 1);
  region.enterFrom(binding.action);
}

void bindOtherSections(Region &region, size_t index) {
  Binding &binding = region.bindings[index];
  const Mapping &own = *region.actions[binding.action].mapping;
  offramp_reach reach = region.reaches()[index];
  if (reach.begin >= reach.end) return;
  DataAction reached = rangeOf(binding, reach);
  if (isKnown(reach) && reached.host >= own.host && reached.end() <= own.end()) return;

  uintptr_t first = UINTPTR_MAX, end = 0;
  size_t count = 0;
  auto add = [&](const Placement &part) {
    first = std::min(first, part.host);
    end = std::max(end, part.end());
    ++count;
  };
  bool reachesOwn = !isKnown(reach) || (reached.host < own.end() && own.host < reached.end());
  if (!isKnown(reach)) {
    for (const DataAction &item : region.actions)
      if (item.mapping && item.mapping != &own && item.mapping->label->line == own.label->line &&
          areSiblings(own.label->name, item.mapping->label->name))
        add(*item.mapping);
  } else if (reached.host < reached.end()) {
    // A reach that is not exact may stray into an unrelated array that happens to lie next door.
    for (const MappingSummary &part :
         region.connection->context.table.summarise(reached.host, reached.end()))
      if (part.host != own.host &&
          (!reachesOwn || region.isExact(index) || areSiblings(own.label->name, part.label->name)))
        add(part);
  }
  if (count == 0) return;
  if (reachesOwn) add(own);
  if (count > 1) return assemble(region, binding, {first, end - first, binding.text});
  binding.action = region.addAction(OFFRAMP_PRESENT, binding, first, 1);
  region.enterFrom(binding.action);
}

void returnParts(Region &region) {
  for (auto [home, within, size] : region.assembledParts) copy(*region.queue, home, within, size);
  region.assembledParts.clear();
}

} // namespace offramp
