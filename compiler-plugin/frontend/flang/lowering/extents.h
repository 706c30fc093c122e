// Finds the sizes in a region that are the same number, so that the device gets each only once.
// Loops with one count can then be fused, and arrays with one shape share their index arithmetic.
#pragma once

#include "frontend/flang/lowering/data_attributes.h"

namespace offramp::flang {

/// Whether two values of the host are worked out alike from the same things.
bool isSameNumber(mlir::Value a, mlir::Value b);

/// Gives the same extents to the whole arrays of each array statement that the region is sure to
/// run. Fortran demands that they agree, and the host stops with a message if they do not.
void shareExtents(Emitter &host, const Span &region, llvm::MutableArrayRef<Capture> captures);

} // namespace offramp::flang
