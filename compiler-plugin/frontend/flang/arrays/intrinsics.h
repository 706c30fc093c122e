// Expands the intrinsics for which Flang would call its runtime, or make a serial loop.
//
//   b = spread(a, 2, n)   ->   an array expression whose element (i, j) is a(i)
//
// A form that is not expanded stays a call, which the passes then refuse at its line.
#pragma once

#include "frontend/flang/hlfir/emitter.h"

namespace offramp::flang {

/// Flang's optimised `cshift` and `eoshift` take the lower bounds of their array for 1, also on the
/// host. So each is given a view whose bounds are that.
void rebaseShiftedArrays(mlir::ModuleOp module);

void expandIntrinsics(mlir::Operation *function);

} // namespace offramp::flang
