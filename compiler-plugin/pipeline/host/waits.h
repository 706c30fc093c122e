// Moves the wait of a synchronous construct to where the host could first tell the difference:
//
//   for (...) {                        for (...) {
//     offramp_compute(a);                offramp_compute_in_run(a, OFFRAMP_CONSTRUCT_FOLLOWS);
//     offramp_compute(b);       ->       offramp_compute_in_run(b, OFFRAMP_CONSTRUCT_FOLLOWS);
//   }                                  }
//   clock();                           offramp_settle(); clock();
//
// The host could tell at a call that cannot be seen into, an atomic or volatile access, inline
// assembly, and a return to an unknown caller. Plain loads and stores are left to the runtime,
// which keeps the wait unless all that the kernels reach is device memory. The same points start
// the launches that an async queue has held back.
#pragma once

#include "contract/options.h"

#include <llvm/IR/PassManager.h>

namespace offramp {

/// Runs on optimised host code.
void moveWaits(llvm::Module &module, llvm::FunctionAnalysisManager &analyses,
               const Options &options);

} // namespace offramp
