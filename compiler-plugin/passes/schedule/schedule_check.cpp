#include "passes/schedule/schedule_check.h"

#include "passes/ir/slice.h"
#include "passes/schedule/atomics.h"
#include "passes/schedule/prefetch.h"
#include "passes/schedule/staging_plan.h"
#include "passes/schedule/tuning.h"

using namespace llvm;

namespace offramp {
namespace {

std::string checkJams(const NestSchedule &nest, const PieceForm::Entry &entry,
                      const Schedule &schedule, const SchedulingContext &context) {
  if (nest.jammed() == 1) return {};
  const Distribution &distribution = entry.nest->distribution;
  const LoopTree *tree =
      schedule.isSplit() && !entry.tree ? context.forms.rolled.get() : entry.tree.get();
  if (!tree || distribution.split != Split::Threads || !tree->canJam())
    return "the iterations cannot be jammed";
  if (!entry.tree && nest.jams[0].run != nest.jams[0].count)
    return "only a tile has runs of that length";
  if (nest.jammed() > tuning::mostJammedIterations) return "it jams too many iterations";
  if (nest.order.size() > 1 && (distribution.hasSiblings || distribution.chunk != 0))
    return "the iterations of each gang are fixed";
  if (!context.target.isGpu() &&
      (!entry.nest->reductions.empty() || nest.jams[2].count * nest.jams[3].count > 1))
    return "a CPU jams two loops at most, and no reduction";
  for (const auto [position, jam] : enumerate(nest.jams)) {
    if (position >= nest.order.size() && jam.count > 1) return "the nest has fewer loops";
    const bool maySpread =
        context.target.isGpu() && position == 0 && (nest.order.size() == 1 || nest.gridLanes != 0);
    if (!schedule.isTiled() && jam.run != jam.count && !(maySpread && jam.run == 1))
      return "only a tile has runs of that length";
  }
  return {};
}

std::string checkNest(const NestSchedule &nest, const PieceForm::Entry &entry,
                      const Schedule &schedule, const SchedulingContext &context) {
  const Distribution &distribution = entry.nest->distribution;
  const auto source = to_vector(reverse(seq(entry.nest->depth)));
  if (nest.order.size() != source.size() || !std::ranges::is_permutation(nest.order, source))
    return "the order must name each loop of the nest once";
  if (nest.order != source && (distribution.hasSiblings || distribution.chunk != 0))
    return "the iterations of each gang are fixed";
  const bool isFree = context.forms.find(schedule.inner)->soleTree() && context.target.isGpu() &&
                      !context.hasFixedGangs;
  if (nest.gridLanes != 0 && (!isFree || nest.order.size() < 2 || schedule.isTiled()))
    return "only the loops of a single nest can span a grid";
  if (nest.widened > 1 && (!context.target.isGpu() || schedule.block || !entry.tree ||
                           !entry.tree->canJam() || findStreams(*entry.tree).empty() ||
                           !distribution.gangDimension || distribution.hasSiblings ||
                           distribution.chunk != 0 || distribution.split != Split::Threads ||
                           !isPowerOf2_32(nest.widened) || nest.widened > tuning::wideAccessBytes))
    return "the loop is no plain stream";
  if (nest.prefetch != 0 &&
      (!context.target.isGpu() || !entry.tree || distribution.split != Split::Threads ||
       schedule.isTiled() || schedule.isSplit() || nest.jammed() > 1 ||
       nest.prefetch > tuning::mostPrefetched || findPrefetches(*entry.tree).empty()))
    return "no loads can be taken ahead";
  return checkJams(nest, entry, schedule, context);
}

std::string checkTile(const Schedule &schedule, const LoopTree &tree) {
  if (!tree.canTile() || any_of(tree.loops, [](const TreeLoop &each) { return !each.isUniform; }))
    return "the threads of a gang may take different ways through an inner loop";
  if (tree.nest.depth == 1 && schedule.block->workers != 1) return "a single loop has no workers";
  if (schedule.atomics == Schedule::Atomics::Counter)
    return schedule.staged.empty() && !findCounters(tree).empty() ? ""
                                                                  : "there is no counter to share";
  SmallVector<const Loop *> scopes;
  for (const unsigned index : schedule.staged) {
    if (index >= tree.groups.size() || count(schedule.staged, index) > 1)
      return "there is no such reference group";
    const ReferenceGroup &group = tree.groups[index];
    if (const std::string obstacle = stagingObstacle(group, tree); !obstacle.empty())
      return "'" + sourceName(*group.base) + "' cannot be staged: " + obstacle;
    if (group.loop && schedule.chunk == 0) return "a sequential loop needs a chunk";
    if (const std::optional<unsigned> scope = scopeOf(group, tree))
      scopes.push_back(tree.loops[*scope].loop);
  }
  for (const Loop *outer : scopes)
    if (any_of(scopes, [&](const Loop *inner) { return inner != outer && outer->contains(inner); }))
      return "one staged loop holds another";
  const StagingPlan plan = planStaging(tree, schedule);
  const auto isLarge = [&](const Buffer &buffer) {
    return buffer.cells() > uint64_t{tuning::mostStagedCellsPerThread} * schedule.block->threads();
  };
  return plan.bytes > tuning::mostStagedBytes || any_of(plan.buffers, isLarge)
             ? "it needs too much shared memory"
             : "";
}

std::string checkBlock(const Schedule &schedule, const PieceForm &form,
                       const SchedulingContext &context) {
  if (!schedule.block) {
    const bool needsBlock = schedule.isSplit() || schedule.sharesPrivates ||
                            !schedule.staged.empty() ||
                            schedule.atomics == Schedule::Atomics::Counter;
    return needsBlock ? "it needs a block" : "";
  }
  const Block block = *schedule.block;
  if (!context.target.isGpu() || context.hasFixedGangs)
    return "the gangs are not the compiler's to arrange";
  if (!isPowerOf2_32(block.threads()) || block.threads() > context.target.gangThreads)
    return "a block must be a power of two up to 256";
  if (schedule.atomics == Schedule::Atomics::Histogram) return "a histogram takes no block";
  if (!schedule.isTiled() &&
      (!schedule.staged.empty() || schedule.atomics == Schedule::Atomics::Counter ||
       block.workers != 1 || (schedule.isSplit() && schedule.sharesPrivates)))
    return "those steps do not go together";
  if (schedule.isSplit())
    return schedule.nests.back().order.size() == 1 || schedule.nests.back().jammed() == 1
               ? ""
               : "only a single loop of terms can be jammed";
  if (!form.soleTree()) return "only a single nest can have a block";
  return schedule.isTiled() ? checkTile(schedule, *form.soleTree()) : "";
}

} // namespace

std::string checkSchedule(const Schedule &schedule, const SchedulingContext &context) {
  const PieceForm *form = context.forms.find(schedule.inner);
  const bool isInterior = schedule.inner == Schedule::Inner::Interior;
  const bool isTriangle = schedule.inner == Schedule::Inner::Triangle;
  if (!form)
    return isInterior   ? "it tests no boundary"
           : isTriangle ? "it tests no diagonal"
                        : "its inner loops cannot be run in that way";
  if (isTriangle && !schedule.isTiled()) return "it needs a block";
  if ((isInterior || isTriangle) &&
      (schedule.atomics != Schedule::Atomics::Plain || schedule.sharesPrivates))
    return "those steps do not go together";
  if (schedule.nests.size() != form->nests.size())
    return "the kernel has " + std::to_string(form->nests.size()) + " nests";
  for (const auto [nest, entry] : zip(schedule.nests, form->nests))
    if (std::string reason = checkNest(nest, entry, schedule, context); !reason.empty())
      return reason;
  if (schedule.atomics == Schedule::Atomics::Histogram && !context.hasHistogram)
    return "there is no array of counters";
  if (schedule.atomics == Schedule::Atomics::Runs && (!context.target.isGpu() || schedule.block))
    return "only the plain walk of a GPU combines runs";
  return checkBlock(schedule, *form, context);
}

SmallVector<Access, 0> findStreams(const LoopTree &tree) {
  if (tree.loops.size() != 1) return {};
  SmallVector<Access, 0> streams;
  for (const ReferenceGroup &group : tree.groups) {
    if ((!group.writes() && (!group.strides[0] || !group.movesAlong(0))) ||
        group.members.front().access.isAtomic())
      continue;
    const auto isPlain = [](const Reference &member) {
      return isa<LoadInst, StoreInst>(member.access.instruction) &&
             member.access.instruction->getParent()->isEntryBlock() && !member.access.isAtomic() &&
             isFunctionOf(*member.access.pointer, IsaPred<Argument>);
    };
    if (group.strides[0] != Polynomial(group.size) || !isPowerOf2_64(group.size) ||
        group.shifts(0).first != group.shifts(0).second ||
        group.fields().first != group.fields().second || !group.provisos.empty() ||
        !all_of(group.members, isPlain))
      return {};
    for (const Reference &member : group.members) streams.push_back(member.access);
  }
  return streams;
}

} // namespace offramp
