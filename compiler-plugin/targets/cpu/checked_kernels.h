// A kernel that follows a host pointer faults on a GPU, but works on CPU threads. So the `emulated`
// device runs a copy that asks the runtime about each pointer that it has loaded:
//
//   row = table[i];             row = table[i];
//   row[j] = 0;           ->    offramp_check_address(&row[j]); row[j] = 0;
#pragma once

#include <llvm/IR/Module.h>

namespace offramp {

void addCheckedKernels(llvm::Module &kernels);

} // namespace offramp
