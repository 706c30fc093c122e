#include "passes/kernel/histogram.h"

#include "passes/analysis/pointer_uses.h"
#include "passes/ir/functions.h"
#include "passes/schedule/atomics.h"
#include "passes/schedule/tuning.h"

#include <llvm/ADT/MapVector.h>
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

/// A gang's copy of an array, for its updates of one type. Where lanes would often meet in a
/// counter, and each meeting costs a retry, the copy has several replicas of each, side by side.
class Copy {
public:
  Copy(const Histogram &histogram, ArrayRef<AtomicRMWInst *> updates, Emitter &emit,
       Threads &threads)
      : histogram(histogram), emit(emit), threads(threads), updates(updates),
        type(updates.front()->getType()), width(type->getScalarSizeInBits() / 8),
        nothing(type->isFloatingPointTy() ? ConstantFP::getNegativeZero(type)
                                          : Constant::getNullValue(type)),
        shift(emit.getInt64(0)), offset(shift), bytes(shift) {
    if (threads.isOne() || isNativeInSharedMemory(*type)) return;
    for (unsigned step = 1; step <= Log2_32(tuning::warpSize); ++step)
      shift =
          emit.CreateSelect(isWithin(tuning::histogramBytes >> step), emit.getInt64(step), shift);
  }

  Value *size() const { return histogram.size; }

  Value *isWithin(uint64_t most) const {
    return emit.CreateICmpULT(emit.CreateSub(histogram.size, emit.getInt64(1)),
                              emit.getInt64(most));
  }

  /// Takes the room after `used` bytes if it is wanted and fits. Returns the bytes used then.
  Value *reserve(Value *isWanted, Value *used, uint64_t most) {
    const uint64_t slack = sizeof(uint64_t) - 1;
    Value *own = emit.CreateAnd(
        emit.CreateAdd(emit.CreateShl(histogram.size, shift), emit.getInt64(slack)), ~slack);
    Value *end = emit.CreateAdd(used, own);
    Value *takes = emit.CreateAnd({isWanted, isWithin(most), emit.CreateIsNull(bytes),
                                   emit.CreateICmpULE(end, emit.getInt64(most))});
    offset = emit.CreateSelect(takes, used, offset);
    bytes = emit.CreateSelect(takes, histogram.size, bytes);
    return emit.CreateSelect(takes, end, used);
  }

  void clear(Value *memory) {
    copy = emit.CreatePtrAdd(memory, offset);
    first = emit.CreatePtrAdd(histogram.counters, histogram.begin);
    count = emit.CreateUDiv(bytes, emit.getInt64(width));
    replicas = emit.CreateShl(emit.getInt64(1), shift);
    replica = replicaAt(threads.index(emit, Team::Thread, Team::Gang));
    inGang(emit.CreateShl(count, shift),
           [&](Value *index) { emit.CreateStore(nothing, emit.CreateGEP(type, copy, index)); });
  }

  void redirectUpdates() {
    for (AtomicRMWInst *update : updates) {
      emit.SetInsertPoint(update->getNextNode());
      Value *distance = emit.CreatePtrDiff(emit.getInt8Ty(), update->getPointerOperand(), first);
      // Rotating puts a distance that is not a whole number of counters out of range too.
      Value *index = emit.CreateIntrinsic(Intrinsic::fshr, emit.getInt64Ty(),
                                          {distance, distance, emit.getInt64(Log2_64(width))});
      emit.ifThen(
          emit.CreateICmpULT(index, count), [&] { apply(*update, counterAt(index, replica)); },
          [&] { update->moveBefore(emit.GetInsertPoint()); });
    }
  }

  void addToOriginal() {
    inGang(count, [&](Value *index) {
      const Emitter::Variable total(emit, nothing);
      emit.forRange(
          emit.getInt64(0), replicas, emit.getInt64(1),
          [&](Value *step) {
            Value *part =
                emit.CreateLoad(type, counterAt(index, replicaAt(emit.CreateAdd(replica, step))));
            total.set(createSum(emit, total.get(), part));
          },
          emit.unroll(1));
      Value *sum = total.get();
      Type *bits = emit.getIntNTy(8 * width);
      Value *changed =
          emit.CreateICmpNE(emit.CreateBitCast(sum, bits), emit.CreateBitCast(nothing, bits));
      emit.ifThen(changed, [&] {
        emit.CreateAtomicRMW(type->isIntegerTy() ? AtomicRMWInst::Add : AtomicRMWInst::FAdd,
                             emit.CreateGEP(type, first, index), sum, std::nullopt,
                             AtomicOrdering::Monotonic);
      });
    });
  }

private:
  void inGang(Value *end, function_ref<void(Value *)> visit) {
    emit.forRange(threads.index(emit, Team::Thread, Team::Gang), end,
                  threads.count(emit, Team::Thread, Team::Gang), visit);
  }

  Value *replicaAt(Value *number) {
    return emit.CreateAnd(number, emit.CreateSub(replicas, emit.getInt64(1)));
  }

  Value *counterAt(Value *index, Value *which) {
    return emit.CreateGEP(type, copy, emit.CreateAdd(emit.CreateShl(index, shift), which));
  }

  void apply(AtomicRMWInst &update, Value *counter) {
    if (threads.isOne())
      emit.CreateStore(applied(emit, update.getOperation(), emit.CreateLoad(type, counter),
                               update.getValOperand()),
                       counter);
    else
      emit.CreateAtomicRMW(update.getOperation(), counter, update.getValOperand(), std::nullopt,
                           AtomicOrdering::Monotonic,
                           emit.getContext().getOrInsertSyncScopeID("block"));
  }

  const Histogram &histogram;
  Emitter &emit;
  Threads &threads;
  const SmallVector<AtomicRMWInst *> updates;
  Type *type;
  const uint64_t width;
  Constant *nothing;
  /// The logarithm of the replicas, the copy's place in the room, and the bytes that it covers.
  Value *shift, *offset, *bytes;
  Value *copy = nullptr, *first = nullptr, *count = nullptr;
  Value *replicas = nullptr, *replica = nullptr;
};

} // namespace

Value *privatiseHistograms(ArrayRef<Histogram> histograms, const HistogramRoom &room,
                           Threads &threads, Instruction *start) {
  Emitter emit(start);
  std::vector<Copy> copies;
  for (const Histogram &each : histograms) {
    MapVector<Type *, SmallVector<AtomicRMWInst *>> byType;
    for (const Access &access : traceUses(*each.counters).accesses)
      byType[access.instruction->getType()].push_back(cast<AtomicRMWInst>(access.instruction));
    for (const auto &[type, updates] : byType) copies.emplace_back(each, updates, emit, threads);
  }
  const uint64_t forSmall =
      tuning::histogramBytes * std::min<uint64_t>(copies.size(), tuning::mostSmallHistograms);
  Value *used = emit.getInt64(0);
  for (Copy &copy : copies)
    used = copy.reserve(copy.isWithin(tuning::histogramBytes), used, forSmall);
  if (room.shared)
    for (Copy &copy : copies)
      used = copy.reserve(emit.CreateICmpUGE(room.iterations, copy.size()), used,
                          tuning::sharedMemoryBytes);

  Value *memory = room.shared
                      ? room.shared
                      : emit.local(ArrayType::get(emit.getInt64Ty(), forSmall / sizeof(uint64_t)));
  for (Copy &copy : copies) copy.clear(memory);
  threads.barrier(emit, Team::Gang);
  for (Copy &copy : copies) copy.redirectUpdates();
  for (Instruction *end : returnsOf(*start->getFunction())) {
    emit.SetInsertPoint(end);
    threads.barrier(emit, Team::Gang);
    for (Copy &copy : copies) copy.addToOriginal();
  }
  return used;
}

} // namespace offramp
