#pragma once

#include "frontend/flang/hlfir/variable.h"

namespace offramp::flang {

/// The writes that may change only a region's copy, each with the end of that region, or null.
using PassingWrites = llvm::DenseMap<mlir::Operation *, mlir::Operation *>;

/// Whether this procedure may later read, by name, the value that a scalar has at `point`.
bool isReadAfter(const Variable &scalar, mlir::Operation *point, const PassingWrites &passing);

/// Whether that value may be read later in any way, here or in another procedure.
bool isLiveAfter(const Variable &scalar, mlir::Operation *point, const PassingWrites &passing);

/// Whether a scalar is a local that is only ever read and assigned by its name.
bool isConfined(const Variable &scalar);

} // namespace offramp::flang
