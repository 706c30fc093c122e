// Decides how each variable from outside reaches a region (OpenACC 3.4, section 2.6).
#pragma once

#include "frontend/clang/argument_list.h"

namespace offramp::frontend {

/// Makes an argument of every place outside `body` that it names, with any implicit item that it
/// needs, and returns the body that uses the arguments. The site holds the construct's own items.
/// `firstprivates` are the variables of that clause that are small enough to pass by value.
clang::Stmt *captureVariables(Lowering &lowering, Site &site, ArgumentList &arguments,
                              clang::Stmt *body, llvm::ArrayRef<clang::Expr *> firstprivates);

/// The most bytes of an aggregate that travel as a value.
inline constexpr int64_t maxValueBytes = 64;
bool fitsInValue(const clang::ASTContext &context, clang::QualType type);

} // namespace offramp::frontend
