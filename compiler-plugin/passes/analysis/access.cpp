#include "passes/analysis/access.h"

#include "contract/markers.h"

#include <llvm/ADT/TypeSwitch.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace offramp {
namespace {

std::optional<int64_t> constantOf(const Value *value, int64_t scale = 1) {
  if (const auto *constant = dyn_cast<ConstantInt>(value)) return constant->getSExtValue() * scale;
  return std::nullopt;
}

} // namespace

MemoryLocation anywhereIn(const Access &access) {
  // Scoped `noalias` speaks of one call of an inlined function, not of two iterations.
  AAMDNodes types;
  types.TBAA = access.instruction->getAAMetadata().TBAA;
  return MemoryLocation::getBeforeOrAfter(access.base, types);
}

bool areApart(const Access &a, const Access &b) {
  if (!a.size || !b.size) return false;
  const auto distance =
      (*b.pointer)->getPointerOffsetFrom(*a.pointer, a.instruction->getDataLayout());
  return distance && (*distance >= *a.size || -*distance >= *b.size);
}

Value *baseOf(Value *pointer) {
  SmallVector<const Value *, 2> objects;
  getUnderlyingObjects(pointer, objects, nullptr, 0);
  return objects.size() == 1 ? const_cast<Value *>(objects.front())
                             : getUnderlyingObject(pointer, 0);
}

SmallVector<Access, 2> accessesOf(Instruction &instruction) {
  enum Effect : uint8_t { Read = 1, Write = 2, Update = 3 };
  const auto through = [&](unsigned operand, std::optional<int64_t> size, Effect effect) {
    Use &pointer = instruction.getOperandUse(operand);
    return Access{&instruction, &pointer, baseOf(pointer), size, effect != Write, effect != Read};
  };
  const auto sizeOf = [&](const Value *value) {
    return static_cast<int64_t>(instruction.getDataLayout().getTypeStoreSize(value->getType()));
  };
  if (isa<LoadInst>(instruction)) return {through(0, sizeOf(&instruction), Read)};
  if (isa<StoreInst>(instruction)) return {through(1, sizeOf(instruction.getOperand(0)), Write)};
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction))
    return {through(0, sizeOf(instruction.getOperand(1)), Update)};
  if (const auto *block = dyn_cast<MemIntrinsic>(&instruction)) {
    const auto size = constantOf(block->getLength());
    if (isa<MemSetInst>(block)) return {through(0, size, Write)};
    return {through(0, size, Write), through(1, size, Read)};
  }
  auto *call = dyn_cast<CallInst>(&instruction);
  if (asCallTo(&instruction, marker::reduction))
    return {through(marker::reductionFirst,
                    constantOf(call->getArgOperand(marker::reductionCount),
                               static_cast<int64_t>(reductionOf(*call).size)),
                    Update)};
  if (!call || !call->mayReadOrWriteMemory() || call->isLifetimeStartOrEnd() ||
      is_contained({Intrinsic::stacksave, Intrinsic::stackrestore}, call->getIntrinsicID()))
    return {};
  // What the user's own calls do out of sight, such as printing, has an order too.
  const bool isOurs =
      isa<IntrinsicInst>(call) || call->getCalledOperand()->getName().starts_with("__offramp_");
  if (isOurs && call->onlyAccessesInaccessibleMemory()) return {};
  return {Access{call, nullptr, nullptr, std::nullopt, true, call->mayWriteToMemory()}};
}

SmallVector<Access, 0> accessesOf(Function &function) {
  SmallVector<Access, 0> accesses;
  for (Instruction &instruction : instructions(function))
    append_range(accesses, accessesOf(instruction));
  return accesses;
}

bool ordersMemory(const Function &function) {
  return any_of(instructions(function), [](const Instruction &each) {
    return TypeSwitch<const Instruction *, bool>(&each)
        .Case<LoadInst, StoreInst, AtomicRMWInst, FenceInst>(
            [](const auto *own) { return isStrongerThanMonotonic(own->getOrdering()); })
        .Case([](const AtomicCmpXchgInst *own) {
          return isStrongerThanMonotonic(own->getMergedOrdering());
        })
        .Default(false);
  });
}

bool hasSourceName(const Value &value) {
  // InstCombine calls a variable `storemerge` if it is kept in memory as well.
  const StringRef name = value.getName().split('.').first;
  return !name.empty() && !name.starts_with("storemerge");
}

std::string sourceName(const Value &value) {
  if (const auto *load = dyn_cast<LoadInst>(&value)) {
    // Clang names the address of a member after the member.
    const Value *address = load->getPointerOperand();
    return sourceName(address->getName().starts_with("arrayidx")
                          ? *baseOf(const_cast<Value *>(address))
                          : *address);
  }
  return hasSourceName(value) ? value.getName().split('.').first.str() : "a temporary";
}

} // namespace offramp
