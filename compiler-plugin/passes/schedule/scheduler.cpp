#include "passes/schedule/scheduler.h"

#include "contract/stable_sort.h"
#include "passes/ir/slice.h"
#include "passes/schedule/atomics.h"
#include "passes/schedule/candidates.h"
#include "passes/schedule/prefetch.h"
#include "passes/schedule/private_reach.h"
#include "passes/schedule/staging_plan.h"
#include "passes/schedule/tuning.h"

#include <llvm/Support/FormatVariadic.h>
#include <set>

using namespace llvm;

namespace offramp {
namespace {

using Inner = Schedule::Inner;
using Atomics = Schedule::Atomics;
using Demand = Choice::Demand;

/// Of each kind, for --offramp-schedule=all.
constexpr size_t mostListed = 8;

struct Weighed {
  Schedule schedule;
  Estimate estimate;

  double time() const { return estimate.time(); }
};

class Scheduler {
public:
  explicit Scheduler(const SchedulingRequest &request)
      : request(request), context(request.context), forms(context.forms),
        listsAll(request.forced == "all" && request.isHot) {}

  Choices run() {
    if (context.target.isGpu())
      chooseForGpu();
    else
      chooseForCpu();
    if (listsAll)
      result.choices.insert(result.choices.begin(), listed.begin(), listed.end());
    else if (!request.forced.empty() && request.isHot)
      force(cantFail(parseSchedule(request.forced)));
    return std::move(result);
  }

private:
  bool isLegal(const Schedule &schedule) const { return checkSchedule(schedule, context).empty(); }

  const CostModel &modelOf(const LoopTree &tree) {
    return models.try_emplace(&tree, tree).first->second;
  }

  /// One iteration at a time, in the order of memory.
  Schedule plain(Inner inner) const {
    Schedule schedule;
    schedule.inner = inner;
    for (const PieceForm::Entry &entry : forms.find(inner)->nests)
      schedule.nests.push_back({entry.tree ? contiguousOrder(*entry.tree)
                                           : to_vector<3>(reverse(seq(entry.nest->depth))),
                                {}});
    return schedule;
  }

  static Choice choiceOf(const Weighed &weighed) {
    const Estimate &e = weighed.estimate;
    Choice choice{weighed.schedule, static_cast<unsigned>(e.registers), false, Demand::None, {}};
    if (e.threads != 0)
      choice.estimate = formatv(
          "{0:f1} cycles: issue {1:f1}, level 1 {2:f1}, level 2 {3:f1}, memory {4:f1}; {5:f0} "
          "registers, {6:f0} threads, {7:f0} bytes in flight",
          e.time(), e.issue, e.level1, e.level2, e.memory, e.registers, e.threads, e.bytesInFlight);
    return choice;
  }

  void list(const Weighed &weighed) {
    if (!listsAll || !isLegal(weighed.schedule) ||
        std::ranges::count(listed, weighed.schedule, &Choice::schedule) != 0)
      return;
    listed.push_back(choiceOf(weighed));
    listed.back().isForced = true;
  }

  void listBest(std::vector<Weighed> all) {
    stableSort(all, [](const Weighed &a, const Weighed &b) { return a.time() < b.time(); });
    // The best few, and then ever fewer of the rest, so that the list is varied.
    for (size_t index = 0, taken = 0; index < all.size() && taken < mostListed;
         index += taken++ < 3 ? 1 : taken - 2)
      list(all[index]);
  }

  void take(const Weighed &weighed, Demand demand = Demand::None) {
    assert(isLegal(weighed.schedule));
    list(weighed);
    result.choices.emplace_back(choiceOf(weighed)).demand = demand;
  }

  void takeIfLegal(const Weighed &weighed) {
    if (isLegal(weighed.schedule)) take(weighed);
  }

  bool fits(const CostModel &model, const NestSchedule &nest, const Estimate &estimate) const {
    constexpr unsigned coldJam = 4;
    constexpr double coldSize = 128;
    const double size = model.workload.codeSize(nest);
    return nest.jammed() == 1 ||
           (estimate.registers <= tuning::mostRegisters && size <= tuning::mostJammedInstructions &&
            model.workload.privateBytes == 0 &&
            (request.isHot || (nest.jammed() <= coldJam && size <= coldSize)));
  }

  /// The best schedule of a form for any block.
  Weighed bestJammed(Inner inner, unsigned mostRegisters = tuning::mostRegisters) {
    const PieceForm &form = *forms.find(inner);
    Weighed best{plain(inner), {}};
    for (const auto [index, entry] : enumerate(form.nests)) {
      if (!entry.tree || entry.nest->distribution.split != Split::Threads) continue;
      const CostModel &model = modelOf(*entry.tree);
      std::vector<Weighed> all;
      for (const NestSchedule &nest :
           jammedCandidates(model, form.soleTree() && !context.hasFixedGangs)) {
        Schedule schedule = best.schedule;
        schedule.nests[index] = nest;
        if (!isLegal(schedule)) schedule.nests[index].widened = 1;
        if (!isLegal(schedule)) continue;
        Estimate estimate = model.estimate(nest, schedule);
        // A gang that also waits for barriers, or that must last, has fewer loads in flight.
        if (!form.soleTree() || !entry.nest->reductions.empty())
          estimate.bytesInFlight /= form.soleTree() ? 3 : 2;
        // An inner loop of one dimension has no reuse to gain, and one of loaded length is mostly
        // short.
        const bool isInnerLine = !entry.nest->distribution.gangDimension && nest.order.size() == 1;
        if (isInnerLine && nest.jammed() > 1 &&
            (estimate.registers > tuning::mostInnerRegisters ||
             !isFunctionOf(entry.call->getArgOperand(0), IsaPred<Argument>)))
          continue;
        const bool isModest = mostRegisters == tuning::mostRegisters || nest.jammed() == 1 ||
                              (estimate.registers <= mostRegisters && nest.jams[0].count == 1);
        if (isModest && fits(model, nest, estimate)) all.push_back({schedule, estimate});
      }
      const auto chosen = std::ranges::min_element(all, {}, &Weighed::time);
      const double registers = std::max(best.estimate.registers, chosen->estimate.registers);
      best = *chosen;
      best.estimate.registers = registers;
      list(all.front());
      if (index + 1 == form.nests.size()) listBest(all);
    }
    for (unsigned count = 1; listsAll && form.nests.size() > 2 && count <= 8; count *= 2) {
      Weighed even = best;
      for (NestSchedule &nest : drop_begin(even.schedule.nests)) nest.jams = {Jam{count}};
      list(even);
    }
    return best;
  }

  /// The legal tiles of the only nest, the best first.
  std::vector<Weighed> bestTiled(Inner inner, bool &isRequired) {
    const LoopTree *tree = forms.find(inner)->soleTree();
    if (!tree || !request.isHot) return {};
    const CostModel &model = modelOf(*tree);
    const Schedule direct = plain(inner);
    SmallVector<unsigned> stageable, required;
    for (const auto [index, group] : enumerate(tree->groups)) {
      const std::string name = sourceName(*group.base), obstacle = stagingObstacle(group, *tree);
      const bool isCached = is_contained(request.cached, name);
      if (obstacle.empty()) stageable.push_back(index);
      if (obstacle.empty() && isCached) required.push_back(index);
      if (!obstacle.empty() && isCached) obstacles[name] = obstacle;
      // Beside a sequential loop, a single access costs too little to mention.
      if (!obstacle.empty() && !isCached &&
          (group.loop || tree->loops.size() == tree->nest.depth) &&
          group.strides[direct.nests[0].order[0]] &&
          model.isScattered(group, direct.nests[0], direct))
        result.remarks.push_back("'" + name + "' is not staged in shared memory, because " +
                                 obstacle);
    }
    std::vector<Weighed> all;
    for (Schedule &schedule : stageable.empty() ? std::vector<Schedule>()
                                                : tiledCandidates(model, stageable, required)) {
      schedule.inner = inner;
      if (!isLegal(schedule)) continue;
      const Estimate estimate = model.estimate(schedule.nests.front(), schedule);
      if (fits(model, schedule.nests.front(), estimate)) all.push_back({schedule, estimate});
    }
    stableSort(all, [](const Weighed &a, const Weighed &b) { return a.time() < b.time(); });
    listBest(all);
    isRequired = !required.empty();
    for (const unsigned index : required)
      obstacles.try_emplace(sourceName(*tree->groups[index].base),
                            "staging it would be much slower");
    return all;
  }

  static uint64_t tileOf(const Weighed &tiled) {
    return uint64_t{tiled.schedule.block->threads()} * tiled.schedule.nests.front().jammed();
  }

  void takeTiled(ArrayRef<Weighed> tiled, double directTime, bool isRequired) {
    constexpr uint64_t largeTile = 4096, smallTile = 1024;
    const auto gains = [&](const Weighed &each) {
      return each.time() < (isRequired ? tuning::cacheLoss : tuning::stagingGain) * directTime;
    };
    if (tiled.empty() || !gains(tiled.front())) return;
    take(tiled.front());
    if (const Schedule &best = tiled.front().schedule;
        isStagedWhole(best, *forms.find(best.inner)->soleTree())) {
      const auto *longer = find_if(tiled, [&](const Weighed &each) {
        return each.schedule.chunk > best.chunk && each.schedule.staged == best.staged;
      });
      if (longer != tiled.end() && gains(*longer)) take(*longer);
      return;
    }
    const auto *smaller =
        find_if(tiled, [&](const Weighed &each) { return tileOf(each) <= largeTile; });
    if (smaller == tiled.end() || !gains(*smaller)) return;
    if (smaller != tiled.begin()) {
      result.choices.back().demand = Demand::ManyTiles;
      take(*smaller);
    }
    // Small or narrow products fill no large tile, and are too short for the jams of a direct one.
    const auto *smallest = find_if(tiled, [&](const Weighed &each) {
      return tileOf(each) <= smallTile && each.schedule.staged == smaller->schedule.staged &&
             each.schedule.block == smaller->schedule.block &&
             each.schedule.chunk <= tuning::warpSize;
    });
    if (tileOf(*smaller) <= smallTile || smallest == tiled.end() || smaller->schedule.chunk == 0 ||
        smallest->schedule.nests.front().jams[1].count == 1)
      return;
    result.choices.back().demand = Demand::SomeTiles;
    take(*smallest);
    hasSmallTiles = true;
  }

  void takeSplitProduct(Weighed split) {
    constexpr unsigned termsAtOnce = 4, mostRegisters = 128;
    const CostModel &model = modelOf(*forms.rolled);
    NestSchedule &results = split.schedule.nests.front(), &terms = split.schedule.nests.back();
    if (terms.order.size() != 1 || !jamResults(results, model.tree) || !fits(model, results, {}) ||
        model.estimate(results, {}).registers > mostRegisters)
      return;
    terms.unroll = termsAtOnce;
    split.estimate.registers = mostRegisters;
    takeIfLegal(split);
  }

  void takeSplit() {
    if (!forms.split) return;
    constexpr unsigned termsInFlight = 16, registers = 56;
    Weighed split{plain(forms.lanes.nests.front().nest->distribution.prefersLanesBelow
                            ? Inner::SplitRows
                            : Inner::SplitColumns),
                  {}};
    split.schedule.block = Block{context.target.gangThreads};
    if (forms.rolled) split.schedule.nests.front().order = contiguousOrder(*forms.rolled);
    NestSchedule &terms = split.schedule.nests.back();
    const LoopTree &tree = *forms.split->nests.back().tree;
    if (terms.order.size() == 1 && tree.loops[0].count.value_or(UINT64_MAX) <
                                       tuning::leastTermsPerThread * tuning::leastTermsPerThread)
      return;
    takeSplitProduct(split);
    for (unsigned count = termsInFlight;
         terms.order.size() == 1 && terms.jammed() == 1 && count > 1; count /= 2) {
      terms.jams[0] = {count};
      if (modelOf(tree).estimate(terms, {}).registers > registers) terms.jams[0] = {};
    }
    split.estimate.registers = registers;
    takeIfLegal(split);
  }

  std::optional<Weighed> prefetching(Weighed weighed, unsigned most) {
    Schedule &schedule = weighed.schedule;
    const CostModel &model = modelOf(*forms.find(schedule.inner)->soleTree());
    const unsigned added = addPrefetching(schedule, model, most);
    if (added == 0 || !isLegal(schedule)) return std::nullopt;
    weighed.estimate.registers = model.estimate(schedule.nests.front(), schedule).registers + added;
    return weighed;
  }

  /// A few long recurrences cannot be shared out, as sums can. So each thread must have many loads
  /// in flight.
  void takePrefetching(Weighed &general, const LoopTree &tree) {
    const auto isLong = [](const TreeLoop &each) {
      return each.loop && each.count.value_or(UINT64_MAX) >= 2 * tuning::mostPrefetched;
    };
    if (forms.split || none_of(tree.loops, isLong)) return;
    const auto deep = prefetching(general, tuning::mostPrefetched);
    if (!deep) return;
    take(*deep, Demand::FewIterations);
    // Nor can the back end move a load past the stores to its own array.
    if (general.schedule.nests.front().jammed() == 1 &&
        any_of(findPrefetches(tree), [](const Prefetch &each) { return each.group->writes(); }))
      general = prefetching(general, tuning::usualPrefetched).value_or(general);
  }

  /// The schedules for a single nest whose trouble is its atomics or its private arrays.
  void takeSpecial(Weighed &general) {
    const LoopTree *tree = forms.find(general.schedule.inner)->soleTree();
    Weighed special = general;
    if (context.hasHistogram) {
      special.schedule.atomics = Atomics::Histogram;
      // The model does not see contention, which outweighs what the earlier choices gain.
      if (isLegal(special.schedule)) {
        take(special);
        std::ranges::rotate(result.choices, result.choices.end() - 1);
      }
    }
    if (!tree || !request.isHot) return;
    const NestSchedule nest = general.schedule.nests.front();
    if (!findCounters(*tree).empty()) {
      special = {plain(general.schedule.inner), {}};
      special.schedule.atomics = Atomics::Counter;
      special.schedule.block = nest.order.size() == 1 ? Block{256} : Block{32, 8};
      for (const unsigned count : {8U, 4U, 2U, 1U}) {
        special.schedule.nests.front().jams[nest.order.size() == 1 ? 0 : 1] = {count};
        if (modelOf(*tree).estimate(special.schedule.nests.front(), {}).registers <= 64) break;
      }
      takeIfLegal(special);
    }
    // The back end unrolls short loops, and then keeps small arrays in registers.
    const bool mayUnroll = all_of(tree->loops, [](const TreeLoop &each) {
      return !each.loop || !each.loop->isInnermost() ||
             each.count.value_or(UINT64_MAX) <= tuning::mostUnrolledIterations;
    });
    const uint64_t leastShared = tuning::leastSharedPrivateBytes * (mayUnroll ? 2 : 1);
    if (const auto bytes = modelOf(*tree).workload.privateBytes;
        !bytes ||
        (*bytes >= leastShared &&
         (*bytes <= tuning::mostSharedPrivateBytes ||
          canShortenPrivates(*tree, *forms.find(general.schedule.inner)->nests.front().call)))) {
      special = {general.schedule, {}};
      special.schedule.nests.front().gridLanes = 0;
      special.schedule.sharesPrivates = true;
      special.schedule.block = Block{tuning::warpSize};
      takeIfLegal(special);
    }
    takePrefetching(general, *tree);
    if (!findRuns(*tree, nest.order.front()).empty()) combineRuns(general, *tree);
  }

  void combineRuns(Weighed &general, const LoopTree &tree) {
    // A deposit on four cells took 272 us with runs of 4, 210 with 8, and 308 with 16.
    constexpr unsigned threadRun = 8;
    constexpr double longestBody = 160, runRegisters = 56;
    list(general);
    general.schedule.atomics = Atomics::Runs;
    list(general);
    Weighed inRuns = general;
    inRuns.estimate.registers = std::max(inRuns.estimate.registers, runRegisters);
    NestSchedule &nest = inRuns.schedule.nests.front();
    const double size = modelOf(tree).workload.codeSize({});
    if (nest.order.size() != 1 || size > longestBody) return;
    for (const unsigned widened : {1U, threadRun}) {
      nest.jams[0] = Jam::ofNeighbours(threadRun);
      nest.widened = widened;
      list(inRuns);
      if (isLegal(inRuns.schedule)) general = inRuns;
    }
  }

  /// The schedules that keep the inner loops in one thread, although their accesses suit lanes.
  void takeInThreads(const Weighed &direct, ArrayRef<Weighed> tiled, bool isCached) {
    const LoopTree &tree = *forms.thread->soleTree();
    if (modelOf(tree).workload.privateBytes != 0) return;
    const double inThreads =
        std::min(direct.time(), tiled.empty() ? HUGE_VAL : tiled.front().time());
    const double inLanes = modelOf(*forms.rolled).estimateLanesInside().time();
    const bool gains = inThreads < tuning::threadGain * inLanes;
    const bool isShort =
        tree.loops.size() > tree.nest.depth &&
        all_of(drop_begin(tree.loops, tree.nest.depth), [&](const TreeLoop &each) {
          return each.isUniform && each.count.value_or(0) <= longestShortLoop(tree) &&
                 isFunctionOf(tree.facts().counted(*each.loop)->count, IsaPred<Argument>);
        });
    // Tiles serve short loops better only if a jam finds reuse too.
    const bool prefersTiles = gains && direct.schedule.nests.front().jammed() > 1;
    if (isShort && !prefersTiles)
      take(gains ? direct : Weighed{plain(Inner::Thread), {}}, Demand::ShortLoops);
    // Neighbouring iterations tend to gather neighbouring elements at the same step.
    const bool gathers = any_of(tree.groups, [](const ReferenceGroup &group) {
      return group.loop && !group.usualStrides[*group.loop];
    });
    const size_t first = result.choices.size();
    if (gains || gathers) takeTiled(tiled, direct.time(), isCached);
    if (gains && direct.time() < inLanes && !hasSmallTiles)
      take(direct);
    else if (isShort && prefersTiles)
      take(bestJammed(Inner::Thread, tuning::mostInnerRegisters), Demand::ShortLoops);
    for (Choice &choice : drop_begin(result.choices, first))
      if (choice.demand == Demand::None) choice.demand = Demand::ManyIterations;
  }

  /// `wholeTime` is that of the best schedule which keeps the tests of the boundary.
  void takeInterior(double wholeTime) {
    if (!forms.interior || !request.isHot) return;
    const size_t remarks = result.remarks.size();
    const Weighed direct = bestJammed(Inner::Interior);
    bool isCached = false;
    const std::vector<Weighed> tiled = bestTiled(Inner::Interior, isCached);
    result.remarks.resize(remarks);
    const double worst = tuning::interiorGain * wholeTime;
    if (!tiled.empty() &&
        tiled.front().time() < (isCached ? tuning::cacheLoss * direct.time()
                                         : std::min(worst, tuning::stagingGain * direct.time())))
      take(tiled.front(), Demand::ManyTiles);
    if (direct.time() < worst)
      take(direct,
           direct.schedule.nests.front().jammed() > 1 ? Demand::WholeJams : Demand::ManyIterations);
  }

  /// No other form shares a load between iterations, as each tests the diagonal by itself.
  void takeTriangle() {
    if (!forms.triangle) return;
    const size_t remarks = result.remarks.size();
    bool isCached = false;
    const std::vector<Weighed> tiled = bestTiled(Inner::Triangle, isCached);
    result.remarks.resize(remarks);
    const Schedule direct = plain(Inner::Triangle);
    const double time =
        modelOf(*forms.triangle->soleTree()).estimate(direct.nests.front(), direct).time();
    takeTiled(tiled, time / 2, isCached);
  }

  void chooseForGpu() {
    const Inner inner = forms.thread ? Inner::Thread : Inner::Lanes;
    Weighed general = bestJammed(inner);
    bool isCached = false;
    const std::vector<Weighed> tiled = bestTiled(inner, isCached);
    takeSplit();
    takeTriangle();
    takeInterior(std::min(general.time(), tiled.empty() ? HUGE_VAL : tiled.front().time()));
    if (forms.thread && forms.lanes.nests.front().nest->distribution.prefersLanesBelow) {
      takeInThreads(general, tiled, isCached);
      result.remarks.clear();
      general = bestJammed(Inner::Lanes);
    } else {
      if (forms.thread && !forms.split && forms.lanes.nests.size() > 1)
        take(bestJammed(Inner::Lanes), Demand::LongLoops);
      else if (forms.thread && listsAll)
        bestJammed(Inner::Lanes);
      takeTiled(tiled, general.time(), isCached);
    }
    takeSpecial(general);
    // A kernel that decides on a jam of its fourth loop by itself took 218 us, against 190.
    const bool isDeep =
        !general.schedule.nests.empty() && general.schedule.nests.front().jams.back().count > 1;
    if ((general.estimate.registers > tuning::mostAdaptiveRegisters || isDeep) &&
        general.schedule.atomics == Atomics::Plain && !context.hasFixedGangs &&
        forms.find(general.schedule.inner)->soleTree() &&
        general.schedule.nests.front().jammed() > 1) {
      // Small tiles serve as well, unless a short third loop rules them out.
      if (!hasSmallTiles || general.schedule.nests.front().order.size() > 2)
        take(general, Demand::WholeJams);
      general = bestJammed(inner, tuning::mostInnerRegisters);
    }
    take(general);
    tellOfCache();
  }

  /// Says which of the arrays that `cache` names pass through no shared memory.
  void tellOfCache() {
    std::set<std::string> unstaged;
    for (const PieceForm::Entry &entry : forms.lanes.nests)
      for (const ReferenceGroup &group :
           entry.tree ? ArrayRef(entry.tree->groups) : ArrayRef<ReferenceGroup>())
        if (const std::string name = sourceName(*group.base); is_contained(request.cached, name))
          unstaged.insert(name);
    for (const Choice &choice : result.choices)
      for (const unsigned group : choice.schedule.staged)
        unstaged.erase(
            sourceName(*forms.find(choice.schedule.inner)->soleTree()->groups[group].base));
    for (const std::string &name : unstaged)
      result.remarks.push_back(
          "'cache' leaves '" + name + "' where it is, because " +
          obstacles
              .try_emplace(name,
                           "only a nest that gives each iteration one thread has tiles to stage")
              .first->second);
  }

  Weighed bestOnCpu(Inner inner) {
    Weighed general{plain(inner), {}};
    list(general);
    for (const auto [index, entry] : enumerate(forms.find(general.schedule.inner)->nests)) {
      if (!entry.tree || !request.isHot) continue;
      const CostModel &model = modelOf(*entry.tree);
      Schedule jammed = general.schedule;
      const NestSchedule &nest = jammed.nests[index] = cpuCandidate(model);
      const bool hasDivergentLoops =
          any_of(entry.tree->loops, [](const TreeLoop &each) { return !each.isUniform; });
      if (!hasDivergentLoops && model.workload.privateBytes == 0 &&
          model.workload.codeSize(nest) <= tuning::mostCpuJammedInstructions && isLegal(jammed))
        general.schedule = jammed;
    }
    return general;
  }

  void chooseForCpu() {
    const bool inThreads =
        forms.thread &&
        (!forms.lanes.nests.front().nest->distribution.prefersLanesBelow || sharesShortRuns(forms));
    const Weighed general = bestOnCpu(inThreads ? Inner::Thread : Inner::Lanes);
    // The vectoriser gives up on a body that tests the boundary, or gathers its elements.
    if (forms.interior) take(bestOnCpu(Inner::Interior));
    Weighed histogram = general;
    histogram.schedule.atomics = Atomics::Histogram;
    takeIfLegal(histogram);
    take(general);
  }

  /// The nests that the text leaves out, and the orders, are as they would be anyway.
  void force(Schedule schedule) {
    if (forms.find(schedule.inner)) {
      const Schedule defaults = plain(schedule.inner);
      if (defaults.nests.empty()) return;
      schedule.nests.resize(std::max(schedule.nests.size(), defaults.nests.size()));
      for (const auto [nest, usual] : zip(schedule.nests, defaults.nests))
        if (nest.order.empty()) nest.order = usual.order;
    }
    if (const std::string reason = checkSchedule(schedule, context); !reason.empty())
      return result.remarks.push_back("the forced schedule is not legal here: " + reason);
    Choice choice{schedule, 0, true, Demand::None, {}};
    for (const auto [nest, entry] : zip(schedule.nests, forms.find(schedule.inner)->nests))
      if (entry.tree && context.target.isGpu() && !schedule.isSplit())
        choice.registers = std::max(
            choice.registers,
            static_cast<unsigned>(modelOf(*entry.tree).estimate(nest, schedule).registers));
    result.choices.insert(result.choices.begin(), choice);
  }

  const SchedulingRequest &request;
  const SchedulingContext &context;
  const PieceForms &forms;
  const bool listsAll;
  std::map<const LoopTree *, CostModel> models;
  std::vector<Choice> listed;
  /// Of the arrays that `cache` names.
  std::map<std::string, std::string> obstacles;
  bool hasSmallTiles = false;
  Choices result;
};

} // namespace

Choices chooseSchedules(const SchedulingRequest &request) { return Scheduler(request).run(); }

} // namespace offramp
