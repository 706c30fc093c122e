#include "passes/plan/nest.h"

#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace offramp {

SmallVector<unsigned> Nest::moving(unsigned loop) const {
  SmallVector<unsigned> result{loop};
  for (const auto [index, induction] : enumerate(inductions))
    if (induction.loop == loop) result.push_back(inductionAt(index));
  return result;
}

Value *Nest::advanced(IRBuilderBase &builder, ArrayRef<Value *> operands, unsigned operand) const {
  Value *value = operands[operand];
  if (operand < depth) return builder.CreateNUWAdd(value, builder.getInt64(1));
  const unsigned index = operand - inductionAt(0);
  Value *step = operands[stepAt(index)];
  if (value->getType()->isPointerTy()) return builder.CreatePtrAdd(value, step);
  return builder.CreateAdd(value, step, "", false, inductions[index].noSignedWrap);
}

Nest *NestTable::ofBody(const Value *function) {
  const auto found = nests.find(function);
  return found == nests.end() ? nullptr : &found->second;
}

Nest *NestTable::calledBy(const Value *value) {
  const auto *call = dyn_cast<CallInst>(value);
  return call ? ofBody(call->getCalledOperand()) : nullptr;
}

SmallVector<CallInst *> NestTable::callsIn(Function &function) {
  SmallVector<CallInst *> calls;
  for (Instruction &instruction : instructions(function))
    if (calledBy(&instruction)) calls.push_back(cast<CallInst>(&instruction));
  return calls;
}

SmallVector<Function *> NestTable::tree(Function &function) {
  SmallVector<Function *> functions{&function};
  for (size_t next = 0; next < functions.size(); ++next)
    for (CallInst *call : callsIn(*functions[next])) functions.push_back(call->getCalledFunction());
  return functions;
}

} // namespace offramp
