// Expands the intrinsics for which Flang would call its runtime, or make a serial loop.
//
//   b = spread(a, 2, n)   ->   an array expression whose element (i, j) is a(i)
//
// A form that is not expanded stays a call, which the passes then refuse at its line.
#pragma once

#include "frontend/flang/hlfir/emitter.h"

namespace offramp::flang {

void expandIntrinsics(mlir::Operation *function);

} // namespace offramp::flang
