#include "passes/plan/gang_results.h"

#include "passes/analysis/carried.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace offramp {
namespace {

struct Result {
  Value *variable = nullptr;
  /// The iterations add up to it, by a reduction or by atomics.
  bool isTotal = false;
  /// Later code only combines it with the other gangs', so a part is all that it needs.
  bool isMerged = false;
};

/// The local that `base` is, or is a reduction's copy of.
AllocaInst *localBehind(Value *base) {
  CallInst *copy = base ? asCallTo(base, marker::reduction) : nullptr;
  if (!copy) return dyn_cast_or_null<AllocaInst>(base);
  if (reductionOf(*copy).ofRegion) return nullptr;
  return localBehind(baseOf(copy->getArgOperand(marker::reductionFirst)));
}

bool isSharedReduction(Value *pointer) {
  Value *base = baseOf(pointer);
  return base && asCallTo(base, marker::reduction) && !localBehind(base);
}

/// Whether the use is where a part meets those of the other gangs, or tests whether it needs to.
bool merges(const Use &use) {
  User *user = use.getUser();
  if (auto *update = dyn_cast<AtomicRMWInst>(user))
    return use == update->getValOperand() && update->getOperation() != AtomicRMWInst::Xchg;
  if (auto *store = dyn_cast<StoreInst>(user))
    return use == store->getValueOperand() && isSharedReduction(store->getPointerOperand());
  if (!isa<CmpInst>(user)) return false;
  Value *other = user->getOperand(1 - use.getOperandNo());
  auto *total = dyn_cast<LoadInst>(other);
  return total ? isSharedReduction(total->getPointerOperand())
               : PatternMatch::match(other, PatternMatch::m_Zero());
}

/// Whether the user's value is still a part, which adds up with the other gangs'.
bool passesPartOn(const Use &use) {
  User *user = use.getUser();
  if (auto *call = dyn_cast<IntrinsicInst>(user))
    return isa<MinMaxIntrinsic>(call) ||
           is_contained({Intrinsic::fmuladd, Intrinsic::fma, Intrinsic::maxnum, Intrinsic::minnum},
                        call->getIntrinsicID());
  if (auto *operation = dyn_cast<BinaryOperator>(user))
    return use.getOperandNo() == 0 || operation->isCommutative() ||
           is_contained({Instruction::Sub, Instruction::FSub}, operation->getOpcode());
  return isa<CastInst, UnaryOperator, PHINode, SelectInst, FreezeInst>(user);
}

/// Follows `part` outside `source`, the loop that made it.
bool isMerged(Instruction &part, const Loop &source, Loops &loops) {
  SetVector<Instruction *> parts;
  parts.insert(&part);
  for (size_t next = 0; next < parts.size(); ++next)
    for (const Use &use : parts[next]->uses()) {
      auto *user = cast<Instruction>(use.getUser());
      if (source.contains(user)) continue;
      // A later loop may go on adding to it, but would merge it once in each iteration.
      const Loop *later = loops.loopOf(*user);
      const bool starts = later && isa<PHINode>(user) && user->getParent() == later->getHeader();
      if (later && !later->contains(parts[next]) && !starts) return false;
      if (merges(use)) continue;
      if (!passesPartOn(use)) return false;
      parts.insert(user);
    }
  return true;
}

bool isUnderDirective(const Instruction &instruction, const Loop &source, Loops &loops) {
  for (const Loop *loop = loops.loopOf(instruction); loop && !loop->contains(&source);
       loop = loop->getParentLoop())
    if (loopMarker(*loop)) return true;
  return false;
}

bool readsToMerge(const Access &read, const Loop &source, Loops &loops) {
  if (asCallTo(read.instruction, marker::reduction)) return true;
  const Loop *later = loops.loopOf(*read.instruction);
  const bool repeats = later && !later->contains(&source) && later->isLoopInvariant(*read.pointer);
  return isa<LoadInst>(read.instruction) && !repeats && isMerged(*read.instruction, source, loops);
}

/// Those that later code reads.
SmallVector<Result> resultsOf(Loop &loop, const Legality &legality, Loops &loops) {
  const bool mayCollide = legality.freedom != Legality::Any;
  SmallVector<Result> results;
  for (const Carried &carried : classifyCarried(*loops.counted(loop)))
    if (carried.kind == Carried::Reduction && carried.isLiveOut)
      results.push_back({carried.phi, true, isMerged(*carried.phi, loop, loops)});

  MapVector<AllocaInst *, bool> written; // and whether it is a total
  for (const Access &access : loops.accesses(loop))
    if (AllocaInst *local = localBehind(access.base);
        local && access.writes && !loops.isPrivate(*local, loop))
      written[local] |= access.isAtomic();
  for (const LoopReduction &reduction : reductionsInMemory(loop, loops))
    if (auto *found = written.find(localBehind(baseOf(reduction.handle))); found != written.end())
      found->second = true;

  for (const auto &[local, isTotal] : written) {
    SmallVector<Access, 0> reads = accessesOf(*loop.getHeader()->getParent());
    erase_if(reads, [&](const Access &access) {
      return access.base != local || !access.reads || loop.contains(access.instruction) ||
             !isPotentiallyReachable(&loop.getHeader()->front(), access.instruction);
    });
    if (reads.empty()) continue;
    // Under a directive, each element of a table is meant to be used once, not once in each gang.
    const auto isMerge = [&](const Access &read) {
      return (isTotal || mayCollide || !isUnderDirective(*read.instruction, loop, loops)) &&
             readsToMerge(read, loop, loops);
    };
    results.push_back({local, isTotal, all_of(reads, isMerge)});
  }
  return results;
}

/// Whether the loop changes anything that other gangs or the host can see.
bool hasSharedEffects(const Loop &loop, Loops &loops) {
  return any_of(loops.accesses(loop),
                [](const Access &access) { return access.writes && !localBehind(access.base); });
}

/// Whether the loop does nothing but combine elements of `local` with the other gangs'.
bool onlyMerges(const Loop &loop, const Value &local, Loops &loops) {
  const auto &accesses = loops.accesses(loop);
  const auto isOfLocal = [&](const Access &access) { return access.base == &local; };
  return any_of(accesses, isOfLocal) && all_of(accesses, [&](const Access &access) {
           return !access.writes ||
                  (!isOfLocal(access) &&
                   (access.isAtomic() || (access.pointer && isSharedReduction(*access.pointer))));
         });
}

} // namespace

bool GangResults::isForEachGang(Loop &loop, const LoopDirective &clauses,
                                const Legality &legality) {
  if (any_of(partialTotals, [&](Value *each) { return onlyMerges(loop, *each, loops); }))
    return true;
  if (hasSharedEffects(loop, loops)) return false;
  const auto results = resultsOf(loop, legality, loops);
  if (all_of(results, std::mem_fn(&Result::isMerged))) return false;
  return clauses.namesLevel() ||
         (legality.freedom == Legality::Any && none_of(results, std::mem_fn(&Result::isTotal)));
}

SmallVector<Value *> GangResults::share(Loop &loop, const Legality &legality) {
  const bool isPurpose = !hasSharedEffects(loop, loops);
  SmallVector<Value *> neededWhole;
  for (const Result &result : resultsOf(loop, legality, loops)) {
    if (result.isMerged && (result.isTotal || legality.freedom != Legality::Any))
      partialTotals.push_back(result.variable);
    if (!result.isMerged && (result.isTotal || isPurpose)) neededWhole.push_back(result.variable);
  }
  return neededWhole;
}

} // namespace offramp
