// Conversions between reals and 128-bit integers, for which a GPU has no instruction and no
// library.
#pragma once

#include <llvm/IR/Function.h>

namespace offramp {

/// Makes them of 64-bit ones, with the same rounding.
void narrowConversions(llvm::Function &function);

} // namespace offramp
