#include "passes/ir/emitter.h"

#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace offramp {

Emitter::Variable::Variable(Emitter &emitter, Value *initial, const Twine &name)
    : emitter(&emitter), home(emitter.local(initial->getType())) {
  home->setName(name);
  set(initial);
}

AllocaInst *Emitter::local(Type *type) {
  return new AllocaInst(type, 0, nullptr, Align(16), "",
                        GetInsertBlock()->getParent()->getEntryBlock().begin());
}

Value *Emitter::shared(Type *element, uint64_t count) {
  constexpr unsigned sharedAddressSpace = 3;
  auto *type = ArrayType::get(element, count);
  auto *array =
      new GlobalVariable(module(), type, false, GlobalValue::InternalLinkage, UndefValue::get(type),
                         "shared", nullptr, GlobalValue::NotThreadLocal, sharedAddressSpace);
  array->setAlignment(Align(16));
  return ConstantExpr::getAddrSpaceCast(array, getPtrTy());
}

void Emitter::ifThen(Value *condition, Body then, Body otherwise) {
  if (const auto *known = dyn_cast<ConstantInt>(condition)) {
    if (const Body taken = known->isOne() ? then : otherwise) taken();
    return;
  }
  Instruction *after = &*GetInsertPoint();
  Instruction *thenEnd = nullptr;
  Instruction *otherwiseEnd = nullptr;
  if (otherwise)
    SplitBlockAndInsertIfThenElse(condition, after, &thenEnd, &otherwiseEnd);
  else
    thenEnd = SplitBlockAndInsertIfThen(condition, after, false);
  SetInsertPoint(thenEnd);
  then();
  if (otherwise) {
    SetInsertPoint(otherwiseEnd);
    otherwise();
  }
  SetInsertPoint(after);
}

void Emitter::returnIf(Value *condition) {
  Instruction *after = &*GetInsertPoint();
  ReplaceInstWithInst(SplitBlockAndInsertIfThen(condition, after, true),
                      ReturnInst::Create(getContext()));
  SetInsertPoint(after);
}

void Emitter::whileLoop(function_ref<Value *()> condition, Body body, Properties properties) {
  Instruction *after = &*GetInsertPoint();
  BasicBlock *header = SplitBlock(after->getParent(), after);
  SetInsertPoint(after);
  auto *latch = cast<BranchInst>(SplitBlockAndInsertIfThen(condition(), after, false));
  latch->setSuccessor(0, header);
  if (!properties.empty()) latch->setMetadata(LLVMContext::MD_loop, loopIdentity(properties));
  SetInsertPoint(latch);
  body();
  SetInsertPoint(after);
}

void Emitter::forRange(Value *begin, Value *end, Value *step, function_ref<void(Value *)> body,
                       Properties properties) {
  const auto *first = dyn_cast<ConstantInt>(begin);
  if (first && first->isZero() && end == step && isa<ConstantInt>(end)) return body(begin);
  const Variable index(*this, begin);
  whileLoop([&] { return CreateICmpULT(index.get(), end); },
            [&] {
              Value *current = index.get();
              body(current);
              index.set(CreateNUWAdd(current, step));
            },
            properties);
}

MDNode *Emitter::loopIdentity(Properties properties) {
  SmallVector<Metadata *> operands{nullptr};
  append_range(operands, properties);
  MDNode *identity = MDNode::getDistinct(getContext(), operands);
  identity->replaceOperandWith(0, identity);
  return identity;
}

Metadata *Emitter::unroll(unsigned count) {
  LLVMContext &context = getContext();
  if (count == 1) return MDNode::get(context, MDString::get(context, "llvm.loop.unroll.disable"));
  return loopOption("llvm.loop.unroll.count", count);
}

Metadata *Emitter::loopOption(StringRef name, unsigned value) {
  return MDNode::get(getContext(),
                     {MDString::get(getContext(), name), ConstantAsMetadata::get(getInt32(value))});
}

Value *Emitter::divideUp(Value *a, Value *b) {
  return CreateUDiv(CreateAdd(a, CreateSub(b, ConstantInt::get(b->getType(), 1))), b);
}

} // namespace offramp
