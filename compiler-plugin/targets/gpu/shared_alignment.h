// Lets neighbouring accesses to shared memory merge into wide ones.
#pragma once

#include <llvm/IR/PassManager.h>

namespace offramp {

/// LLVM loses the alignment of an array in shared memory at the cast to a generic pointer. This
/// gives each access to such an array the alignment that its offset allows.
struct SharedAlignmentPass : llvm::PassInfoMixin<SharedAlignmentPass> {
  static llvm::PreservedAnalyses run(llvm::Function &function,
                                     llvm::FunctionAnalysisManager &analyses);
};

} // namespace offramp
