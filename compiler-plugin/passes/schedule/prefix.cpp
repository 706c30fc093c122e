#include "passes/schedule/prefix.h"

#include "passes/analysis/pointer_uses.h"
#include "passes/ir/functions.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace offramp {

static SmallPtrSet<BasicBlock *, 16> blocksBefore(Instruction &point) {
  return {from_range, inverse_depth_first(point.getParent())};
}

bool canRunPrefixTwice(Instruction &point, const LoopTree &tree, LaterWrites later) {
  if (isOnCycle(*point.getParent())) return false;
  const auto before = blocksBefore(point);
  const auto isEarly = [&](const Access &access) {
    const Instruction &at = *access.instruction;
    return at.getParent() == point.getParent() ? at.comesBefore(&point)
                                               : before.contains(at.getParent());
  };
  const auto accesses = accessesOf(tree.body);
  return all_of(accesses,
                [&](const Access &early) {
                  if (!isEarly(early) || (early.base && tree.isLocal(early))) return true;
                  if (!early.pointer || early.isAtomic() || early.instruction->isVolatile())
                    return false;
                  // A store through a pointer of unknown origin may be to a local, which the prefix
                  // needs.
                  if (early.writes && !isa<Argument, LoadInst>(early.base)) return false;
                  return !early.reads || none_of(accesses, [&](const Access &write) {
                    return write.writes && write.instruction != &point &&
                           (later == LaterWrites::MayOvertake || isEarly(write)) &&
                           tree.facts().mayShareObject(early, write);
                  });
                }) &&
         none_of(instructions(tree.body), [](Instruction &each) {
           return isa<AllocaInst>(each) && traceUses(each).escapes;
         });
}

Instruction &counterpartOf(Instruction &original, Function &copy) {
  for (const auto [own, other] : zip(instructions(*original.getFunction()), instructions(copy)))
    if (&own == &original) return other;
  llvm_unreachable("the function is no copy");
}

Instruction &buildPrefix(Instruction &point, ArrayRef<Type *> extra) {
  Function &prefix = *cloneWithParameters(*point.getFunction(), extra);
  Instruction &copy = counterpartOf(point, prefix);
  SplitBlock(copy.getParent(), copy.getNextNode());
  const auto before = blocksBefore(copy);
  BasicBlock *end = BasicBlock::Create(prefix.getContext(), "", &prefix);
  IRBuilder<>(end).CreateRetVoid();
  for (BasicBlock *block : before) {
    Instruction *branch = block->getTerminator();
    for (unsigned index = 0; index < branch->getNumSuccessors(); ++index)
      if (BasicBlock *next = branch->getSuccessor(index); !before.contains(next)) {
        next->removePredecessor(block, true);
        branch->setSuccessor(index, end);
      }
  }
  EliminateUnreachableBlocks(prefix);
  SetVector<Instruction *> effects;
  for (const Access &access : accessesOf(prefix))
    if (access.writes && access.instruction != &copy && !isa_and_nonnull<AllocaInst>(access.base))
      effects.insert(access.instruction);
  for (Instruction *effect : effects) effect->eraseFromParent();
  return copy;
}

} // namespace offramp
