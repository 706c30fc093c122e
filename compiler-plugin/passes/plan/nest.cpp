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

Value *Nest::advanced(IRBuilderBase &builder, ArrayRef<Value *> operands, unsigned operand,
                      Value *distance) const {
  Value *value = operands[operand];
  if (operand < depth) return builder.CreateNUWAdd(value, distance);
  const unsigned index = operand - inductionAt(0);
  Value *step =
      inductions[index].constantStep ? inductions[index].constantStep : operands[stepAt(index)];
  // The product may overflow where the sum does not, unless the step is small.
  const auto *known = dyn_cast<ConstantInt>(step);
  const auto *steps = dyn_cast<ConstantInt>(distance);
  const bool cannotWrap =
      inductions[index].noSignedWrap &&
      ((steps && steps->isOne()) ||
       (known && known->getBitWidth() >= 32 && known->getValue().isSignedIntN(steps ? 16 : 2)));
  if (!steps || !steps->isOne())
    step = builder.CreateMul(builder.CreateZExtOrTrunc(distance, step->getType()), step, "", false,
                             cannotWrap);
  if (value->getType()->isPointerTy()) return builder.CreatePtrAdd(value, step);
  return builder.CreateAdd(value, step, "", false, cannotWrap);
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
