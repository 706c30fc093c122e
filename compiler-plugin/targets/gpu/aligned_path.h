// Wide accesses to records whose types promise little alignment.
#pragma once

#include <llvm/IR/PassManager.h>

namespace offramp {

/// A GPU cannot make a misaligned access, so it reads a packed record byte by byte, and a record of
/// floats one at a time. Yet arrays nearly always start at a multiple of 16 bytes. This gives a
/// kernel that would gain a second body, which it takes if they do.
struct AlignedPathPass : llvm::PassInfoMixin<AlignedPathPass> {
  static llvm::PreservedAnalyses run(llvm::Function &function,
                                     llvm::FunctionAnalysisManager &analyses);
};

} // namespace offramp
