#include "passes/schedule/staging_plan.h"

#include "contract/stable_sort.h"
#include "passes/ir/slice.h"
#include "passes/schedule/box_minimum.h"
#include "passes/schedule/tuning.h"

#include <llvm/Analysis/CFG.h>

#include <llvm/ADT/SmallVectorExtras.h>
#include <set>

using namespace llvm;

namespace offramp {
namespace {

/// Each box costs every cell a test.
constexpr size_t mostBoxes = 8;

SmallVector<int64_t, 4> cellOf(const Reference &reference, const ReferenceGroup &group) {
  SmallVector<int64_t, 4> cell = reference.shift;
  cell.push_back((reference.field - group.fields().first) / group.size);
  return cell;
}

/// Joins cells into boxes, along one axis after another.
SmallVector<Buffer::Box, 1> boxesOf(const std::set<SmallVector<int64_t, 4>> &cells) {
  SmallVector<Buffer::Box, 1> boxes;
  for (const auto &cell : cells)
    boxes.push_back(map_to_vector<4>(cell, [](int64_t at) { return std::pair(at, at); }));
  for (size_t axis = boxes.empty() ? 0 : boxes.front().size(); axis-- > 0;)
    for (size_t into = 0; into < boxes.size(); ++into)
      for (size_t next = into + 1; next < boxes.size();) {
        Buffer::Box moved = boxes[next];
        moved[axis] = boxes[into][axis];
        if (moved != boxes[into] || boxes[next][axis].first != boxes[into][axis].second + 1) {
          ++next;
          continue;
        }
        boxes[into][axis].second = boxes[next][axis].second;
        boxes.erase(boxes.begin() + next);
      }
  return boxes;
}

/// The cells that every iteration reads, and those that it may write.
std::set<SmallVector<int64_t, 4>> cellsOf(const ReferenceGroup &group, bool Access::*kind) {
  std::set<SmallVector<int64_t, 4>> cells;
  for (const Reference &member : group.members)
    if (member.access.*kind && (!member.isConditional || member.access.writes))
      cells.insert(cellOf(member, group));
  return cells;
}

bool canRecompute(Value *value, const ReferenceGroup &group, const LoopTree &tree) {
  return isFunctionOf(value, [&](Value *leaf) {
    if (isAvailableForStaging(leaf, group, tree)) return true;
    if (auto *load = dyn_cast<LoadInst>(leaf))
      return load->isSimple() &&
             tree.facts().dominators().dominates(load, group.members.front().access.instruction) &&
             !tree.mayBeWritten(accessesOf(*load).front()) &&
             canRecompute(load->getPointerOperand(), group, tree);
    const CountedLoop *own =
        group.loop ? tree.facts().counted(*tree.loops[*group.loop].loop) : nullptr;
    const Induction *induction = own ? own->induction(leaf) : nullptr;
    return induction && canRecompute(induction->start, group, tree) &&
           canRecompute(induction->step, group, tree);
  });
}

bool isKnownAtCall(Value *value) { return isFunctionOf(value, IsaPred<Argument>); }

/// Loads move up to the scope's start and stores down to its end, past the other accesses.
bool keepsOrder(const ReferenceGroup &group, const LoopTree &tree) {
  const std::optional<unsigned> scope = scopeOf(group, tree);
  const auto others =
      scope ? tree.facts().accesses(*tree.loops[*scope].loop) : accessesOf(tree.body);
  return all_of(others, [&](const Access &other) {
    if (any_of(group.members,
               [&](const Reference &each) { return each.access.instruction == other.instruction; }))
      return true;
    return all_of(group.members, [&](const Reference &member) {
      const Access &own = member.access;
      if ((!own.writes && !other.writes) || !tree.facts().mayShareObject(own, other)) return true;
      if (scope) return false;
      if (!group.loop && !tree.facts().loopOf(*other.instruction) && areApart(own, other))
        return true;
      if (own.writes && other.writes) return false;
      return own.writes ? !isPotentiallyReachable(own.instruction, other.instruction)
                        : !isPotentiallyReachable(other.instruction, own.instruction);
    });
  });
}

/// Whether no two cells of the buffer can be one element of the array.
bool hasDistinctCells(const ReferenceGroup &group, const LoopTree &tree) {
  for (unsigned loop = 0; loop < tree.loops.size(); ++loop)
    if ((loop < tree.nest.depth && !group.movesAlong(loop)) ||
        (loop != group.loop && group.shifts(loop).first != group.shifts(loop).second))
      return false;
  const std::optional<int64_t> step =
      group.loop ? group.strides[*group.loop]->constant() : std::nullopt;
  return !group.loop ||
         (step && std::abs(*step) >= group.fields().second - group.fields().first + group.size);
}

bool runsWheneverTileDoes(unsigned loop, const LoopTree &tree) {
  const TreeLoop &own = tree.loops[loop];
  return own.isUniform && !own.isConditional &&
         isKnownAtCall(tree.facts().counted(*own.loop)->count) &&
         (!own.parent || runsWheneverTileDoes(*own.parent, tree));
}

void layOut(Buffer &buffer, const Schedule &schedule) {
  const NestSchedule &nest = schedule.nests.front();
  SmallVector<Buffer::Axis *> order(make_pointer_range(buffer.axes));
  // A thread reads its run of neighbours with one wide access, so those lie side by side.
  uint64_t unit = 1;
  for (size_t position = std::min<size_t>(nest.order.size(), 2); position-- > 0;) {
    auto *axis =
        find_if(order, [&](Buffer::Axis *each) { return each->loop == nest.order[position]; });
    if (axis == order.end()) continue;
    const unsigned run = nest.jams[position].run;
    unit = run > 1 && isPowerOf2_32(run) && buffer.scope && (*axis)->slide == 0
               ? std::min<uint64_t>(run, tuning::wideAccessBytes / buffer.group->size)
               : 1;
    if (unit > 1) std::rotate(order.begin(), axis, axis + 1);
  }
  // An odd pitch sends the lanes that cross it to different banks.
  const bool hasLanes = buffer.group->movesAlong(nest.order.front());
  const bool isCrossed = order.front() != buffer.axes.begin() ||
                         (hasLanes && order.front()->loop != nest.order.front());
  uint64_t pitch = 1;
  for (Buffer::Axis *axis : order) {
    if (pitch > 1) pitch = (divideCeil(pitch, unit) | isCrossed) * unit;
    axis->pitch = pitch;
    pitch *= axis->extent;
  }
}

Buffer bufferFor(const ReferenceGroup &group, const LoopTree &tree, ArrayRef<uint64_t> extents,
                 const Schedule &schedule) {
  Buffer buffer{&group, scopeOf(group, tree), {}, {}, {}, 0};
  const unsigned lanesLoop = schedule.nests.front().order.front();
  const int slide = slideOf(group, lanesLoop, tree);
  SmallVector<unsigned> moving;
  for (unsigned loop = 0; loop < tree.loops.size(); ++loop)
    if (group.movesAlong(loop) && (loop < tree.nest.depth || (loop == group.loop && slide == 0) ||
                                   group.shifts(loop).first != group.shifts(loop).second))
      moving.push_back(loop);
  stableSort(moving, [&](unsigned a, unsigned b) {
    return std::abs(group.usualStride(a)) < std::abs(group.usualStride(b));
  });
  const auto [firstField, lastField] = group.fields();
  buffer.axes.push_back(
      {std::nullopt, 0, static_cast<uint64_t>((lastField - firstField) / group.size + 1)});
  for (const unsigned loop : moving) {
    const auto [first, last] = group.shifts(loop);
    const bool isTiled = loop < tree.nest.depth || loop == group.loop;
    buffer.axes.push_back({loop, first, (isTiled ? extents[loop] : 1) + (last - first)});
    if (loop != lanesLoop || slide == 0) continue;
    buffer.axes.back().slide = slide;
    buffer.axes.back().extent += extents[*group.loop] - 1;
  }
  if (buffer.axes.front().extent == 1 && buffer.axes.size() > 1)
    buffer.axes.erase(buffer.axes.begin());
  // Counting through a power of two takes no division.
  for (Buffer::Axis &axis : buffer.axes) {
    const uint64_t round = PowerOf2Ceil(axis.extent);
    axis.enumerated = &axis != &buffer.axes.back() && axis.loop && round - axis.extent <= round / 4
                          ? round
                          : axis.extent;
  }
  const auto boxesFor = [&](bool Access::*kind) {
    auto boxes = boxesOf(cellsOf(group, kind));
    for (Buffer::Box &box : boxes)
      box = map_to_vector<4>(buffer.axes, [&](const Buffer::Axis &axis) {
        const auto [first, last] = axis.loop ? box[*axis.loop] : box.back();
        return std::pair(first - axis.first, last - axis.first);
      });
    return boxes;
  };
  buffer.loaded = boxesFor(&Access::reads);
  buffer.stored = boxesFor(&Access::writes);
  layOut(buffer, schedule);
  return buffer;
}

uint64_t bytesOf(const Buffer &buffer) {
  uint64_t elements = 1;
  for (const Buffer::Axis &axis : buffer.axes)
    elements = std::max(elements, SaturatingMultiply(axis.pitch, axis.extent));
  return alignTo(std::min<uint64_t>(elements, UINT32_MAX) * buffer.group->size,
                 tuning::wideAccessBytes);
}

} // namespace

std::optional<unsigned> scopeOf(const ReferenceGroup &group, const LoopTree &tree) {
  if (!group.loop || !tree.loops[*group.loop].parent || group.writes() ||
      !runsWheneverTileDoes(*group.loop, tree))
    return group.loop;
  for (auto outer = tree.loops[*group.loop].parent; outer; outer = tree.loops[*outer].parent)
    if (group.movesAlong(*outer)) return group.loop;
  return std::nullopt;
}

int slideOf(const ReferenceGroup &group, unsigned loop, const LoopTree &tree) {
  if (!group.loop || group.writes() || scopeOf(group, tree) != group.loop ||
      group.strides[loop] != Polynomial(group.size) ||
      group.shifts(*group.loop) != std::pair<int64_t, int64_t>())
    return 0;
  const std::optional<Polynomial> &stride = group.strides[*group.loop];
  return stride == Polynomial(group.size) ? 1 : stride == Polynomial(-group.size) ? -1 : 0;
}

bool isAvailableForStaging(Value *value, const ReferenceGroup &group, const LoopTree &tree) {
  const auto *instruction = dyn_cast<Instruction>(value);
  const std::optional<unsigned> scope = scopeOf(group, tree);
  return !instruction ||
         (scope && tree.variationOf(value) == 0 && !tree.loops[*scope].loop->contains(instruction));
}

std::string stagingObstacle(const ReferenceGroup &group, const LoopTree &tree) {
  const Reference &first = group.members.front();
  const Address address = tree.subscripts().address(*first.access.pointer);
  if (is_contained(group.strides, std::nullopt) ||
      !canRecompute(*first.access.pointer, group, tree) ||
      !all_of(group.provisos, [&](const Polynomial &each) { return hasBoxMinimum(each, tree); }))
    return "its subscripts are not affine";
  if (group.loop && (!tree.loops[*group.loop].isUniform || !group.movesAlong(*group.loop)))
    return "its loop differs from one iteration to the next";
  // Each row and each column of a tile has an iteration, but not each place where they cross.
  if (count_if(enumerate(tree.nest.diagonal), [&](const auto &each) {
        return each.value() != 0 && group.movesAlong(each.index());
      }) > 1)
    return "it is accessed under a condition";
  const auto surelyRead = cellsOf(group, &Access::reads);
  for (const Reference &member : group.members) {
    const Instruction *instruction = member.access.instruction;
    if (!isa<LoadInst, StoreInst>(instruction) || instruction->isAtomic() ||
        (member.field - first.field) % group.size != 0 || !isPowerOf2_64(group.size) ||
        group.size > 8 || getLoadStoreAlignment(instruction) < group.size ||
        tree.subscripts().address(*member.access.pointer).base != address.base)
      return "its accesses are not plain numbers of one array";
    if (member.isConditional && (&member == &first || !surelyRead.contains(cellOf(member, group))))
      return "it is accessed under a condition";
  }
  if (group.hasRowPointers) {
    auto *row = dyn_cast<LoadInst>(address.base);
    const Address table = row ? tree.subscripts().address(row->getPointerOperand()) : Address();
    if (table.base != group.base) return "it lies behind two levels of pointers";
    // The members are all in one row, so what seems a shift to another is a long way along it.
    for (const auto [index, each] : enumerate(tree.loops))
      if (table.offset.value.slope(each.counter) != Polynomial(0) &&
          group.shifts(index).first != group.shifts(index).second)
        return "its accesses are too scattered";
  }
  if (boxesOf(surelyRead).size() > mostBoxes ||
      boxesOf(cellsOf(group, &Access::writes)).size() > mostBoxes)
    return "its accesses are too scattered";
  if ((group.writes() && !hasDistinctCells(group, tree)) || !keepsOrder(group, tree))
    return "another access may touch the same elements";
  return {};
}

uint64_t Buffer::cells() const {
  uint64_t product = 1;
  for (const Axis &axis : axes) product = SaturatingMultiply(product, axis.enumerated);
  return product;
}

int64_t Buffer::coordinateOf(const Reference &reference, const Axis &axis) const {
  return axis.loop ? reference.shift[*axis.loop] - axis.first
                   : (reference.field - group->fields().first) / group->size;
}

StagingPlan planStaging(const LoopTree &tree, const Schedule &schedule) {
  const NestSchedule &nest = schedule.nests.front();
  StagingPlan plan;
  plan.extents.assign(tree.loops.size(), 0);
  for (const auto [position, loop] : enumerate(nest.order)) {
    const unsigned threads = position == 0   ? schedule.block->vector
                             : position == 1 ? schedule.block->workers
                                             : 1;
    plan.extents[loop] =
        uint64_t{threads} * (position < nest.jams.size() ? nest.jams[position].count : 1);
  }
  for (const unsigned index : schedule.staged) {
    const ReferenceGroup &group = tree.groups[index];
    if (!group.loop) continue;
    // A chunk leaves room for its halo, so that the buffer's rows are as long as was asked.
    const uint64_t halo = group.shifts(*group.loop).second - group.shifts(*group.loop).first;
    uint64_t length = schedule.chunk - (halo <= schedule.chunk / 4 ? halo : 0);
    if (const auto count = tree.loops[*group.loop].count;
        count && (*count < length || !scopeOf(group, tree)))
      length = std::max<uint64_t>(*count, 1);
    uint64_t &extent = plan.extents[*group.loop];
    extent = extent == 0 ? length : std::min(extent, length);
  }
  // The buffers of one sequential loop are free for the next.
  std::map<std::optional<unsigned>, uint64_t> used;
  for (const unsigned index : schedule.staged) {
    Buffer &buffer =
        plan.buffers.emplace_back(bufferFor(tree.groups[index], tree, plan.extents, schedule));
    buffer.offset = std::exchange(used[buffer.scope], used[buffer.scope] + bytesOf(buffer));
  }
  const uint64_t ofTile = used[std::nullopt];
  for (Buffer &buffer : plan.buffers) {
    if (buffer.scope) buffer.offset += ofTile;
    plan.bytes = std::max(plan.bytes, buffer.offset + bytesOf(buffer));
  }
  return plan;
}

} // namespace offramp
