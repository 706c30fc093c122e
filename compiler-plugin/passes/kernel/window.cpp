#include "passes/kernel/window.h"

#include "passes/analysis/pointer_uses.h"
#include "passes/ir/functions.h"

#include <llvm/IR/Module.h>

using namespace llvm;

namespace offramp {
namespace {

bool isBlindAddition(const Access &access) {
  const auto *update = dyn_cast<AtomicRMWInst>(access.instruction);
  return update && update->use_empty() && access.size >= 4 &&
         is_contained(
             {AtomicRMWInst::Add, AtomicRMWInst::Sub, AtomicRMWInst::FAdd, AtomicRMWInst::FSub},
             update->getOperation());
}

Value *applied(Emitter &emit, AtomicRMWInst::BinOp op, Value *old, Value *operand) {
  switch (op) {
  case AtomicRMWInst::Add: return emit.CreateAdd(old, operand);
  case AtomicRMWInst::Sub: return emit.CreateSub(old, operand);
  case AtomicRMWInst::FAdd: return emit.CreateFAdd(old, operand);
  default: return emit.CreateFSub(old, operand);
  }
}

} // namespace

Argument *findCounters(Function &kernel, NestTable &nests) {
  for (Argument &parameter : kernel.args()) {
    if (!parameter.hasNoAliasAttr()) continue;
    const PointerUses uses = traceUses(parameter, [&](Use &use) {
      const Nest *nest = nests.calledBy(use.getUser());
      return nest && !nest->isCopy(use.getOperandNo()) ? Passing::Follow : Passing::FollowCall;
    });
    const auto types = map_range(
        uses.accesses, [](const Access &access) { return access.instruction->getType(); });
    if (!uses.accesses.empty() && !uses.escapes && !uses.isMixed && !uses.isPassedOn &&
        all_of(uses.accesses, isBlindAddition) && all_equal(types))
      return &parameter;
  }
  return nullptr;
}

void countInWindow(const Window &window, Threads &threads, Instruction *start) {
  const PointerUses uses = traceUses(*window.counters);
  Type *type = uses.accesses.front().instruction->getType();
  const uint64_t width = type->getScalarSizeInBits() / 8;
  const bool isReal = type->isFloatingPointTy();
  Constant *nothing = isReal ? ConstantFP::getNegativeZero(type) : Constant::getNullValue(type);

  Emitter emit(start);
  Value *copy = threads.isGpu() ? emit.shared(type, windowBytes / width)
                                : emit.local(ArrayType::get(type, windowBytes / width));
  Value *first = emit.CreatePtrAdd(window.counters, window.begin);
  Value *count = emit.CreateUDiv(window.size, emit.getInt64(width));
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
