#include "passes/schedule/schedule_report.h"

#include <llvm/ADT/StringExtras.h>

using namespace llvm;

namespace offramp {
namespace {

std::string quoted(StringRef name) {
  return name.empty() ? "an unnamed loop" : ("'" + name + "'").str();
}

std::string levelsOf(const Nest &nest, const NestSchedule &schedule, unsigned loop) {
  const Distribution &shared = nest.distribution;
  SmallVector<std::string> words;
  if (shared.gangDimension) words.emplace_back("gang");
  if (shared.split == Split::Threads && schedule.order.front() == loop)
    words.emplace_back("vector");
  else if (shared.split == Split::Workers ||
           (shared.split == Split::Threads && !shared.gangDimension))
    words.emplace_back("worker");
  if (nest.depth > 1) words.push_back("collapse(" + utostr(nest.depth) + ")");
  if (loop == 0 && !shared.tile.empty())
    words.push_back(
        "tile(" +
        join(map_range(shared.tile, [](auto size) { return size == 0 ? "*" : utostr(size); }),
             ",") +
        ")");
  for (const NestReduction &each :
       loop == 0 ? ArrayRef(nest.reductions) : ArrayRef<NestReduction>()) {
    const Reduction &reduction = each.reduction;
    words.push_back(reduction.op == Operator::Last
                        ? "last value of '" + reduction.variable + "'"
                        : (reduction.inferred ? "implicit reduction(" : "reduction(") +
                              spelling(reduction.op).str() + ":" + reduction.variable + ")");
  }
  return join(words, ", ");
}

void describeNest(const NestSchedule &schedule, const Nest &nest,
                  SmallVectorImpl<std::string> &steps) {
  SmallVector<std::string> jams;
  for (const auto [loop, jam] : zip(schedule.order, schedule.jams))
    if (jam.count > 1)
      jams.push_back(quoted(nest.distribution.labels[loop].variable) + " by " + utostr(jam.count));
  if (!jams.empty()) steps.push_back("unroll-and-jam " + join(jams, " and "));
  if (schedule.widened > 1)
    steps.push_back("accesses of " + utostr(schedule.widened) +
                    " elements if the arrays are aligned");
  if (schedule.prefetch != 0)
    steps.push_back("sequential loops load " + utostr(schedule.prefetch) + " iterations ahead");
  if (schedule.unroll > 1)
    steps.push_back("sequential loops unrolled by " + utostr(schedule.unroll));
}

void describeTile(const Schedule &schedule, const LoopTree &tree,
                  SmallVectorImpl<std::string> &steps) {
  const NestSchedule &nest = schedule.nests.front();
  std::string size = utostr(uint64_t{schedule.block->vector} * nest.jams[0].count);
  if (nest.order.size() > 1)
    size += " x " + utostr(uint64_t{schedule.block->workers} * nest.jams[1].count);
  steps.push_back("tiles of " + size);
  SmallVector<std::string> arrays;
  for (const unsigned group : schedule.staged)
    if (std::string name = quoted(sourceName(*tree.groups[group].base));
        !is_contained(arrays, name))
      arrays.push_back(name);
  if (!arrays.empty())
    steps.push_back(
        join(arrays, " and ") + " staged in shared memory" +
        (schedule.chunk != 0 ? ", " + utostr(schedule.chunk) + " iterations at a time" : ""));
}

std::string describe(const Schedule &schedule, const PieceForms &forms, bool tellsInner) {
  const PieceForm &form = *forms.find(schedule.inner);
  SmallVector<std::string> steps;
  if (schedule.isSplit()) steps.emplace_back("each sum split among gangs");
  if (schedule.inner == Schedule::Inner::Interior)
    steps.emplace_back("the interior runs without the boundary's tests");
  if (schedule.inner == Schedule::Inner::Triangle)
    steps.emplace_back("no tiles beyond the diagonal");
  if (schedule.inner == Schedule::Inner::Thread && tellsInner)
    steps.emplace_back("inner loops in one thread");
  if (schedule.inner == Schedule::Inner::Lanes && tellsInner && forms.thread)
    steps.emplace_back("inner loops in lanes");
  if (schedule.isTiled()) describeTile(schedule, *form.soleTree(), steps);
  for (const auto [nest, entry] : zip(schedule.nests, form.nests))
    describeNest(nest, *entry.nest, steps);
  steps.erase(std::unique(steps.begin(), steps.end()), steps.end());
  if (schedule.sharesPrivates) steps.emplace_back("private arrays in shared memory");
  if (schedule.atomics == Schedule::Atomics::Histogram)
    steps.emplace_back("counters privatised in each gang");
  if (schedule.atomics == Schedule::Atomics::Runs)
    steps.emplace_back("atomic additions combined within a warp");
  if (schedule.atomics == Schedule::Atomics::Counter)
    steps.emplace_back("one atomic capture for each gang");
  return join(steps, "; ");
}

StringRef conditionOf(const Choice &choice) {
  if (choice.isForced) return "as forced";
  if (choice.schedule.isSplit() || choice.demand == Choice::Demand::LongLoops)
    return "for few results";
  if (choice.schedule.atomics == Schedule::Atomics::Histogram || choice.schedule.sharesPrivates)
    return "if they fit";
  if (choice.demand == Choice::Demand::FewIterations) return "for small counts";
  if (choice.demand == Choice::Demand::ShortLoops) return "for short inner loops";
  return choice.demand == Choice::Demand::ManyTiles ? "for the largest counts" : "for large counts";
}

} // namespace

void reportSchedules(const Choices &chosen, const SchedulingContext &context, bool tellsLevels,
                     StringRef prefix, const Options &options) {
  const Schedule &last = chosen.choices.back().schedule;
  const PieceForm &form = *context.forms.find(last.inner);
  if (form.nests.empty()) return;
  const auto tell = [&](const Place &place, const Twine &text) {
    report(*form.piece, place, prefix + text, options);
  };
  if (tellsLevels) {
    for (const auto [schedule, entry] : zip(last.nests, form.nests))
      for (const auto [loop, label] : enumerate(entry.nest->distribution.labels))
        tell(label.place, label.subject() + ": " + levelsOf(*entry.nest, schedule, loop));
    for (const PieceForm::Entry &entry : drop_begin(context.forms.lanes.nests, form.nests.size()))
      for (const LoopLabel &label : entry.nest->distribution.labels)
        tell(label.place, label.subject() + ": seq");
  }
  const Place &place = form.nests.front().nest->distribution.place;
  const StringRef device = context.target.isGpu() ? "on a GPU" : "on a CPU";
  for (const auto [index, choice] : enumerate(chosen.choices)) {
    const bool isLast = index + 1 == chosen.choices.size();
    const std::string steps = describe(choice.schedule, context.forms, !isLast);
    if (options.schedule == "all" && choice.isForced)
      tell(place, device + ", candidate " + Twine(index) + ": " + toString(choice.schedule) +
                      (choice.estimate.empty() ? "" : "; ") + choice.estimate);
    else if (!steps.empty())
      tell(place,
           device + (isLast ? index == 0 ? "" : ", otherwise" : ", " + conditionOf(choice).str()) +
               ": " + steps + " [" + toString(choice.schedule) + "]");
  }
  for (const std::string &remark : chosen.remarks) tell(place, device + ", " + remark);
}

} // namespace offramp
