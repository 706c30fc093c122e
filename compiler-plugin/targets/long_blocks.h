// LLVM's instruction schedulers take time that grows with the square of a block's length, and a
// loop body of a thousand lines is one block. So such a block is cut up just before they run.
#pragma once

#include <llvm/IR/Function.h>

namespace offramp {

void splitLongBlocks(llvm::Function &function);

} // namespace offramp
