// What NVIDIA's compiler takes and Flang does not. A leniency is put into standard Fortran where
// Flang complains of it, and CUDA Fortran is told apart from a mistake:
//
//   if (a == b)               ->   if ((a) .eqv. (b))        for logicals
//   if (allocated(p))         ->   if (associated(p))        for a pointer
//   real x(n); common x(n)    ->   real x(n); common x
#pragma once

#include "frontend/flang/translation.h"

#include <llvm/ADT/StringRef.h>

namespace offramp::flang {

bool isCudaFortran(llvm::StringRef statement);

} // namespace offramp::flang
