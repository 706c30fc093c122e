// Gives atomic operations the forms in which LLVM's back end makes good and valid PTX of them.
#pragma once

#include <llvm/IR/Function.h>

namespace offramp {

/// Before the optimiser.
void prepareAtomics(llvm::Function &function);

/// After it. `mayLoadLocals` says that a loaded pointer may lead to a thread's own memory.
void finishAtomics(llvm::Function &function, bool isKernel, bool mayLoadLocals);

} // namespace offramp
