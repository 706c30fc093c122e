#include "passes/analysis/loops.h"

#include "contract/markers.h"
#include "passes/analysis/pointer_uses.h"
#include "passes/ir/slice.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace offramp {
namespace {

/// The instructions that use `object` or an address inside it, other than to form such addresses.
SmallVector<Instruction *> finalUsers(Value &object) {
  SmallVector<Instruction *> users;
  SmallVector<Value *> addresses{&object};
  while (!addresses.empty())
    for (User *user : addresses.pop_back_val()->users()) {
      if (isa<GetElementPtrInst>(user))
        addresses.push_back(user);
      else
        users.push_back(cast<Instruction>(user));
    }
  return users;
}

} // namespace

Loops::Loops(Function &function, FunctionAnalysisManager &analyses)
    : function(function), loopInfo(analyses.getResult<LoopAnalysis>(function)),
      dominatorTree(analyses.getResult<DominatorTreeAnalysis>(function)),
      aliases(analyses.getResult<AAManager>(function)) {}

SmallVector<Loop *> Loops::children(const Loop *loop) const {
  return loop ? to_vector_of<Loop *>(loop->getSubLoops()) : to_vector_of<Loop *>(reverse(loopInfo));
}

const CountedLoop *Loops::counted(Loop &loop) {
  const auto [entry, isNew] = countedLoops.try_emplace(&loop);
  std::optional<CountedLoop> &result = entry->second;
  if (isNew) result = analyseCountedLoop(loop);
  return result ? &*result : nullptr;
}

const SmallVector<Access, 0> &Loops::accesses(const Loop &loop) {
  const auto [entry, isNew] = knownAccesses.try_emplace(&loop);
  if (isNew)
    for (BasicBlock *block : loop.blocks())
      for (Instruction &instruction : *block) append_range(entry->second, accessesOf(instruction));
  return entry->second;
}

bool Loops::mayShareObject(const Access &a, const Access &b) const {
  if (!a.base || !b.base || a.base == b.base) return true;
  if (asCallTo(a.base, marker::reduction) || asCallTo(b.base, marker::reduction)) return false;
  BatchAAResults batch(aliases);
  batch.enableCrossIterationMode();
  return !batch.isNoAlias(anywhereIn(a), anywhereIn(b));
}

bool Loops::isInvariant(Value *value, const Loop &loop) {
  return isFunctionOf(value, [&](Value *leaf) {
    if (loop.isLoopInvariant(leaf)) return true;
    auto *load = dyn_cast<LoadInst>(leaf);
    if (!load || !load->isSimple() || !isInvariant(load->getPointerOperand(), loop)) return false;
    const Access read = accessesOf(*load).front();
    return none_of(accesses(loop), [&](const Access &other) {
      return other.writes && mayShareObject(read, other);
    });
  });
}

bool Loops::runsInEveryIteration(const BasicBlock &block, const Loop &loop) const {
  return loop.getLoopLatch() && dominatorTree.dominates(&block, loop.getLoopLatch());
}

bool Loops::isPrivate(Value &object, const Loop &loop) {
  if (CallInst *copy = asCallTo(&object, marker::reduction)) {
    const CallInst *owner = loopMarker(loop);
    return loop.contains(copy) || (owner && is_contained(owner->args(), copy));
  }
  auto *local = dyn_cast<AllocaInst>(&object);
  if (!local) return false;
  const bool startsInside = any_of(local->users(), [&](User *user) {
    auto *call = dyn_cast<IntrinsicInst>(user);
    return call && call->getIntrinsicID() == Intrinsic::lifetime_start && loop.contains(call);
  });
  return startsInside || loop.contains(local) || isOverwrittenFirst(*local, loop);
}

ArrayRef<Value *> Loops::escapedLocals() {
  if (!escaped) {
    escaped.emplace();
    for (Instruction &instruction : instructions(function))
      if (isa<AllocaInst>(instruction) && traceUses(instruction).escapes)
        escaped->push_back(&instruction);
  }
  return *escaped;
}

// A scalar is still in memory when a reduction marker names it.
bool Loops::isOverwrittenFirst(AllocaInst &local, const Loop &loop) {
  const std::optional<TypeSize> size = local.getAllocationSize(local.getDataLayout());
  // The rules below look at each use, so each access must be one.
  const PointerUses uses = traceUses(local);
  if (!size || uses.escapes || uses.isMixed) return false;
  const SmallVector<Instruction *> users = finalUsers(local);
  if (any_of(users, IsaPred<PHINode, SelectInst, FreezeInst>)) return false;
  SmallVector<Instruction *> overwrites;
  for (Instruction *user : users)
    for (const Access &access : accessesOf(*user))
      if (!access.reads && access.pointer->get() == &local &&
          access.size == static_cast<int64_t>(size->getFixedValue()))
        overwrites.push_back(user);
  return all_of(users, [&](Instruction *user) {
    if (user->isLifetimeStartOrEnd() || is_contained(overwrites, user)) return true;
    // A use in the loop follows an overwrite in the same iteration. One outside follows an
    // overwrite that the loop cannot come between.
    return any_of(overwrites, [&](Instruction *overwrite) {
      if (!dominatorTree.dominates(overwrite, user)) return false;
      if (loop.contains(user)) return loop.contains(overwrite);
      return !loop.contains(overwrite) &&
             (dominatorTree.dominates(loop.getHeader(), overwrite->getParent()) ||
              (loopOf(*overwrite) == loopOf(*user) &&
               dominatorTree.properlyDominates(user->getParent(), loop.getHeader())) ||
              (loopOf(*overwrite) && loopOf(*overwrite)->contains(user) &&
               !loopOf(*overwrite)->contains(&loop)));
    });
  });
}

} // namespace offramp
