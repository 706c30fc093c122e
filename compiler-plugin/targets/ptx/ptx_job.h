// Makes PTX on a thread of its own, so that it adds little to the time of a compilation.
#pragma once

#include "targets/targets.h"

#include <llvm/Support/thread.h>

namespace offramp {

class PtxJob {
public:
  PtxJob(const llvm::Module &kernels, Options options);
  ~PtxJob();

  /// Waits for emitPtx. Its errors go to `context`.
  TargetText finish(llvm::LLVMContext &context);

private:
  void run();

  /// An LLVMContext serves one thread, so the kernels travel as bitcode.
  std::string bitcode;
  const Options options;
  TargetText result;
  std::vector<std::string> errors;
  llvm::thread worker;
};

} // namespace offramp
