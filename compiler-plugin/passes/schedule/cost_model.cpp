#include "passes/schedule/cost_model.h"

#include "passes/schedule/atomics.h"
#include "passes/schedule/staging_plan.h"
#include "passes/schedule/tuning.h"

#include <cmath>
#include <llvm/ADT/SmallVectorExtras.h>

using namespace llvm;

namespace offramp {
namespace {

using namespace tuning;

/// The threads along each of the first loops of the order.
using Threads = std::array<unsigned, jammedLoops>;

Threads threadsOf(const LoopTree &tree, const NestSchedule &nest, const Schedule &schedule) {
  if (schedule.isTiled()) return {schedule.block->vector, schedule.block->workers, 1, 1};
  if (nest.gridLanes != 0)
    return {nest.gridLanes, usualGangThreads / std::min(nest.gridLanes, usualGangThreads), 1, 1};
  Threads threads{1, 1, 1, 1};
  unsigned left = usualGangThreads;
  for (const auto [loop, jam, along] : zip(nest.order, nest.jams, threads)) {
    along = std::clamp(static_cast<unsigned>(std::min(usualCountOf(loop, tree), 1e6)) / jam.count,
                       1U, left);
    left = divideCeil(left, along);
  }
  return threads;
}

/// What one access of a warp takes.
struct Request {
  double lines = 0;
  double sectors = 0;
  double addresses = 0;
};

Request requestOf(const ReferenceGroup &group, const NestSchedule &nest, const Threads &threads) {
  std::array<int64_t, warpSize> offsets{};
  for (unsigned lane = 0; lane < warpSize; ++lane) {
    unsigned rest = lane;
    for (const auto [loop, jam, along] : zip(nest.order, nest.jams, threads)) {
      offsets[lane] += static_cast<int64_t>(std::min(std::abs(group.usualStride(loop)), 1e15)) *
                       jam.run * (rest % along);
      rest /= along;
    }
    if (nest.order.size() > threads.size())
      offsets[lane] +=
          static_cast<int64_t>(std::abs(group.usualStride(nest.order[threads.size()]))) * rest;
  }
  sort(offsets);
  // Half of the warps are taken to start in the middle of a line, and of a sector.
  const auto distinct = [&](int64_t unit) {
    double count = 0;
    for (const int64_t start : {int64_t{0}, unit / 2})
      for (unsigned lane = 0; lane < warpSize; ++lane)
        count += lane == 0 || (offsets[lane] + start) / unit != (offsets[lane - 1] + start) / unit;
    return count / 2;
  };
  return {distinct(lineBytes), distinct(sectorBytes), distinct(1)};
}

/// The different elements that a thread's jammed iterations read, or write.
double cellsOf(const ReferenceGroup &group, bool Access::*kind, const NestSchedule &nest,
               const Threads &threads) {
  constexpr int64_t scale = 4099;
  SmallVector<int64_t, 64> cells;
  for (const Reference &member : group.usualMembers) {
    int64_t cell = member.field;
    for (const int64_t shift : member.shift)
      cell = static_cast<int64_t>(static_cast<uint64_t>(cell) * scale + shift);
    if (member.access.*kind) cells.push_back(cell);
  }
  double copies = 1;
  for (const auto [loop, jam, along] : zip(nest.order, nest.jams, threads)) {
    if (group.usualStrides[loop] == Polynomial(0)) continue;
    // Loads under a branch cannot be shared.
    if (!group.usualStrides[loop] ||
        any_of(group.usualMembers, std::mem_fn(&Reference::isConditional))) {
      copies *= jam.count;
      continue;
    }
    uint64_t unit = 1;
    for (size_t later = loop + 1; later < group.strides.size(); ++later) unit *= scale;
    const size_t own = cells.size();
    for (unsigned member = 1; member < jam.count; ++member)
      for (size_t index = 0; index < own; ++index)
        cells.push_back(static_cast<int64_t>(cells[index] + unit * jam.distance(member, along)));
    sort(cells);
    cells.erase(llvm::unique(cells), cells.end());
  }
  return copies * static_cast<double>(cells.size());
}

/// The registers that hold a dense window's rows between their uses. Jammed iterations take their
/// taps in step, so each row but one of the jam is loaded and still needed.
double carriedWordsOf(const ReferenceGroup &group, NestSchedule nest, const Threads &threads) {
  constexpr double denseUses = 4;
  const unsigned rows = nest.jams[1].run;
  const double words = std::max(static_cast<double>(group.size) / 4, 1.0);
  if (rows == 1 || group.loop) return 0;
  if (static_cast<double>(group.usualMembers.size()) * words <= smallWindowWords)
    return group.fields().first != group.fields().second
               ? liveRecordShare * words * cellsOf(group, &Access::reads, nest, threads)
               : 0;
  nest.jams[1] = {};
  const double window = cellsOf(group, &Access::reads, nest, threads);
  nest.jams[1] = Jam::ofNeighbours(2);
  const double row = cellsOf(group, &Access::reads, nest, threads) - window;
  return window < denseUses * row ? 0 : (rows - 1) * row * words;
}

/// The addresses of a thread's jammed iterations that lie no constant distance apart.
double rowsOf(const ReferenceGroup &group, const NestSchedule &nest) {
  double rows = 1;
  for (const auto [loop, jam] : zip(nest.order, nest.jams))
    if (const std::optional<Polynomial> &stride = group.strides[loop];
        group.movesAlong(loop) && (!stride || !stride->constant() || jam.run == 1))
      rows *= jam.count;
  return rows;
}

double recordBytes(const ReferenceGroup &group) {
  SmallVector<int64_t> fields = map_to_vector(group.usualMembers, std::mem_fn(&Reference::field));
  sort(fields);
  return static_cast<double>((llvm::unique(fields) - fields.begin()) * group.size);
}

/// How often the group reaches new elements in one iteration of the nest.
double freshRepeats(const ReferenceGroup &group, const LoopTree &tree) {
  double repeats = 1;
  for (auto loop = group.loop; loop; loop = tree.loops[*loop].parent)
    if (group.movesAlong(*loop) && !tree.slides(group, *loop)) repeats *= usualCountOf(*loop, tree);
  return repeats;
}

/// The bytes that a gang's tile brings from the second-level cache, for each of its iterations.
double footprintOf(const ReferenceGroup &group, const LoopTree &tree, const NestSchedule &nest,
                   const Threads &threads) {
  double share = 1, halo = 1;
  double run = recordBytes(group);
  SmallVector<std::pair<double, double>> axes;
  for (unsigned loop = 0; loop < tree.loops.size(); ++loop) {
    const size_t position = find(nest.order, loop) - nest.order.begin();
    double extent = loop < tree.nest.depth ? 1 : usualCountOf(loop, tree);
    if (position < std::min(threads.size(), nest.order.size()))
      extent = threads[position] * nest.jams[position].count;
    if (!group.movesAlong(loop)) {
      if (loop < tree.nest.depth) share /= extent;
      continue;
    }
    halo += static_cast<double>(group.shifts(loop).second - group.shifts(loop).first) / extent;
    axes.emplace_back(std::abs(group.usualStride(loop)), extent);
  }
  sort(axes);
  for (const auto &[stride, extent] : axes)
    if (stride <= run) run += stride * (extent - 1);
  const double waste = (run + sectorBytes - static_cast<double>(group.size)) / run;
  return recordBytes(group) * freshRepeats(group, tree) * share * halo * waste;
}

bool movesAlongNest(const ReferenceGroup &group, const LoopTree &tree) {
  return all_of(seq(tree.nest.depth), [&](unsigned loop) { return group.movesAlong(loop); });
}

/// The share of the nest's iterations that bring new elements of the group from memory. Those of a
/// short loop share theirs. A group that stays put along a long one is taken to stay in the cache.
double streamedShare(const ReferenceGroup &group, const LoopTree &tree) {
  double share = 1;
  bool movesFar = false;
  for (const unsigned loop : seq(tree.nest.depth)) {
    const bool isShort = tree.loops[loop].count.value_or(UINT64_MAX) <= mostUnrolledIterations;
    movesFar |= !isShort && group.movesAlong(loop);
    if (!group.movesAlong(loop)) share *= isShort ? 1 / usualCountOf(loop, tree) : 0;
  }
  return share == 1 || movesFar ? share : 0;
}

/// Sets the cycles for what must come from memory, or go there, whatever the schedule.
void addMemory(Estimate &estimate, const LoopTree &tree) {
  double loaded = 0, stored = 0;
  SmallPtrSet<const Value *, 8> read, written;
  for (const ReferenceGroup &group : tree.groups) {
    const double bytes =
        recordBytes(group) * freshRepeats(group, tree) * streamedShare(group, tree);
    if (bytes == 0) continue;
    if (group.reads() && (!group.loop || read.insert(group.base).second)) loaded += bytes;
    if (group.writes() && (!group.loop || written.insert(group.base).second)) stored += bytes;
  }
  estimate.memory = (loaded + stored) * warpSize / memoryBytesPerCycle;
  if (loaded != 0) estimate.loaded = loaded / (loaded + stored);
}

/// Adds up the cost of one thread's jammed iterations.
class Estimator {
public:
  Estimator(const CostModel &model, const NestSchedule &nest, const Schedule &schedule)
      : model(model), tree(model.tree), nest(nest), schedule(schedule),
        threads(threadsOf(tree, nest, schedule)),
        gang(schedule.block ? schedule.block->threads() : usualGangThreads) {
    if (schedule.isTiled()) plan = planStaging(tree, schedule);
  }

  Estimate run() {
    instructions = threadCost + model.workload.instructions(nest);
    if (nest.gridLanes == 0 && !schedule.isTiled())
      instructions += decodingCost * static_cast<double>(nest.order.size() - 1);
    double carriedWords = 0;
    for (const ReferenceGroup &group : tree.groups) {
      carriedWords += carriedWordsOf(group, nest, threads);
      const auto buffer = std::ranges::find(plan.buffers, &group, &Buffer::group);
      if (buffer == plan.buffers.end())
        addDirect(group);
      else
        addStaged(*buffer);
    }
    const double jammed = nest.jammed();
    result.issue = instructions / instructionsPerCycle / jammed;
    result.level1 /= jammed;
    result.level2 *= warpSize / level2BytesPerCycle;
    addMemory(result, tree);
    result.registers = baseRegisters + model.workload.registers(nest) +
                       std::max(std::min(heldWords, 48.0) / 2, std::min(stagedWords, 48.0));
    result.registers += 2 * std::max(walkedRows - freeRows, 0.0);
    if (carriedWords != 0)
      result.registers =
          std::max(result.registers, baseRegisters + model.workload.registers(nest) + carriedWords);
    double gangs = std::min({static_cast<double>(residentGangs), 1.0 * residentThreads / gang,
                             registerFile / (result.registers * gang)});
    if (plan.bytes != 0)
      gangs =
          std::min(gangs, static_cast<double>(sharedMemoryBytes) / static_cast<double>(plan.bytes));
    result.threads = std::max(std::floor(gangs), 1.0) * gang;
    result.bytesInFlight = threadBytes * result.threads;
    findOccupied();
    if (nest.gridLanes != 0 ||
        (schedule.isTiled() && nest.order.size() > 1 && nest.order.size() == tree.loops.size()))
      result.slowdown +=
          shortRow / (threads[0] * nest.jams[0].count) + threads[0] * nest.jams[0].count / usualRow;
    if (nest.gridLanes != 0 && nest.jams[0].count > 1) result.slowdown += spreadJamPrice;
    result.slowdown *=
        1 + (jamPrice + branchJamPrice * model.workload.branches) * std::log2(jammed);
    return result;
  }

private:
  void addDirect(const ReferenceGroup &group) {
    const Request request = requestOf(group, nest, threads);
    const double repeats = repeatsOf(group.loop, tree);
    const double loads = cellsOf(group, &Access::reads, nest, threads),
                 stores = cellsOf(group, &Access::writes, nest, threads);
    const auto size = static_cast<double>(group.size);
    // Neighbouring fields that all lanes read merge into wide loads.
    const double merged =
        request.addresses == 1 ? std::min(recordBytes(group), 1.0 * wideAccessBytes) / size : 1;
    instructions += repeats * (loads / merged + stores) * (recordBytes(group) > size ? 1.2 : 2);
    result.level1 += repeats * (loads / merged + stores) * request.lines * cachedLineCost;
    result.level2 += repeats * stores * request.sectors * sectorBytes / warpSize / nest.jammed();
    if (group.loop) walkedRows += rowsOf(group, nest);
    // Nothing waits for the answer to a blind addition.
    if (loads == 0 || isBlindAddition(group.members.front().access)) return;
    // The lines that scattered lanes walk along do not stay in the cache from one step to the next.
    const bool thrashes = group.loop && request.lines * 2 > warpSize && model.isStreamed(group);
    result.level2 += footprintOf(group, tree, nest, threads) * (thrashes ? 3 : 1);
    if (group.loop || tree.loops.size() == tree.nest.depth)
      heldWords += loads * std::max(size / 4, 1.0);
    if (group.loop.has_value() == (tree.loops.size() > tree.nest.depth))
      threadBytes += recordBytes(group) * streamedShare(group, tree) * nest.jammed() *
                     (group.loop ? std::max(nest.unroll, 2U) : 1);
  }

  void addStaged(const Buffer &buffer) {
    const ReferenceGroup &group = *buffer.group;
    const auto size = static_cast<double>(group.size);
    const bool slides = any_of(buffer.axes, std::mem_fn(&Buffer::Axis::slide));
    double width = 1;
    for (const auto [loop, jam] : zip(nest.order, nest.jams))
      if (!slides &&
          any_of(buffer.axes,
                 [&](const Buffer::Axis &axis) { return axis.loop == loop && axis.pitch == 1; }) &&
          isPowerOf2_32(jam.run) && buffer.scope)
        width = std::min(1.0 * jam.run, wideAccessBytes / size);
    double accesses = repeatsOf(group.loop, tree) / width *
                      (cellsOf(group, &Access::reads, nest, threads) +
                       cellsOf(group, &Access::writes, nest, threads));
    // The unrolled taps of a thread's neighbours share their cells. An even run meets in the banks.
    if (const double run = nest.jams[0].run; slides)
      accesses *=
          (run + chunkUnroll - 1) / (run * chunkUnroll) * (nest.jams[0].run & -nest.jams[0].run);
    instructions += accesses;
    result.level1 += accesses * std::max(1.0, requestOf(group, nest, threads).addresses * width *
                                                  size / lineBytes);

    const double copies =
        buffer.scope ? repeatsOf(group.loop, tree) / static_cast<double>(plan.extents[*group.loop])
                     : 1;
    const auto cells = static_cast<double>(divideCeil(buffer.cells(), gang));
    const double directions = !buffer.loaded.empty() + !buffer.stored.empty();
    double run = size;
    for (const Buffer::Axis &axis : buffer.axes)
      if (!axis.loop || std::abs(group.usualStride(*axis.loop)) <= run)
        run *= static_cast<double>(axis.extent);
    const double lines = std::max(warpSize * size / lineBytes + 0.5, 1.2 * warpSize * size / run);
    instructions += copies * directions * (cells * stagedCellCost + barrierCost);
    result.level1 +=
        copies * directions * cells * (lines + std::max(1.0, warpSize * size / lineBytes));
    result.level2 +=
        copies * directions * cells * size * (run + sectorBytes - size) / run / nest.jammed();
    stagedWords += buffer.loaded.empty() ? 0 : cells * size / 4;
    if (buffer.scope && group.writes())
      result.slowdown = std::max(result.slowdown, 1 + shortStoredRun / run);
    // A gang that computes, or waits at a barrier, has no loads in flight.
    if (!buffer.loaded.empty() && movesAlongNest(group, tree)) threadBytes += cells * size / 3;
  }

  /// Only constant counts are known to leave lanes idle.
  void findOccupied() {
    double blocks = 1;
    for (const auto [position, loop] : enumerate(nest.order)) {
      const std::optional<uint64_t> count = tree.loops[loop].count;
      const bool isMapped = position < threads.size();
      const uint64_t step =
          isMapped ? uint64_t{nest.jams[position].count} *
                         (nest.gridLanes != 0 || schedule.isTiled() ? threads[position] : 1)
                   : 1;
      if (count && *count != 0)
        result.occupied *= static_cast<double>(*count) / static_cast<double>(alignTo(*count, step));
      blocks *= std::ceil(usualCountOf(loop, tree) / static_cast<double>(step));
    }
    if (tree.nest.distribution.gangDimension || blocks > usualGangThreads) return;
    result.occupied *= blocks / std::max(std::exp2(std::ceil(std::log2(blocks))), 1.0 * warpSize);
    // A gang fetches its data and then works on it, so it takes many small gangs to keep memory
    // busy.
    result.slowdown = std::max(1.0, std::sqrt(blocks * residentGangs / residentThreads));
  }

  const CostModel &model;
  const LoopTree &tree;
  const NestSchedule &nest;
  const Schedule &schedule;
  const Threads threads;
  const unsigned gang;
  StagingPlan plan;
  Estimate result;
  double instructions = 0;
  /// Of the values that are loaded ahead of their use, and on their way to a buffer.
  double heldWords = 0;
  double stagedWords = 0;
  double threadBytes = 0;
  double walkedRows = 0;
};

} // namespace

double Estimate::time() const {
  const double waiting =
      bytesInFlight > 0 ? std::max(1.0, tuning::bytesInFlight * loaded / bytesInFlight) : 1;
  const double idle = std::max(1.0, busyThreads / threads) / occupied;
  // The resources overlap, but never perfectly.
  const auto cube = [](double cycles) { return cycles * cycles * cycles; };
  return slowdown *
         std::cbrt(cube(issue * idle) + cube(level1 * std::sqrt(idle) / std::sqrt(occupied)) +
                   cube(level2) + cube(memory * waiting));
}

Estimate CostModel::estimate(const NestSchedule &nest, const Schedule &schedule) const {
  return Estimator(*this, nest, schedule).run();
}

Estimate CostModel::estimateLanesInside() const {
  Estimate result;
  result.threads = residentThreads;
  addMemory(result, tree);
  double instructions = workload.instructions({});
  for (const auto [index, each] : enumerate(tree.loops)) {
    if (!each.loop || !each.loop->isInnermost()) continue;
    const double lanes = std::clamp(usualCountOf(index, tree) / 8, 4.0, 1.0 * warpSize);
    instructions += repeatsOf(each.parent, tree) * lanes * (threadCost + laneReductionCost);
  }
  for (const ReferenceGroup &group : tree.groups) {
    const auto size = static_cast<double>(group.size);
    const double stride = group.loop ? std::abs(group.usualStride(*group.loop)) : size;
    const double accesses = repeatsOf(group.loop, tree) * static_cast<double>(group.members.size());
    instructions += 2 * accesses;
    result.level1 +=
        accesses * std::clamp(stride * warpSize / lineBytes + 0.5, 1.0, 1.0 * warpSize);
    const bool isShared =
        none_of(seq(tree.nest.depth), [&](unsigned loop) { return group.movesAlong(loop); });
    if (!isShared && !group.usualMembers.empty())
      result.level2 += freshRepeats(group, tree) *
                       std::clamp(stride, size, std::max(recordBytes(group), 1.0 * sectorBytes)) *
                       warpSize / level2BytesPerCycle;
  }
  result.issue = instructions / instructionsPerCycle;
  return result;
}

bool CostModel::isScattered(const ReferenceGroup &group, const NestSchedule &nest,
                            const Schedule &schedule) const {
  const Request request = requestOf(group, nest, threadsOf(tree, nest, schedule));
  return request.sectors * sectorBytes >
         2.2 * std::max(request.addresses * static_cast<double>(group.size), 1.0 * sectorBytes);
}

bool CostModel::isStreamed(const ReferenceGroup &group) const {
  return movesAlongNest(group, tree) && freshRepeats(group, tree) == repeatsOf(group.loop, tree);
}

} // namespace offramp
