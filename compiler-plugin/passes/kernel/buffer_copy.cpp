#include "passes/kernel/buffer_copy.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace offramp {

BufferCopy::BufferCopy(const Buffer &buffer, BufferPlace place, Value *thread, unsigned threads)
    : buffer(buffer), place(std::move(place)), thread(thread), threads(threads),
      element(getLoadStoreType(buffer.group->members.front().access.instruction)) {}

/// Where the sizes divide each other, the rounds differ only in their constants.
BufferCopy::Cell BufferCopy::cellOf(Emitter &emit, unsigned round) const {
  const uint64_t first = uint64_t{round} * threads;
  Cell cell;
  uint64_t below = 1;
  for (const Buffer::Axis &axis : buffer.axes) {
    const uint64_t through = below * axis.enumerated;
    const bool isLast = &axis == &buffer.axes.back();
    Value *position = thread;
    auto constant = static_cast<int64_t>(isLast ? first / below : first / below % axis.enumerated);
    const bool separates =
        below % threads == 0 ||
        (threads % below == 0 && (isLast || through % threads == 0 || threads % through == 0));
    if (!separates) {
      position = emit.CreateAdd(thread, emit.getInt32(first), "", true, true);
      constant = 0;
    }
    position = emit.CreateUDiv(position, emit.getInt32(below));
    if (!isLast && (!separates || through < threads))
      position = emit.CreateURem(position, emit.getInt32(axis.enumerated));
    cell.push_back({below % threads == 0 ? nullptr : position, constant});
    below = through;
  }
  return cell;
}

Value *BufferCopy::isWithin(Emitter &emit, const Cell &cell, ArrayRef<Buffer::Box> boxes) const {
  Value *inAny = emit.getFalse();
  for (const Buffer::Box &box : boxes) {
    Value *inAll = emit.getTrue();
    for (const auto [index, range, iterations] : zip(cell, box, place.iterations)) {
      Value *from =
          emit.CreateAdd(index.own ? index.own : emit.getInt32(0),
                         ConstantInt::getSigned(emit.getInt32Ty(), index.constant - range.first));
      inAll = emit.CreateAnd(
          emit.CreateICmpULT(from,
                             emit.CreateAdd(iterations, emit.getInt32(range.second - range.first))),
          inAll);
    }
    inAny = emit.CreateOr(inAll, inAny);
  }
  return inAny;
}

Value *BufferCopy::offsetOf(Emitter &emit, const Cell &cell, ArrayRef<Value *> strides) const {
  Type *type = strides.front()->getType();
  Value *own = ConstantInt::get(type, 0), *fixed = own;
  for (const auto [index, stride] : zip(cell, strides)) {
    if (index.own)
      own = emit.CreateAdd(emit.CreateMul(emit.CreateZExt(index.own, type), stride), own);
    if (index.constant != 0)
      fixed = emit.CreateAdd(emit.CreateMul(stride, ConstantInt::getSigned(type, index.constant)),
                             fixed);
  }
  return emit.CreateAdd(own, fixed);
}

Value *BufferCopy::inBuffer(Emitter &emit, const Cell &cell) const {
  const auto pitches = map_to_vector(buffer.axes, [&](const Buffer::Axis &axis) -> Value * {
    return emit.getInt32(axis.pitch * buffer.group->size);
  });
  return emit.CreateInBoundsPtrAdd(place.shared, emit.word(offsetOf(emit, cell, pitches)));
}

void BufferCopy::inArray(Emitter &emit, unsigned round, ArrayRef<Buffer::Box> boxes,
                         function_ref<void(Value *)> access) {
  const Cell cell = cellOf(emit, round);
  // Stepping from the round before needs one distance for all rounds, and so few registers.
  bool separates = round > 0;
  Cell step = cellOf(emit, separates ? round - 1 : 0);
  for (const auto [distance, index] : zip(step, cell))
    distance = {nullptr, index.constant - distance.constant};
  uint64_t below = 1;
  for (const Buffer::Axis &axis : ArrayRef(buffer.axes).drop_back()) {
    below *= axis.enumerated;
    separates &= below % threads == 0 || threads % below == 0;
  }
  if (!place.table)
    address = separates ? emit.CreatePtrAdd(address, offsetOf(emit, step, place.strides))
                        : emit.CreatePtrAdd(place.array, offsetOf(emit, cell, place.strides));
  emit.ifThen(isWithin(emit, cell, boxes), [&] {
    if (!place.table) return access(address);
    Value *row = emit.CreateLoad(
        emit.getPtrTy(), emit.CreatePtrAdd(place.table, offsetOf(emit, cell, place.tableStrides)));
    access(
        emit.CreatePtrAdd(row, emit.CreateAdd(place.array, offsetOf(emit, cell, place.strides))));
  });
}

Value *BufferCopy::load(Emitter &emit, unsigned round) {
  const Emitter::Variable value(emit, Constant::getNullValue(element));
  inArray(emit, round, buffer.loaded,
          [&](Value *from) { value.set(emit.CreateLoad(element, from)); });
  return value.get();
}

void BufferCopy::fill(Emitter &emit, unsigned round, Value *value) const {
  const Cell cell = cellOf(emit, round);
  Value *exists = emit.getTrue();
  for (const auto [index, axis] : zip(cell, buffer.axes))
    if (axis.enumerated != axis.extent ||
        (&axis == &buffer.axes.back() && uint64_t{round + 1} * threads > buffer.cells()))
      exists =
          emit.CreateAnd(emit.CreateICmpULT(emit.CreateAdd(index.own ? index.own : emit.getInt32(0),
                                                           emit.getInt32(index.constant)),
                                            emit.getInt32(axis.extent)),
                         exists);
  emit.ifThen(exists, [&] { emit.CreateStore(value, inBuffer(emit, cell)); });
}

void BufferCopy::storeAll(Emitter &emit) {
  for (unsigned round = 0; round < rounds(); ++round) {
    Value *from = inBuffer(emit, cellOf(emit, round));
    inArray(emit, round, buffer.stored,
            [&](Value *to) { emit.CreateStore(emit.CreateLoad(element, from), to); });
  }
}

} // namespace offramp
