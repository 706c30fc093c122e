#include "passes/kernel/histogram.h"

#include "passes/analysis/pointer_uses.h"
#include "passes/ir/functions.h"
#include "passes/schedule/tuning.h"

#include <llvm/IR/Module.h>

using namespace llvm;

namespace offramp {
namespace {

Value *applied(Emitter &emit, AtomicRMWInst::BinOp op, Value *old, Value *operand) {
  switch (op) {
  case AtomicRMWInst::Add: return emit.CreateAdd(old, operand);
  case AtomicRMWInst::Sub: return emit.CreateSub(old, operand);
  case AtomicRMWInst::FAdd: return emit.CreateFAdd(old, operand);
  default: return emit.CreateFSub(old, operand);
  }
}

} // namespace

void privatiseHistogram(const Histogram &histogram, Threads &threads, Instruction *start) {
  const PointerUses uses = traceUses(*histogram.counters);
  Type *type = uses.accesses.front().instruction->getType();
  const uint64_t width = type->getScalarSizeInBits() / 8;
  const bool isReal = type->isFloatingPointTy();
  Constant *nothing = isReal ? ConstantFP::getNegativeZero(type) : Constant::getNullValue(type);

  Emitter emit(start);
  Value *copy = histogram.shared ? histogram.shared
                                 : emit.local(ArrayType::get(type, tuning::histogramBytes / width));
  Value *first = emit.CreatePtrAdd(histogram.counters, histogram.begin);
  Value *count = emit.CreateUDiv(histogram.size, emit.getInt64(width));
  const auto forCounters = [&](function_ref<void(Value *)> visit) {
    Value *thread = threads.index(emit, Team::Thread, Team::Gang);
    emit.forRange(thread, count, threads.count(emit, Team::Thread, Team::Gang), visit);
  };
  forCounters([&](Value *index) { emit.CreateStore(nothing, emit.CreateGEP(type, copy, index)); });
  threads.barrier(emit, Team::Gang);

  for (const Access &access : uses.accesses) {
    auto *update = cast<AtomicRMWInst>(access.instruction);
    emit.SetInsertPoint(update->getNextNode());
    Value *offset = emit.CreatePtrDiff(emit.getInt8Ty(), update->getPointerOperand(), first);
    // Rotating puts an offset that is not a whole number of counters out of range too.
    Value *index = emit.CreateIntrinsic(Intrinsic::fshr, emit.getInt64Ty(),
                                        {offset, offset, emit.getInt64(Log2_64(width))});
    const auto inCopy = [&] {
      Value *counter = emit.CreatePtrAdd(copy, offset);
      if (threads.isOne())
        emit.CreateStore(applied(emit, update->getOperation(), emit.CreateLoad(type, counter),
                                 update->getValOperand()),
                         counter);
      else
        emit.CreateAtomicRMW(update->getOperation(), counter, update->getValOperand(), std::nullopt,
                             AtomicOrdering::Monotonic,
                             emit.getContext().getOrInsertSyncScopeID("block"));
    };
    emit.ifThen(emit.CreateICmpULT(index, count), inCopy,
                [&] { update->moveBefore(emit.GetInsertPoint()); });
  }

  for (Instruction *end : returnsOf(*start->getFunction())) {
    emit.SetInsertPoint(end);
    threads.barrier(emit, Team::Gang);
    forCounters([&](Value *index) {
      Value *sum = emit.CreateLoad(type, emit.CreateGEP(type, copy, index));
      Type *bits = emit.getIntNTy(8 * width);
      Value *changed =
          emit.CreateICmpNE(emit.CreateBitCast(sum, bits), emit.CreateBitCast(nothing, bits));
      emit.ifThen(changed, [&] {
        emit.CreateAtomicRMW(isReal ? AtomicRMWInst::FAdd : AtomicRMWInst::Add,
                             emit.CreateGEP(type, first, index), sum, std::nullopt,
                             AtomicOrdering::Monotonic);
      });
    });
  }
}

} // namespace offramp
