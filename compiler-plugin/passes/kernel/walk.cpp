#include "passes/kernel/walk.h"

using namespace llvm;

namespace offramp {

void Walk::forChunks(Value *total, function_ref<void(Value *, Value *)> chunk, uint64_t unit,
                     uint64_t roundedFrom) const {
  const Distribution &distribution = iterations.nest.distribution;
  if (!distribution.gangDimension) return chunk(emit.getInt64(0), total);
  Value *gang = threads.gang(emit, *distribution.gangDimension);
  Value *gangs = threads.gangs(emit, *distribution.gangDimension);
  Value *size =
      distribution.chunk != 0 ? emit.getInt64(distribution.chunk) : emit.divideUp(total, gangs);
  if (unit > 1 && distribution.chunk == 0 && !distribution.hasSiblings)
    size = emit.CreateSelect(
        emit.CreateICmpUGE(size, emit.getInt64(roundedFrom)),
        emit.CreateMul(emit.divideUp(size, emit.getInt64(unit)), emit.getInt64(unit)), size);
  const auto from = [&](Value *begin) {
    chunk(begin, emit.min(emit.CreateAdd(begin, size), total));
  };
  Value *first = emit.CreateMul(gang, size);
  if (distribution.chunk == 0) return from(emit.min(first, total));
  emit.forRange(first, total, emit.CreateMul(gangs, size), from);
}

} // namespace offramp
