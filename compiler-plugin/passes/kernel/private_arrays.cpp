#include "passes/kernel/private_arrays.h"

#include "passes/analysis/pointer_uses.h"

#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace offramp {
namespace {

bool isPlain(const PointerUses &uses) {
  return !uses.escapes && !uses.isMixed && !uses.isPassedOn && !uses.accesses.empty();
}

Value *offsetIn(Value *address, IRBuilder<> &builder) {
  auto *element = dyn_cast<GetElementPtrInst>(address);
  if (!element) return builder.getInt64(0);
  return builder.CreateAdd(offsetIn(element->getPointerOperand(), builder),
                           emitGEPOffset(&builder, element->getDataLayout(), element));
}

} // namespace

uint64_t uniformAccessSize(AllocaInst &array) {
  const PointerUses uses = traceUses(array);
  if (!isPlain(uses)) return 0;
  const int64_t size = uses.accesses.front().size.value_or(0);
  const auto fits = [&](const Access &access) {
    Value *base = *access.pointer;
    while (auto *element = dyn_cast<GetElementPtrInst>(base)) base = element->getPointerOperand();
    return base == &array && isa<LoadInst, StoreInst>(access.instruction) && access.size == size &&
           isPowerOf2_64(size) && getLoadStoreAlignment(access.instruction) >= size;
  };
  return all_of(uses.accesses, fits) ? size : 0;
}

void interleave(AllocaInst &array, Value *first, Value *pitch) {
  for (const Access &access : traceUses(array).accesses) {
    IRBuilder<> builder(access.instruction);
    const uint64_t size = access.size.value_or(1);
    Value *element =
        builder.CreateAShr(offsetIn(*access.pointer, builder), Log2_64(size), "", true);
    access.pointer->set(builder.CreatePtrAdd(first, builder.CreateMul(element, pitch)));
    setLoadStoreAlignment(access.instruction, Align(size));
  }
}

std::optional<Align> relaxAlignment(AllocaInst &array) {
  const Align word(4), most(8);
  const PointerUses uses = traceUses(array);
  if (!isPlain(uses) || !all_of(uses.accesses, [](const Access &each) {
        return isa<LoadInst, StoreInst, MemIntrinsic>(each.instruction) && !each.isAtomic();
      }))
    return std::nullopt;
  Align needed = word;
  for (const Access &access : uses.accesses) {
    if (auto *block = dyn_cast<MemIntrinsic>(access.instruction)) {
      block->removeParamAttr(access.pointer->getOperandNo(), Attribute::Alignment);
      continue;
    }
    const Align own = std::min({getLoadStoreAlignment(access.instruction),
                                Align(PowerOf2Ceil(access.size.value_or(1))), most});
    setLoadStoreAlignment(access.instruction, own);
    needed = std::max(needed, own);
  }
  return needed;
}

} // namespace offramp
