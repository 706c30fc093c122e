#include "table/data_action.h"

#include "base/error.h"
#include "base/handles.h"
#include "base/settings.h"
#include "table/class_sizes.h"

#include <cinttypes>
#include <cstring>

namespace offramp {
namespace {

/// No address space is this large, so a size beyond it is a negative number or an overflow.
constexpr uint64_t largestSize = uint64_t{1} << 62;

[[noreturn]] void failSection(const DataAction &action, const std::string &fault) {
  throw Error(acc_error_invalid_data_section, action.name() + " " + fault);
}

void checkRange(const DataAction &action) {
  if (action.size >= largestSize || action.end() < action.host) [[unlikely]]
    failSection(action, format("has a size of %" PRIu64 " bytes, which overflows the address space",
                               action.size));
}

/// Sets the range of a section whose dimensions all lie in one object.
void measure(DataAction &action, uintptr_t base, std::span<const offramp_bound> bounds,
             uint64_t elementSize) {
  uint64_t extent = elementSize;
  bool empty = false;
  bool gaps = false;
  bool overflow = false;
  action.base = base;
  for (size_t d = bounds.size(); d-- > 0;) {
    const offramp_bound &bound = bounds[d];
    if (bound.length < 0) [[unlikely]]
      failSection(action, format("has a negative length, %" PRId64, bound.length));
    const auto stride = static_cast<int64_t>(bound.stride);
    int64_t offset = 0;
    overflow |= __builtin_mul_overflow(bound.lower, stride, &offset);
    base += offset;
    empty |= bound.length == 0;
    if (bound.length <= 1) continue;
    gaps |= pitchOf(bound) > extent;
    uint64_t span = 0;
    overflow |= __builtin_mul_overflow(bound.length - 1, pitchOf(bound), &span);
    if (stride < 0) base -= span;
    overflow |= __builtin_add_overflow(extent, span, &extent);
  }
  action.host = base;
  if (empty) return;
  if (overflow) [[unlikely]]
    failSection(action, "has bounds that overflow the address space");
  action.size = extent;
  if (gaps) {
    action.strided = bounds;
    action.elementSize = elementSize;
  }
}

void checkNotNull(const DataAction &action, uintptr_t base) {
  if (base == 0 && action.size != 0 && action.creates() && !action.has(OFFRAMP_ITEM_TARGET))
      [[unlikely]]
    throw Error(acc_error_invalid_null_pointer,
                format("%s is a section of %s of a null pointer", action.name().c_str(),
                       describeBytes(action.size).c_str()));
}

DataAction &withWholeObject(DataAction &action, const offramp_item_value &value) {
  if (action.has(OFFRAMP_ITEM_POLYMORPHIC) && action.size == value.size) [[unlikely]]
    extendToWholeObject(action);
  return action;
}

/// A table of pointers goes to the device and is attached to its rows, but never comes back.
void makeTable(DataAction &table) {
  table.type = OFFRAMP_TYPE_POINTER;
  table.flags &= ~(OFFRAMP_ITEM_ZERO | OFFRAMP_ITEM_ALWAYS_IN | OFFRAMP_ITEM_ALWAYS_OUT);
  table.flags |= OFFRAMP_ITEM_CONST;
  if (table.action == OFFRAMP_FIRSTPRIVATE)
    failSection(table, "is behind a table of pointers, which firstprivate cannot copy");
  if (table.action == OFFRAMP_UPDATE_SELF || table.action == OFFRAMP_UPDATE_DEVICE) table.size = 0;
  if (table.creates()) table.action = OFFRAMP_COPY;
}

struct IndirectSection {
  const offramp_item &item;
  const offramp_item_value &value;
  Rows rows;
  std::vector<DataAction> &actions;

  /// The action for the object at `base`, whose first dimension is `first`. Appends what it points
  /// to.
  DataAction decode(uintptr_t base, uintptr_t pointer, unsigned first) {
    unsigned last = first;
    while (last + 1 < item.rank && !(item.indirect >> last & 1)) ++last;
    bool table = last + 1 < item.rank;
    DataAction action{0, 0, item.text, item.action, item.type, item.flags};
    action.pointer = pointer;
    const bool hasVectors = action.has(OFFRAMP_ITEM_VECTOR_ROWS);
    if (first != 0) action.flags &= ~OFFRAMP_ITEM_VECTOR;
    if (first != 0 && hasVectors) action.flags |= OFFRAMP_ITEM_VECTOR;
    std::span<const offramp_bound> bounds{value.bounds + first, value.bounds + last + 1};
    offramp_bound whole = bounds.front();
    if (first != 0 && hasVectors && whole.length == OFFRAMP_WHOLE_VECTOR) {
      whole.length = static_cast<int64_t>((VectorHead::at(pointer).end - base) / whole.stride);
      bounds = {&whole, 1};
    }
    measure(action, base, bounds,
            !table       ? value.size
            : hasVectors ? sizeof(VectorHead)
                         : sizeof(void *));
    checkRange(action);
    checkNotNull(action, base);
    if (!table) return withWholeObject(action, value);
    if (action.size != 0 && base != 0 && (rows == Rows::Expand || action.has(OFFRAMP_ITEM_CAPTURE)))
      visitPointers(base, bounds, last);
    makeTable(action);
    return action;
  }

  void visitPointers(uintptr_t base, std::span<const offramp_bound> bounds, unsigned last) {
    const offramp_bound &bound = bounds.front();
    for (int64_t i = 0; i < bound.length; ++i) {
      uintptr_t element = base + (bound.lower + i) * bound.stride;
      if (bounds.size() > 1) {
        visitPointers(element, bounds.subspan(1), last);
      } else if (*static_cast<void **>(pointerTo(element)) || !followsVendorHabits) {
        // Under -acc, a row that does not exist yet is left for a later directive.
        DataAction row =
            decode(addressOf(*static_cast<void **>(pointerTo(element))), element, last + 1);
        actions.push_back(row);
      }
    }
  }
};

} // namespace

VectorHead VectorHead::at(uintptr_t address) {
  VectorHead head{};
  std::memcpy(&head, pointerTo(address), sizeof head);
  return head;
}

bool DataAction::isAttachedInto(const DataAction &other) const {
  uintptr_t target = 0;
  if (attached) std::memcpy(&target, pointerTo(pointer), sizeof target);
  return attached && (target - other.host < other.size || (other.base && target == other.base));
}

std::string DataAction::name() const {
  return text ? format("'%s'", text) : format("the data at %#" PRIxPTR, host);
}

void decodeItems(const offramp_site &site, const offramp_item_value *values, Rows rows,
                 std::vector<DataAction> &actions) {
  actions.resize(site.item_count);
  for (size_t i = 0; i < site.item_count; ++i) {
    const offramp_item &item = site.items[i];
    const offramp_item_value &value = values[i];
    uintptr_t base = addressOf(value.base);
    DataAction &action = actions[i] = {0, 0, item.text, item.action, item.type, item.flags};
    action.pointer = addressOf(value.pointer);
    // Version 1 has no flag for a member, and only the item's text tells.
    if (action.has(OFFRAMP_ITEM_TARGET) && site.abi_version == 1 && item.text &&
        std::strpbrk(item.text, ".>"))
      action.flags |= OFFRAMP_ITEM_MEMBER;
    if (item.action == OFFRAMP_ATTACH || item.action == OFFRAMP_DETACH) continue;
    if (item.indirect != 0) [[unlikely]] {
      DataAction table =
          IndirectSection{item, value, rows, actions}.decode(base, action.pointer, 0);
      actions[i] = table;
      continue;
    }
    measure(action, base, {value.bounds, item.rank}, value.size);
    checkRange(action);
    checkNotNull(action, base);
    withWholeObject(action, value);
  }
}

DataAction actionOn(offramp_action what, const void *host, uint64_t size) {
  DataAction action{addressOf(host), size, nullptr, static_cast<uint8_t>(what)};
  checkRange(action);
  if (!host && size != 0 && what != OFFRAMP_DELETE)
    throw Error(acc_error_invalid_null_pointer,
                "the host address is null, but the size is " + describeBytes(size));
  return action;
}

} // namespace offramp
