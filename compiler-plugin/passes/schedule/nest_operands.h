// Changes what a nest's body takes as parameters.
#pragma once

#include "passes/plan/nest.h"

namespace offramp {

/// Gives the body the arithmetic that had been hoisted out of its loops, so that it sees its arrays
/// and its subscripts whole, and tells it which arrays are apart:
///
///     row = a + n;  nest(row)   ->   nest(noalias a, n) { row = a + n; ... }
///
/// Returns the call that takes the place of `call`, as does the function below.
llvm::CallInst &sinkOperands(llvm::CallInst &call, NestTable &nests);

/// InstCombine turns the subscript of Fortran's `a(j + 2)` into an unsigned sum if j is never
/// negative, and its tie to `a(j - 1)` is lost. This gives all of them one form again:
///
///     zext(j +nuw 1)   ->   sext(j) + 1
void widenSubscripts(const Nest &nest);

/// Turns the atomic updates of one address, which nothing else in the nest can touch, into a
/// reduction that each gang applies atomically when it ends.
llvm::CallInst &reduceAtomics(llvm::CallInst &call, NestTable &nests);

} // namespace offramp
