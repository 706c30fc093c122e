#include "passes/kernel/iterations.h"

#include "passes/analysis/counted_loop.h"
#include "passes/ir/functions.h"
#include "passes/ir/slice.h"

#include <llvm/Analysis/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace offramp {

Iterations::Iterations(Emitter &emit, const Nest &nest, CallInst &call, ArrayRef<Value *> copies)
    : nest(nest), call(call), body(cloneWithParameters(*nest.body, {})), emit(emit),
      operands(call.args()) {
  copy(copies, operands.begin() + nest.copyAt(0));
}

SmallVector<Value *> Iterations::firstOperands() const {
  SmallVector<Value *> first = operands;
  std::fill_n(first.begin(), nest.depth, emit.getInt64(0));
  return first;
}

Value *Iterations::total(ArrayRef<unsigned> loops) const {
  Value *product = loops.empty() ? emit.getInt64(1) : count(loops.front());
  for (size_t next = 1; next < loops.size(); ++next)
    product = emit.CreateMul(product, count(loops[next]));
  return product;
}

Value *Iterations::totalInside(const CallInst &inner, unsigned depth) const {
  Value *product = emit.getInt64(1);
  for (Value *count : make_range(inner.arg_begin(), inner.arg_begin() + depth)) {
    if (!isFunctionOf(count, IsaPred<Argument>)) return nullptr;
    product = emit.CreateMul(recomputeFrom(count, emit, firstOperands()), product);
  }
  return product;
}

void Iterations::decode(Value *position, ArrayRef<unsigned> loops, Point &point) const {
  for (const unsigned loop : loops.drop_back()) {
    Value *above = emit.CreateUDiv(position, count(loop));
    point[loop] = emit.CreateSub(position, emit.CreateMul(above, count(loop)));
    position = above;
  }
  point[loops.back()] = position;
}

Iterations::Point Iterations::sum(const Point &a, const Point &b, ArrayRef<unsigned> loops) const {
  Point result = a;
  Value *carry = emit.getFalse();
  for (const unsigned loop : loops) {
    Value *own = emit.CreateAdd(emit.CreateAdd(a[loop], b[loop]), emit.word(carry));
    carry = loop == loops.back() ? emit.getFalse() : emit.CreateICmpUGE(own, count(loop));
    result[loop] = emit.CreateSelect(carry, emit.CreateSub(own, count(loop)), own);
  }
  return result;
}

SmallVector<Value *> Iterations::operandsAt(const Point &point) const {
  SmallVector<Value *> result = operands;
  copy(point, result.begin());
  for (const auto [index, induction] : enumerate(nest.inductions))
    result[nest.inductionAt(index)] =
        inductionValue(emit, operands[nest.inductionAt(index)], operands[nest.stepAt(index)],
                       point[induction.loop]);
  return result;
}

void Iterations::visit(const Point &point) {
  made.push_back(emit.CreateCall(body, operandsAt(point)));
}

void Iterations::visitRun(const Point &point, unsigned loop, Value *length,
                          Emitter::Properties properties) {
  SmallVector<Value *> current = operandsAt(point);
  const SmallVector<unsigned> changing = nest.moving(loop);
  SmallVector<Emitter::Variable> variables;
  for (const unsigned operand : changing) variables.emplace_back(emit, current[operand]);
  const auto iterate = [&](Value *) {
    for (const auto [operand, variable] : zip(changing, variables))
      current[operand] = variable.get();
    made.push_back(emit.CreateCall(body, current));
    for (const auto [operand, variable] : zip(changing, variables))
      variable.set(nest.advanced(emit, current, operand, emit.getInt64(1)));
  };
  emit.forRange(ConstantInt::get(length->getType(), 0), length,
                ConstantInt::get(length->getType(), 1), iterate, properties);
}

void Iterations::visitWith(Function &callee, const Point &point, ArrayRef<Value *> more) {
  SmallVector<Value *> all = operandsAt(point);
  append_range(all, more);
  made.push_back(emit.CreateCall(&callee, all));
}

void Iterations::inlineCalls() {
  for (CallInst *each : std::exchange(made, {})) {
    // LLVM takes `noalias` to mean that not even a barrier changes the memory.
    for (Argument &parameter : each->getCalledFunction()->args())
      parameter.removeAttr(Attribute::NoAlias);
    InlineFunctionInfo inlined;
    InlineFunction(*each, inlined, false, nullptr, false);
  }
}

} // namespace offramp
