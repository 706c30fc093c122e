// Facts about the variables of a whole function, gathered before any of it is lowered.
#pragma once

#include "frontend/clang/pointer_origins.h"

#include <clang/AST/StmtOpenACC.h>
#include <llvm/ADT/DenseSet.h>

namespace offramp::frontend {

class FunctionFacts {
public:
  explicit FunctionFacts(const clang::FunctionDecl &function);

  /// An automatic variable whose address is never taken, so that it is on no device.
  bool isConfined(const clang::ValueDecl *variable) const { return confined.contains(variable); }
  /// An automatic variable whose address only data clauses take, so that it has no other name.
  bool isUnaliased(const clang::ValueDecl *variable) const { return unaliased.contains(variable); }
  /// A confined variable that an async region changes, so that its download may be pending.
  bool mayBeQueued(const clang::ValueDecl *variable) const { return queued.contains(variable); }
  /// A confined variable that keeps the value of its initialiser.
  bool isNeverAssigned(const clang::ValueDecl *variable) const {
    return isConfined(variable) && !assigned.contains(variable);
  }
  /// Whether code that runs after `region` may read what the region stores in `variable`.
  bool isLiveAfter(const clang::Stmt *region, const clang::ValueDecl *variable) const {
    return !dead.contains({region, variable});
  }
  /// Whether the rest of the region or routine may read what `loop` leaves in its variable.
  bool isVariableReadAfter(const clang::Stmt *loop) const { return loopsWithResult.contains(loop); }

  const PointerOrigins origins;

private:
  void findLocals(const clang::FunctionDecl &function);
  void findLoopResults(clang::Stmt *node, clang::Stmt *scope);
  void examineRegion(clang::OpenACCConstructStmt &region, clang::Stmt *body);

  llvm::DenseSet<const clang::ValueDecl *> confined;
  llvm::DenseSet<const clang::ValueDecl *> unaliased;
  llvm::DenseSet<const clang::ValueDecl *> assigned;
  llvm::DenseSet<const clang::ValueDecl *> queued;
  llvm::DenseSet<std::pair<const clang::Stmt *, const clang::ValueDecl *>> dead;
  llvm::DenseSet<const clang::Stmt *> loopsWithResult;
};

} // namespace offramp::frontend
