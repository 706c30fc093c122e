#include "targets/gpu/wide_conversions.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace offramp {
namespace {

/// The leading 64 bits round as the whole number does, if the last also stands for those after it.
Value *toReal(IRBuilder<> &builder, Value *number, Type *real) {
  Type *wide = number->getType(), *word = builder.getInt64Ty();
  Value *zeros = builder.CreateBinaryIntrinsic(
      Intrinsic::ctlz, builder.CreateTrunc(builder.CreateLShr(number, 64), word),
      builder.getFalse());
  Value *shift = builder.CreateSub(builder.getInt64(64), zeros);
  Value *leading = builder.CreateLShr(number, builder.CreateZExt(shift, wide));
  Value *hasRest =
      builder.CreateICmpNE(builder.CreateShl(leading, builder.CreateZExt(shift, wide)), number);
  Value *bits =
      builder.CreateOr(builder.CreateTrunc(leading, word), builder.CreateZExt(hasRest, word));
  Value *power =
      builder.CreateBitCast(builder.CreateShl(builder.CreateAdd(shift, builder.getInt64(1023)), 52),
                            builder.getDoubleTy());
  return builder.CreateFMul(builder.CreateUIToFP(bits, real), builder.CreateFPTrunc(power, real));
}

Value *toInteger(IRBuilder<> &builder, Value *number, Type *wide) {
  Type *real = builder.getDoubleTy(), *word = builder.getInt64Ty();
  number = builder.CreateFPExt(number, real);
  Value *high =
      builder.CreateFPToUI(builder.CreateFMul(number, ConstantFP::get(real, 0x1p-64)), word);
  Value *rest = builder.CreateFSub(
      number, builder.CreateFMul(builder.CreateUIToFP(high, real), ConstantFP::get(real, 0x1p64)));
  return builder.CreateOr(builder.CreateShl(builder.CreateZExt(high, wide), 64),
                          builder.CreateZExt(builder.CreateFPToUI(rest, word), wide));
}

} // namespace

void narrowConversions(Function &function) {
  for (Instruction &cast : make_early_inc_range(instructions(function))) {
    if (!isa<SIToFPInst, UIToFPInst, FPToSIInst, FPToUIInst>(cast)) continue;
    Value *number = cast.getOperand(0), *result = nullptr;
    IRBuilder<> builder(&cast);
    if (number->getType()->isIntegerTy(128)) {
      Value *isNegative = isa<SIToFPInst>(cast) ? builder.CreateIsNeg(number) : builder.getFalse();
      result = toReal(builder, builder.CreateSelect(isNegative, builder.CreateNeg(number), number),
                      cast.getType());
      result = builder.CreateSelect(isNegative, builder.CreateFNeg(result), result);
    } else if (cast.getType()->isIntegerTy(128)) {
      result =
          toInteger(builder, builder.CreateUnaryIntrinsic(Intrinsic::fabs, number), cast.getType());
      result = builder.CreateSelect(
          builder.CreateFCmpOLT(number, ConstantFP::getZero(number->getType())),
          builder.CreateNeg(result), result);
    } else {
      continue;
    }
    cast.replaceAllUsesWith(result);
    cast.eraseFromParent();
  }
}

} // namespace offramp
