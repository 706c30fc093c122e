// Which members of its objects a region uses.
#pragma once

#include <clang/AST/Expr.h>
#include <llvm/ADT/StringSet.h>

namespace offramp::frontend {

/// Says of an expression that the region does not evaluate it, as it is an argument of its own.
using IsPromoted = llvm::function_ref<bool(clang::Expr *)>;

/// Whether it lies anywhere within the standard library's namespace.
bool isOfLibrary(const clang::Decl &declaration);

/// The members that a region and the functions it calls name, in whichever object.
class NamedMembers {
public:
  void gather(clang::Stmt *statement, IsPromoted isPromoted);

  /// Null stands for the object itself.
  bool contains(const clang::FieldDecl *field) const;
  /// The same, or a function that is out of sight may name it.
  bool mayContain(const clang::FieldDecl *field) const { return isOpen || contains(field); }

private:
  void follow(const clang::NamedDecl *declaration);

  /// A member of a class template has one location in all its instances.
  llvm::DenseSet<clang::SourceLocation> fields;
  llvm::StringSet<> dependentNames;
  llvm::DenseSet<const clang::Stmt *> followed;
  bool isOpen = false;
};

/// Whether `type` is a struct that holds more than one array or number.
bool hasSeveralMembers(clang::QualType type);

struct MemberSpan {
  /// Bytes of the struct; both 0 if the region may use others too.
  uint64_t begin = 0;
  uint64_t end = 0;
  bool isOneArray = false;
};
/// The members that `body` uses of a struct, or of the one that the pointer `place` leads to.
MemberSpan membersUsed(const clang::ASTContext &context, clang::Stmt *body, clang::Expr *place,
                       IsPromoted isPromoted);

} // namespace offramp::frontend
