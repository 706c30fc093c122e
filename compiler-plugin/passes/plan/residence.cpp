#include "passes/plan/residence.h"

#include "passes/analysis/access.h"
#include "passes/ir/slice.h"
#include "passes/plan/split.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/CodeExtractor.h>

using namespace llvm;

namespace offramp {
namespace {

void eraseHints(Function &region) {
  for (Instruction &instruction : make_early_inc_range(instructions(region)))
    if (instruction.isLifetimeStartOrEnd() || isa<AssumeInst, NoAliasScopeDeclInst>(instruction))
      instruction.eraseFromParent();
}

/// Gives each small reduction a local of its own, which frees the variable to leave memory.
void isolateOriginals(Function &region, NestTable &nests, Residence &residence) {
  for (CallInst *call : nests.callsIn(region)) {
    const Nest &nest = *nests.calledBy(call);
    for (const auto [index, each] : enumerate(nest.reductions)) {
      Use &original = call->getArgOperandUse(nest.copyAt(index));
      if (!each.isSmall || !isa<AllocaInst>(baseOf(original))) continue;
      const uint64_t bytes =
          each.reduction.size *
          cast<ConstantInt>(call->getArgOperand(nest.countAt(index)))->getZExtValue();
      IRBuilder<> builder(call);
      AllocaInst *own = createSlot(region, ArrayType::get(builder.getInt8Ty(), bytes));
      const Align aligned = original->getPointerAlignment(region.getDataLayout());
      builder.CreateMemCpy(own, own->getAlign(), original, aligned, bytes);
      builder.SetInsertPoint(call->getNextNode());
      builder.CreateMemCpy(original, aligned, own, own->getAlign(), bytes);
      original.set(own);
      residence.originals[own] = call;
    }
  }
}

void extractSerialLoops(Function &region, NestTable &nests) {
  const auto holdsNest = [&](const Loop *loop) {
    return any_of(nests.callsIn(region), [&](CallInst *call) { return loop->contains(call); });
  };
  for (;;) {
    DominatorTree dominators(region);
    const LoopInfo loops(dominators);
    const auto inOrder = loops.getLoopsInPreorder();
    const auto *serial = find_if_not(inOrder, holdsNest);
    if (serial == inOrder.end()) return;
    CodeExtractor extractor((*serial)->getBlocks(), &dominators, false, nullptr, nullptr, nullptr,
                            false, true);
    Function *extracted = extractor.extractCodeRegion(CodeExtractorAnalysisCache(region));
    if (!extracted) return;
    extracted->addFnAttr(Attribute::AlwaysInline);
  }
}

/// Counts addresses inside locals as the device's too.
SmallPtrSet<Instruction *, 32> findDeviceValues(Function &region) {
  SmallPtrSet<Instruction *, 32> found;
  SmallVector<Instruction *> pending;
  for (Instruction &instruction : instructions(region)) {
    const bool fitsWord = instruction.getType()->isVoidTy() ||
                          region.getDataLayout().getTypeStoreSize(instruction.getType()) <= 8;
    const bool usesGlobal = !isa<CallInst>(instruction) &&
                            any_of(instruction.operands(), IsaPred<GlobalValue, ConstantExpr>);
    const bool isHosts =
        isPortableArithmetic(instruction) || (isa<PHINode>(instruction) && fitsWord) ||
        asCallTo(&instruction, fetchMarker) || asCallTo(&instruction, reserveMarker);
    if (!instruction.isTerminator() && (!isHosts || usesGlobal)) pending.push_back(&instruction);
  }
  while (!pending.empty()) {
    Instruction *next = pending.pop_back_val();
    if (next->isTerminator() || !found.insert(next).second) continue;
    for (User *user : next->users()) pending.push_back(cast<Instruction>(user));
  }
  return found;
}

void demotePhis(Function &region, const SmallPtrSetImpl<Instruction *> &device) {
  SmallVector<std::pair<PHINode *, AllocaInst *>> demoted;
  for (BasicBlock &block : region)
    for (PHINode &phi : block.phis())
      if (device.contains(&phi)) demoted.emplace_back(&phi, createSlot(region, phi.getType()));
  // On each edge, all loads come before all stores.
  for (const auto &[phi, slot] : demoted)
    for (Use &use : make_early_inc_range(phi->uses())) {
      auto *user = cast<Instruction>(use.getUser());
      if (auto *join = dyn_cast<PHINode>(user)) user = join->getIncomingBlock(use)->getTerminator();
      use.set(IRBuilder<>(user).CreateLoad(phi->getType(), slot));
    }
  for (const auto &[phi, slot] : demoted) {
    for (const auto [value, from] : zip(phi->incoming_values(), phi->blocks()))
      if (!isa<UndefValue>(value)) IRBuilder<>(from->getTerminator()).CreateStore(value, slot);
    phi->eraseFromParent();
  }
}

void fetchConditions(Function &region, Residence &residence) {
  const auto device = findDeviceValues(region);
  for (BasicBlock &block : region) {
    Instruction *end = block.getTerminator();
    auto *condition =
        end->getNumSuccessors() > 1 ? dyn_cast<Instruction>(end->getOperand(0)) : nullptr;
    if (!condition || !device.contains(condition)) continue;
    IRBuilder<> builder(end);
    Type *word = builder.getInt64Ty();
    AllocaInst *slot = createSlot(region, word);
    builder.CreateStore(builder.CreateZExt(condition, word), slot);
    CallInst *fetch = builder.CreateCall(
        region.getParent()->getOrInsertFunction(fetchMarker, word, word), builder.getInt64(0));
    end->setOperand(0, builder.CreateTrunc(fetch, condition->getType()));
    residence.fetches.emplace_back(slot, fetch);
  }
}

} // namespace

AllocaInst *createSlot(Function &region, Type *type) {
  return new AllocaInst(type, 0, nullptr, Align(16), "", region.getEntryBlock().begin());
}

Residence chooseResidence(Function &region, NestTable &nests, Optimiser &optimiser) {
  Residence residence;
  eraseHints(region);
  isolateOriginals(region, nests, residence);
  optimiser.tidy(region);
  extractSerialLoops(region, nests);
  eraseHints(region);
  optimiser.tidy(region);
  SplitAllCriticalEdges(region, CriticalEdgeSplittingOptions().setMergeIdenticalEdges());
  demotePhis(region, findDeviceValues(region));
  fetchConditions(region, residence);
  residence.onDevice = findDeviceValues(region);
  return residence;
}

} // namespace offramp
