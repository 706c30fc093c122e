// The copies that `private`, `firstprivate` and `reduction` make.
#pragma once

#include "frontend/flang/lowering/constructs.h"

namespace offramp::flang {

/// The variables of a construct's clauses of this name. A section stands for its whole array.
std::vector<Variable> variablesOf(Procedure &procedure, const Construct &construct,
                                  llvm::StringRef clause);

/// Gives the code in `span` a copy that begins its life before `start`. With `copiesValue` it
/// starts as the variable is.
void makePrivate(Procedure &procedure, const Variable &variable, bool copiesValue,
                 mlir::Operation *start, const Span &span, const ComputeRegion *region);

/// Reads the construct's reduction clauses. In each result, `copy` is still the variable itself.
std::vector<ActiveReduction> reductionsOf(Procedure &procedure, Emitter &emit,
                                          const Construct &construct);

/// Calls the marker, and makes the code in `span` use its result, which it returns.
mlir::Value startReduction(Emitter &emit, ActiveReduction &reduction, const Span &span);

} // namespace offramp::flang
