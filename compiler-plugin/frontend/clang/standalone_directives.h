// Clang parses a standalone directive as a statement, so it can become the whole body of what comes
// before it. The program means the statement that follows, as it does with no directives at all:
//
//   #pragma acc kernels                 #pragma acc kernels
//   #pragma acc cache(w)          ->    { #pragma acc cache(w)
//   for (...) ...                         for (...) ... }
#pragma once

#include "frontend/clang/ast_builder.h"

namespace offramp::frontend {

void joinStandaloneDirectives(clang::ASTContext &context, clang::Stmt *body);

} // namespace offramp::frontend
