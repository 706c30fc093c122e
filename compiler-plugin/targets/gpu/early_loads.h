// Keeps several loads of a GPU thread in flight.
#pragma once

#include <llvm/IR/PassManager.h>

namespace offramp {

/// A GPU's assembler overlaps loads only within straight-line code, and to it a division or a
/// square root is a branch too. Nor does it know which stores a load may pass. This moves loads
/// that are sure to run up past all those.
struct EarlyLoadsPass : llvm::PassInfoMixin<EarlyLoadsPass> {
  static llvm::PreservedAnalyses run(llvm::Function &function,
                                     llvm::FunctionAnalysisManager &analyses);
};

} // namespace offramp
