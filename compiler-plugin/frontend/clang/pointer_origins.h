// Which pointers of a function may be based on which, in the sense of `restrict`.
#pragma once

#include <clang/AST/Expr.h>

namespace offramp::frontend {

/// Follows the initialisers and assignments outside the compute constructs, in any order. A member
/// is known by its declaration, whichever object it is in.
class PointerOrigins {
public:
  explicit PointerOrigins(clang::Stmt *body) { gather(body); }

  bool mayBeBasedOn(clang::Expr *place, clang::Expr *pointer) const;

private:
  void gather(clang::Stmt *statement);
  void addFlow(clang::Expr *from, llvm::ArrayRef<const clang::ValueDecl *> to);

  llvm::DenseMap<const clang::ValueDecl *, llvm::SmallVector<const clang::ValueDecl *, 2>> flows;
};

} // namespace offramp::frontend
