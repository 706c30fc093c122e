#include "passes/analysis/legality.h"

#include "contract/attributes.h"
#include "passes/analysis/carried.h"
#include "passes/analysis/dependence.h"
#include "passes/analysis/privatisation.h"
#include "passes/analysis/races.h"

#include <llvm/ADT/MapVector.h>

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

/// Whether the loop uses the running value of a reduction's copy for anything but its next value.
bool readsRunningValue(Value &copy, ArrayRef<Access> accesses, const Loop &loop) {
  MapVector<Value *, SmallVector<Access>> byAddress;
  for (const Access &access : accesses)
    if (access.base == &copy && !asCallTo(access.instruction, marker::reduction))
      byAddress[*access.pointer].push_back(access);
  // As `&&` does, and a complex product in its test for NaNs.
  const Reduction declared = reductionOf(cast<CallInst>(copy));
  const bool branchesItself =
      declared.op == Operator::And || declared.op == Operator::Or ||
      (declared.op == Operator::Multiply && declared.leaves.front().kind == Leaf::Complex);
  SetVector<Value *> running;
  for (const auto &[address, own] : byAddress)
    if (!matchMemoryReduction(own))
      for (const Access &access : own)
        if (access.reads) running.insert(access.instruction);
  for (size_t next = 0; next < running.size(); ++next) {
    auto *instruction = cast<Instruction>(running[next]);
    if (!loop.contains(instruction) ||
        (isa<PHINode>(instruction) && instruction->getParent() == loop.getHeader()) ||
        (instruction->isTerminator() && !branchesItself) ||
        any_of(accessesOf(*instruction),
               [&](const Access &each) { return each.writes && each.base != &copy; }))
      return true;
    running.insert_range(instruction->users());
  }
  return false;
}

} // namespace

LoopReduction declaredReduction(CallInst &reductionMarker) {
  return {reductionOf(reductionMarker), &reductionMarker,
          reductionMarker.getArgOperand(marker::reductionFirst),
          reductionMarker.getArgOperand(marker::reductionCount)};
}

SmallVector<LoopReduction, 0> reductionsInMemory(Loop &loop, Loops &loops) {
  SmallVector<LoopReduction, 0> found;
  if (CallInst *directive = loopMarker(loop))
    for (Value *operand : drop_begin(directive->args(), marker::loopReductions))
      if (CallInst *call = asCallTo(operand, marker::reduction))
        found.push_back(declaredReduction(*call));

  const auto &accesses = loops.accesses(loop);
  const bool isIndependent =
      loopMarker(loop) && loopDirective(*loopMarker(loop), "").mode == LoopMode::Independent;
  for (const Access &access : accesses) {
    CallInst *outer = access.base ? asCallTo(access.base, marker::reduction) : nullptr;
    if (!outer || !access.writes || loop.contains(outer) || belongsTo(access, found)) continue;
    if (!isIndependent && readsRunningValue(*outer, accesses, loop)) continue;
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
    // `independent` says nothing of the other accesses of the same iteration, which may need the
    // update at once.
    if (belongsTo(update, found) || any_of(accesses, interferes)) continue;
    found.push_back({candidate.reduction, address, address,
                     ConstantInt::get(Type::getInt64Ty(address->getContext()), 1)});
  }
  return found;
}

namespace {

Legality checkIterations(Loop &loop, LoopMode mode, Subscripts &subscripts, Prover::Mode proofs) {
  Loops &loops = subscripts.loops();
  const bool trusted = mode == LoopMode::Independent;
  const CountedLoop *counted = loops.counted(loop);
  if (!counted)
    return {Legality::Serial, "its number of iterations is not known when it starts", trusted, {}};

  for (const Carried &carried : classifyCarried(*counted))
    if (carried.kind == Carried::Recurrence || (carried.kind == Carried::Temporary && !trusted))
      return {trusted ? Legality::GangsOnly : Legality::Serial,
              "'" + sourceName(*carried.phi) + "' passes from one iteration to the next",
              trusted,
              {}};

  const auto reductions = reductionsInMemory(loop, loops);
  for (const LoopReduction &each : reductions)
    if (!trusted && asCallTo(each.handle, marker::reduction) &&
        readsRunningValue(*each.handle, loops.accesses(loop), loop))
      return {Legality::Serial,
              "it uses the running value of '" + each.reduction.variable + "'",
              false,
              {}};
  SmallVector<Access, 0> shared;
  for (const Access &access : loops.accesses(loop))
    if (!belongsTo(access, reductions) && !touchesOnlyPrivates(access, loop, loops))
      shared.push_back(access);

  if (!trusted) {
    Independence result = testIndependence(loop, shared, subscripts, proofs);
    return {result.obstacle.empty() ? Legality::Any : Legality::Serial, result.obstacle, false,
            std::move(result.assumptions)};
  }
  const auto inPlace = to_vector(make_filter_range(shared, [](const Access &access) {
    const auto *scalar = dyn_cast_or_null<Argument>(access.base);
    return scalar && scalar->getAttributes().hasAttribute(inPlaceAttribute);
  }));
  if (const Independence result =
          testIndependence(loop, inPlace, subscripts, Prover::Mode::Outright);
      !result.obstacle.empty())
    return {Legality::Serial, result.obstacle, false, {}};
  SmallVector<Access, 0> ofGang;
  SmallVector<Access, 0> ofAll;
  for (const Access &access : shared) {
    const auto isOwn = [&](Value *local) {
      return loops.isPrivate(*local, loop) || isTemporaryOf(*local, loop, loops);
    };
    if (!all_of(localsBehind(access, loops), isOwn)) ofGang.push_back(access);
    if (!isa_and_nonnull<AllocaInst>(access.base)) ofAll.push_back(access);
  }
  const auto describe = [](const Access &race) {
    return "its iterations read and write the same element of '" + sourceName(*race.base) + "'";
  };
  if (const Access *race = findSureRace(ofAll, loop, subscripts))
    return {Legality::GangsOnly, describe(*race), true, {}};
  if (const Access *race = findSureRace(ofGang, loop, subscripts))
    return {Legality::NoLanes, describe(*race), false, {}};
  const Independence result = testIndependence(loop, ofGang, subscripts, Prover::Mode::Outright);
  return {
      result.obstacle.empty() ? Legality::Any : Legality::LanesIfAsked, result.obstacle, false, {}};
}

} // namespace

Legality checkLegality(Loop &loop, LoopMode mode, Subscripts &subscripts, Prover::Mode proofs) {
  Legality legality = checkIterations(loop, mode, subscripts, proofs);
  if (legality.freedom == Legality::Serial || legality.freedom == Legality::Any) return legality;
  // What passes between the iterations may be the loop's own variable, which then cannot be worked
  // out for a gang's first iteration. Otherwise it is an induction, beside the marker's counter.
  if (subscripts.loops().counted(loop)->inductions.size() < 2)
    return {Legality::Serial, legality.reason, true, {}};
  return legality;
}

} // namespace offramp
