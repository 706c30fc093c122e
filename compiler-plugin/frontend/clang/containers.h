// The standard library's containers in clauses and regions. A std::vector stands for its elements.
//
// Sema allows a section only of an array or a pointer. So the pragma filter gives the brackets to a
// stand-in, which follows the variable in the clause's list:
//
//   copy(v[1:n], w.data()[0:n])   ->   copy(v, stand-in[1:n], w, stand-in[0:n])
#pragma once

#include "frontend/clang/section.h"

namespace offramp::frontend {

inline constexpr llvm::StringLiteral standInName = "__offramp_section";

void declareStandIn(clang::Sema &sema);

/// Gives arrays and pointers their brackets back, in all the directives of a function.
void rejoinSections(AstBuilder &builder, clang::Stmt *body);

/// An entry of a clause's list.
struct ListedVariable {
  clang::Expr *written;
  /// The stand-in with its brackets, if `written` is or holds a container.
  clang::Expr *brackets = nullptr;
};
llvm::SmallVector<ListedVariable> variablesOf(const clang::OpenACCClause &clause);

/// Null unless `type` is a std::vector that is three pointers.
clang::QualType vectorElement(clang::Sema &sema, clang::QualType type);
/// The bytes of such a vector's elements.
clang::Expr *vectorBytes(AstBuilder &builder, clang::Expr *vector);

/// Declares a vector that only refers to its elements, and returns its address.
clang::Expr *declareVector(AstBuilder &builder, Statements &statements, clang::Expr *first,
                           clang::Expr *bytes);

Section containerSection(AstBuilder &builder, const ListedVariable &listed);
/// If the section is of a vector, or of vectors, makes it one of all their elements.
Section withElements(AstBuilder &builder, Section section);

struct HeldPointer {
  enum class Kind { Plain, Reference, Smart };
  /// A pointer or a vector. For a reference, the pointer that it is stored as.
  clang::Expr *place;
  /// The innermost member on the way to it that the program can name, or null.
  const clang::FieldDecl *field;
  /// All but a plain one lead to one whole object.
  Kind kind = Kind::Plain;
};
/// Those that lie in `object`, its members, its bases and its small arrays.
llvm::SmallVector<HeldPointer> heldPointers(AstBuilder &builder, clang::Expr *object,
                                            const clang::FieldDecl *field = nullptr);
/// The same without the references.
Expressions pointersIn(AstBuilder &builder, clang::Expr *object);

} // namespace offramp::frontend
