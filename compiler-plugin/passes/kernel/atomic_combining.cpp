#include "passes/kernel/atomic_combining.h"

#include "passes/schedule/atomics.h"
#include "passes/schedule/tuning.h"

#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace offramp {
namespace {

void add(Emitter &emit, const AtomicRMWInst &model, Value *address, Value *amount) {
  emit.CreateAtomicRMW(
      amount->getType()->isFloatingPointTy() ? AtomicRMWInst::FAdd : AtomicRMWInst::Add, address,
      amount, model.getAlign(), model.getOrdering(), model.getSyncScopeID());
}

void addByWarp(Emitter &emit, const AtomicRMWInst &model, Value *address, Value *amount,
               Threads &threads) {
  Value *one = emit.getInt32(1);
  Value *lane = emit.CreateAnd(
      emit.CreateTrunc(threads.index(emit, Team::Thread, Team::Gang), emit.getInt32Ty()),
      tuning::warpSize - 1);
  Value *present = Threads::activeLanes(emit);
  Value *own = emit.CreatePtrToInt(address, emit.getInt64Ty());
  Value *before = Threads::shuffle(emit, present, own, emit.CreateSub(lane, one));
  Value *hasNeighbour =
      emit.CreateTrunc(emit.CreateLShr(emit.CreateShl(present, 1), lane), emit.getInt1Ty());
  Value *follows = emit.CreateAnd(hasNeighbour, emit.CreateICmpEQ(before, own));
  Value *followers = Threads::ballot(emit, present, follows);
  const Emitter::Variable sum(emit, amount);
  emit.ifThen(emit.CreateIsNotNull(followers), [&] {
    Value *after = emit.CreateLShr(emit.CreateLShr(followers, lane), 1);
    Value *length =
        emit.CreateBinaryIntrinsic(Intrinsic::cttz, emit.CreateNot(after), emit.getFalse());
    for (unsigned distance = 1; distance < tuning::warpSize; distance *= 2) {
      Value *mine = sum.get();
      Value *theirs =
          Threads::shuffle(emit, present, mine, emit.CreateAdd(lane, emit.getInt32(distance)));
      sum.set(emit.CreateSelect(emit.CreateICmpULE(emit.getInt32(distance), length),
                                createSum(emit, mine, theirs), mine));
    }
  });
  emit.ifThen(emit.CreateNot(follows), [&] { add(emit, model, address, sum.get()); });
}

/// `updates` follow each other, as jamming leaves the copies of one instruction.
void combine(ArrayRef<AtomicRMWInst *> updates, Threads &threads) {
  const AtomicRMWInst &model = *updates.back();
  Emitter emit(updates.back());
  Value *address = updates.front()->getPointerOperand();
  Value *amount = addendOf(emit, *updates.front());
  for (AtomicRMWInst *next : drop_begin(updates)) {
    Value *goesOn = emit.CreateICmpEQ(next->getPointerOperand(), address);
    emit.ifThen(emit.CreateNot(goesOn), [&] { add(emit, model, address, amount); });
    Value *own = addendOf(emit, *next);
    amount = emit.CreateSelect(goesOn, createSum(emit, amount, own), own);
    address = next->getPointerOperand();
  }
  emit.ifThen(
      Threads::hasWarps(emit), [&] { addByWarp(emit, model, address, amount, threads); },
      [&] { add(emit, model, address, amount); });
  for (AtomicRMWInst *update : updates) update->eraseFromParent();
}

} // namespace

void combineRuns(Function &kernel, Threads &threads, unsigned threadRun) {
  std::vector<SmallVector<AtomicRMWInst *, 4>> runs;
  for (Instruction &instruction : instructions(kernel)) {
    auto *update = dyn_cast<AtomicRMWInst>(&instruction);
    if (!update || !update->hasMetadata(runMetadata)) continue;
    if (runs.empty() || runs.back().size() == threadRun ||
        runs.back().back()->getNextNode() != update ||
        runs.back().back()->getType() != update->getType())
      runs.emplace_back();
    runs.back().push_back(update);
  }
  for (const auto &updates : runs) combine(updates, threads);
}

void mergeAdditions(Function &body) {
  for (BasicBlock &block : body) {
    SmallDenseMap<Value *, AtomicRMWInst *, 16> pending;
    for (Instruction &instruction : make_early_inc_range(block)) {
      const auto accesses = accessesOf(instruction);
      if (accesses.empty()) continue;
      auto *update = dyn_cast<AtomicRMWInst>(&instruction);
      if (!isBlindAddition(accesses.front()) || update->hasMetadata(runMetadata) ||
          update->getOrdering() != AtomicOrdering::Monotonic) {
        pending.clear();
        continue;
      }
      if (!pending.empty() && pending.begin()->second->getType() != update->getType())
        pending.clear();
      AtomicRMWInst *earlier = std::exchange(pending[update->getPointerOperand()], update);
      if (!earlier) continue;
      IRBuilder<> builder(update);
      update->setOperand(1, createSum(builder, addendOf(builder, *earlier), addendOf(builder, *update)));
      update->setOperation(update->isFloatingPointOperation() ? AtomicRMWInst::FAdd : AtomicRMWInst::Add);
      earlier->eraseFromParent();
    }
  }
}

} // namespace offramp
