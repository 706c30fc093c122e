#include "passes/kernel/kernel.h"

#include "passes/analysis/pointer_uses.h"
#include "passes/ir/functions.h"
#include "passes/ir/slice.h"
#include "passes/kernel/alias_scopes.h"
#include "passes/kernel/atomic_combining.h"
#include "passes/kernel/histogram.h"
#include "passes/kernel/reducer.h"
#include "passes/kernel/sharing.h"
#include "passes/kernel/split_sums.h"
#include "passes/kernel/team_effects.h"
#include "passes/kernel/tile_walk.h"
#include "passes/schedule/atomics.h"
#include "passes/schedule/prefetch.h"
#include "passes/schedule/prefix.h"
#include "passes/schedule/private_reach.h"
#include "passes/schedule/tuning.h"
#include "passes/schedule/workload.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace offramp {
namespace {

/// Bounds the shared memory that workers need for what their lanes share.
constexpr unsigned maxNestedWorkers = 32;
SmallVector<Parameter> hiddenParameters(const Signature &piece, const KernelOptions &options) {
  SmallVector<Parameter> hidden{{Role::Scratch}, {Role::Done}};
  for (const unsigned parameter : options.histograms)
    for (const Role role : {Role::SectionBegin, Role::SectionSize})
      hidden.push_back({role, piece.of(*piece.function().getArg(parameter)).index});
  hidden.push_back({Role::ComputeUnits});
  if (options.target->isGpu())
    hidden.push_back({Role::Shared});
  else
    for (const Role role : {Role::Gang, Role::Gangs})
      for (const unsigned dimension : {0U, 1U, 2U}) hidden.push_back({role, dimension});
  return hidden;
}

class KernelEmitter {
public:
  KernelEmitter(const Signature &piece, const PieceForm &form, const Choice &choice,
                NestTable &nests, Optimiser &optimiser, const KernelOptions &options)
      : form(form), choice(choice), schedule(choice.schedule), nests(nests), optimiser(optimiser),
        options(options), kernel{piece.cloneWith(hiddenParameters(piece, options))},
        function(kernel.signature.function()), start(markStart()), threads(chooseThreads()),
        storage(threads, kernel.signature.find(Role::Scratch), start) {}

  std::optional<Kernel> run() {
    const auto ends = returnsOf(function);
    kernel.requirements.block = schedule.block;
    for (auto calls = nests.callsIn(function); !calls.empty(); calls = nests.callsIn(function))
      for (CallInst *call : calls) expand(*call, *nests.calledBy(call));
    if (!threads.isOne()) guardTeamEffects(function, threads);
    placeLocals();
    if (combinesRuns()) combineRuns(function, threads, schedule.nests.back().neighbours());
    if (schedule.atomics == Schedule::Atomics::Histogram) privatiseCounters();
    markReadOnlyParameters();
    if (options.target->isGpu() && options.isLast &&
        schedule.atomics != Schedule::Atomics::Histogram && !hasCalls())
      for (Instruction *end : ends) signalDone(end);

    grantRegisters();
    for (const Team team : {Team::Gang, Team::Worker, Team::Thread})
      kernel.scratch[static_cast<size_t>(team)] = storage.bytesFor(team);
    kernel.maxLanes = threads.mostLanes();
    kernel.maxWorkers = threads.mostWorkers();
    kernel.hasWorkerBarriers = threads.hasWorkerBarriers();
    kernel.wantsFewGangs |= storage.isUsed();
    kernel.hasOnlyPrivateScratch = storage.holdsOnlyPrivates();
    kernel.wantsUsualBlock &= !kernel.wantsFewGangs && kernel.hints.rowLanes != 0;
    if (storage.hasFailed() || failed) return std::nullopt;
    return std::move(kernel);
  }

private:
  /// An instruction of no effect, before which set-up code goes.
  Instruction *markStart() {
    BasicBlock &body = function.getEntryBlock();
    IRBuilder<> builder(BasicBlock::Create(function.getContext(), "start", &function, &body));
    auto *mark = builder.Insert(new FreezeInst(builder.getTrue()));
    builder.CreateBr(&body);
    moveLocalsBefore(body, *mark);
    return mark;
  }

  bool combinesRuns() const {
    return options.target->isGpu() && !schedule.nests.empty() &&
           (schedule.atomics == Schedule::Atomics::Runs ||
            schedule.atomics == Schedule::Atomics::Histogram);
  }

  void privatiseCounters() {
    const Signature &signature = kernel.signature;
    SmallVector<Histogram, 1> histograms;
    for (const unsigned parameter : options.histograms) {
      Argument *counters = function.getArg(parameter);
      const unsigned argument = signature.of(*counters).index;
      histograms.push_back({counters, signature.find(Role::SectionBegin, argument),
                            signature.find(Role::SectionSize, argument)});
    }
    Emitter emit(start);
    Value *iterations = emit.getInt64(choice.isForced ? UINT64_MAX : 0);
    if (!choice.isForced && firstTotal && options.hostCanCompute(firstTotal, signature))
      iterations = emit.CreateUDiv(
          recompute(firstTotal, emit, [](Value *leaf) { return dyn_cast<Argument>(leaf); }),
          signature.find(Role::ComputeUnits));
    Value *shared = threads.isGpu() ? signature.find(Role::Shared) : nullptr;
    Value *bytes = privatiseHistograms(histograms, {shared, iterations}, threads, start);
    kernel.requirements.condition = IRBuilder<>(start).CreateIsNotNull(bytes);
    if (shared) kernel.requirements.sharedBytes = bytes;
  }

  void placeLocals() {
    storage.placeLocals(options.place,
                        schedule.sharesPrivates ? kernel.signature.find(Role::Shared) : nullptr);
    if (!schedule.sharesPrivates) return;
    IRBuilder<> builder(start);
    Value *bytes = storage.sharedBytesPerThread();
    kernel.requirements.sharedBytes =
        builder.CreateMul(bytes, builder.getInt64(schedule.block->threads()));
    if (!choice.isForced)
      kernel.requirements.preference =
          builder.CreateICmpULT(builder.CreateSub(bytes, builder.getInt64(1)),
                                builder.getInt64(tuning::mostSharedPrivateBytes));
  }

  /// Left to itself, ptxas keeps to 32 registers, and so has few loads in flight.
  void grantRegisters() {
    constexpr unsigned unasked = 32, usualBlockFrom = 48, twoGangs = 128;
    // The loops around inner nests have values of their own.
    const unsigned outer = form.nests.size() > 1 && !schedule.isSplit() ? 16 : 0;
    const bool isPlain = all_of(schedule.nests, [](const NestSchedule &each) {
      return each.jammed() == 1 && each.prefetch == 0;
    });
    if (choice.registers <= unasked + outer || (isPlain && !schedule.isSplit())) return;
    unsigned granted = choice.registers + choice.registers / 8 + outer;
    if (choice.registers <= twoGangs) granted = std::min(granted, twoGangs);

    const unsigned gang = schedule.block ? schedule.block->threads() : options.target->gangThreads;
    kernel.requirements.minResidentGangs =
        std::clamp(tuning::registerFile / (gang * granted), 1U, tuning::residentGangs);
    kernel.wantsUsualBlock = choice.registers > usualBlockFrom;
  }

  Threads chooseThreads() {
    kernel.wantsFewGangs = schedule.atomics == Schedule::Atomics::Histogram;
    const auto functions = nests.tree(*form.piece);
    for (Function *body : drop_begin(functions)) {
      kernel.joinsGangs |= nests.ofBody(body)->joinsGangs;
      kernel.wantsFewGangs |= nests.ofBody(body)->wantsFewGangs || kernel.joinsGangs;
    }
    if (form.nests.size() == 1)
      if (const std::optional<unsigned> cost = costOf(*form.nests.front().nest->body);
          cost && !schedule.block)
        kernel.iterationCost =
            *cost * (options.target->isGpu() ? 1 : schedule.nests.front().jams[1].count);
    if (!options.target->isGpu()) {
      SmallVector<Value *, 6> place;
      for (const Role role : {Role::Gang, Role::Gangs})
        for (const unsigned dimension : {0U, 1U, 2U})
          place.push_back(kernel.signature.find(role, dimension));
      return Threads::ofCpu(place);
    }

    if (schedule.block) return Threads::ofGpu(schedule.block->vector, schedule.block->workers);
    const auto splits = [&](Split split) {
      return any_of(form.nests, [&](const PieceForm::Entry &entry) {
        return entry.nest->distribution.split == split;
      });
    };
    const bool hasWorkers =
        splits(Split::Workers) ||
        any_of(schedule.nests, [](const NestSchedule &each) { return each.gridLanes != 0; });
    return Threads::ofGpu(splits(Split::Threads) ? options.target->gangThreads : 1,
                          hasWorkers ? maxNestedWorkers : 1);
  }

  void checkDelivery(const Nest &nest) {
    for (const NestReduction &each : nest.reductions) {
      const auto cells = Cell::of(each.reduction, function.getContext());
      if (each.delivery == NestReduction::Direct ||
          all_of(cells, [](const Cell &cell) { return cell.canAccumulateAtomically(); }))
        continue;
      error(function, nest.distribution.place,
            "the gangs cannot combine the complex product '" + each.reduction.variable +
                "' in the middle of a region; reduce into a variable of the enclosing function "
                "that the region does not read");
      failed = true;
    }
  }

  void expand(CallInst &call, const Nest &nest) {
    checkDelivery(nest);
    Emitter emit(&call);
    if (nest.needsBarriers) threads.barrier(emit, nest.distribution.around);
    Reducer reducer(emit, nest, call, threads, storage);
    Iterations iterations(emit, nest, call, reducer.copies());
    if (schedule.sharesPrivates && nest.depth != 0)
      shortenPrivates(LoopTree(*iterations.body, nest, call), call);
    if (nest.depth == 0)
      iterations.visit({});
    else
      walk(emit, iterations);
    if (nest.needsBarriers) threads.barrier(emit, nest.distribution.around);
    reducer.finish();
    call.eraseFromParent();
    iterations.inlineCalls();
  }

  void walk(Emitter &emit, Iterations &iterations) {
    const size_t index = std::ranges::find(form.nests, &iterations.nest, &PieceForm::Entry::nest) -
                         form.nests.begin();
    const NestSchedule &own = schedule.nests[index];
    const Walk walk{emit,     threads, iterations, kernel.hints, own, form.nests[index].tree.get(),
                    optimiser};
    if (index == 0 && schedule.atomics == Schedule::Atomics::Histogram)
      firstTotal = iterations.total(own.order);
    if (options.target->isGpu())
      walkWithThreads(walk, index);
    else
      walkOnCpu(walk);
    if (!iterations.nest.whole) return;
    Value *boundary = walkBoundary(walk);
    if (!choice.isForced)
      prefer(emit, emit.CreateICmpUGT(
                       iterations.total(own.order),
                       emit.CreateMul(boundary, emit.getInt64(tuning::leastInteriorRatio))));
  }

  void prefer(Emitter &emit, Value *condition) {
    Value *&preference = kernel.requirements.preference;
    preference = preference ? emit.CreateAnd(preference, condition) : condition;
  }

  void walkWithThreads(const Walk &walk, size_t index) {
    Emitter &emit = walk.emit;
    Iterations &iterations = walk.iterations;
    const NestSchedule &own = walk.schedule;
    Value *units = kernel.signature.find(Role::ComputeUnits);
    const auto counts = make_range(iterations.call.arg_begin(),
                                   iterations.call.arg_begin() + iterations.nest.depth);
    const auto canEstimate = [&](Value *value) {
      return options.hostCanEstimate(value, kernel.signature);
    };
    if (schedule.isSplit())
      return walkSplitSums(walk, {schedule, form.nests.back(), storage, units, !choice.isForced},
                           kernel.requirements);
    if (schedule.isTiled()) {
      // Arrays of run-time size take scratch memory for each gang, so those must be few.
      const bool isExact =
          !kernel.wantsFewGangs && walk.tree->canJam() && all_of(counts, [&](Value *count) {
            return options.hostCanCompute(count, kernel.signature);
          });
      const unsigned quarters = choice.demand == Choice::Demand::ManyTiles   ? 8
                                : choice.demand == Choice::Demand::SomeTiles ? 3
                                                                             : 1;
      Value *leastTiles = emit.CreateLShr(emit.CreateMul(units, emit.getInt64(quarters)), 2);
      walkInTiles(
          walk,
          {schedule, isExact, choice.isForced ? nullptr : leastTiles, quarters > 1, canEstimate},
          kernel.requirements);
      return demandThreads(walk, units);
    }
    if (combinesRuns() && walk.tree && iterations.nest.distribution.split == Split::Threads)
      for (AtomicRMWInst *update : findRuns(*walk.tree, own.order.front()))
        if (schedule.atomics == Schedule::Atomics::Runs || options.histograms.size() > 1 ||
            !isNativeInSharedMemory(*update->getType()))
          counterpartOf(*update, *iterations.body)
              .setMetadata(runMetadata, MDNode::get(emit.getContext(), {}));
    if (own.prefetch != 0)
      prefetchLoads(LoopTree(*iterations.body, iterations.nest, iterations.call), own.prefetch);
    const bool isKnown = all_of(counts, canEstimate);
    const bool adapts =
        isKnown && !choice.isForced && index == 0 && iterations.nest.distribution.gangDimension;
    walkOnGpu(walk, {own.gridLanes != 0 && isKnown, kernel.wantsFewGangs, adapts ? units : nullptr,
                     choice.demand == Choice::Demand::WholeJams ? &kernel.requirements.preference
                                                                : nullptr});
    demandThreads(walk, units);
    if (choice.demand == Choice::Demand::LongLoops && index == 0) demandLongLoops(walk, units);
  }

  void demandLongLoops(const Walk &walk, Value *units) {
    Emitter &emit = walk.emit;
    prefer(emit,
           emit.CreateICmpULT(walk.iterations.total(walk.schedule.order),
                              emit.CreateMul(units, emit.getInt64(tuning::mostResultsForLanes))));
    const PieceForm::Entry &inner = form.nests[1];
    Value *terms = walk.iterations.totalInside(*inner.call, inner.nest->depth);
    prefer(emit, terms ? emit.CreateICmpUGE(terms, emit.getInt64(tuning::leastTermsForLanes))
                       : emit.getFalse());
  }

  /// One thread for each iteration is too few if the iterations are.
  void demandThreads(const Walk &walk, Value *units) {
    using enum Choice::Demand;
    if (!is_contained({ManyIterations, ShortLoops, FewIterations}, choice.demand)) return;
    Emitter &emit = walk.emit;
    Value *total = walk.iterations.total(walk.schedule.order);
    const auto times = [&](uint64_t threads) {
      return emit.CreateMul(units, emit.getInt64(threads));
    };
    prefer(emit, choice.demand == FewIterations
                     ? emit.CreateICmpULT(total, times(tuning::mostThreadsForPrefetching))
                     : emit.CreateICmpUGE(total, times(tuning::leastThreadsInPlaceOfLanes)));
    if (choice.demand != ShortLoops) return;
    const LoopTree &tree = *walk.tree;
    for (const TreeLoop &each : drop_begin(tree.loops, tree.nest.depth))
      prefer(emit, emit.CreateICmpULE(recomputeFrom(tree.facts().counted(*each.loop)->count, emit,
                                                    walk.iterations.firstOperands()),
                                      emit.getInt64(longestShortLoop(tree))));
  }

  /// What printf prints arrives only when the host waits for the queue itself.
  bool hasCalls() const {
    return any_of(accessesOf(function), [](const Access &access) {
      return !access.pointer && !cast<CallInst>(access.instruction)
                                     ->getCalledOperand()
                                     ->getName()
                                     .starts_with("__offramp_");
    });
  }

  /// Only the last gang gets here, or the runtime gives no word unless there is one gang.
  void signalDone(Instruction *end) {
    Emitter emit(end);
    Value *done = kernel.signature.find(Role::Done);
    const SyncScope::ID host = emit.getContext().getOrInsertSyncScopeID("host");
    emit.ifThen(emit.CreateAnd(threads.hasWarps(emit), emit.CreateIsNotNull(done)), [&] {
      threads.barrier(emit, Team::Gang);
      emit.ifThen(threads.isLeader(emit, Team::Gang), [&] {
        emit.CreateFence(AtomicOrdering::AcquireRelease, host);
        emit.CreateStore(emit.getInt32(1), done)->setAtomic(AtomicOrdering::Monotonic, host);
      });
    });
  }

  void markReadOnlyParameters() {
    for (Argument &parameter : function.args()) {
      if (!parameter.hasNoAliasAttr()) continue;
      const PointerUses uses = traceUses(parameter);
      if (!uses.writes())
        parameter.addAttr(Attribute::ReadOnly);
      else if (threads.hasBarriers())
        weakenNoAlias(parameter, uses);
    }
  }

  const PieceForm &form;
  const Choice &choice;
  const Schedule &schedule;
  NestTable &nests;
  Optimiser &optimiser;
  const KernelOptions &options;
  Kernel kernel;
  Function &function;
  Instruction *start;

  /// The iterations of the first nest, if the schedule has a histogram.
  Value *firstTotal = nullptr;
  bool failed = false;
  Threads threads;
  Storage storage;
};

} // namespace

std::optional<Kernel> emitKernel(const Signature &piece, const PieceForm &form,
                                 const Choice &choice, NestTable &nests, Optimiser &optimiser,
                                 const KernelOptions &options) {
  return KernelEmitter(piece, form, choice, nests, optimiser, options).run();
}

} // namespace offramp
