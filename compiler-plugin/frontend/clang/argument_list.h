// The arguments of a region, and the captured statement that outlines its body.
#pragma once

#include "frontend/clang/member_uses.h"
#include "frontend/clang/site.h"

namespace offramp::frontend {

struct Argument {
  std::string text;
  offramp_argument_kind kind = OFFRAMP_ARGUMENT_VALUE;
  /// Of the variable.
  clang::QualType type;
  /// The variable's address on the host.
  clang::Expr *slot = nullptr;
  /// An Item::key.
  int item = OFFRAMP_NO_ITEM;
  bool onlyIfReduced = false;
  /// An object that is a whole variable, and not a member or what a reference names.
  bool isVariable = false;
  /// A scalar that the region may reach under another name too.
  bool isExposed = false;
  /// A pointer on which another argument may be based, so that `restrict` does not part the two.
  bool isLent = false;
  MemberSpan members = {};
};

class ArgumentList {
public:
  ArgumentList(Lowering &lowering, Site &site) : lowering(lowering), site(site) {}

  /// Returns the slot as the body sees it.
  clang::Expr *add(Argument argument);
  /// Whether `variable` is what `add` made for the body.
  bool isSlot(const clang::Decl *variable) const { return llvm::is_contained(keys, variable); }
  /// Returns its key.
  int addItem(Item item);
  /// The item for an object that no clause names.
  int addImplicitItem(Section section, bool mayChange, bool isQuiet = false);

  /// Passes the elements and the size of a std::vector, from which the body makes one of its own.
  /// Returns the address of that. Without an item, the elements get an implicit one.
  /// One that is only read may be declared in `readOnlyIn`, which is part of the body.
  clang::Expr *addVector(const std::string &text, clang::Expr *vector, int item = OFFRAMP_NO_ITEM,
                         bool isVariable = false, Statements *readOnlyIn = nullptr);
  /// Maps and attaches what the region reaches through the object's references and smart pointers.
  /// Of the rest, each that `isWanted` is attached if its target is present, or is a vector whose
  /// elements are mapped too.
  void addPointersIn(const std::string &text, clang::Expr *object, bool mayChange,
                     llvm::function_ref<bool(clang::Expr *)> isWanted);
  enum class Attach { Named, AllPointers };
  /// The runtime copies what a pointer with no clause reaches, and attaches these in the copy.
  void attachBehind(const std::string &text, clang::Expr *pointer, Attach which);

  /// Passes a closure or a functor by value, and what it points to as further arguments, so that
  /// the kernel sees device addresses. Returns its address in the body.
  clang::Expr *addClosure(const std::string &text, clang::QualType type, clang::Expr *address);
  /// Whether `addClosure` keeps the meaning of a call of such an object.
  static bool isPlainClosure(const clang::ASTContext &context, clang::QualType type);

  /// The statement that runs `body` as a region. `marker` makes the directive's own call, once the
  /// site is complete.
  clang::Stmt *outline(clang::Stmt *body, llvm::function_ref<clang::Expr *()> marker);

  NamedMembers named;

private:
  void addReachable(const std::string &text, clang::Expr *pointer, bool mayChange);
  bool mapTarget(const std::string &text, const HeldPointer &held,
                 llvm::SmallVector<const clang::Type *> outer);
  void unpack(const std::string &text, clang::QualType type, clang::Expr *host, clang::Expr *copy);
  clang::Expr *addReferent(const std::string &text, clang::QualType type, clang::Expr *address);
  RegionArgument describe(const Argument &argument) const;

  Lowering &lowering;
  Site &site;
  std::vector<Argument> arguments;
  llvm::SmallVector<clang::VarDecl *> keys;
  /// Runs at the start of the body.
  Statements prologue;
  /// And at its end.
  Statements epilogue;
  int nextKey = 0;
};

} // namespace offramp::frontend
