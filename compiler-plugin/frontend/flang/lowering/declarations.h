// The declare and routine directives, which Flang and the rewriting leave as attributes and lists.
#pragma once

#include "frontend/flang/lowering/procedure.h"

namespace offramp::flang {

/// Finds the procedure that each routine directive is for.
void findRoutines(Unit &unit);

/// Makes data regions of a procedure's declare directives, and lets `allocate` and `deallocate` map
/// and unmap the variables that any such directive names.
void lowerDeclares(Procedure &procedure);

/// Whether it is a variable of a module or a common block that a declare directive names.
bool isDeclared(const Unit &unit, const Variable &variable);

/// Lets `move_alloc` and an assignment that allocates such a variable keep it mapped. `function`
/// must be the host's.
void mapReallocations(Unit &unit, mlir::func::FuncOp function);

/// Defines the constructor that describes the file to the passes and maps its declared variables.
void defineConstructor(Unit &unit);

} // namespace offramp::flang
