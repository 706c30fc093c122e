#include "targets/vectoriser_faults.h"

#include "contract/attributes.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace offramp {
namespace {

bool isExtremumOfAnything(const User *user) {
  const auto *call = dyn_cast<IntrinsicInst>(user);
  return call && is_contained({Intrinsic::maxnum, Intrinsic::minnum}, call->getIntrinsicID()) &&
         !call->hasNoNaNs();
}

bool storesAgainUnderMask(const Loop &loop) {
  if (!loop.getHeader()
           ->getParent()
           ->getFnAttribute("target-features")
           .getValueAsString()
           .contains("+avx512f"))
    return false;
  DenseMap<const Value *, const BasicBlock *> firsts;
  for (const BasicBlock *block : loop.blocks())
    for (const Instruction &instruction : *block)
      if (const auto *store = dyn_cast<StoreInst>(&instruction);
          store && firsts.try_emplace(store->getPointerOperand(), block).first->second != block)
        return true;
  return false;
}

/// Returns whether all the operands of `user` could be put ahead of it.
bool hoistOperands(Instruction &user) {
  return all_of(user.operands(), [&](Value *operand) {
    auto *late = dyn_cast<Instruction>(operand);
    if (!late || late->getParent() != user.getParent() || late->comesBefore(&user)) return true;
    if (late->mayHaveSideEffects() || any_of(make_range(user.getIterator(), late->getIterator()),
                                             std::mem_fn(&Instruction::mayHaveSideEffects)))
      return false;
    late->moveBefore(user.getIterator());
    return hoistOperands(*late);
  });
}

} // namespace

PreservedAnalyses ScalarLoopsPass::run(Function &function, FunctionAnalysisManager &analyses) {
  if (!function.hasFnAttribute(kernelAttribute)) return PreservedAnalyses::all();
  for (Loop *loop : analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder()) {
    const auto isRunning = [&](PHINode &phi) {
      return any_of(phi.users(), [&](const User *user) {
        return loop->contains(cast<Instruction>(user)) && isExtremumOfAnything(user);
      });
    };
    if (loop->isInnermost() &&
        (any_of(loop->getHeader()->phis(), isRunning) || storesAgainUnderMask(*loop)))
      addStringMetadataToLoop(loop, "llvm.loop.isvectorized", 1);
  }
  return PreservedAnalyses::all();
}

PreservedAnalyses LoadsBeforeUsesPass::run(Function &function, FunctionAnalysisManager &) {
  if (!function.hasFnAttribute(kernelAttribute)) return PreservedAnalyses::all();
  for (Instruction *each : to_vector(make_pointer_range(instructions(function))))
    if (!isa<PHINode>(each) && !hoistOperands(*each)) {
      function.getContext().emitError("LLVM's vectoriser has broken the kernel '" +
                                      function.getName() +
                                      "'; compile this file with --offramp-schedule='jam(1)'");
      break;
    }
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}

} // namespace offramp
