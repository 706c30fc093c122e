// Flang calls its runtime for an array constructor that holds arrays, such as `[x, b(1:n)]`.
#pragma once

#include "frontend/flang/hlfir/emitter.h"

namespace offramp::flang {

/// Replaces those calls by loops, where the elements are numbers and their count is known first.
void expandConstructors(mlir::Operation *function);

} // namespace offramp::flang
