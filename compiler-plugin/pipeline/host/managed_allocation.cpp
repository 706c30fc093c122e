#include "pipeline/host/managed_allocation.h"

using namespace llvm;

namespace offramp {

void allocateManagedMemory(Module &module) {
  // An extra argument, such as the size that delete gets, does no harm.
  static constexpr std::pair<StringLiteral, StringLiteral> replacements[] = {
      {"malloc", "malloc"},
      {"calloc", "calloc"},
      {"realloc", "realloc"},
      {"aligned_alloc", "aligned_alloc"},
      {"memalign", "aligned_alloc"},
      {"posix_memalign", "posix_memalign"},
      {"free", "free"},
      {"_Znwm", "new"},
      {"_Znam", "new"},
      {"_ZnwmRKSt9nothrow_t", "malloc"},
      {"_ZnamRKSt9nothrow_t", "malloc"},
      {"_ZnwmSt11align_val_t", "aligned_new"},
      {"_ZnamSt11align_val_t", "aligned_new"},
      {"_ZdlPv", "delete"},
      {"_ZdaPv", "delete"},
      {"_ZdlPvm", "delete"},
      {"_ZdaPvm", "delete"},
      {"_ZdlPvSt11align_val_t", "free"},
      {"_ZdaPvSt11align_val_t", "free"},
      {"_ZdlPvmSt11align_val_t", "free"},
      {"_ZdaPvmSt11align_val_t", "free"}};
  for (const auto &[name, replacement] : replacements)
    if (Function *function = module.getFunction(name); function && function->isDeclaration())
      function->replaceAllUsesWith(
          module
              .getOrInsertFunction(("offramp_managed_" + replacement).str(),
                                   function->getFunctionType())
              .getCallee());
}

} // namespace offramp
