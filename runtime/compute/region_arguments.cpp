#include "compute/region.h"

#include "base/abi_version.h"
#include "base/host_memory.h"
#include "data/data_environment.h"
#include "data/data_errors.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace offramp {
namespace {

/// Stores a value in whole words, with zeros after it.
void storeValue(uint64_t *words, const void *value, uint64_t size) {
  if (size == sizeof(uint32_t)) {
    *words = 0;
    std::memcpy(words, value, sizeof(uint32_t));
  } else if (size == sizeof(uint64_t)) {
    std::memcpy(words, value, sizeof(uint64_t));
  } else if (size != 0) {
    words[(size - 1) / sizeof(uint64_t)] = 0;
    std::memcpy(words, value, size);
  }
}

void writeHostWord(const offramp_argument &argument, void *slot, uint64_t *word) {
  switch (argument.kind) {
  case OFFRAMP_ARGUMENT_VALUE: return storeValue(word, slot, argument.size);
  case OFFRAMP_ARGUMENT_POINTER:
  case OFFRAMP_ARGUMENT_DEVICEPTR: return storeValue(word, slot, sizeof(void *));
  case OFFRAMP_ARGUMENT_SCALAR:
    word[1] = 1;
    storeValue(word + 2, slot, argument.size);
    [[fallthrough]];
  default: *word = addressOf(slot);
  }
}

/// A scalar gets device memory ahead of the pointers only if one of them may lead to it.
void describeScalar(Region &region, Binding &scalar) {
  int32_t item = std::exchange(scalar.action, OFFRAMP_NO_ITEM);
  bool isTarget =
      (scalar.access & OFFRAMP_ACCESS_EXPOSED) &&
      std::any_of(region.bindings.begin(), region.bindings.begin() + region.site->argument_count,
                  [&](const Binding &other) {
                    return other.kind == OFFRAMP_ARGUMENT_POINTER &&
                           other.host - scalar.host < scalar.size;
                  });
  if (item != OFFRAMP_NO_ITEM) {
    if (!isTarget && !(scalar.access & OFFRAMP_ACCESS_BEHIND_POINTERS))
      region.actions[item].size = 0;
  } else if (isTarget && (scalar.access & OFFRAMP_ACCESS_VARIABLE)) {
    region.addAction(OFFRAMP_COPY, scalar, scalar.host, scalar.size, DataAction::whole);
  }
}

void describeBindings(Region &region) {
  const offramp_compute_site &site = *region.site;
  const offramp_region_code &code = *region.code;
  uint64_t *words = region.wordStorage.data();
  for (uint32_t i = 0; i < site.argument_count; ++i) {
    const offramp_argument &argument = site.arguments[i];
    writeHostWord(argument, region.slots[i], words + argument.word);
    bool address = argument.kind >= OFFRAMP_ARGUMENT_OBJECT;
    region.bindings[i] = {argument.text,
                          argument.kind,
                          argument.type,
                          code.access[i],
                          argument.word,
                          argument.item,
                          address ? words[argument.word] : 0,
                          argument.kind == OFFRAMP_ARGUMENT_POINTER ? 0 : argument.size,
                          0,
                          -1};
    if (argument.kind == OFFRAMP_ARGUMENT_OBJECT && argument.item != OFFRAMP_NO_ITEM &&
        argument.size != 0)
      region.actions[argument.item].flags |= DataAction::anyPart;
  }
  for (uint32_t i = 0; i < site.argument_count; ++i)
    if (region.bindings[i].kind == OFFRAMP_ARGUMENT_SCALAR)
      describeScalar(region, region.bindings[i]);
  for (uint32_t g = 0; g < code.global_count; ++g) {
    const offramp_global &global = code.globals[g];
    uint32_t i = site.argument_count + g;
    Binding &binding = region.bindings[i];
    binding = {global.text,
               OFFRAMP_ARGUMENT_OBJECT,
               OFFRAMP_TYPE_OTHER,
               code.access[i],
               global.word,
               0,
               addressOf(global.host),
               global.size,
               0,
               -1};
    words[global.word] = binding.host;
    binding.action =
        region.addAction(OFFRAMP_COPY, binding, binding.host, global.size, DataAction::anyPart);
    if (global.is_pointer & OFFRAMP_GLOBAL_CONST)
      region.actions[binding.action].flags |= OFFRAMP_ITEM_CONST;
    if (global.is_pointer & OFFRAMP_GLOBAL_POINTER)
      region.actions[region.addAction(OFFRAMP_ATTACH, binding, 0, 0)].pointer = binding.host;
  }
}

/// A global that the region copies would otherwise hold the host's pointers.
void attachInGlobals(Region &region) {
  const offramp_versioned_code *code = asVersioned(*region.code);
  if (!code) return;
  const size_t first = region.actions.size();
  for (const auto [global, flags, offset] :
       std::span(code->global_pointers, code->global_pointer_count)) {
    const Binding &binding = region.bindings[region.site->argument_count + global];
    if (region.actions[binding.action].created || region.actions[binding.action].narrowed)
      region.actions[region.addAction(OFFRAMP_ATTACH, binding, 0, 0, flags)].pointer =
          binding.host + offset;
  }
  if (first < region.actions.size())
    region.connection->context.attachments.attach(*region.connection, *region.queue,
                                                  region.actions);
}

/// The current value of a scalar that the region only reads.
void fetchScalar(Region &region, const Binding &binding) {
  Connection &connection = *region.connection;
  Queue &queue = *region.queue;
  uint64_t *value = &region.wordStorage[binding.word + 2];
  MappingView view = connection.find(binding.host, binding.size);
  if (!view.covers(binding.host, binding.size)) {
    connection.context.awaitDownloads(binding.host, binding.size);
    // An earlier kernel may still be writing it in place.
    if (!queue.synchronous() && !queue.recording && connection.context.shares(binding.host))
      queue.finish();
    return storeValue(value, pointerTo(binding.host), binding.size);
  }
  if (queue.recording)
    throw Error(acc_error_invalid_async,
                format("a region that is being recorded cannot fetch '%s' from the device\n"
                       "name it in a present clause on the construct",
                       binding.text));
  queue.use(*view.mapping);
  check(gpuctx_read(queue.handle(), value, gpuctx_at(view.deviceAddress(binding.host)),
                    binding.size, &blockingOrder),
        "read a scalar from the device");
}

/// Sends a written scalar's result by mail if it can, which costs no allocation and no copy.
bool mailScalar(Region &region, Binding &binding) {
  Queue &queue = *region.queue;
  Mail &mail = queue.slot.mail();
  uint64_t room = (binding.size + 15) & ~uint64_t{15};
  if (!queue.synchronous() || (binding.access & OFFRAMP_ACCESS_ESCAPES) ||
      room > mail.results.size() - region.resultBytes)
    return false;
  binding.result = static_cast<int32_t>(region.resultBytes);
  region.resultBytes += room;
  std::memcpy(&mail.results[binding.result], pointerTo(binding.host), binding.size);
  binding.anchor = queue.slot.deviceAddress(&mail.results[binding.result]);
  region.wordStorage[binding.word] = binding.anchor;
  region.wordStorage[binding.word + 1] = 0;
  return true;
}

void bindWrittenScalar(Region &region, Binding &binding) {
  Connection &connection = *region.connection;
  bool present = static_cast<bool>(connection.find(binding.host, binding.size));
  if (!present && connection.context.shares(binding.host)) {
    if (!connection.context.sharedMemory) binding.anchor = binding.host;
    return;
  }
  if (!present && mailScalar(region, binding)) return;

  binding.action =
      region.addAction(OFFRAMP_COPY, binding, binding.host, binding.size, DataAction::whole);
}

/// Whether a pointer that is only compared ends the array of another, although a second array
/// starts at its address.
bool endsOtherArray(Region &region, const Binding &binding) {
  if (binding.isUsed() || binding.kind != OFFRAMP_ARGUMENT_POINTER) return false;
  const MappingView before = region.connection->find(binding.host - 1, 1);
  return before && before.end == binding.host &&
         std::ranges::any_of(region.bindings,
                             [&](const Binding &other) {
                               return other.isAddress() && before.covers(other.host, 1);
                             }) &&
         std::ranges::none_of(region.bindings, [&](const Binding &other) {
           return other.isAddress() && other.isUsed() && other.host == binding.host;
         });
}

/// The start of the section that a pointer outside it stands for, or 0.
uintptr_t sectionOf(Region &region, size_t index) {
  const Binding &binding = region.bindings[index];
  if (binding.kind != OFFRAMP_ARGUMENT_POINTER || !binding.isUsed()) return 0;
  const MappingView section =
      region.connection->context.table.findSectionOf(binding.host, binding.text);
  if (!section || region.isExact(index)) return 0;
  const offramp_reach reach = region.reaches()[index];
  const bool isReached = !isKnown(reach) || (binding.host + reach.begin < section.end &&
                                             section.host < binding.host + reach.end);
  return isReached ? section.host : 0;
}

/// Finds memory for a pointer that has no clause, or whose clause has found nothing present.
void bindLoose(Region &region, size_t index) {
  Connection &connection = *region.connection;
  Context &context = connection.context;
  Binding &binding = region.bindings[index];
  auto holdAt = [&](uintptr_t address) {
    if (!connection.find(address, 1)) return false;
    binding.action = region.addAction(OFFRAMP_NO_CREATE, binding, address, 1);
    return true;
  };
  // The user's own no_create, or empty section, promises that absent data is not accessed.
  bool promised = false;
  if (binding.action != OFFRAMP_NO_ITEM) {
    const DataAction &item = region.actions[binding.action];
    promised =
        !item.has(item.action == OFFRAMP_NO_CREATE ? OFFRAMP_ITEM_IMPLICIT : OFFRAMP_ITEM_TARGET);
    const uintptr_t first = item.host;
    if (holdAt(first) || context.sharedMemory) return;
    if (first != 0 && context.shares(first)) {
      binding.anchor = first;
      return;
    }
    binding.action = OFFRAMP_NO_ITEM;
  }
  if (binding.host == 0) return;
  if (uintptr_t section = sectionOf(region, index); section && holdAt(section)) return;
  if (holdAt(binding.host - endsOtherArray(region, binding)) || context.sharedMemory) return;
  if (context.shares(binding.host)) {
    binding.anchor = binding.host;
    if (context.info.backend != GPUCTX_CUDA || !binding.isUsed() || !region.isExact(index)) return;
    const offramp_reach reach = region.reaches()[index];
    if (reach.begin < reach.end)
      context.prefetch(*region.queue, binding.host + reach.begin, reach.end - reach.begin, true);
    return;
  }
  if (gpuctx_lookup(context.handle(), binding.host, &binding.anchor, nullptr)) return;
  binding.anchor = 0;

  offramp_reach reach = binding.isUsed() ? region.reaches()[index] : offramp_reach{0, 0};
  if (reach.begin >= reach.end) {
    holdAt(binding.host - 1); // the end of a range, which is only compared
    return;
  }
  bool exact = region.isExact(index);
  // An empty section stands for its pointer under any name, such as a lambda's copy of it.
  promised |=
      std::any_of(region.actions.begin(), region.actions.end(), [&](const DataAction &each) {
        return each.size == 0 && each.host == binding.host;
      });
  if (promised && !exact) return;
  if (isKnown(reach)) {
    uintptr_t first = binding.host + reach.begin;
    uint64_t size = reach.end - reach.begin;
    const bool members = region.reachIs(index, OFFRAMP_REACH_MEMBERS);
    bool mayCopy = (exact || members) && !promised &&
                   !(region.site->site.flags & OFFRAMP_SITE_DEFAULT_PRESENT);
    // A test of data may be all that keeps the subscripts inside the array. A stencil overruns
    // its end by about as much as its start.
    if (mayCopy && (!exact || region.reachIs(index, OFFRAMP_REACH_MASKED)))
      mayCopy = isReadable(first, size, std::max<int64_t>(-reach.begin, 0));
    const uint32_t parts = members ? DataAction::anyPart : exact ? DataAction::whole : 0;
    if (first + size > first && (mayCopy || connection.find(first, size))) {
      binding.action =
          region.addAction(mayCopy ? OFFRAMP_COPY : OFFRAMP_PRESENT, binding, first, size, parts);
      return;
    }
  } else if (binding.kind == OFFRAMP_ARGUMENT_OBJECT && binding.size != 0) {
    binding.action = region.addAction(OFFRAMP_PRESENT, binding, binding.host, binding.size);
    return;
  }
  failUnmappedPointer(context, binding.text, binding.host);
}

/// Binds what the clauses left open. Scalars go last, since a pointer's reach may hold one.
void bindTheRest(Region &region) {
  Context &context = region.connection->context;
  if (context.sharedMemory && context.table.empty()) return;
  bool anyLoose = false;
  for (const Binding &binding : region.bindings) {
    if (binding.isAddress())
      anyLoose |= binding.action == OFFRAMP_NO_ITEM || region.actions[binding.action].device == 0;
    else if (binding.kind == OFFRAMP_ARGUMENT_SCALAR && binding.isUsed())
      fetchScalar(region, binding);
  }
  if (!anyLoose) return;

  size_t first = region.actions.size();
  for (size_t i = 0; i < region.bindings.size(); ++i) {
    Binding &binding = region.bindings[i];
    if (binding.kind == OFFRAMP_ARGUMENT_DEVICEPTR) {
      // Only OpenCL needs to know the allocation. A pointer may be to the end of its block.
      if (context.info.backend == GPUCTX_OPENCL && binding.host != 0 &&
          !gpuctx_lookup(context.handle(), binding.host, &binding.anchor, nullptr) &&
          !gpuctx_lookup(context.handle(), binding.host - 1, &binding.anchor, nullptr))
        binding.anchor = 0;
    } else if (binding.kind == OFFRAMP_ARGUMENT_OBJECT ||
               binding.kind == OFFRAMP_ARGUMENT_POINTER) {
      if (binding.action == OFFRAMP_NO_ITEM || region.actions[binding.action].device == 0)
        bindLoose(region, i);
    }
  }
  region.enterFrom(first);
  // What a pointer with no clause has brought along may hold the pointers of earlier items.
  if (std::ranges::any_of(std::span(region.actions).subspan(first), &DataAction::created))
    context.attachments.attach(*region.connection, *region.queue, region.actions);

  first = region.actions.size();
  for (Binding &binding : region.bindings)
    if (binding.kind == OFFRAMP_ARGUMENT_SCALAR && binding.writes())
      bindWrittenScalar(region, binding);
  region.enterFrom(first);
}

/// The region may never write a referent, so only its changes come back.
void watch(Region &region, DataAction &referent) {
  referent.flags |= OFFRAMP_ITEM_CONST;
  if (std::ranges::none_of(region.actions, [&](const DataAction &other) {
        return other.creates() && !other.has(OFFRAMP_ITEM_IMPLICIT) &&
               other.host <= referent.host && referent.end() <= other.end();
      }))
    region.watchedParts.push_back({referent.host, 0, referent.device, referent.size});
}

/// What an implicit clause copied in comes back if the region can write it under any name.
/// Otherwise it need not, and may even lie in read-only memory.
void decideImplicitCopyouts(Region &region) {
  const bool storesIndirectly = region.storesIndirectly();
  for (DataAction &action : region.actions) {
    if (!action.created || !action.has(OFFRAMP_ITEM_IMPLICIT)) continue;
    bool bound = false;
    bool written = false;
    bool writtenByOther = false;
    for (size_t i = 0; i < region.bindings.size(); ++i) {
      const Binding &binding = region.bindings[i];
      if (binding.action == OFFRAMP_NO_ITEM) continue;
      const DataAction &its = region.actions[binding.action];
      if (its.mapping != action.mapping) continue;
      // One that copies its own reach back may be a neighbour, into which this reach has strayed.
      const bool isInferred = binding.action >= static_cast<int64_t>(region.site->site.item_count);
      if (&its != &action && isInferred && its.created && its.copiesOut() && region.isExact(i))
        continue;
      bound = true;
      written |= binding.writes();
      writtenByOther |= binding.writes() && &its != &action;
    }
    // A referent brings back by itself what is written through its pointer.
    const auto isWrittenThrough = [&](const DataAction &other) {
      return other.attached && storesIndirectly &&
             (!other.has(OFFRAMP_ITEM_REFERENT) || (other.narrowed && other.copiesOut()));
    };
    bool target = std::ranges::any_of(region.actions, [&](const DataAction &other) {
      return isWrittenThrough(other) &&
             (other.isAttachedInto(action) ||
              (other.mapping == action.mapping && other.pointer != action.host));
    });
    bool holdsTarget = std::ranges::any_of(region.actions, [&](const DataAction &other) {
      return isWrittenThrough(other) && other.isAttachedInto(action);
    });
    const bool isReferent = action.has(OFFRAMP_ITEM_REFERENT);
    written |= isReferent && action.attached && storesIndirectly;
    written |= !bound && std::ranges::any_of(region.assembledParts, [&](const Region::Part &part) {
      return part.host < action.end() && action.host < part.host + part.size;
    });
    // With no binding, nothing but its pointer leads there.
    const bool isUnderstood = bound || isReferent || (action.attached && !storesIndirectly);
    if (isUnderstood && !written && !target) action.flags |= OFFRAMP_ITEM_CONST;
    if (action.action == OFFRAMP_COPYIN && (writtenByOther || holdsTarget))
      action.action = OFFRAMP_COPY;
    if (isReferent && action.copiesOut() && !region.queue->recording) watch(region, action);
  }
}

void writeDeviceWords(Region &region) {
  for (size_t i = 0; i < region.bindings.size(); ++i) {
    Binding &binding = region.bindings[i];
    offramp_reach &section = region.sectionStorage[i] = unknownReach;
    if (binding.action == OFFRAMP_NO_ITEM || !binding.isAddress()) continue;
    bool assembled = false;
    if (region.actions[binding.action].narrowed) [[unlikely]]
      assembled = bindParts(region, i);
    else if (binding.kind == OFFRAMP_ARGUMENT_POINTER && binding.isUsed() &&
             region.actions[binding.action].mapping)
      assembled = bindOtherSections(region, i);
    if (assembled) [[unlikely]]
      return writeDeviceWords(region);
    const DataAction &action = region.actions[binding.action];
    uintptr_t first = action.mapping ? action.mapping->host : action.host;
    uint64_t size = action.mapping ? action.mapping->size : action.size;
    if (size != 0)
      section = {static_cast<int64_t>(first - binding.host),
                 static_cast<int64_t>(first + size - binding.host)};
    if (action.device == 0) continue;

    binding.anchor = action.device;
    region.wordStorage[binding.word] = action.device + (binding.host - action.host);
  }
}

/// Makes objects of the exposed scalars.
void placeScalars(Region &region) {
  Connection &connection = *region.connection;
  size_t first = region.actions.size();
  for (Binding &binding : region.bindings) {
    if (!(binding.access & OFFRAMP_ACCESS_EXPOSED)) continue;
    binding.kind = OFFRAMP_ARGUMENT_OBJECT;
    binding.result = -1;
    region.wordStorage[binding.word + 1] = OFFRAMP_IN_PLACE;
    if (binding.action == OFFRAMP_NO_ITEM &&
        (!connection.context.shares(binding.host) || connection.find(binding.host, binding.size)))
      binding.action =
          region.addAction(OFFRAMP_COPY, binding, binding.host, binding.size, DataAction::whole);
  }
  region.enterFrom(first);
  writeDeviceWords(region);
}

} // namespace

void writeHostWords(const offramp_compute_site &site, void *const *slots, uint64_t *words) {
  for (uint32_t i = 0; i < site.argument_count; ++i)
    writeHostWord(site.arguments[i], slots[i], words + site.arguments[i].word);
}

int32_t Region::addAction(offramp_action what, const Binding &binding, uintptr_t host,
                          uint64_t size, uint32_t flags) {
  actions.push_back({host, size, binding.text, static_cast<uint8_t>(what), binding.type,
                     flags | OFFRAMP_ITEM_IMPLICIT});
  return static_cast<int32_t>(actions.size() - 1);
}

void Region::enterFrom(size_t first) {
  if (first < actions.size())
    enterData(*connection, *queue, std::span(actions).subspan(first), Count::Structured);
}

const uint64_t *Region::wordsForHost() {
  hostWords = wordStorage;
  for (const Binding &binding : bindings)
    if (binding.isAddress()) hostWords[binding.word] = binding.host;
  return hostWords.data();
}

std::span<const offramp_reach> Region::reaches() {
  if (!measured) {
    reachStorage.assign(bindings.size(), unknownReach);
    if (code->measure) code->measure(wordsForHost(), reachStorage.data());
    measured = true;
  }
  return reachStorage;
}

bool Region::storesIndirectly() const {
  const offramp_versioned_code *versioned = asVersioned(*code);
  return !versioned || !(versioned->flags & OFFRAMP_NO_INDIRECT_STORES);
}

void bindArguments(Region &region, const offramp_item_value *values) {
  const offramp_region_code &code = *region.code;
  Context &context = region.connection->context;
  size_t count = region.site->argument_count + code.global_count;
  region.bindings.resize(count);
  region.sectionStorage.resize(count);
  region.wordStorage.resize(code.word_count);
  region.words = region.wordStorage.data();
  region.sections = region.sectionStorage.data();
  region.measured = false;
  region.resultBytes = 0;
  region.runsAlone = false;
  region.watchedParts.clear();
  region.assembledStructs.clear();

  decodeItems(region.site->site, values, context.sharedMemory ? Rows::Skip : Rows::Expand,
              region.actions);
  describeBindings(region);
  region.enterFrom(0);
  if (code.global_count != 0) attachInGlobals(region);
  bindTheRest(region);
  if (std::ranges::any_of(region.actions, &DataAction::narrowed)) [[unlikely]]
    bindAttachedParts(region);
  writeDeviceWords(region);
  if (scalarsMayAlias(region)) placeScalars(region);
  if (!region.assembledStructs.empty()) attachAssembled(region);

  bool anyCreated = false;
  for (const DataAction &action : region.actions) anyCreated |= action.created;
  if (anyCreated) decideImplicitCopyouts(region);
  if (!region.watchedParts.empty()) readWatched(region);

  Queue &queue = *region.queue;
  if (region.resultBytes != 0 && !queue.slot.mailbox->coherent) {
    const char *results = queue.slot.mail().results.data();
    check(gpuctx_write(queue.submit(), gpuctx_at(queue.slot.deviceAddress(results)), results,
                       region.resultBytes, &snapshotOrder),
          "copy a scalar to the device");
    queue.expectMail(offsetof(Mail, results) + region.resultBytes);
  }
}

void deliverResults(Region &region) {
  const Mail &mail = region.queue->slot.mail();
  for (const Binding &binding : region.bindings)
    // A variable that comes back unchanged is not written, as it may be a constant.
    if (binding.result >= 0 && std::memcmp(&region.wordStorage[binding.word + 2],
                                           &mail.results[binding.result], binding.size) != 0)
      std::memcpy(pointerTo(binding.host), &mail.results[binding.result], binding.size);
}

} // namespace offramp
