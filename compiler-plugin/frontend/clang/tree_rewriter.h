// Walks and rewrites statements. A *place* is an lvalue that a clause can name, or `this`.
#pragma once

#include "frontend/clang/ast_builder.h"

namespace offramp::frontend {

/// The parts of `statement` that its own function evaluates: not the bodies of lambdas or of
/// captured statements, but the sizes of the variable-length array types that it spells out.
void forEachPart(clang::Stmt *statement, llvm::function_ref<void(clang::Stmt *)> visit);
/// `statement` and its parts, recursively.
void forEachNode(clang::Stmt *statement, llvm::function_ref<void(clang::Stmt *)> visit);
/// The variable-length array types within `type`; with `spelledOnly`, not those behind a name.
void forEachVariableArray(clang::QualType type, bool spelledOnly,
                          llvm::function_ref<void(const clang::VariableArrayType *)> visit);
llvm::DenseSet<const clang::Decl *> declaredIn(clang::Stmt *statement);

bool samePlace(const clang::ASTContext &context, const clang::Expr *left, const clang::Expr *right);
/// The place that `place` is a member, an element or the target of; null for a variable.
clang::Expr *parentOf(clang::Expr *place);
clang::Expr *rootOf(clang::Expr *place);
/// The canonical declaration if `expression` names a variable or a structured binding.
clang::ValueDecl *variableOf(clang::Expr *expression);
/// The type of the object, which for `this` is its class.
clang::QualType typeOf(const clang::Expr *place);

/// Inside a construct, `place` means the object at `address`.
struct Binding {
  clang::Expr *place;
  clang::Expr *address;
};

/// An instantiation shares nodes with its template, so rewriting copies the nodes on the way to a
/// change where it can, and never alters a shared one.
class TreeRewriter {
public:
  TreeRewriter(AstBuilder &builder, const clang::FunctionDecl &function);

  /// Replaces each outermost expression for which `replacement` gives another.
  clang::Stmt *rewrite(clang::Stmt *statement,
                       llvm::function_ref<clang::Expr *(clang::Expr *)> replacement);
  clang::Stmt *bind(clang::Stmt *statement, llvm::ArrayRef<Binding> bindings);
  clang::Expr *bind(clang::Expr *expression, llvm::ArrayRef<Binding> bindings) {
    return llvm::cast_or_null<clang::Expr>(bind(static_cast<clang::Stmt *>(expression), bindings));
  }
  /// The object at `address`, as a stand-in for `original`.
  clang::Expr *standIn(const clang::Expr *original, clang::Expr *address);

private:
  AstBuilder &builder;
  llvm::DenseSet<const clang::Stmt *> shared;
};

} // namespace offramp::frontend
