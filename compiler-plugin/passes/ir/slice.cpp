#include "passes/ir/slice.h"

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <optional>

using namespace llvm;

namespace offramp {
namespace {

/// The condition and the two values of a phi that joins the arms of an `if`.
std::optional<std::array<Value *, 3>> asSelect(PHINode &phi) {
  BasicBlock *onTrue = nullptr;
  BasicBlock *onFalse = nullptr;
  const BranchInst *branch = GetIfCondition(phi.getParent(), onTrue, onFalse);
  if (!branch) return std::nullopt;
  return {{branch->getCondition(), phi.getIncomingValueForBlock(onTrue),
           phi.getIncomingValueForBlock(onFalse)}};
}

bool isPlainConstant(const Value *value) { return isa<ConstantData>(value); }

class Recomputation {
public:
  Recomputation(IRBuilderBase &builder, function_ref<Value *(Value *)> leaf)
      : builder(builder), leaf(leaf) {}

  Value *of(Value *value) {
    if (isPlainConstant(value)) return value;
    if (Value *known = done.lookup(value)) return known;
    Value *result = leaf(value);
    if (!result) result = copy(*cast<Instruction>(value));
    done[value] = result;
    return result;
  }

private:
  Value *copy(Instruction &original) {
    if (auto *phi = dyn_cast<PHINode>(&original)) {
      std::array<Value *, 3> parts = asSelect(*phi).value();
      for (Value *&part : parts) part = of(part);
      return builder.CreateSelect(parts[0], parts[1], parts[2]);
    }
    Instruction *clone = original.clone();
    for (Use &operand : clone->operands()) {
      auto *callee = dyn_cast<Function>(operand.get());
      operand.set(callee ? builder.GetInsertBlock()
                               ->getModule()
                               ->getOrInsertFunction(callee->getName(), callee->getFunctionType())
                               .getCallee()
                         : of(operand));
    }
    clone->setDebugLoc({});
    if (clone->isIntDivRem() && !isa<ConstantInt>(clone->getOperand(1))) {
      Value *divisor = builder.CreateFreeze(clone->getOperand(1));
      Value *traps = builder.CreateIsNull(divisor);
      if (is_contained({Instruction::SDiv, Instruction::SRem}, clone->getOpcode())) {
        Type *type = divisor->getType();
        clone->setOperand(0, builder.CreateFreeze(clone->getOperand(0)));
        Value *isLeast = builder.CreateICmpEQ(
            clone->getOperand(0),
            ConstantInt::get(type, APInt::getSignedMinValue(type->getScalarSizeInBits())));
        traps = builder.CreateOr(
            traps, builder.CreateAnd(
                       isLeast, builder.CreateICmpEQ(divisor, Constant::getAllOnesValue(type))));
      }
      clone->setOperand(
          1, builder.CreateSelect(traps, ConstantInt::get(divisor->getType(), 1), divisor));
    }
    return builder.Insert(clone, original.getName());
  }

  IRBuilderBase &builder;
  function_ref<Value *(Value *)> leaf;
  DenseMap<Value *, Value *> done;
};

bool check(Value *value, function_ref<bool(Value *)> isLeaf, DenseMap<Value *, bool> &seen) {
  if (isPlainConstant(value)) return true;
  // A value that is met again while it is being checked lies on a cycle.
  if (const auto [entry, isNew] = seen.try_emplace(value, false); !isNew) return entry->second;
  const auto good = [&](Value *operand) { return check(operand, isLeaf, seen); };
  bool result = isLeaf(value);
  if (auto *phi = dyn_cast<PHINode>(value); phi && !result) {
    const auto parts = asSelect(*phi);
    result = parts && all_of(*parts, good);
  } else if (auto *instruction = dyn_cast<Instruction>(value); instruction && !result) {
    auto *call = dyn_cast<CallInst>(instruction);
    result = isPortableArithmetic(*instruction) &&
             all_of(call ? call->args() : instruction->operands(), good);
  }
  seen[value] = result;
  return result;
}

} // namespace

bool isPortableArithmetic(const Instruction &instruction) {
  if (const auto *intrinsic = dyn_cast<IntrinsicInst>(&instruction))
    return isa<MinMaxIntrinsic, SaturatingInst>(intrinsic) ||
           is_contained({Intrinsic::abs, Intrinsic::fabs}, intrinsic->getIntrinsicID());
  return isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, SelectInst, FreezeInst,
             GetElementPtrInst>(instruction);
}

bool isFunctionOf(Value *value, function_ref<bool(Value *)> isLeaf) {
  DenseMap<Value *, bool> seen;
  return check(value, isLeaf, seen);
}

bool isKnownAtLaunch(Value *value) {
  return isFunctionOf(
      value, [](Value *leaf) { return isa<Argument>(leaf) && !leaf->getType()->isPointerTy(); });
}

Value *recompute(Value *value, IRBuilderBase &builder, function_ref<Value *(Value *)> leaf) {
  return Recomputation(builder, leaf).of(value);
}

Value *recomputeFrom(Value *value, IRBuilderBase &builder, ArrayRef<Value *> parameters) {
  return recompute(value, builder, [&](Value *leaf) {
    auto *parameter = dyn_cast<Argument>(leaf);
    return parameter ? parameters[parameter->getArgNo()] : nullptr;
  });
}

} // namespace offramp
