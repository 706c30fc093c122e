// Forms each address from an earlier one, so that equal addresses become one value and their loads
// one load:
//
//     p = &u[(j + 1) * n + i];          p = &u[(j + 1) * n + i];
//     q = &u[j * n + i + n + 1];   ->   q = p + 1;
//     r = &u[(j + 2) * n + i];          r = p + n;
//
// LLVM does not multiply sums out, and so misses most of these.
#pragma once

#include "passes/extract/optimiser.h"

namespace offramp {

/// The `moving` parameters differ from call to call, so no distance may depend on them.
void shareAddresses(llvm::Function &body, llvm::ArrayRef<llvm::Value *> moving,
                    Optimiser &optimiser);

} // namespace offramp
