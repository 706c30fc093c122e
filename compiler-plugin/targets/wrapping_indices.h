// Keeps the vectoriser from taking an index that wraps, as at a periodic boundary, for one that
// does not:
//
//   a[(i + 1) & 63] = x;   ->   a[freeze((i + 1) & 63)] = x;
//
// LLVM sees a counter of six bits there, and vectorises under a test that it does not wrap. LLVM 22
// drops that test when the loop has a like one on a wider counter.
#pragma once

#include <llvm/IR/PassManager.h>

namespace offramp {

/// Runs on the loops of kernels, just ahead of the vectoriser.
struct WrappingIndicesPass : llvm::PassInfoMixin<WrappingIndicesPass> {
  llvm::PreservedAnalyses run(llvm::Function &function, llvm::FunctionAnalysisManager &analyses);
  static bool isRequired() { return true; }
};

} // namespace offramp
