// An internal procedure reaches its host's variables through a tuple of their addresses. A region
// that calls one makes a tuple of its own, and so names the variables that the callee uses.
#pragma once

#include "frontend/flang/hlfir/variable.h"

namespace offramp::flang {

void rebuildHostTuples(const Span &region);

/// Null unless it is an internal procedure.
mlir::func::FuncOp hostOf(mlir::func::FuncOp procedure);

/// The procedure's declaration of a variable that another procedure has declared, or null.
hlfir::DeclareOp declarationIn(mlir::func::FuncOp procedure, hlfir::DeclareOp variable);

/// Whether an internal procedure that `span` calls, itself or through another, names the variable
/// with no help from the tuple. It then misses any copy.
bool isReachedDirectly(const Variable &variable, const Span &span);

/// Flang shows this only in the host's declaration of a variable.
bool isInEquivalence(hlfir::DeclareOp variable);

} // namespace offramp::flang
