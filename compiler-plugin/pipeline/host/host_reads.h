// Lets OFFRAMP_CHECK=stale see what host code reads, to find a missing `update self`. With the
// check off, a loop pays one test of a flag before it starts:
//
//                                   if (offramp_checks_host_reads)
//                                     offramp_host_reads(file, line, a, 8, 8, n);
//   for (i = 0; i < n; i++)   ->    for (i = 0; i < n; i++)
//     sum += a[i];                    sum += a[i];
//
// A read that would need a test inside a loop with no calls is not reported.
#pragma once

#include <llvm/IR/PassManager.h>

namespace offramp {

/// Chooses the functions for the pass: the user's own, in a file whose directives have been
/// lowered.
void markHostCode(llvm::Module &module);

/// Runs on optimised host code, ahead of the vectoriser.
struct HostReadsPass : llvm::PassInfoMixin<HostReadsPass> {
  llvm::PreservedAnalyses run(llvm::Function &function, llvm::FunctionAnalysisManager &analyses);
  static bool isRequired() { return true; }
};

} // namespace offramp
