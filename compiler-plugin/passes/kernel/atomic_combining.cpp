#include "passes/kernel/atomic_combining.h"

#include "passes/ir/functions.h"
#include "passes/ir/slice.h"
#include "passes/schedule/atomics.h"
#include "passes/schedule/prefix.h"
#include "passes/schedule/tuning.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>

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

/// `point` is the counter's copy in a prefix of the body.
static CallInst *capture(AtomicRMWInst &counter, AtomicRMWInst &point, Instruction &start,
                         Threads &threads) {
  Function &body = *counter.getFunction();
  Type *type = counter.getType();
  Emitter emit(start.getNextNode());
  // The sum of the amounts, whether there are any, and the counter's value before them.
  Value *taken = emit.shared(type, 1), *isWanted = emit.shared(emit.getInt32Ty(), 1),
        *first = emit.shared(type, 1);
  const SyncScope::ID gang = emit.getContext().getOrInsertSyncScopeID("block");

  Function &prefix = *point.getFunction();
  Emitter inPrefix(&point);
  inPrefix.CreateStore(inPrefix.CreateAtomicRMW(AtomicRMWInst::Add, taken,
                                                addendOf(inPrefix, point), std::nullopt,
                                                AtomicOrdering::Monotonic, gang),
                       prefix.getArg(prefix.arg_size() - 1));
  inPrefix.CreateStore(inPrefix.getInt32(1), isWanted);
  point.eraseFromParent();
  for (Argument &parameter : prefix.args()) parameter.removeAttr(Attribute::NoAlias);

  AllocaInst *own = emit.local(type);
  emit.CreateStore(Constant::getNullValue(type), own);
  auto operands = to_vector_of<Value *>(make_pointer_range(body.args()));
  Value *address = recomputeFrom(counter.getPointerOperand(), emit, operands);
  emit.ifThen(threads.isLeader(emit, Team::Gang), [&] {
    emit.CreateStore(Constant::getNullValue(type), taken);
    emit.CreateStore(emit.getInt32(0), isWanted);
  });
  threads.barrier(emit, Team::Gang);
  operands.push_back(own);
  CallInst *call = emit.CreateCall(&prefix, operands);
  threads.barrier(emit, Team::Gang);
  emit.ifThen(threads.isLeader(emit, Team::Gang), [&] {
    emit.ifThen(emit.CreateIsNotNull(emit.CreateLoad(emit.getInt32Ty(), isWanted)), [&] {
      AtomicRMWInst *all =
          emit.CreateAtomicRMW(AtomicRMWInst::Add, address, emit.CreateLoad(type, taken),
                               counter.getAlign(), counter.getOrdering(), counter.getSyncScopeID());
      all->setMetadata(onceMetadata, MDNode::get(emit.getContext(), {}));
      emit.CreateStore(all, first);
    });
  });
  threads.barrier(emit, Team::Gang);
  counter.replaceAllUsesWith(
      emit.CreateAdd(emit.CreateLoad(type, first), emit.CreateLoad(type, own)));
  counter.eraseFromParent();
  return call;
}

void captureOncePerGang(ArrayRef<AtomicRMWInst *> counters, Instruction &start, Threads &threads) {
  // Each prefix is cut from the body as the user wrote it.
  const auto points = map_to_vector(counters, [](AtomicRMWInst *counter) {
    return cast<AtomicRMWInst>(&buildPrefix(*counter, counter->getPointerOperand()->getType()));
  });
  for (const auto [counter, point] : zip(counters, points)) {
    InlineFunctionInfo inlined;
    InlineFunction(*capture(*counter, *point, start, threads), inlined, false, nullptr, false);
  }
}

} // namespace offramp
