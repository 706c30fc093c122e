// Keeps some faults of LLVM 22's vectorisers out of the kernels of CPUs.
#pragma once

#include <llvm/IR/PassManager.h>

namespace offramp {

/// Keeps the loop vectoriser off a running `fmax` or `fmin` that may meet a NaN, as it can drop the
/// iterations after the last whole vector. A nest's own reductions have been cleared of NaNs. With
/// AVX-512 it also keeps it off a store that a conditional one overwrites, as it can swap the two.
struct ScalarLoopsPass : llvm::PassInfoMixin<ScalarLoopsPass> {
  llvm::PreservedAnalyses run(llvm::Function &function, llvm::FunctionAnalysisManager &analyses);
  static bool isRequired() { return true; }
};

/// When the SLP vectoriser gathers overlapping loads, as those of a jammed window are, it can put a
/// use ahead of its load. This moves the load up, or reports an error if a store is in the way.
struct LoadsBeforeUsesPass : llvm::PassInfoMixin<LoadsBeforeUsesPass> {
  llvm::PreservedAnalyses run(llvm::Function &function, llvm::FunctionAnalysisManager &analyses);
  static bool isRequired() { return true; }
};

} // namespace offramp
