// A variable as a clause names it: a place, and the bounds of a section of it.
#pragma once

#include "frontend/clang/ast_builder.h"

#include "offramp/abi.h"

namespace offramp::frontend {

struct Dimension {
  clang::Expr *lower;
  clang::Expr *length;
  clang::QualType element;
};

struct Section {
  /// How the trailing subscripts of `a[n]` are read.
  enum class Subscripts { Element, Length };

  static Section of(AstBuilder &builder, clang::Expr *written,
                    Subscripts subscripts = Subscripts::Element);

  std::string text;
  clang::Expr *place = nullptr;
  /// Outermost first; none for a whole object.
  llvm::SmallVector<Dimension, 2> dimensions;
  /// The std::vector whose first pointer `place` is, or null.
  clang::Expr *vector = nullptr;
  /// Its tables hold vectors, not pointers.
  bool hasVectorRows = false;

  /// What the program calls it.
  clang::Expr *named() const { return vector ? vector : place; }
  bool isPointer() const;
  /// The type of the whole object, or of an innermost element.
  clang::QualType elementType() const;
  /// offramp_item::indirect.
  unsigned indirect() const;
  /// The number of pointers that are followed on the way to the data.
  unsigned depth() const;

  /// Evaluates the bounds once, at the end of `statements`, if `condition` is null or true.
  void hoistBounds(AstBuilder &builder, Statements &statements, clang::Expr *condition = nullptr);
  /// The address of the whole object, or of element 0.
  clang::Expr *base(AstBuilder &builder) const;
  /// Bytes from `base` to the first element, and from there to the end of the last.
  clang::Expr *offset(AstBuilder &builder) const;
  clang::Expr *span(AstBuilder &builder) const;
};

/// The scalar that `type` is made of.
offramp_type scalarTypeOf(const clang::ASTContext &context, clang::QualType type);

} // namespace offramp::frontend
