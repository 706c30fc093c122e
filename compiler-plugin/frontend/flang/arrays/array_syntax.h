// Turns the array statements of device code into loops, so that none calls Flang's runtime:
//
//   a(2:n) = a(1:n-1)   ->   t = __offramp_temporary(bytes)
//                            do i = 1, n - 1: t(i) = a(i)
//                            do i = 1, n - 1: a(i + 1) = t(i)
//                            __offramp_release(t)
//
// Flang's own passes do most of this, here at every level of optimisation.
#pragma once

#include "frontend/flang/hlfir/emitter.h"

namespace offramp::flang {

/// Returns false if one of Flang's passes fails.
bool expandArraySyntax(mlir::ModuleOp module, llvm::ArrayRef<mlir::Operation *> deviceCode);

} // namespace offramp::flang
