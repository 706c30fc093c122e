// The warning for a result that a firstprivate scalar keeps from the host.
#pragma once

#include "frontend/clang/lowering.h"

namespace offramp::frontend {

/// Warns, with a fix-it, if `body` accumulates into `variable`, which has no clause. Returns
/// whether it did.
bool warnOfLostResult(Lowering &lowering, clang::Stmt *body, clang::Expr *variable, bool isAtomic);

} // namespace offramp::frontend
