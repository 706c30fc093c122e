#include "passes/analysis/races.h"

#include "passes/analysis/carried.h"
#include "passes/ir/slice.h"

using namespace llvm;

namespace offramp {
namespace {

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

/// Whether the iteration's position alone decides if the block runs, as at a boundary.
bool isChosenByPosition(const BasicBlock &block, const Loop &loop, Loops &loops) {
  const auto isPosition = [&](Value *leaf) {
    auto *phi = dyn_cast<PHINode>(leaf);
    return loops.isInvariant(leaf, loop) || (phi && loops.info().isLoopHeader(phi->getParent()));
  };
  return any_of(loop.blocks(), [&](BasicBlock *test) {
    Instruction *end = test->getTerminator();
    return end->getNumSuccessors() > 1 && !loops.info().isLoopHeader(test) &&
           loops.dominators().properlyDominates(test, &block) &&
           !loops.runsInEveryIteration(block, loop) &&
           !loops.isInvariant(end->getOperand(0), loop) &&
           isFunctionOf(end->getOperand(0), isPosition);
  });
}

/// Whether the write ends an update such as `*sum += x[i]`, which many iterations may make.
bool isSharedUpdate(const Access &write, const Loop &loop, Loops &loops) {
  if (!loop.isLoopInvariant(*write.pointer)) return false;
  SmallVector<Access> same;
  copy_if(loops.accesses(loop), std::back_inserter(same), [&](const Access &other) {
    return other.pointer && other.pointer->get() == write.pointer->get();
  });
  return matchMemoryReduction(same) &&
         !isChosenByPosition(*write.instruction->getParent(), loop, loops);
}

} // namespace

const Access *findSureRace(ArrayRef<Access> accesses, Loop &loop, Subscripts &subscripts) {
  Loops &loops = subscripts.loops();
  for (const Access &write : accesses) {
    if (!write.writes || write.isAtomic() || !repeats(write, loop, subscripts)) continue;
    if (isSharedTemporary(write, accesses, loop, loops.dominators()) ||
        isSharedUpdate(write, loop, loops))
      return &write;
    if (!happensAlike(write, loop, loops)) continue;
    const bool isOneElement = loop.isLoopInvariant(*write.pointer);
    const auto *store = dyn_cast<StoreInst>(write.instruction);
    const bool varies = !store || !loop.isLoopInvariant(store->getValueOperand());
    const bool isRead = any_of(accesses, [&](const Access &read) {
      if (!read.reads || read.base != write.base) return false;
      if (read.pointer->get() == write.pointer->get()) return true;
      if (isOneElement && loop.isLoopInvariant(*read.pointer))
        return (*read.pointer)
                   ->getPointerOffsetFrom(*write.pointer, loop.getHeader()->getDataLayout()) &&
               !areApart(read, write);
      // A read that steps through the array is of other elements than the work area's.
      const bool steps = subscripts.stride(read, loop).value_or(0) != 0;
      return varies && !steps &&
             (!isOneElement || loops.dominators().dominates(write.instruction, read.instruction));
    });
    if (isRead) return &write;
  }
  return nullptr;
}

} // namespace offramp
