#include "targets/wrapping_indices.h"

#include "contract/attributes.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/LoopIterator.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace offramp {

static bool widensNarrowCounter(const SCEV *value, const Loop &loop) {
  return SCEVExprContains(value, [&](const SCEV *part) {
    if (!isa<SCEVZeroExtendExpr, SCEVSignExtendExpr>(part)) return false;
    const auto *counter = dyn_cast<SCEVAddRecExpr>(cast<SCEVCastExpr>(part)->getOperand());
    return counter && counter->getLoop() == &loop && counter->getType()->getIntegerBitWidth() < 32;
  });
}

PreservedAnalyses WrappingIndicesPass::run(Function &function, FunctionAnalysisManager &analyses) {
  if (!function.hasFnAttribute(kernelAttribute)) return PreservedAnalyses::all();
  LoopInfo &loops = analyses.getResult<LoopAnalysis>(function);
  ScalarEvolution &evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
  bool changed = false;
  for (Loop *loop : loops.getLoopsInPreorder()) {
    if (!loop->isInnermost()) continue;
    LoopBlocksRPO blocks(loop);
    blocks.perform(&loops);
    for (BasicBlock *block : blocks)
      for (Instruction &index : make_early_inc_range(*block)) {
        if (!isa<BinaryOperator, CastInst>(index) || !index.getType()->isIntegerTy() ||
            !widensNarrowCounter(evolution.getSCEV(&index), *loop))
          continue;
        evolution.forgetValue(&index);
        auto *opaque = new FreezeInst(&index, "", std::next(index.getIterator()));
        index.replaceUsesWithIf(opaque, [&](Use &use) { return use.getUser() != opaque; });
        changed = true;
      }
  }
  return changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

} // namespace offramp
