#include "passes/schedule/unroll_and_jam.h"

#include "passes/analysis/variation.h"
#include "passes/ir/functions.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace offramp {
namespace {

/// A region with a first and a last block of its own.
using Blocks = SmallVector<BasicBlock *, 8>;

std::vector<Blocks> isolate(ArrayRef<Variation::Region> regions) {
  std::vector<Blocks> isolated;
  for (const Variation::Region &region : regions) {
    Blocks &blocks = isolated.emplace_back(region.blocks.begin(), region.blocks.end());
    blocks.insert(blocks.begin(), SplitBlock(region.entry, region.entry->getTerminator()));
    SetVector<BasicBlock *> leaving;
    for (BasicBlock *before : predecessors(region.exit))
      if (is_contained(blocks, before)) leaving.insert(before);
    blocks.push_back(SplitBlockPredecessors(region.exit, leaving.getArrayRef(), ".joined"));
  }
  return isolated;
}

/// Puts each iteration's copy of the blocks after the one before.
void repeat(const Blocks &blocks, JammedCopies &copies,
            std::vector<SmallVector<Instruction *>> &made) {
  BasicBlock *last = blocks.back();
  BasicBlock *exit = last->getSingleSuccessor();
  SmallVector<std::pair<BasicBlock *, BasicBlock *>> links;
  for (const auto [copy, own] : zip(copies, made)) {
    for (BasicBlock *block : blocks) {
      BasicBlock *clone = CloneBasicBlock(block, copy, "", block->getParent());
      clone->moveBefore(exit);
      copy[block] = clone;
      append_range(own, make_pointer_range(*clone));
    }
    links.emplace_back(last, cast<BasicBlock>(copy[blocks.front()]));
    last = cast<BasicBlock>(copy[blocks.back()]);
  }
  for (const auto &[from, to] : links) from->getTerminator()->setSuccessor(0, to);
  exit->replacePhiUsesWith(blocks.back(), last);
}

/// Splits `if (c) { x = *p; ... }` into `if (c) x = *p; if (c) { ... }`. The guarded loads of all
/// iterations then come before the first of their uses.
void separateLoads(BranchInst &branch, BasicBlock &arm) {
  constexpr size_t mostLoads = 8;
  SetVector<Instruction *> moved;
  SmallVector<Instruction *> loads;
  const std::function<bool(Value *)> isReady = [&](Value *value) {
    auto *instruction = dyn_cast<Instruction>(value);
    if (!instruction || instruction->getParent() != &arm || moved.contains(instruction))
      return true;
    return !instruction->mayReadOrWriteMemory() && isSafeToSpeculativelyExecute(instruction) &&
           all_of(instruction->operands(), isReady) && moved.insert(instruction);
  };
  for (Instruction &instruction : arm) {
    if (instruction.mayHaveSideEffects() || loads.size() == mostLoads) break;
    if (isa<LoadInst>(instruction) && isReady(instruction.getOperand(0)))
      loads.push_back(&instruction);
  }
  if (loads.empty()) return;
  for (Instruction *each : moved) each->moveBefore(branch.getIterator());
  Value *condition = branch.getCondition();
  guardInstructions(
      loads, branch.getSuccessor(0) == &arm ? condition : IRBuilder<>(&branch).CreateNot(condition),
      branch);
}

void separateLoads(Function &body, ArrayRef<Value *> seeds) {
  const Variation variation(body, seeds);
  for (const Variation::Region &region : variation.regions())
    if (auto *branch = dyn_cast<BranchInst>(region.entry->getTerminator());
        branch && branch->isConditional())
      for (BasicBlock *arm : successors(branch))
        if (arm->getSinglePredecessor() && region.blocks.contains(arm))
          separateLoads(*branch, *arm);
}

} // namespace

JammedCopies unrollAndJam(Function &body, ArrayRef<Value *> seeds, unsigned iterations,
                          function_ref<Value *(IRBuilderBase &, size_t, unsigned)> seedFor) {
  JammedCopies copies(iterations - 1);
  if (copies.empty()) return copies;
  separateLoads(body, seeds);
  const Variation variation(body, seeds);
  assert(variation.isStructured() && "checkSchedule refuses such a body");
  SmallVector<Instruction *> interleaved;
  for (Instruction &instruction : instructions(body))
    if (variation.varies(&instruction) && !instruction.isTerminator() &&
        !variation.isDivergent(instruction.getParent()))
      interleaved.push_back(&instruction);

  IRBuilder<> builder(&body.getEntryBlock().front());
  for (const auto [index, copy] : enumerate(copies))
    for (const auto [number, seed] : enumerate(seeds))
      copy[seed] = seedFor(builder, number, index + 1);

  std::vector<SmallVector<Instruction *>> made(copies.size());
  for (const Blocks &blocks : isolate(variation.regions())) repeat(blocks, copies, made);
  for (Instruction *original : interleaved) {
    Instruction *previous = original;
    for (const auto [copy, own] : zip(copies, made)) {
      Instruction *clone = own.emplace_back(original->clone());
      clone->insertAfter(previous->getIterator());
      copy[original] = previous = clone;
    }
  }
  for (const auto [copy, own] : zip(copies, made))
    for (Instruction *clone : own) {
      RemapInstruction(clone, copy, RF_NoModuleLevelChanges | RF_IgnoreMissingLocals);
      // What one iteration's `restrict` promises says nothing of another iteration's accesses.
      clone->setMetadata(LLVMContext::MD_alias_scope, nullptr);
      clone->setMetadata(LLVMContext::MD_noalias, nullptr);
    }
  return copies;
}

} // namespace offramp
