// Turns `forall` into loops that can run in parallel. Flang's own are serial.
//
//   forall (i = 2:n) a(i) = a(i - 1)   ->   do i = 2, n: t(i - 1) = a(i - 1)
//                                           do i = 2, n: a(i) = t(i - 1)
//
// A right side, a mask or a subscript is saved only if an assignment may change what it reads.
// Every statement must assign a number or a logical, and no bound may depend on an index. Any
// other `forall` is left to Flang.
#pragma once

#include "frontend/flang/hlfir/emitter.h"

namespace offramp::flang {

void expandForalls(mlir::Operation *function);

} // namespace offramp::flang
