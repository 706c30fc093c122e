#include "passes/kernel/iterations.h"

#include "passes/analysis/counted_loop.h"

#include <llvm/Analysis/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace offramp {

std::optional<unsigned> costOf(const Function &function) {
  constexpr unsigned divisionCost = 8;
  constexpr unsigned mathsCost = 40;
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> backEdges;
  FindFunctionBackedges(function, backEdges);
  if (!backEdges.empty()) return std::nullopt;
  unsigned cost = 0;
  for (const Instruction &instruction : instructions(function)) {
    const auto *call = dyn_cast<CallInst>(&instruction);
    const Function *callee = call ? call->getCalledFunction() : nullptr;
    if (call && (!callee || !callee->isDeclaration())) return std::nullopt;
    const Intrinsic::ID id = call ? callee->getIntrinsicID() : Intrinsic::not_intrinsic;
    const bool isSimple = !call || isa<MinMaxIntrinsic>(call) ||
                          is_contained({Intrinsic::fmuladd, Intrinsic::fma, Intrinsic::fabs,
                                        Intrinsic::maxnum, Intrinsic::minnum, Intrinsic::abs},
                                       id);
    if (instruction.isIntDivRem() || instruction.getOpcode() == Instruction::FDiv ||
        id == Intrinsic::sqrt)
      cost += divisionCost;
    else
      cost += isSimple ? 1 : mathsCost;
  }
  return cost;
}

Iterations::Iterations(Emitter &emit, const Nest &nest, CallInst &call, ArrayRef<Value *> copies)
    : nest(nest), body(nest.body), emit(emit), operands(call.args()) {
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

void Iterations::decode(Value *position, ArrayRef<unsigned> loops, Point &point) const {
  for (const unsigned loop : loops.drop_back()) {
    Value *above = emit.CreateUDiv(position, count(loop));
    point[loop] = emit.CreateSub(position, emit.CreateMul(above, count(loop)));
    position = above;
  }
  point[loops.back()] = position;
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
      variable.set(nest.advanced(emit, current, operand));
  };
  emit.forRange(ConstantInt::get(length->getType(), 0), length,
                ConstantInt::get(length->getType(), 1), iterate, properties);
}

void Iterations::visitRun(Point point, const Lockstep &lockstep, Value *length) {
  Value *first = point[lockstep.loop];
  Value *width = emit.getInt64(lockstep.width);
  Value *rest = emit.CreateURem(length, width);
  Value *end = emit.CreateAdd(first, emit.CreateSub(length, rest));
  const auto visitAll = [&](Value *iteration) {
    point[lockstep.loop] = iteration;
    made.push_back(emit.CreateCall(lockstep.body, operandsAt(point)));
  };
  emit.forRange(first, end, width, visitAll, emit.unroll(1));
  point[lockstep.loop] = end;
  visitRun(point, lockstep.loop, rest, emit.unroll(1));
}

void Iterations::visitGroup(const Point &point, unsigned loop, unsigned length, Function &first) {
  SmallVector<Value *> current = operandsAt(point);
  for (unsigned member = 0; member < length; ++member) {
    made.push_back(emit.CreateCall(member == 0 ? &first : body, current));
    for (const unsigned operand : nest.moving(loop))
      current[operand] = nest.advanced(emit, current, operand);
  }
}

} // namespace offramp
