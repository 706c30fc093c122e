// How statements use variables.
#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/AST/StmtOpenACC.h>

namespace offramp::frontend {

enum class Access {
  Read,
  Write,
  Update,
  /// The address is taken, as that of a const object.
  ConstEscape,
  Escape
};

/// Visits each lvalue, and `this`, in order of evaluation. Access to a member or to an element of
/// an array counts for the whole object too.
void forEachUse(clang::Stmt *statement, llvm::function_ref<void(clang::Expr *, Access)> visit,
                Access ofResult = Access::Read);

/// The same for the variables of clauses alone.
void forEachUseInClauses(llvm::ArrayRef<const clang::OpenACCClause *> clauses,
                         llvm::function_ref<void(clang::Expr *, Access)> visit);
/// The same as forEachUse, but a data clause counts as a read.
void forEachUseInCode(clang::Stmt *statement,
                      llvm::function_ref<void(clang::Expr *, Access)> visit);

struct Uses {
  bool used = false;
  bool assigned = false;
  bool updated = false;
  bool escapes = false;
  bool escapesAsConst = false;

  void add(Access access);
  bool mayChange() const { return assigned || updated || escapes; }
};

Uses usesOf(const clang::ASTContext &context, clang::Stmt *statement, const clang::Expr *place);

/// The statement that a construct applies to, or null.
clang::Stmt *associatedStatement(clang::OpenACCConstructStmt &construct);

} // namespace offramp::frontend
