#include "passes/schedule/nest_operands.h"

#include "passes/analysis/carried.h"
#include "passes/analysis/pointer_uses.h"
#include "passes/ir/functions.h"
#include "passes/ir/slice.h"
#include "passes/schedule/atomics.h"
#include "passes/schedule/loop_tree.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ValueTracking.h>

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

using namespace llvm;

namespace offramp {
namespace {

/// Moves the code of `changed.body` into a function of the new `operands`.
CallInst &
rebuild(CallInst &call, NestTable &nests, Nest changed, ArrayRef<Value *> operands,
        function_ref<Value *(const Argument &old, Function &fresh, IRBuilder<> &)> replacement) {
  Function &old = *changed.body;
  Function &fresh = *createFunction(*old.getParent(),
                                    map_to_vector(operands, std::mem_fn(&Value::getType)), "nest");
  fresh.getEntryBlock().eraseFromParent();
  fresh.splice(fresh.end(), &old);
  IRBuilder<> builder(&fresh.getEntryBlock().front());
  for (const auto [parameter, operand] : zip(fresh.args(), operands))
    parameter.setName(operand->getName());
  for (Argument &parameter : old.args())
    if (!parameter.use_empty())
      parameter.replaceAllUsesWith(replacement(parameter, fresh, builder));
  CallInst &result = *IRBuilder<>(&call).CreateCall(&fresh, operands);
  call.eraseFromParent();
  nests.remove(&old);
  old.eraseFromParent();
  changed.body = &fresh;
  nests.add(std::move(changed));
  return result;
}

/// Division and floating-point arithmetic are no part of a subscript, and cost too much to repeat.
bool staysOutside(Value *value) {
  const auto *instruction = dyn_cast<Instruction>(value);
  return !instruction || !isPortableArithmetic(*instruction) || instruction->isIntDivRem() ||
         isa<FPMathOperator, FPToSIInst, FPToUIInst>(instruction) ||
         !value->getType()->isIntOrPtrTy();
}

/// Whether the body reaches the object through this input alone.
bool isOnlyPathTo(Value &object, ArrayRef<Value *> inputs) {
  const auto *parameter = dyn_cast<Argument>(&object);
  if (!(isa<AllocaInst>(object) || (parameter && parameter->hasNoAliasAttr())) ||
      traceUses(object).escapes)
    return false;
  return none_of(inputs, [&](Value *other) {
    SmallVector<const Value *> objects;
    if (other != &object && other->getType()->isPointerTy())
      getUnderlyingObjects(other, objects, nullptr, 0);
    return any_of(objects, [&](const Value *each) {
      return each == &object || !isa<Argument, AllocaInst, LoadInst, Constant>(each);
    });
  });
}

} // namespace

CallInst &sinkOperands(CallInst &call, NestTable &nests) {
  const Nest &nest = *nests.calledBy(&call);
  const SmallVector<Value *> old(call.args());
  const unsigned firstInput = nest.firstInput();
  const auto isPointerInduction = [&](unsigned operand) {
    return operand >= nest.inductionAt(0) && operand < nest.stepAt(0) &&
           old[operand]->getType()->isPointerTy();
  };
  SetVector<Value *> leaves;
  for (unsigned operand = 0; operand < old.size(); ++operand)
    if ((operand >= firstInput || isPointerInduction(operand)) &&
        !nest.body->getArg(operand)->use_empty())
      isFunctionOf(old[operand], [&](Value *value) {
        if (staysOutside(value) && !isa<Constant>(value)) leaves.insert(value);
        return staysOutside(value);
      });
  SmallVector<Value *> operands(ArrayRef(old).take_front(firstInput));
  append_range(operands, leaves);

  const Nest layout = nest;
  CallInst &result =
      rebuild(call, nests, nest, operands,
              [&](const Argument &parameter, Function &fresh, IRBuilder<> &builder) -> Value * {
                const auto inside = [&](unsigned operand) {
                  return recompute(old[operand], builder, [&](Value *value) -> Value * {
                    if (isa<Constant>(value)) return value;
                    return staysOutside(value)
                               ? fresh.getArg(firstInput + (find(leaves, value) - leaves.begin()))
                               : nullptr;
                  });
                };
                const auto constantOr = [&](unsigned operand) -> Value * {
                  return operand >= layout.stepAt(0) && !layout.isCopy(operand) &&
                                 isa<ConstantInt>(old[operand])
                             ? old[operand]
                             : fresh.getArg(operand);
                };
                const unsigned operand = parameter.getArgNo();
                if (operand >= firstInput) return inside(operand);
                if (operand < layout.inductionAt(0) || operand >= layout.stepAt(0) ||
                    !parameter.getType()->isPointerTy())
                  return constantOr(operand);
                const unsigned index = operand - layout.inductionAt(0);
                return inductionValue(builder, inside(operand), constantOr(layout.stepAt(index)),
                                      fresh.getArg(layout.inductions[index].loop));
              });

  Function &body = *result.getCalledFunction();
  for (const auto [index, leaf] : enumerate(leaves))
    if (leaf->getType()->isPointerTy() && isOnlyPathTo(*leaf, leaves.getArrayRef()))
      body.addParamAttr(firstInput + index, Attribute::NoAlias);
  for (unsigned index = 0; index < layout.reductions.size(); ++index)
    if (layout.reductions[index].isSmall)
      body.addParamAttr(layout.copyAt(index), Attribute::NoAlias);
  return result;
}

void widenSubscripts(const Nest &nest) {
  using namespace PatternMatch;
  for (Instruction &wide : make_early_inc_range(instructions(*nest.body)))
    for (const auto [index, induction] : enumerate(nest.inductions)) {
      Argument *variable = nest.body->getArg(nest.inductionAt(index));
      ConstantInt *shift = nullptr;
      if (!induction.isNeverNegative ||
          !match(&wide, m_ZExt(m_CombineOr(m_Specific(variable),
                                           m_NUWAdd(m_Specific(variable), m_ConstantInt(shift))))))
        continue;
      IRBuilder<> builder(&wide);
      Value *sum = builder.CreateSExt(variable, wide.getType());
      if (shift) sum = builder.CreateNSWAdd(sum, builder.CreateZExt(shift, wide.getType()));
      wide.replaceAllUsesWith(sum);
      RecursivelyDeleteTriviallyDeadInstructions(&wide);
      break;
    }
}

CallInst &reduceAtomics(CallInst &call, NestTable &nests) {
  Nest nest = *nests.calledBy(&call);
  if (nest.depth == 0 || !nest.distribution.gangDimension ||
      nest.distribution.split != Split::Threads ||
      none_of(accessesOf(*nest.body),
              [](const Access &each) { return blindReductionOf(each).has_value(); }))
    return call;
  const SmallVector<AtomicRMWInst *> updates = findAtomicTotal(LoopTree(*nest.body, nest, call));
  if (updates.empty()) return call;
  Type &type = *updates.front()->getType();
  const Reduction reduction = blindReductionOf(accessesOf(*updates.front()).front()).value();

  IRBuilder<> builder(&call);
  SmallVector<Value *> operands(call.args());
  Value *original = recomputeFrom(updates.front()->getPointerOperand(), builder, operands);
  const unsigned copyAt = nest.countAt(0), countAt = nest.firstInput();
  operands.insert(operands.begin() + countAt, builder.getInt64(1));
  operands.insert(operands.begin() + copyAt, original);
  nest.reductions.push_back({reduction, NestReduction::Atomic, true});
  nest.wantsFewGangs = true;
  CallInst &result = rebuild(
      call, nests, nest, operands, [&](const Argument &parameter, Function &fresh, IRBuilder<> &) {
        const unsigned operand = parameter.getArgNo();
        Argument *moved = fresh.getArg(operand + (operand >= copyAt) + (operand >= countAt));
        if (parameter.hasNoAliasAttr()) moved->addAttr(Attribute::NoAlias);
        return moved;
      });
  Argument *copy = result.getCalledFunction()->getArg(copyAt);
  copy->addAttr(Attribute::NoAlias);
  for (AtomicRMWInst *update : updates) {
    builder.SetInsertPoint(update);
    builder.CreateStore(buildAtomicRMWValue(update->getOperation(), builder,
                                            builder.CreateLoad(&type, copy),
                                            update->getValOperand()),
                        copy);
    update->eraseFromParent();
  }
  return reduceAtomics(result, nests);
}

} // namespace offramp
