#include "passes/kernel/kernel.h"

#include "passes/analysis/pointer_uses.h"
#include "passes/ir/functions.h"
#include "passes/kernel/reducer.h"
#include "passes/kernel/sharing.h"
#include "passes/kernel/window.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace offramp {
namespace {

/// Bounds the shared memory that workers need for what their lanes share.
constexpr unsigned maxNestedWorkers = 32;
/// A longer copy or fill is done by the whole team.
constexpr uint64_t shortBlock = 64;

SmallVector<Parameter> hiddenParameters(const Signature &piece, const KernelOptions &options) {
  SmallVector<Parameter> hidden{{Role::Scratch}, {Role::Strip}, {Role::Done}};
  if (options.counters)
    for (const Role role : {Role::SectionBegin, Role::SectionSize})
      hidden.push_back({role, piece.of(*options.counters).index});
  hidden.push_back({Role::ComputeUnits});
  if (options.target->isGpu())
    hidden.push_back({Role::Shared});
  else
    for (const Role role : {Role::Gang, Role::Gangs})
      for (const unsigned dimension : {0U, 1U, 2U}) hidden.push_back({role, dimension});
  return hidden;
}

class Scheduler {
public:
  Scheduler(const Signature &piece, NestTable &nests, const KernelOptions &options)
      : nests(nests), options(options), kernel{piece.cloneWith(hiddenParameters(piece, options))},
        function(kernel.signature.function()), start(markStart()),
        threads(chooseThreads(piece.function())),
        storage(threads, kernel.signature.find(Role::Scratch), start) {}

  std::optional<Kernel> run() {
    const auto ends = returnsOf(function);
    for (auto calls = nests.callsIn(function); !calls.empty(); calls = nests.callsIn(function))
      for (CallInst *call : calls) expand(*call, *nests.calledBy(call));
    if (!threads.isOne()) guardEffects();
    storage.placeLocals(options.place);
    if (options.counters) privatiseCounters();
    settleParameters();
    if (options.target->isGpu() && options.isLast && !options.counters && !hasCalls())
      for (Instruction *end : ends) signalDone(end);
    kernel.joinsGangs = joinsGangs;
    // ptxas would keep to 32 registers, to fit eight gangs on a multiprocessor.
    if (kernel.wishes.wantsRegisters) kernel.requirements.minResidentGangs = 5;

    for (const Team team : {Team::Gang, Team::Worker, Team::Thread})
      kernel.scratch[static_cast<size_t>(team)] = storage.bytesFor(team);
    kernel.maxLanes = threads.mostLanes();
    kernel.maxWorkers = threads.mostWorkers();
    kernel.hasWorkerBarriers = threads.hasWorkerBarriers();
    kernel.wantsFewGangs |= storage.isUsed();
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

  void privatiseCounters() {
    Argument *counters = function.getArg(options.counters->getArgNo());
    const unsigned argument = kernel.signature.of(*counters).index;
    Value *size = kernel.signature.find(Role::SectionSize, argument);
    countInWindow({counters, kernel.signature.find(Role::SectionBegin, argument), size}, threads,
                  start);
    IRBuilder<> builder(start);
    kernel.requirements.condition = builder.CreateICmpULE(size, builder.getInt64(windowBytes));
  }

  Threads chooseThreads(Function &piece) {
    SmallVector<const Nest *> loops;
    const auto functions = nests.tree(piece);
    for (Function *body : drop_begin(functions)) {
      const Nest *nest = nests.ofBody(body);
      joinsGangs |= nest->joinsGangs;
      if (nest->depth > 0) loops.push_back(nest);
    }
    kernel.wantsFewGangs = joinsGangs || options.counters;
    if (loops.size() == 1) kernel.iterationCost = costOf(*loops.front()->body);
    if (!options.target->isGpu()) {
      SmallVector<Value *, 6> place;
      for (const Role role : {Role::Gang, Role::Gangs})
        for (const unsigned dimension : {0U, 1U, 2U})
          place.push_back(kernel.signature.find(role, dimension));
      return Threads::ofCpu(place);
    }

    const auto splits = [&](Split split) {
      return any_of(loops, [&](const Nest *nest) { return nest->schedule.split == split; });
    };
    const unsigned lanes = splits(Split::Threads) ? options.target->gangThreads : 1;
    if (splits(Split::Workers)) return Threads::ofGpu(lanes, maxNestedWorkers);
    if (loops.size() == 1 && loops.front()->depth > 1 && !options.hasFixedGangs) {
      const Schedule &schedule = loops.front()->schedule;
      mayUseGrid =
          lanes > 1 && schedule.gangDimension == 0U && !schedule.hasSiblings && schedule.chunk == 0;
    }
    return Threads::ofGpu(lanes, mayUseGrid ? maxNestedWorkers : 1);
  }

  void checkDelivery(const Nest &nest) {
    for (const NestReduction &each : nest.reductions) {
      const auto cells = Cell::of(each.reduction, function.getContext());
      if (each.delivery == NestReduction::Direct ||
          all_of(cells, [](const Cell &cell) { return cell.canAccumulateAtomically(); }))
        continue;
      error(function, nest.schedule.place,
            "the gangs cannot combine the complex product '" + each.reduction.variable +
                "' in the middle of a region; reduce into a variable of the enclosing function "
                "that the region does not read");
      failed = true;
    }
  }

  void expand(CallInst &call, const Nest &nest) {
    checkDelivery(nest);
    Emitter emit(&call);
    if (nest.needsBarriers) threads.barrier(emit, nest.schedule.around);
    Reducer reducer(emit, nest, call, threads, storage);
    Iterations iterations(emit, nest, call, reducer.copies());
    const Walk walk{emit, threads, iterations, kernel.wishes};
    if (nest.depth == 0) {
      iterations.visit({});
    } else if (options.target->isGpu()) {
      const bool asGrid =
          mayUseGrid &&
          all_of(make_range(call.arg_begin(), call.arg_begin() + nest.depth),
                 [&](Value *count) { return options.hostCanEstimate(count, kernel.signature); });
      walkOnGpu(walk, {asGrid, kernel.wantsFewGangs, kernel.signature.find(Role::Strip)});
    } else {
      walkOnCpu(walk, options.isHot);
    }
    if (nest.needsBarriers) threads.barrier(emit, nest.schedule.around);
    reducer.finish();
    call.eraseFromParent();
    for (CallInst *iteration : iterations.calls()) {
      InlineFunctionInfo inlined;
      InlineFunction(*iteration, inlined, false, nullptr, false);
    }
  }

  void shareOutBlock(Emitter &emit, MemIntrinsic &block, Team team) {
    auto *copy = dyn_cast<MemCpyInst>(&block);
    Align aligned = block.getDestAlign().valueOrOne();
    if (copy) aligned = std::min(aligned, copy->getSourceAlign().valueOrOne());
    const auto move = [&](uint64_t width, Value *begin, Value *end) {
      Type *type = emit.getIntNTy(8 * width);
      Value *thread = threads.index(emit, Team::Thread, team);
      emit.forRange(emit.CreateAdd(begin, thread), end, threads.count(emit, Team::Thread, team),
                    [&](Value *index) {
                      Value *bits =
                          copy ? emit.CreateLoad(type,
                                                 emit.CreateGEP(type, copy->getRawSource(), index))
                               : cast<MemSetInst>(block).getValue();
                      emit.CreateStore(bits, emit.CreateGEP(type, block.getRawDest(), index));
                    });
    };
    const uint64_t width = copy ? std::min<uint64_t>(aligned.value(), 8) : 1;
    Value *length = emit.word(block.getLength());
    Value *words = emit.CreateUDiv(length, emit.getInt64(width));
    move(width, emit.getInt64(0), words);
    if (width > 1) move(1, emit.CreateMul(words, emit.getInt64(width)), length);
    block.eraseFromParent();
  }

  void guard(Instruction &effect, Ownership owner) {
    Emitter emit(effect.getNextNode());
    const auto moveHere = [&] {
      effect.moveBefore(emit.GetInsertPoint());
      return &effect;
    };
    if (!owner.isLoose) threads.barrier(emit, owner.team);
    if (!effect.use_empty()) {
      const auto uses = to_vector(make_pointer_range(effect.uses()));
      Value *result = threads.broadcast(emit, owner.team, effect.getType(), moveHere);
      for (Use *use : uses) use->set(result);
      return;
    }
    auto *block = isa<MemCpyInst, MemSetInst>(effect) ? cast<MemIntrinsic>(&effect) : nullptr;
    const auto *length = block ? dyn_cast<ConstantInt>(block->getLength()) : nullptr;
    if (block && !owner.isLoose && (!length || length->getZExtValue() > shortBlock))
      shareOutBlock(emit, *block, owner.team);
    else
      emit.ifThen(threads.isLeader(emit, owner.team), moveHere);
    if (!owner.isLoose) threads.barrier(emit, owner.team);
  }

  void guardEffects() {
    SmallVector<std::pair<Instruction *, Ownership>> effects;
    for (Instruction &instruction : instructions(function))
      if (const auto owner = ownershipOf(instruction); owner && !isa<AllocaInst>(instruction))
        effects.emplace_back(&instruction, *owner);
    for (const auto &[effect, owner] : effects) guard(*effect, owner);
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

  // LLVM takes `noalias` to mean that not even a barrier changes the memory.
  void settleParameters() {
    for (Argument &parameter : function.args()) {
      if (!parameter.hasNoAliasAttr()) continue;
      const PointerUses uses = traceUses(parameter);
      if (!uses.writes())
        parameter.addAttr(Attribute::ReadOnly);
      else if (threads.hasBarriers())
        parameter.removeAttr(Attribute::NoAlias);
    }
  }

  NestTable &nests;
  const KernelOptions &options;
  Kernel kernel;
  Function &function;
  Instruction *start;
  bool joinsGangs = false;
  bool mayUseGrid = false;
  bool failed = false;
  Threads threads;
  Storage storage;
};

} // namespace

std::optional<Kernel> scheduleKernel(const Signature &piece, NestTable &nests,
                                     const KernelOptions &options) {
  return Scheduler(piece, nests, options).run();
}

} // namespace offramp
