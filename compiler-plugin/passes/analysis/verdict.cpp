#include "passes/analysis/verdict.h"

#include "passes/analysis/carried.h"
#include "passes/analysis/dependence.h"

using namespace llvm;

namespace offramp {
namespace {

/// A marker stands for a whole copy. An inferred reduction is of one address only, even if that
/// address is also the base of other elements.
bool belongsTo(const Access &access, ArrayRef<LoopReduction> reductions) {
  return access.pointer && any_of(reductions, [&](const LoopReduction &each) {
           return each.handle ==
                  (asCallTo(each.handle, marker::reduction) ? access.base : access.pointer->get());
         });
}

/// Whether the two are different members of one struct, or the like.
bool areApart(const Access &a, const Access &b) {
  if (!a.size || !b.size) return false;
  const auto distance =
      (*b.pointer)->getPointerOffsetFrom(*a.pointer, a.instruction->getDataLayout());
  return distance && (*distance >= *a.size || -*distance >= *b.size);
}

/// Whether the access has the same addresses in each iteration of `loop`.
bool repeats(const Access &access, const Loop &loop, Subscripts &subscripts) {
  if (!access.pointer) return false;
  const Address address = subscripts.address(*access.pointer);
  return loop.isLoopInvariant(address.base) &&
         all_of(address.offset.value.symbols(), [&](Polynomial::Symbol symbol) {
           const Subscripts::Meaning meaning = subscripts.meaning(symbol);
           return meaning.loop ? meaning.loop != &loop : loop.isLoopInvariant(meaning.value);
         });
}

bool happensAlike(const Access &access, const Loop &loop, Loops &loops) {
  const BasicBlock *block = access.instruction->getParent();
  for (Loop *inner = loops.loopOf(*access.instruction); inner != &loop;
       inner = inner->getParentLoop()) {
    const CountedLoop *counted = loops.counted(*inner);
    if (!counted || !loops.isInvariant(counted->count, loop) ||
        !loops.runsInEveryIteration(*block, *inner))
      return false;
    block = inner->getHeader();
  }
  return loops.runsInEveryIteration(*block, loop);
}

/// Whether the block stands under a test such as `i == 0`, which may pick a single iteration.
bool isSingledOut(const BasicBlock &block, const Loop &loop, const DominatorTree &dominators) {
  return any_of(loop.blocks(), [&](const BasicBlock *test) {
    const auto *branch = dyn_cast<BranchInst>(test->getTerminator());
    const auto *compare =
        branch && branch->isConditional() ? dyn_cast<ICmpInst>(branch->getCondition()) : nullptr;
    return compare && compare->isEquality() && none_of(compare->operands(), IsaPred<LoadInst>) &&
           dominators.dominates(
               {test, branch->getSuccessor(compare->getPredicate() == ICmpInst::ICMP_NE)}, &block);
  });
}

/// Whether some iterations put a value of their own into one element, and then read it back.
bool isSharedTemporary(const Access &write, ArrayRef<Access> accesses, const Loop &loop,
                       const DominatorTree &dominators) {
  const auto *store = dyn_cast<StoreInst>(write.instruction);
  const auto readsBack = [&](const Access &read) {
    return read.reads && read.pointer && read.pointer->get() == store->getPointerOperand() &&
           dominators.dominates(store, read.instruction);
  };
  return store && loop.isLoopInvariant(store->getPointerOperand()) &&
         !loop.isLoopInvariant(store->getValueOperand()) && any_of(accesses, readsBack) &&
         !isSingledOut(*store->getParent(), loop, dominators);
}

/// Elements that many iterations both write and read, as of a work array that is not private.
const Access *findSureRace(ArrayRef<Access> accesses, const Loop &loop, Subscripts &subscripts) {
  for (const Access &write : accesses) {
    if (!write.writes || write.isAtomic() || !repeats(write, loop, subscripts) ||
        isa<AllocaInst>(write.base))
      continue;
    if (isSharedTemporary(write, accesses, loop, subscripts.loops().dominators())) return &write;
    if (!happensAlike(write, loop, subscripts.loops())) continue;
    const bool isOneElement = loop.isLoopInvariant(*write.pointer);
    const bool isRead = any_of(accesses, [&](const Access &read) {
      if (!read.reads || read.base != write.base) return false;
      if (isOneElement) return read.pointer->get() == write.pointer->get();
      return !loop.isLoopInvariant(*read.pointer) && repeats(read, loop, subscripts);
    });
    if (isRead) return &write;
  }
  return nullptr;
}

} // namespace

LoopReduction declaredReduction(CallInst &reductionMarker) {
  return {reductionOf(reductionMarker), &reductionMarker,
          reductionMarker.getArgOperand(marker::reductionFirst),
          reductionMarker.getArgOperand(marker::reductionCount)};
}

SmallVector<LoopReduction, 0> reductionsInMemory(Loop &loop, LoopMode mode, Loops &loops) {
  SmallVector<LoopReduction, 0> found;
  if (CallInst *directive = loopMarker(loop))
    for (Value *operand : drop_begin(directive->args(), marker::loopReductions))
      if (CallInst *call = asCallTo(operand, marker::reduction))
        found.push_back(declaredReduction(*call));

  const auto &accesses = loops.accesses(loop);
  for (const Access &access : accesses) {
    CallInst *outer = access.base ? asCallTo(access.base, marker::reduction) : nullptr;
    if (!outer || !access.writes || loop.contains(outer) || belongsTo(access, found)) continue;
    found.push_back(declaredReduction(*outer));
    found.back().first = outer;
  }

  for (const MemoryReduction &candidate : findMemoryReductions(loop, loops)) {
    const Access &update = candidate.accesses.front();
    Value *address = *update.pointer;
    const auto interferes = [&](const Access &other) {
      return !(other.pointer && other.pointer->get() == address) && !areApart(update, other) &&
             loops.mayShareObject(update, other);
    };
    if (belongsTo(update, found) || (mode == LoopMode::Auto && any_of(accesses, interferes)))
      continue;
    found.push_back({candidate.reduction, address, address,
                     ConstantInt::get(Type::getInt64Ty(address->getContext()), 1)});
  }
  return found;
}

bool isUsedOnlyIn(Value &object, const Loop &loop) {
  return all_of(object.users(), [&](User *user) {
    auto *instruction = cast<Instruction>(user);
    return loop.contains(instruction) || instruction->isLifetimeStartOrEnd() ||
           (isa<GetElementPtrInst>(user) && isUsedOnlyIn(*user, loop));
  });
}

namespace {

Verdict judgeIterations(Loop &loop, LoopMode mode, Subscripts &subscripts, Prover::Mode proofs) {
  Loops &loops = subscripts.loops();
  const bool trusted = mode == LoopMode::Independent;
  const CountedLoop *counted = loops.counted(loop);
  if (!counted)
    return {Verdict::Serial, "its number of iterations is not known when it starts", trusted, {}};

  for (const Carried &carried : classifyCarried(*counted))
    if (carried.kind == Carried::Recurrence || (carried.kind == Carried::Temporary && !trusted))
      return {trusted ? Verdict::GangsOnly : Verdict::Serial,
              "'" + sourceName(*carried.phi) + "' passes from one iteration to the next",
              trusted,
              {}};

  const auto reductions = reductionsInMemory(loop, mode, loops);
  SmallVector<Access, 0> shared;
  for (const Access &access : loops.accesses(loop))
    if (!belongsTo(access, reductions) && !(access.base && loops.isPrivate(*access.base, loop)))
      shared.push_back(access);

  if (!trusted) {
    Independence result = testIndependence(loop, shared, subscripts, proofs);
    return {result.obstacle.empty() ? Verdict::Any : Verdict::Serial, result.obstacle, false,
            std::move(result.assumptions)};
  }
  const auto inPlace = to_vector(make_filter_range(shared, [](const Access &access) {
    const auto *scalar = dyn_cast_or_null<Argument>(access.base);
    return scalar && scalar->getAttributes().hasAttribute(inPlaceAttribute);
  }));
  if (const Independence result =
          testIndependence(loop, inPlace, subscripts, Prover::Mode::Outright);
      !result.obstacle.empty())
    return {Verdict::Serial, result.obstacle, false, {}};
  if (const Access *race = findSureRace(shared, loop, subscripts))
    return {Verdict::GangsOnly,
            "its iterations read and write the same element of '" + sourceName(*race->base) + "'",
            true,
            {}};
  erase_if(shared, [&](const Access &access) {
    return !isa_and_nonnull<AllocaInst>(access.base) || isUsedOnlyIn(*access.base, loop);
  });
  const Independence result = testIndependence(loop, shared, subscripts, Prover::Mode::Outright);
  return {
      result.obstacle.empty() ? Verdict::Any : Verdict::LanesIfAsked, result.obstacle, false, {}};
}

} // namespace

Verdict judge(Loop &loop, LoopMode mode, Subscripts &subscripts, Prover::Mode proofs) {
  Verdict verdict = judgeIterations(loop, mode, subscripts, proofs);
  if (verdict.freedom == Verdict::Serial || verdict.freedom == Verdict::Any) return verdict;
  // What passes between the iterations may be the loop's own variable, which then cannot be worked
  // out for a gang's first iteration. Otherwise it is an induction, beside the marker's counter.
  if (subscripts.loops().counted(loop)->inductions.size() < 2)
    return {Verdict::Serial, verdict.reason, true, {}};
  return verdict;
}

} // namespace offramp
