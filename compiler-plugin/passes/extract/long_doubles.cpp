#include "passes/extract/long_doubles.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

#include <cmath>
#include <cstring>

using namespace llvm;

namespace offramp {
namespace {

Value *foldLogarithm(Instruction &instruction) {
  auto *call = dyn_cast<CallInst>(&instruction);
  if (!call || !call->getType()->isX86_FP80Ty() || std::numeric_limits<long double>::digits != 64 ||
      !is_contained({"logl", "llvm.log.f80"}, call->getCalledOperand()->getName()))
    return nullptr;
  const auto *argument = dyn_cast<ConstantFP>(call->getArgOperand(0));
  if (!argument) return nullptr;
  constexpr unsigned bytes = 10;
  long double value = 0;
  std::memcpy(&value, argument->getValue().bitcastToAPInt().getRawData(), bytes);
  value = std::log(value);
  std::array<uint64_t, 2> words{};
  std::memcpy(words.data(), &value, bytes);
  return ConstantFP::get(call->getType(),
                         APFloat(APFloat::x87DoubleExtended(), APInt(8 * bytes, words)));
}

Value *narrowProduct(Instruction &instruction) {
  using namespace PatternMatch;
  Value *narrow = nullptr;
  const APFloat *wide = nullptr;
  if (!match(&instruction, m_FPTrunc(m_FMul(m_FPExt(m_Value(narrow)), m_APFloat(wide)))) ||
      narrow->getType() != instruction.getType() ||
      !instruction.getOperand(0)->getType()->isX86_FP80Ty())
    return nullptr;
  APFloat factor = *wide;
  bool isRounded = false;
  factor.convert(APFloat::IEEEdouble(), APFloat::rmNearestTiesToEven, &isRounded);
  if (isRounded || !factor.isInteger()) return nullptr;
  IRBuilder<> builder(&instruction);
  Type *real = builder.getDoubleTy();
  return builder.CreateFPCast(
      builder.CreateFMul(builder.CreateFPCast(narrow, real), ConstantFP::get(real, factor)),
      narrow->getType());
}

} // namespace

bool foldLongDoubles(Module &module) {
  SmallVector<Instruction *> replaced;
  for (Function &function : module)
    for (Instruction &instruction : instructions(function))
      if (Value *folded = isa<CallInst>(instruction) ? foldLogarithm(instruction)
                                                     : narrowProduct(instruction)) {
        instruction.replaceAllUsesWith(folded);
        replaced.push_back(&instruction);
      }
  for (Instruction *each : replaced) each->eraseFromParent();
  return !replaced.empty();
}

} // namespace offramp
