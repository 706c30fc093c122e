#include "compute/region.h"

#include "data/data_environment.h"
#include "data/data_errors.h"
#include "data/mapped_vectors.h"

#include <algorithm>
#include <utility>

// Arguments of which only parts are present: variables with no clause (OpenACC 2.6.2), and pointers
// with several sections.
namespace offramp {
namespace {

/// Copying a larger object home on an async queue could overwrite another queue's part of it.
constexpr uint64_t largestAssembledAsync = uint64_t{64} << 10;

DataAction rangeOf(const Binding &binding, offramp_reach reach) {
  return {binding.host + reach.begin, static_cast<uint64_t>(reach.end) - reach.begin, binding.text};
}

void copy(Queue &queue, gpuctx_address to, gpuctx_address from, uint64_t size) {
  check(gpuctx_copy(queue.submit(), gpuctx_at(to), gpuctx_at(from), size, nullptr),
        "copy a part of a variable");
}

bool overlap(const DataAction &a, const DataAction &b) {
  return a.host < b.end() && b.host < a.end();
}

/// The host's bytes that a binding may access, and at least one.
DataAction extentOf(Region &region, size_t index) {
  const Binding &binding = region.bindings[index];
  if (binding.kind == OFFRAMP_ARGUMENT_SCALAR) return {binding.host, binding.size};
  const offramp_reach reach = region.reaches()[index];
  if (isKnown(reach) && reach.begin < reach.end) return rangeOf(binding, reach);
  const Mapping *mapping =
      binding.action == OFFRAMP_NO_ITEM ? nullptr : region.actions[binding.action].mapping;
  if (isKnown(reach) || !mapping) return {binding.host, 1};
  return {mapping->host, mapping->size};
}

/// The other names that the region has for bytes of the object.
std::vector<size_t> aliasesOf(Region &region, const Binding &binding, const DataAction &object) {
  std::vector<size_t> aliases;
  for (size_t i = 0; i < region.bindings.size(); ++i)
    if (const Binding &other = region.bindings[i];
        &other != &binding && other.kind >= OFFRAMP_ARGUMENT_OBJECT &&
        other.kind != OFFRAMP_ARGUMENT_DEVICEPTR && overlap(extentOf(region, i), object))
      aliases.push_back(i);
  return aliases;
}

/// The kernel takes one address, but the parts lie apart, as after copyin(s.a, s.b). So it gets a
/// copy of the whole object with the parts laid over it.
void assemble(Region &region, Binding &binding, const DataAction &object, bool isWritten) {
  Context &context = region.connection->context;
  Queue &queue = *region.queue;
  if (isWritten && !queue.synchronous() && object.size > largestAssembledAsync) {
    if (queue.recording) failPartlyPresent(context, object);
    region.runsAlone = true;
  }
  if (region.runsAlone) queue.waitFor(context.asyncQueues);

  size_t first = region.actions.size();
  binding.action = region.addAction(OFFRAMP_FIRSTPRIVATE, binding, object.host, object.size);
  for (const MappingSummary &part : context.table.summarise(object.host, object.end())) {
    uintptr_t begin = std::max(part.host, object.host);
    region.addAction(OFFRAMP_PRESENT, binding, begin, std::min(part.end(), object.end()) - begin);
  }
  region.enterFrom(first);
  for (size_t i = first + 1; i < region.actions.size(); ++i) {
    const DataAction &part = region.actions[i];
    gpuctx_address within = region.actions[first].device + (part.host - object.host);
    copy(queue, within, part.device, part.size);
    if (isWritten) region.assembledParts.push_back({part.device, within, part.size});
  }
}

/// The region uses only the sections that are present.
void assembleSections(Region &region, Binding &binding, const DataAction &array) {
  if (std::ranges::any_of(region.bindings, [&](const Binding &other) {
        return &other != &binding && other.isAddress() && other.host - array.host < array.size;
      }))
    failPartlyPresent(region.connection->context, array);
  assemble(region, binding, array, binding.writes());
}

/// Maps the absent bytes of the object for this region, and attaches the pointers in them.
void mapGaps(Region &region, const Binding &binding, const DataAction &object,
             offramp_action what) {
  Context &context = region.connection->context;
  const size_t first = region.actions.size();
  uintptr_t next = object.host;
  for (const MappingSummary &part : context.table.summarise(object.host, object.end())) {
    if (next < part.host) region.addAction(what, binding, next, part.host - next);
    next = part.end();
  }
  if (next < object.end()) region.addAction(what, binding, next, object.end() - next);
  region.enterFrom(first);
  context.attachments.attach(*region.connection, *region.queue, region.actions);
  // A late copy back would undo what the host does to those members meanwhile.
  region.runsAlone |= what == OFFRAMP_COPY && first < region.actions.size() &&
                      !region.queue->synchronous() && !region.queue->recording;
}

/// The region may use the absent members too, which are copied as if they had no clause. Its other
/// names for the struct move to the assembled copy with it.
void assembleMembers(Region &region, Binding &binding, const DataAction &object) {
  Context &context = region.connection->context;
  const DataAction own = region.actions[binding.action];
  std::vector<size_t> aliases = aliasesOf(region, binding, object);
  const bool isWrittenByAlias =
      std::ranges::any_of(aliases, [&](size_t i) { return region.bindings[i].writes(); });
  const bool isWritten = binding.writes() || isWrittenByAlias;
  const bool isConst = own.action == OFFRAMP_COPYIN || own.has(OFFRAMP_ITEM_CONST);
  if (!isWritten) aliases.clear();
  for (size_t i : aliases)
    if (DataAction extent = extentOf(region, i);
        extent.host < object.host || extent.end() > object.end())
      failPartlyPresent(context, object);
  mapGaps(region, binding, object,
          isWrittenByAlias || (isWritten && !isConst) ? OFFRAMP_COPY : OFFRAMP_COPYIN);
  // An attached pointer would lead past the copy.
  for (const DataAction &other : region.actions)
    if (isWritten && other.pointer != own.pointer && other.isAttachedInto(object))
      failPartlyPresent(context, object);

  assemble(region, binding, object, isWritten);
  for (size_t i : aliases) {
    Binding &alias = region.bindings[i];
    alias.action = binding.action;
    if (std::exchange(alias.result, -1) >= 0) region.wordStorage[alias.word + 1] = 1;
  }
}

/// Points a reference or a smart pointer at an assembled copy of its object.
void assembleReferent(Region &region, int32_t index) {
  const DataAction own = region.actions[index];
  const uint8_t access = own.action == OFFRAMP_COPYIN ? OFFRAMP_ACCESS_READ : OFFRAMP_ACCESS_WRITE;
  Binding binding{own.text, OFFRAMP_ARGUMENT_OBJECT, own.type, access, 0, index, 0, 0, 0, -1};
  assembleMembers(region, binding, own.asked());
  DataAction &action = region.actions[index];
  action.device = region.actions[binding.action].device + (own.host - own.asked().host);
  action.attached = false;
  region.connection->context.attachments.attach(*region.connection, *region.queue, {&action, 1});
}

/// Whether two texts name different sections of one variable, as a[0:9] and a[90:9] do.
bool areSiblings(std::string_view a, std::string_view b) {
  size_t bracket = a.find('[');
  return bracket != a.npos && b.starts_with(a.substr(0, bracket + 1)) && a != b;
}

} // namespace

bool bindParts(Region &region, size_t index) {
  Binding &binding = region.bindings[index];
  Context &context = region.connection->context;
  if (!binding.isUsed()) return false;
  offramp_reach reach = region.reaches()[index];
  if (reach.begin >= reach.end) return false;
  const DataAction &own = region.actions[binding.action];
  const DataAction whole = own.asked();
  DataAction reached = isKnown(reach) ? rangeOf(binding, reach) : whole;
  if (reached.end() > own.end())
    if (std::string growth = describeGrowth(context, own); !growth.empty())
      throw Error(acc_error_partly_present, growth);
  if (!isKnown(reach) && binding.size == 0) return false;

  const bool hasMembers = region.reachIs(index, OFFRAMP_REACH_MEMBERS) && overlap(reached, whole);
  if (hasMembers) {
    const uintptr_t begin = std::max(reached.host, whole.host);
    reached = {begin, std::min(reached.end(), whole.end()) - begin, binding.text};
  }
  MappingView first = region.connection->find(reached.host, reached.size);
  if (hasMembers && !first.covers(reached.host, reached.size)) {
    assembleMembers(region, binding, whole);
    return true;
  }
  if (first && first.end < reached.end() &&
      region.connection->find(first.end, reached.end() - first.end)) {
    if (binding.kind != OFFRAMP_ARGUMENT_OBJECT || binding.size == 0)
      failPartlyPresent(context, reached);
    assembleSections(region, binding, rangeOf(binding, {0, static_cast<int64_t>(binding.size)}));
    return true;
  }
  if (region.isExact(index) && !first.covers(reached.host, reached.size))
    (first ? failPartlyPresent : failAbsent)(context, reached);
  if (!first || first.mapping == own.mapping) return false;
  binding.action = region.addAction(OFFRAMP_PRESENT, binding, first.host, 1);
  region.enterFrom(binding.action);
  return false;
}

bool bindOtherSections(Region &region, size_t index) {
  Binding &binding = region.bindings[index];
  const Mapping &own = *region.actions[binding.action].mapping;
  offramp_reach reach = region.reaches()[index];
  if (reach.begin >= reach.end) return false;
  if (isKnown(reach) && binding.host + reach.begin >= own.host &&
      binding.host + reach.end <= own.end())
    return false;
  DataAction reached = rangeOf(binding, reach);
  if (region.reachIs(index, OFFRAMP_REACH_MEMBERS)) {
    const DataAction members =
        isKnown(reach) ? reached
                       : DataAction{binding.host, region.site->arguments[index].size, binding.text};
    // What a routine maps may be all of a block that is shorter than its type.
    const bool isMember =
        own.host >= members.host && own.end() <= members.end() && !own.label->name.empty();
    if ((isKnown(reach) || isMember) &&
        !region.connection->find(members.host, members.size).covers(members.host, members.size)) {
      assembleMembers(region, binding, members);
      return true;
    }
  }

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
  if (count == 0) return false;
  if (reachesOwn) add(own);
  if (count > 1) {
    assembleSections(region, binding, {first, end - first, binding.text});
    return true;
  }
  binding.action = region.addAction(OFFRAMP_PRESENT, binding, first, 1);
  region.enterFrom(binding.action);
  return false;
}

void bindAttachedParts(Region &region) {
  // A referent comes after the object that points to it, whose copy must hold the final pointer.
  for (auto index = static_cast<int32_t>(region.site->site.item_count); index-- > 0;)
    if (region.actions[index].narrowed && region.actions[index].has(OFFRAMP_ITEM_REFERENT))
      assembleReferent(region, index);
  // Whether the region reads the new elements of such a vector, nothing tells.
  for (const DataAction &action : region.actions) {
    if (!action.narrowed || std::ranges::any_of(region.bindings, [&](const Binding &binding) {
          return binding.action == &action - region.actions.data();
        }))
      continue;
    const std::string growth = describeGrowth(region.connection->context, action);
    if (static std::atomic_flag isTold; !growth.empty() && !isTold.test_and_set())
      printError(indentDetail("offramp: warning: " + growth) + "\n");
  }
}

void returnParts(Region &region) {
  for (auto [home, within, size] : region.assembledParts) copy(*region.queue, home, within, size);
  region.assembledParts.clear();
}

} // namespace offramp
