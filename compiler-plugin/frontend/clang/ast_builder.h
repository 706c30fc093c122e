// Builds checked-looking AST nodes for CodeGen, mostly without going through Sema.
#pragma once

#include "contract/writer.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>
#include <clang/Sema/Sema.h>

namespace offramp::frontend {

using Statements = llvm::SmallVector<clang::Stmt *, 8>;
using Expressions = llvm::SmallVector<clang::Expr *, 8>;

class AstBuilder {
public:
  explicit AstBuilder(clang::Sema &sema);

  clang::Sema &sema;
  clang::ASTContext &context;
  const clang::QualType int64, uint64, voidPointer;
  /// The function that owns new variables, and the location of new nodes.
  clang::FunctionDecl *function = nullptr;
  clang::SourceLocation location;

  clang::Expr *integer(int64_t value) { return integer(value, int64); }
  clang::Expr *integer(int64_t value, clang::QualType type);
  clang::Expr *null() { return convert(integer(0), voidPointer); }
  clang::Expr *string(llvm::StringRef text);
  /// The first operand of a marker.
  template <class Description> clang::Expr *describe(const Description &description) {
    return string(writeDescription(description));
  }
  clang::Expr *sizeOf(clang::QualType type);
  std::optional<int64_t> constant(const clang::Expr *expression) const;

  /// The value of `expression`: an lvalue is loaded, or decays if it is an array.
  clang::Expr *value(clang::Expr *expression);
  clang::Expr *convert(clang::Expr *expression, clang::QualType type);
  /// The address of an lvalue as a `void *`. `this` stands for its object.
  clang::Expr *address(clang::Expr *place);
  clang::Expr *dereference(clang::Expr *pointer, clang::QualType type);
  clang::Expr *offset(clang::Expr *pointer, clang::Expr *bytes);
  clang::Expr *negate(clang::Expr *expression);
  /// Arithmetic or a comparison, in the type of `left`.
  clang::Expr *binary(clang::BinaryOperatorKind kind, clang::Expr *left, clang::Expr *right);
  clang::Expr *assign(clang::Expr *place, clang::Expr *expression);
  clang::Expr *comma(clang::Expr *left, clang::Expr *right);
  clang::Expr *select(clang::Expr *condition, clang::Expr *chosen, clang::Expr *otherwise);
  /// `expression` if `condition` is null or true; otherwise zero.
  clang::Expr *guard(clang::Expr *condition, clang::Expr *expression);

  /// An external function that never throws and takes any arguments after `parameters`.
  clang::FunctionDecl *external(llvm::StringRef name, clang::QualType result,
                                llvm::ArrayRef<clang::QualType> parameters, bool variadic = false);
  /// A static function, to which the caller gives a body.
  clang::FunctionDecl *define(llvm::StringRef name, clang::QualType result,
                              llvm::ArrayRef<clang::QualType> parameters, bool variadic = false);
  clang::Expr *call(clang::FunctionDecl *callee, llvm::ArrayRef<clang::Expr *> arguments);
  /// Calls an external function whose parameters have the types of `arguments`.
  clang::Expr *call(llvm::StringRef name, clang::QualType result,
                    llvm::ArrayRef<clang::Expr *> arguments,
                    std::optional<llvm::ArrayRef<clang::Expr *>> variadic = std::nullopt);
  clang::Expr *copyBytes(clang::Expr *to, clang::Expr *from, clang::Expr *bytes);

  clang::VarDecl *variable(llvm::StringRef name, clang::QualType type);
  clang::Expr *reference(clang::ValueDecl *declaration);
  clang::Stmt *declare(clang::VarDecl *variable);
  /// Appends the declaration of a variable that the user never sees, and returns its lvalue.
  clang::Expr *temporary(Statements &statements, llvm::StringRef name, clang::QualType type,
                         clang::Expr *initial = nullptr);
  /// Evaluates `expression` once, at the end of `statements`.
  clang::Expr *hoist(Statements &statements, llvm::StringRef name, clang::Expr *expression);
  bool isTemporary(const clang::Decl *variable) const { return temporaries.contains(variable); }

  clang::Stmt *block(llvm::ArrayRef<clang::Stmt *> statements);
  clang::Stmt *branch(clang::Expr *condition, clang::Stmt *then, clang::Stmt *otherwise = nullptr);
  clang::Stmt *loop(clang::Expr *condition, clang::Expr *increment, clang::Stmt *body);
  clang::Expr *increment(clang::Expr *place);

  /// Runs `action`, which calls Sema to resolve overloads, as if inside `function`.
  void withSema(llvm::function_ref<void()> action);
  /// `left op right` after overload resolution, or null if there is no such operator.
  clang::Expr *overloaded(clang::BinaryOperatorKind kind, clang::Expr *left, clang::Expr *right);

  std::string text(const clang::Expr *expression) const;
  clang::DiagnosticBuilder error(clang::SourceLocation where, const llvm::Twine &message);
  clang::DiagnosticBuilder warn(clang::SourceLocation where, const llvm::Twine &message);
  /// Whether Clang itself has found an error, after which the AST cannot be trusted.
  bool clangFailed() const;

private:
  clang::Expr *cast(clang::Expr *expression, clang::QualType type, clang::CastKind kind);
  clang::Expr *unary(clang::UnaryOperatorKind kind, clang::Expr *operand, clang::QualType type,
                     clang::ExprValueKind valueKind = clang::VK_PRValue);
  clang::Expr *operation(clang::BinaryOperatorKind kind, clang::Expr *left, clang::Expr *right,
                         clang::QualType type);

  llvm::StringMap<clang::FunctionDecl *> externals;
  llvm::DenseSet<const clang::Decl *> temporaries;
  unsigned ownErrors = 0;
};

} // namespace offramp::frontend
