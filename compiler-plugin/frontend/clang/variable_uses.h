// How statements use variables, and which values the host reads after a region.
#pragma once

#include "frontend/clang/pointer_origins.h"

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
void forEachUse(clang::Stmt *statement, llvm::function_ref<void(clang::Expr *, Access)> visit);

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

/// Facts about a whole function, gathered before any of it is lowered.
class FunctionFacts {
public:
  explicit FunctionFacts(const clang::FunctionDecl &function);

  /// An automatic variable whose address is never taken, so that it is on no device.
  bool isConfined(const clang::ValueDecl *variable) const { return confined.contains(variable); }
  /// The function takes its address, other than as the argument of a call.
  bool isPointedTo(const clang::ValueDecl *variable) const { return pointedTo.contains(variable); }
  /// Whether code that runs after `region` may read what the region stores in `variable`.
  bool isLiveAfter(const clang::Stmt *region, const clang::ValueDecl *variable) const {
    return !dead.contains({region, variable});
  }

  const PointerOrigins origins;

private:
  llvm::DenseSet<const clang::ValueDecl *> confined;
  llvm::DenseSet<const clang::ValueDecl *> pointedTo;
  llvm::DenseSet<std::pair<const clang::Stmt *, const clang::ValueDecl *>> dead;
};

/// The statement that a construct applies to, or null.
clang::Stmt *associatedStatement(clang::OpenACCConstructStmt &construct);

} // namespace offramp::frontend
