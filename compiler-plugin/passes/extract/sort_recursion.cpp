#include "passes/extract/sort_recursion.h"

#include "passes/extract/library_calls.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace offramp {
namespace {

/// Enough for the worst order of a million elements in one thread.
constexpr unsigned deepest = 40;

/// The one call of `function` to itself, if that cannot reach the caller's variables.
CallInst *findSelfContainedCall(Function &function) {
  CallInst *found = nullptr;
  for (User *user : function.users()) {
    auto *call = dyn_cast<CallInst>(user);
    if (!call || call->getFunction() != &function) continue;
    if (found) return nullptr;
    found = call;
  }
  if (!found || !found->getType()->isVoidTy()) return nullptr;
  for (const Use &argument : found->args())
    if (!found->isByValArgument(argument.getOperandNo()) &&
        isa<AllocaInst>(getUnderlyingObject(argument)))
      return nullptr;
  return found;
}

} // namespace

void removeSortRecursion(Function &function) {
  if (!function.getName().starts_with("_ZSt16__introsort_loop")) return;
  CallInst *call = findSelfContainedCall(function);
  if (!call) return;

  BasicBlock &entry = function.getEntryBlock();
  BasicBlock *start = entry.splitBasicBlock(entry.getFirstNonPHIOrDbgOrAlloca());
  BasicBlock *resume = call->getParent()->splitBasicBlock(call->getNextNode());

  // Everything that one call knows goes into variables, the parameters too.
  IRBuilder<> builder(entry.getTerminator());
  const DataLayout &layout = function.getDataLayout();
  const auto assign = [&](AllocaInst *variable, const Argument &parameter, Value *value) {
    if (!parameter.hasByValAttr())
      builder.CreateStore(value, variable);
    else
      builder.CreateMemCpy(variable, variable->getAlign(), value, parameter.getParamAlign(),
                           layout.getTypeAllocSize(variable->getAllocatedType()));
  };
  SmallVector<AllocaInst *> parameters;
  for (Argument &parameter : function.args()) {
    Type *type = parameter.hasByValAttr() ? parameter.getParamByValType() : parameter.getType();
    AllocaInst *variable = parameters.emplace_back(IRBuilder<>(&entry.front()).CreateAlloca(type));
    variable->setAlignment(std::max(variable->getAlign(), parameter.getParamAlign().valueOrOne()));
    parameter.replaceAllUsesWith(parameter.hasByValAttr()
                                     ? static_cast<Value *>(variable)
                                     : IRBuilder<>(&start->front()).CreateLoad(type, variable));
    assign(variable, parameter, &parameter);
  }
  SmallVector<ReturnInst *> returns;
  for (Instruction *instruction : to_vector(make_pointer_range(instructions(function)))) {
    if (auto *end = dyn_cast<ReturnInst>(instruction))
      returns.push_back(end);
    else if (instruction->isLifetimeStartOrEnd())
      instruction->eraseFromParent();
    else if (!isa<AllocaInst>(instruction) &&
             instruction->isUsedOutsideOfBlock(instruction->getParent()))
      DemoteRegToStack(*instruction);
  }

  // Each variable gets an array that holds its values in the waiting calls. All copies of the
  // comparator are alike, and a function that it points to can be inlined only if it is not saved.
  const auto needsSaving = [&](const AllocaInst &variable) {
    const auto *record = dyn_cast<StructType>(variable.getAllocatedType());
    if (record && record->hasName() && record->getName().contains("__ops::_Iter_")) return false;
    const auto *slot = find(parameters, &variable);
    return slot == parameters.end() || function.getArg(slot - parameters.begin())->hasByValAttr();
  };
  SmallVector<std::pair<AllocaInst *, AllocaInst *>> stacks;
  for (Instruction &instruction : entry)
    if (auto *variable = dyn_cast<AllocaInst>(&instruction); variable && needsSaving(*variable))
      stacks.emplace_back(variable, IRBuilder<>(variable).CreateAlloca(
                                        ArrayType::get(variable->getAllocatedType(), deepest)));
  AllocaInst *depth = IRBuilder<>(&entry.front()).CreateAlloca(builder.getInt32Ty());
  builder.CreateStore(builder.getInt32(0), depth);
  const auto copyVariables = [&](Value *level, bool isSaving) {
    for (const auto &[variable, stack] : stacks) {
      Type *type = variable->getAllocatedType();
      Value *saved = builder.CreateInBoundsGEP(type, stack, level);
      const Align alignment = layout.getABITypeAlign(type);
      builder.CreateMemCpy(isSaving ? saved : variable, alignment, isSaving ? variable : saved,
                           alignment, layout.getTypeAllocSize(type));
    }
  };

  builder.SetInsertPoint(call);
  Value *level = builder.CreateLoad(builder.getInt32Ty(), depth);
  Value *isFull = builder.CreateICmpEQ(level, builder.getInt32(deepest));
  builder.SetInsertPoint(SplitBlockAndInsertIfThen(isFull, call->getIterator(), true));
  builder.CreateIntrinsic(Intrinsic::trap, {});
  builder.SetInsertPoint(call);
  copyVariables(level, true);
  builder.CreateStore(builder.CreateAdd(level, builder.getInt32(1)), depth);
  for (const Argument &parameter : function.args())
    assign(parameters[parameter.getArgNo()], parameter, call->getArgOperand(parameter.getArgNo()));
  call->getParent()->getTerminator()->setSuccessor(0, start);
  call->eraseFromParent();

  for (ReturnInst *end : returns) {
    builder.SetInsertPoint(end);
    level = builder.CreateLoad(builder.getInt32Ty(), depth);
    Instruction *jump =
        SplitBlockAndInsertIfThen(builder.CreateIsNotNull(level), end->getIterator(), false);
    builder.SetInsertPoint(jump);
    level = builder.CreateSub(level, builder.getInt32(1));
    builder.CreateStore(level, depth);
    copyVariables(level, false);
    jump->setSuccessor(0, resume);
  }
}

void unrollDistribution(Function &function) {
  if (!function.getName().starts_with("_ZNSt24uniform_int_distribution")) return;
  const auto callIn = [&](Function &level) -> CallInst * {
    for (User *user : function.users())
      if (auto *call = dyn_cast<CallInst>(user); call && call->getFunction() == &level) return call;
    return nullptr;
  };
  if (!callIn(function)) return;
  ValueToValueMapTy secondMap, thirdMap;
  Function *second = CloneFunction(&function, secondMap),
           *third = CloneFunction(&function, thirdMap);
  CallInst *last = callIn(*third);
  callIn(*second)->setCalledFunction(third);
  callIn(function)->setCalledFunction(second);
  IRBuilder<> builder(last);
  builder.CreateIntrinsic(Intrinsic::trap, {});
  changeToUnreachable(last);
  rewriteLibraryCalls(*third);
}

} // namespace offramp
