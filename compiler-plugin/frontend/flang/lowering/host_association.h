// An internal procedure reaches its host's variables through a tuple of their addresses. A region
// that calls one makes a tuple of its own, and so names the variables that the callee uses.
#pragma once

#include "frontend/flang/hlfir/variable.h"

namespace offramp::flang {

void rebuildHostTuples(const Span &region);

} // namespace offramp::flang
