// Runs a target on a thread of its own, so that it adds little to the time of a compilation.
#pragma once

#include "targets/target.h"

#include <llvm/Support/thread.h>

namespace offramp {

class BackgroundJob {
public:
  BackgroundJob(const Target &target, const llvm::Module &kernels, Options options);
  ~BackgroundJob();

  /// Waits for the target. Its errors go to `context`.
  TargetCode finish(llvm::LLVMContext &context);

private:
  void run();

  const Target &target;
  /// An LLVMContext serves one thread, so the kernels travel as bitcode.
  std::string bitcode;
  const Options options;
  TargetCode result;
  std::vector<std::string> errors;
  llvm::thread worker;
};

} // namespace offramp
