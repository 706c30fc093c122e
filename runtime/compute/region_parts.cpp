#include "compute/region.h"

#include "base/abi_version.h"
#include "base/host_memory.h"
#include "data/data_environment.h"
#include "data/data_errors.h"
#include "data/mapped_vectors.h"

#include <algorithm>
#include <cstring>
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

bool holds(const DataAction &range, uintptr_t host, uint64_t size) {
  return range.host <= host && host + size <= range.end();
}

/// Whether a mapping lasts only for this run, and no clause names it.
bool isTemporary(const Region &region, const Mapping *mapping) {
  bool isCreated = false;
  for (const DataAction &action : region.actions) {
    if (action.mapping != mapping || !action.created) continue;
    if (!action.has(OFFRAMP_ITEM_IMPLICIT)) return false;
    isCreated = true;
  }
  return isCreated;
}

/// What comes back from an assembled copy.
enum class Return { Nothing, Parts, Changes };

/// Watches the copy at `index`, whose parts are the actions after it.
void watchParts(Region &region, size_t index) {
  const DataAction &whole = region.actions[index];
  const auto watch = [&](uintptr_t begin, uintptr_t end, gpuctx_address home) {
    if (begin < end)
      region.watchedParts.push_back(
          {begin, home, whole.device + (begin - whole.host), end - begin});
  };
  uintptr_t next = whole.host;
  for (const DataAction &part : std::span(region.actions).subspan(index + 1)) {
    if (isTemporary(region, part.mapping) && part.size == part.mapping->size) {
      for (DataAction &action : region.actions)
        if (action.mapping == part.mapping) action.flags |= OFFRAMP_ITEM_CONST;
      continue;
    }
    watch(next, part.host, 0);
    watch(part.host, part.end(), part.device);
    next = part.end();
  }
  watch(next, whole.end(), 0);
}

/// The kernel takes one address, but the parts lie apart, as after copyin(s.a, s.b). So it gets a
/// copy of the whole object with the parts laid over it.
void assemble(Region &region, Binding &binding, const DataAction &object, Return what) {
  Context &context = region.connection->context;
  Queue &queue = *region.queue;
  if (what != Return::Nothing && !queue.synchronous() &&
      (what == Return::Changes || object.size > largestAssembledAsync)) {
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
    if (what == Return::Parts)
      region.assembledParts.push_back({part.host, part.device, within, part.size});
  }
  if (what == Return::Changes) watchParts(region, first);
}

/// A replay reads the absent members anew, as it does a variable with no clause.
void uploadAtReplay(Region &region, size_t index) {
  const DataAction &whole = region.actions[index];
  const auto upload = [&](uintptr_t begin, uintptr_t end) {
    if (begin < end)
      region.connection->batch.upload(*region.queue, {begin, end - begin, whole.text},
                                      {begin, whole.device + (begin - whole.host), end - begin});
  };
  uintptr_t next = whole.host;
  for (const DataAction &part : std::span(region.actions).subspan(index + 1))
    upload(std::exchange(next, part.end()), part.host);
  upload(next, whole.end());
}

bool hasAnotherAddress(const Region &region, const Binding &binding, const DataAction &array) {
  return std::ranges::any_of(region.bindings, [&](const Binding &other) {
    return &other != &binding && other.isAddress() && other.host - array.host < array.size;
  });
}

/// The region uses only the sections that are present.
void assembleSections(Region &region, Binding &binding, const DataAction &array) {
  if (hasAnotherAddress(region, binding, array))
    failPartlyPresent(region.connection->context, array);
  assemble(region, binding, array, binding.writes() ? Return::Parts : Return::Nothing);
}

/// A pointer that lies in the mapping next to its own section may be meant for either.
bool assembleNeighbours(Region &region, Binding &binding, const Mapping &section) {
  if (section.base != binding.host || region.queue->recording) return false;
  const MappingView holder = region.connection->find(binding.host, 1);
  if (!holder || holder.end != section.host) return false;
  const DataAction both{holder.host, section.end() - holder.host, binding.text};
  if (hasAnotherAddress(region, binding, both)) return false;
  assemble(region, binding, both, binding.writes() ? Return::Changes : Return::Nothing);
  return true;
}

bool hasPointer(const DataAction &action) {
  return action.pointer && action.action != OFFRAMP_FIRSTPRIVATE;
}

/// Whether the host's value of an action's pointer leads into the object.
bool leadsInto(const DataAction &action, const DataAction &object) {
  uintptr_t target = action.host;
  if (!target) std::memcpy(&target, pointerTo(action.pointer), sizeof target);
  return holds(object, target, 1);
}

/// Whether the region is free to attach a pointer as it likes.
bool isOwnPointer(const Region &region, uintptr_t pointer) {
  return std::ranges::any_of(region.actions, [&](const DataAction &action) {
    return (action.created && holds(action, pointer, sizeof(void *))) ||
           (action.pointer == pointer && action.narrowed && action.has(OFFRAMP_ITEM_REFERENT));
  });
}

/// Whether the region may write the object through a pointer that will lead to its copy.
bool isWrittenThroughPointer(Region &region, const DataAction &object) {
  return region.storesIndirectly() &&
         std::ranges::any_of(region.actions, [&](const DataAction &action) {
           if (!hasPointer(action) || (action.narrowed && action.has(OFFRAMP_ITEM_REFERENT)))
             return false;
           return (holds(object, action.pointer, sizeof(void *)) ||
                   isOwnPointer(region, action.pointer)) &&
                  leadsInto(action, object);
         });
}

/// A pointer that stays attached after the region would lead past the copy.
bool hasLastingPointer(Region &region, const DataAction &object) {
  return anyKernelHas(*region.code, OFFRAMP_KERNEL_LOADS_POINTERS) &&
         std::ranges::any_of(region.connection->context.attachments.leadingInto(object),
                             [&](uintptr_t pointer) { return !isOwnPointer(region, pointer); });
}

/// The region may use the absent members too, so they are part of the assembled copy. Its other
/// names for the struct move there with it. Returns false if the copy could be wrong.
bool assembleMembers(Region &region, Binding &binding, const DataAction &object) {
  // A block may be shorter than its type.
  if (!isReadable(object.host, object.size, (object.size + 1) / 2)) return false;
  std::vector<size_t> aliases = aliasesOf(region, binding, object);
  const bool isWritten =
      binding.writes() ||
      std::ranges::any_of(aliases, [&](size_t i) { return region.bindings[i].writes(); }) ||
      isWrittenThroughPointer(region, object);
  if (!isWritten) aliases.clear();
  if (isWritten && region.queue->recording) return false;
  if ((isWritten || region.storesIndirectly()) && hasLastingPointer(region, object)) return false;
  for (size_t i : aliases)
    if (DataAction extent = extentOf(region, i); !holds(object, extent.host, extent.size))
      return false;

  uint64_t presentBytes = 0;
  for (const MappingSummary &part :
       region.connection->context.table.summarise(object.host, object.end()))
    if (!isTemporary(region, region.connection->find(part.host, 1).mapping))
      presentBytes += std::min(part.end(), object.end()) - std::max(part.host, object.host);
  const Return what = presentBytes < object.size ? Return::Changes : Return::Parts;
  assemble(region, binding, object, isWritten ? what : Return::Nothing);
  if (region.queue->recording) uploadAtReplay(region, binding.action);
  region.assembledStructs.push_back({binding.action, isWritten});
  for (size_t i : aliases) {
    Binding &alias = region.bindings[i];
    alias.action = binding.action;
    if (std::exchange(alias.result, -1) >= 0) region.wordStorage[alias.word + 1] = 1;
  }
  return true;
}

/// Assembles the object of a reference or a smart pointer, unless another leads there too.
void assembleReferent(Region &region, int32_t index) {
  const DataAction own = region.actions[index], object = own.asked();
  const bool isWritten = own.action != OFFRAMP_COPYIN && region.storesIndirectly();
  for (const Region::AssembledStruct &each : region.assembledStructs)
    if (holds(region.actions[each.action], object.host, object.size) && each.isWritten) return;
  const uint8_t access = isWritten ? OFFRAMP_ACCESS_WRITE : OFFRAMP_ACCESS_READ;
  Binding binding{own.text, OFFRAMP_ARGUMENT_OBJECT, own.type, access, 0, index, 0, 0, 0, -1};
  assembleMembers(region, binding, object);
}

/// The assembled struct that an action's pointer must lead to, or null. A written one goes first.
const DataAction *assembledTarget(const Region &region, const DataAction &action) {
  const bool onlyReads = !region.storesIndirectly() ||
                         (action.has(OFFRAMP_ITEM_REFERENT) && action.action == OFFRAMP_COPYIN);
  const DataAction *found = nullptr;
  for (const Region::AssembledStruct &each : region.assembledStructs) {
    const DataAction &object = region.actions[each.action];
    if (!leadsInto(action, object) ||
        (action.narrowed && !holds(object, action.asked().host, action.asked().size)))
      continue;
    if (each.isWritten) return &object;
    if (onlyReads) found = &object;
  }
  return found;
}

/// Whether a mapping is all of a pointer's block, which may be shorter than its type.
bool isBlock(const Mapping &mapping, uintptr_t pointer) {
  const std::string &name = mapping.label->name;
  const bool isBytes = mapping.type == OFFRAMP_TYPE_I8 || mapping.type == OFFRAMP_TYPE_U8;
  return name.empty() ||
         (mapping.host == pointer && isBytes && name.find_first_of(".>") == name.npos);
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
  if (hasMembers && !first.covers(reached.host, reached.size) &&
      assembleMembers(region, binding, whole))
    return true;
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
    const bool isMember = holds(members, own.host, own.size) && !isBlock(own, binding.host);
    if ((isKnown(reach) || isMember) &&
        !region.connection->find(members.host, members.size).covers(members.host, members.size) &&
        assembleMembers(region, binding, members))
      return true;
  }
  if (!isKnown(reach) && assembleNeighbours(region, binding, own)) return true;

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
  for (int32_t index = 0; index < static_cast<int64_t>(region.site->site.item_count); ++index)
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

void attachAssembled(Region &region) {
  Connection &connection = *region.connection;
  for (DataAction &action : region.actions) {
    if (!hasPointer(action)) continue;
    const bool isAbsent = !connection.find(action.pointer, sizeof(void *));
    const auto holdsPointer = [&](const Region::AssembledStruct &each) {
      return holds(region.actions[each.action], action.pointer, sizeof(void *));
    };
    if (isAbsent ? std::ranges::none_of(region.assembledStructs, holdsPointer)
                 : !isOwnPointer(region, action.pointer))
      continue;
    DataAction led = action;
    if (const DataAction *target = assembledTarget(region, action)) {
      led = {target->host, target->size, action.text, OFFRAMP_PRESENT, action.type, action.flags};
      led.pointer = action.pointer;
      led.device = target->device;
      connection.context.attachments.attach(connection, *region.queue, {&led, 1});
    }
    for (const Region::AssembledStruct &each : region.assembledStructs)
      if (holdsPointer(each))
        Attachments::attachInCopy(connection, *region.queue, led, region.actions[each.action]);
    action.attached |= led.attached;
  }
  connection.batch.flush(*region.queue);
}

void returnParts(Region &region) {
  for (const Region::Part &part : region.assembledParts)
    copy(*region.queue, part.home, part.within, part.size);
  region.assembledParts.clear();
}

} // namespace offramp
