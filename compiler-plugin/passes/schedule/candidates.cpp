#include "passes/schedule/candidates.h"

#include "contract/stable_sort.h"
#include "passes/schedule/prefetch.h"
#include "passes/schedule/schedule_check.h"
#include "passes/schedule/staging_plan.h"
#include "passes/schedule/tuning.h"

using namespace llvm;

namespace offramp {
namespace {

/// The factors to try along a loop. A constant count offers its divisors.
SmallVector<unsigned> factorsFor(const TreeLoop &loop, unsigned most) {
  SmallVector<unsigned> factors;
  const bool isShort = loop.count && *loop.count <= uint64_t{4} * most;
  for (unsigned factor = 1; factor <= most; ++factor)
    if (isShort ? *loop.count % factor == 0 : isPowerOf2_32(factor)) factors.push_back(factor);
  return factors;
}

/// Enough for each thread to have a few lines' worth of loads in flight.
unsigned unrollFor(const CostModel &model, const NestSchedule &nest) {
  constexpr int64_t wantedBytes = 128;
  constexpr double longestBody = 400;
  // The back end's own choice would give such a loop more loads than it has registers for.
  constexpr size_t manyLoads = 20;
  int64_t bytes = 0;
  size_t loads = 0;
  for (const ReferenceGroup &group : model.tree.groups) {
    if (!group.loop || !group.reads()) continue;
    if (model.isStreamed(group)) bytes += group.size * nest.jammed();
    if (all_of(nest.order, [&](unsigned loop) { return group.movesAlong(loop); }))
      loads += nest.jammed();
  }
  if (bytes == 0 && loads >= manyLoads) return 1;
  if (bytes == 0 || model.workload.codeSize(nest) > longestBody) return 0;
  return bit_floor(static_cast<unsigned>(std::clamp<int64_t>(wantedBytes / bytes, 2, 8)));
}

unsigned widthFor(const LoopTree &tree) {
  constexpr unsigned lightBody = 64;
  int64_t smallest = tuning::wideAccessBytes;
  for (const Access &access : findStreams(tree))
    smallest = std::min(smallest, access.size.value_or(smallest));
  return costOf(tree.body).value_or(UINT_MAX) <= lightBody
             ? std::min<int64_t>(tuning::wideAccessBytes / smallest, 8)
             : 1;
}

struct Shape {
  Block block;
  std::array<Jam, jammedLoops> jams;
};

SmallVector<Shape> shapesFor(const LoopTree &tree, ArrayRef<unsigned> order) {
  const auto run = Jam::ofNeighbours;
  if (order.size() == 1)
    return {{{128}, {}},       {{256}, {}},      {{64}, {}},        {{32}, {}},
            {{128}, {Jam{2}}}, {{64}, {Jam{4}}}, {{128}, {Jam{4}}}, {{128}, {run(3)}},
            {{128}, {run(5)}}, {{128}, {run(9)}}};
  SmallVector<Shape> shapes{{{128, 1}, {}},
                            {{64, 2}, {}},
                            {{32, 4}, {}},
                            {{32, 1}, {}},
                            {{32, 8}, {Jam{}, Jam{4}}},
                            {{32, 8}, {Jam{2}, Jam{8}}},
                            {{32, 8}, {Jam{2}, Jam{4}}},
                            {{32, 4}, {run(3), run(8)}},
                            {{32, 4}, {run(3), run(4)}}};
  if (any_of(tree.groups,
             [&](const ReferenceGroup &group) { return slideOf(group, order[0], tree); }))
    shapes.push_back({{32, 4}, {run(9)}});
  if (order.size() > 2)
    append_range(shapes, ArrayRef<Shape>{{{32, 8}, {Jam{}, Jam{}, run(8)}},
                                         {{32, 4}, {Jam{}, run(4), run(4)}}});
  if (tree.loops.size() > order.size())
    append_range(shapes, ArrayRef<Shape>{{{16, 16}, {run(2), run(2)}},
                                         {{16, 16}, {run(4), run(4)}},
                                         {{16, 16}, {Jam{4, 2}, Jam{4, 2}}},
                                         {{16, 16}, {Jam{8, 4}, run(4)}},
                                         {{16, 16}, {Jam{8, 2}, Jam{4, 2}}},
                                         {{16, 16}, {Jam{8, 4}, Jam{8, 4}}}});
  return shapes;
}

/// With a `tile` clause, a gang takes one of those tiles or a few whole ones.
SmallVector<Shape> obeyTile(SmallVector<Shape> shapes, const LoopTree &tree,
                            ArrayRef<unsigned> order) {
  const auto &tile = tree.nest.distribution.tile;
  if (tile.size() < 2 || tile[0] == 0 || tile[1] == 0) return shapes;
  if (order[0] + 1 != order.size() || order[1] + 2 != order.size()) return {};
  erase_if(shapes, [&](const Shape &shape) {
    return uint64_t{shape.block.vector} * shape.jams[0].count % tile[0] != 0 ||
           uint64_t{shape.block.workers} * shape.jams[1].count % tile[1] != 0;
  });
  if (tile[0] % tuning::warpSize == 0 && tile[1] % 8 == 0)
    shapes.push_back(
        {{tuning::warpSize, 8},
         {Jam{static_cast<unsigned>(tile[0] / tuning::warpSize)}, Jam::ofNeighbours(tile[1] / 8)}});
  return shapes;
}

/// The contiguous order, and those that put second a loop along which some group is contiguous.
SmallVector<SmallVector<unsigned, 3>> ordersFor(const LoopTree &tree) {
  SmallVector<SmallVector<unsigned, 3>> orders{contiguousOrder(tree)};
  for (size_t position = 2; position < orders.front().size(); ++position) {
    SmallVector<unsigned, 3> order = orders.front();
    const unsigned loop = order[position];
    std::rotate(order.begin() + 1, order.begin() + position, order.begin() + position + 1);
    if (any_of(tree.groups, [&](const ReferenceGroup &group) {
          return std::abs(group.usualStride(loop)) <= static_cast<double>(2 * group.size);
        }))
      orders.push_back(order);
  }
  return orders;
}

/// Whether the threads of a tile read the same elements of the group in a sequential loop, or as
/// neighbours along the lanes.
bool isReused(const ReferenceGroup &group, const NestSchedule &nest, const LoopTree &tree) {
  constexpr int64_t wideHalo = 4;
  const ArrayRef<unsigned> mapped = ArrayRef(nest.order).take_front(2);
  const size_t moving = count_if(mapped, [&](unsigned loop) { return group.movesAlong(loop); });
  const auto [first, last] = group.shifts(nest.order.front());
  return !group.writes() &&
         ((group.loop && moving == 1 && mapped.size() == 2) || last - first >= wideHalo ||
          (slideOf(group, nest.order.front(), tree) != 0 && nest.jammed() == nest.jams[0].count));
}

} // namespace

SmallVector<unsigned, 3> contiguousOrder(const LoopTree &tree) {
  auto order = to_vector<3>(reverse(seq(tree.nest.depth)));
  if (tree.nest.distribution.hasSiblings || tree.nest.distribution.chunk != 0) return order;
  // Scattered stores cost the most. Beyond that, larger strides go outwards.
  const auto costAlong = [&](unsigned loop) {
    std::pair<double, double> cost;
    for (const ReferenceGroup &group : tree.groups) {
      const double stride =
          group.usualStrides[loop] ? std::abs(group.usualStride(loop)) : tuning::usualSize;
      const auto accesses = static_cast<double>(group.members.size());
      const auto [firstField, lastField] = group.fields();
      if (stride > static_cast<double>(lastField - firstField + group.size))
        cost.first += accesses * (stride <= tuning::sectorBytes ? 1 : 2) * (group.writes() ? 2 : 1);
      cost.second += accesses * stride;
    }
    return cost;
  };
  stableSort(order, [&](unsigned a, unsigned b) { return costAlong(a) < costAlong(b); });
  // Behind the lanes' loop, only the distances count.
  if (order.size() > 2)
    stableSort(drop_begin(order),
               [&](unsigned a, unsigned b) { return costAlong(a).second < costAlong(b).second; });
  return order;
}

bool isStagedWhole(const Schedule &schedule, const LoopTree &tree) {
  return any_of(schedule.staged, [&](unsigned index) {
    const ReferenceGroup &group = tree.groups[index];
    return group.loop && !scopeOf(group, tree) && !tree.loops[*group.loop].count;
  });
}

std::vector<NestSchedule> jammedCandidates(const CostModel &model, bool maySpanGrid) {
  const LoopTree &tree = model.tree;
  const Distribution &distribution = tree.nest.distribution;
  NestSchedule plain;
  plain.order = contiguousOrder(tree);
  const size_t depth = plain.order.size();
  const auto loopAt = [&](size_t position) -> const TreeLoop & {
    return tree.loops[plain.order[position]];
  };
  // Short rows would leave the lanes of a grid idle.
  const bool isGrid =
      maySpanGrid && depth > 1 && loopAt(0).count.value_or(UINT64_MAX) >= tuning::warpSize;
  if (depth == 1 && distribution.gangDimension) plain.widened = widthFor(tree);

  const auto factorsAt = [&](size_t position, unsigned most) {
    return position < depth && tree.canJam() && !tree.groups.empty()
               ? factorsFor(loopAt(position), most)
               : SmallVector<unsigned>{1};
  };
  // The lanes of an inner loop have only a few iterations each, and a jam is of use only whole.
  const unsigned mostAlongLine = distribution.gangDimension ? 16 : loopAt(0).count ? 8 : 4;
  const bool isTiny = loopAt(0).count.value_or(UINT64_MAX) <= 4;
  // The third loop of a contraction is often a few channels, which would fill no longer jam.
  const unsigned mostAlongThird =
      depth > 2 && tree.loops.size() > depth && !loopAt(2).count ? 4 : 8;
  SmallVector<unsigned> rowLanes{128, 32};
  if (distribution.vectorLength != 0) rowLanes = {distribution.vectorLength};
  std::vector<NestSchedule> candidates;
  for (const unsigned lanes : isGrid ? rowLanes : SmallVector<unsigned>{0})
    for (const unsigned first : factorsAt(0, depth == 1 ? mostAlongLine : isGrid || isTiny ? 4 : 1))
      for (const unsigned second : factorsAt(1, 16))
        for (const unsigned third : factorsAt(2, mostAlongThird))
          for (const unsigned fourth : factorsAt(3, isGrid ? 1 : 8)) {
            NestSchedule &nest = candidates.emplace_back(plain);
            nest.gridLanes = lanes;
            nest.jams = {depth > 1 && !isGrid ? Jam::ofNeighbours(first) : Jam{first},
                         Jam::ofNeighbours(second), Jam::ofNeighbours(third),
                         Jam::ofNeighbours(fourth)};
            nest.unroll = unrollFor(model, nest);
            // A launch has a thread for each wide access, which a jam must not leave idle.
            const bool fitsLaunch = nest.widened == 1 || first == 1 || first == nest.widened ||
                                    (!tree.nest.reductions.empty() && first <= 2 * nest.widened);
            if (nest.jammed() > tuning::warpSize || !fitsLaunch) candidates.pop_back();
          }
  stableSort(candidates,
             [](const NestSchedule &a, const NestSchedule &b) { return a.jammed() < b.jammed(); });
  return candidates;
}

std::vector<Schedule> tiledCandidates(const CostModel &model, ArrayRef<unsigned> stageable,
                                      ArrayRef<unsigned> required) {
  const LoopTree &tree = model.tree;
  std::vector<Schedule> candidates;
  for (const auto &order : ordersFor(tree))
    for (const Shape &shape : obeyTile(shapesFor(tree, order), tree, order)) {
      Schedule schedule;
      schedule.nests = {NestSchedule{order, shape.jams}};
      schedule.block = shape.block;
      const NestSchedule &nest = schedule.nests.front();
      std::vector<SmallVector<unsigned, 2>> tried(1);
      // What is reused, what is also scattered by a store, and what is scattered at all.
      for (const auto &[reused, stores, loads] : {std::tuple(true, false, false),
                                                  {false, true, false},
                                                  {false, true, true},
                                                  {true, true, true}}) {
        schedule.staged = to_vector<2>(make_filter_range(stageable, [&](unsigned index) {
          const ReferenceGroup &group = tree.groups[index];
          return is_contained(required, index) || (reused && isReused(group, nest, tree)) ||
                 ((group.writes() ? stores : loads) && model.isScattered(group, nest, schedule));
        }));
        // Runs scatter the accesses, which only reuse along them makes up for.
        const bool reuses = any_of(schedule.staged, [&](unsigned index) {
          return isReused(tree.groups[index], nest, tree);
        });
        if (is_contained(tried, schedule.staged) || (nest.jams[0].run > 1 && !reuses)) continue;
        tried.push_back(schedule.staged);
        const bool hasChunks = any_of(
            schedule.staged, [&](unsigned index) { return tree.groups[index].loop.has_value(); });
        for (const unsigned chunk : hasChunks ? isStagedWhole(schedule, tree)
                                                    ? SmallVector<unsigned>{32, 64}
                                                    : SmallVector<unsigned>{16, 32, 8, 64}
                                              : SmallVector<unsigned>{0}) {
          candidates.push_back(schedule);
          candidates.back().chunk = chunk;
        }
      }
    }
  return candidates;
}

bool jamResults(NestSchedule &results, const LoopTree &tree) {
  constexpr uint64_t side = 4;
  if (results.order.size() < 2) return false;
  for (const size_t position : {0, 1}) {
    const unsigned loop = results.order[position], other = results.order[1 - position];
    if (none_of(tree.groups, [&](const ReferenceGroup &group) {
          return group.loop && group.movesAlong(other) && !group.movesAlong(loop);
        }))
      return false;
    results.jams[position] =
        Jam::ofNeighbours(std::clamp<uint64_t>(tree.loops[loop].count.value_or(side), 1, side));
  }
  return results.jammed() > 1;
}

unsigned addPrefetching(Schedule &schedule, const CostModel &model, unsigned most) {
  NestSchedule &nest = schedule.nests.front();
  std::map<unsigned, unsigned> words;
  for (const Prefetch &each : findPrefetches(model.tree)) {
    if (!model.isStreamed(*each.group) || model.isScattered(*each.group, nest, schedule)) return 0;
    // The address of an element that is stored again lasts too.
    if (!each.source)
      words[*each.group->loop] += divideCeil(each.group->size, 4) + (each.group->writes() ? 2 : 0);
  }
  if (words.empty()) return 0;
  const unsigned widest = *max_element(make_second_range(words));
  nest.jams = {};
  nest.prefetch = bit_floor(std::min(
      {most, tuning::mostPrefetchedWords / widest,
       static_cast<unsigned>(tuning::mostUnrolledInstructions / model.workload.codeSize(nest))}));
  // ptxas needs twice the words, or it spills.
  return nest.prefetch > 1 ? 2 * widest * nest.prefetch : 0;
}

bool sharesShortRuns(const PieceForms &forms) {
  constexpr uint64_t longestRun = 32;
  const LoopTree &tree = *forms.thread->soleTree();
  const auto isShort = [&](const PieceForm::Entry &entry) {
    return !entry.tree || entry.tree->loops[0].count.value_or(UINT64_MAX) <= longestRun;
  };
  return tree.loops.size() > tree.nest.depth && all_of(drop_begin(forms.lanes.nests), isShort) &&
         all_of(tree.groups, [&](const ReferenceGroup &group) {
           return !group.loop || !group.movesAlong(*group.loop) ||
                  none_of(seq(tree.nest.depth),
                          [&](unsigned loop) { return group.movesAlong(loop); });
         });
}

NestSchedule cpuCandidate(const CostModel &model) {
  const LoopTree &tree = model.tree;
  NestSchedule nest;
  nest.order = contiguousOrder(tree);
  const unsigned fastest = nest.order.front();
  const auto isContiguous = [](const ReferenceGroup &group, unsigned loop) {
    return group.strides[loop] == Polynomial(group.size);
  };
  const auto lineOf = [](const ReferenceGroup &group) {
    return Jam::ofNeighbours(std::clamp<int64_t>(tuning::cpuLineBytes / group.size, 8, 16));
  };
  const auto inLoops = make_filter_range(
      tree.groups, [](const ReferenceGroup &group) { return group.loop.has_value(); });
  if (inLoops.empty()) {
    // A thread that takes a line's worth of rows at once uses all of each line that it crosses.
    for (const ReferenceGroup &group : tree.groups)
      if (nest.order.size() > 1 && std::abs(group.usualStride(fastest)) > tuning::cpuLineBytes &&
          isContiguous(group, nest.order[1]))
        nest.jams[1] = lineOf(group);
    return nest;
  }
  // The vectoriser widens only innermost loops, but it packs jammed iterations too.
  if (any_of(inLoops, [&](const ReferenceGroup &group) {
        return group.writes() && !isContiguous(group, fastest);
      })) {
    nest.jams[0] = Jam::ofNeighbours(tuning::cpuJammedRows);
    return nest;
  }
  nest.jams[0] = Jam::ofNeighbours(8);
  for (const ReferenceGroup &group : inLoops) {
    if (!isContiguous(group, fastest)) continue;
    nest.jams[0] = lineOf(group);
    if (nest.order.size() > 1 && !group.movesAlong(nest.order[1]))
      nest.jams[1] = Jam::ofNeighbours(tuning::cpuJammedRows);
  }
  return nest;
}

} // namespace offramp
