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
  const WarpRuns runs(emit, address, threads);
  const Emitter::Variable sum(emit, amount);
  // A step is of use only if some run has `distance` followers, which `marked` has a bit for.
  const std::function<void(unsigned, Value *)> stepFrom = [&](unsigned distance, Value *marked) {
    emit.ifThen(emit.CreateIsNotNull(marked), [&] {
      Value *mine = sum.get();
      Value *theirs = Threads::shuffle(emit, runs.present, mine,
                                       emit.CreateAdd(runs.lane, emit.getInt32(distance)));
      Value *reaches = emit.CreateTrunc(emit.CreateLShr(emit.CreateLShr(marked, runs.lane), 1),
                                        emit.getInt1Ty());
      sum.set(emit.CreateSelect(reaches, createSum(emit, mine, theirs), mine));
      if (2 * distance < tuning::warpSize)
        stepFrom(2 * distance, emit.CreateAnd(marked, emit.CreateLShr(marked, distance)));
    });
  };
  stepFrom(1, runs.followers);
  emit.ifThen(emit.CreateNot(runs.follows), [&] { add(emit, model, address, sum.get()); });
}

/// No other access lies between the `updates`, as jamming leaves the copies of one instruction.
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

WarpRuns::WarpRuns(Emitter &emit, Value *address, const Threads &threads)
    : lane(emit.CreateAnd(
          emit.CreateTrunc(threads.index(emit, Team::Thread, Team::Gang), emit.getInt32Ty()),
          tuning::warpSize - 1)),
      present(Threads::activeLanes(emit)) {
  Value *own = emit.CreatePtrToInt(address, emit.getInt64Ty());
  Value *before = Threads::shuffle(emit, present, own, emit.CreateSub(lane, emit.getInt32(1)));
  Value *hasNeighbour =
      emit.CreateTrunc(emit.CreateLShr(emit.CreateShl(present, 1), lane), emit.getInt1Ty());
  follows = emit.CreateAnd(hasNeighbour, emit.CreateICmpEQ(before, own));
  followers = Threads::ballot(emit, present, follows);
}

Value *WarpRuns::lanesAfter(Emitter &emit) const {
  Value *after = emit.CreateLShr(emit.CreateLShr(followers, lane), 1);
  return emit.CreateBinaryIntrinsic(Intrinsic::cttz, emit.CreateNot(after), emit.getFalse());
}

Value *WarpRuns::lanesBefore(Emitter &emit) const {
  Value *upToOwn = emit.CreateShl(followers, emit.CreateXor(lane, tuning::warpSize - 1));
  return emit.CreateBinaryIntrinsic(Intrinsic::ctlz, emit.CreateNot(upToOwn), emit.getFalse());
}

void combineRuns(Function &kernel, Threads &threads, unsigned threadRun) {
  std::vector<SmallVector<AtomicRMWInst *, 4>> runs;
  bool isOpen = false;
  for (Instruction &instruction : instructions(kernel)) {
    auto *update = dyn_cast<AtomicRMWInst>(&instruction);
    if (!update || !update->hasMetadata(runMetadata)) {
      isOpen &= !instruction.mayReadOrWriteMemory() && !instruction.isTerminator();
      continue;
    }
    if (!std::exchange(isOpen, true) || runs.back().size() == threadRun ||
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
      if (isa<FenceInst>(instruction)) pending.clear();
      if (accesses.empty()) continue;
      auto *update = dyn_cast<AtomicRMWInst>(&instruction);
      if (!isBlindAddition(accesses.front()) || update->hasMetadata(runMetadata)) {
        pending.clear();
        continue;
      }
      if (!pending.empty() && pending.begin()->second->getType() != update->getType())
        pending.clear();
      AtomicRMWInst *earlier = std::exchange(pending[update->getPointerOperand()], update);
      if (!earlier) continue;
      IRBuilder<> builder(update);
      update->setOperand(
          1, createSum(builder, addendOf(builder, *earlier), addendOf(builder, *update)));
      update->setOperation(update->isFloatingPointOperation() ? AtomicRMWInst::FAdd
                                                              : AtomicRMWInst::Add);
      earlier->eraseFromParent();
    }
  }
}

} // namespace offramp
