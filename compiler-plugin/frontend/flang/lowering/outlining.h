// Makes a procedure of each compute construct, whose dummy arguments are the variables that it
// names, and calls it from the body that the marker takes:
//
//   call offramp_begin(0)          subroutine region(a, n)    body(slots): call region(
//   a(1:n) = 0               ->      a(1:n) = 0                 descriptor from slots 1 to 3,
//   call offramp_end(0)            end                          slot 0)
//
// The body builds each descriptor from values, so no loop loads one. Where arrays may have gaps
// there is a second body, and only that one takes their strides.
#pragma once

#include "frontend/flang/lowering/constructs.h"

namespace offramp::flang {

void outlineRegions(Procedure &procedure, llvm::ArrayRef<std::unique_ptr<ComputeRegion>> regions);

} // namespace offramp::flang
