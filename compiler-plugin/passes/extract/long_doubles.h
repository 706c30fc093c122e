// libstdc++'s distributions work out an engine's range in `long double`, which no device has. It is
// all constants, but LLVM folds no logarithm of that type:
//
//   logl(4294967296)          ->   22.18...
//   (double)(x * 4294967296L) ->   x * 4294967296.0
#pragma once

#include <llvm/IR/Module.h>

namespace offramp {

/// Returns whether anything changed.
bool foldLongDoubles(llvm::Module &module);

} // namespace offramp
