#pragma once

#include "frontend/flang/hlfir/variable.h"

namespace offramp::flang {

/// Whether the value that a scalar has at `point` may be read later, here or in another procedure.
bool isLiveAfter(const Variable &scalar, mlir::Operation *point);

/// Whether a scalar is a local that is only ever read and assigned by its name.
bool isConfined(const Variable &scalar);

} // namespace offramp::flang
