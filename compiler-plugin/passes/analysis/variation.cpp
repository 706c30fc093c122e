#include "passes/analysis/variation.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace offramp {

Variation::Variation(Function &function, ArrayRef<Value *> seeds)
    : dominators(function), postDominators(function), loops(dominators) {
  for (Value *seed : seeds) add(seed);
  for (Instruction &instruction : instructions(function)) {
    const auto *call = dyn_cast<CallInst>(&instruction);
    const bool hasEffect = instruction.isAtomic() || instruction.isVolatile() ||
                           (call && call->mayHaveSideEffects() && !call->isConvergent());
    if (isa<AllocaInst>(instruction) || (hasEffect && !instruction.hasMetadata(onceMetadata)))
      add(&instruction);
    structured &= !isa<UnreachableInst>(instruction);
  }
  while (!pending.empty() && structured) {
    Value *value = pending.pop_back_val();
    for (User *user : value->users()) add(user);
    auto *end = dyn_cast<Instruction>(value);
    if (end && end->isTerminator() && !divergent.contains(end->getParent()))
      diverge(*end->getParent());
  }
}

void Variation::add(Value *value) {
  if (varying.insert(value).second) pending.push_back(value);
}

std::optional<Variation::Region> Variation::regionAround(BasicBlock &branch) const {
  const auto after = [&](BasicBlock *block) {
    return postDominators.getNode(block)->getIDom()->getBlock();
  };
  for (const DomTreeNode *node = dominators.getNode(&branch); node; node = node->getIDom()) {
    Region region{node->getBlock(), after(node->getBlock()), {}};
    const Loop *loop = loops.getLoopFor(region.entry);
    const auto isTooEarly = [&](BasicBlock *exit) {
      return !postDominators.properlyDominates(exit, &branch) ||
             loops.getLoopDepth(exit) > loops.getLoopDepth(region.entry);
    };
    while (region.exit && isTooEarly(region.exit)) region.exit = after(region.exit);
    if (!region.exit || loops.getLoopFor(region.exit) != loop ||
        (loop && loop->getHeader() == region.exit))
      continue;
    region.blocks.insert_range(successors(region.entry));
    for (size_t next = 0; next < region.blocks.size(); ++next)
      if (BasicBlock *block = region.blocks[next]; block != region.exit)
        region.blocks.insert_range(successors(block));
    region.blocks.remove(region.exit);
    const auto isInside = [&](BasicBlock *block) {
      return block == region.entry || region.blocks.contains(block);
    };
    if (!region.blocks.contains(region.entry) && all_of(region.blocks, [&](BasicBlock *block) {
          return all_of(predecessors(block), isInside);
        }))
      return region;
  }
  return std::nullopt;
}

void Variation::diverge(BasicBlock &branch) {
  if (any_of(outermost, [&](const Region &each) { return each.entry == &branch; })) return;
  std::optional<Region> region = regionAround(branch);
  structured &= region.has_value();
  if (!region) return;
  std::erase_if(outermost, [&](const Region &other) {
    const auto isInside = [&](BasicBlock *block) { return region->blocks.contains(block); };
    const bool isHeld =
        (other.entry == region->entry || isInside(other.entry)) && all_of(other.blocks, isInside);
    structured &= isHeld || (none_of(other.blocks, isInside) && !isInside(other.entry) &&
                             !other.blocks.contains(region->entry));
    return isHeld;
  });
  divergent.insert_range(region->blocks);
  for (BasicBlock *block : region->blocks)
    for (Instruction &instruction : *block) add(&instruction);
  for (PHINode &phi : region->exit->phis()) add(&phi);
  outermost.push_back(std::move(*region));
}

} // namespace offramp
