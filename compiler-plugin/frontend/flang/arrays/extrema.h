// Expands `maxval`, `minval`, `maxloc` and `minloc` of a whole array into loops that are plain
// reductions. Flang's own loops treat the first element apart, which makes them serial.
//
//   top = maxval(a, mask)   ->   top = -infinity; found = .false.
//                                do i: if (mask(i)) top = max(top, a(i)); found = found .or.
//                                mask(i) if (.not. found) top = -huge(top)
//
// A location is the least index of the elements that equal the extremum. NaNs are passed over.
#pragma once

#include "frontend/flang/hlfir/emitter.h"

namespace offramp::flang {

void expandExtrema(mlir::Operation *function);

} // namespace offramp::flang
