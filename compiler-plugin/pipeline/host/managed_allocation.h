// -gpu=managed: the file's calls of malloc, new and their kin take managed memory.
#pragma once

#include <llvm/IR/Module.h>

namespace offramp {

/// Runs last, so that the optimiser has known the functions and device code keeps its own.
void allocateManagedMemory(llvm::Module &module);

} // namespace offramp
