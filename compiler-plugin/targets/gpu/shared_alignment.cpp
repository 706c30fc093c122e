#include "targets/gpu/shared_alignment.h"

#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace offramp {

PreservedAnalyses SharedAlignmentPass::run(Function &function, FunctionAnalysisManager &analyses) {
  auto &evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
  for (Instruction &access : instructions(function)) {
    if (!isa<LoadInst, StoreInst>(access)) continue;
    const SCEV *address = evolution.getSCEV(getLoadStorePointerOperand(&access));
    const auto *base = dyn_cast<SCEVUnknown>(evolution.getPointerBase(address));
    const auto *array =
        base ? dyn_cast<GlobalVariable>(base->getValue()->stripPointerCasts()) : nullptr;
    if (!array) continue;
    const unsigned shift =
        std::min(evolution.getMinTrailingZeros(evolution.removePointerBase(address)),
                 Log2(array->getAlign().valueOrOne()));
    setLoadStoreAlignment(&access,
                          std::max(Align(uint64_t{1} << shift), getLoadStoreAlignment(&access)));
  }
  return PreservedAnalyses::all();
}

} // namespace offramp
