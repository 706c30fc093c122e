#include "frontend/clang/variable_uses.h"

#include "frontend/clang/tree_rewriter.h"

#include <clang/AST/DeclOpenACC.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>
#include <llvm/Support/SaveAndRestore.h>

using namespace clang;

namespace offramp::frontend {

Stmt *associatedStatement(OpenACCConstructStmt &construct) {
  if (auto *s = dyn_cast<OpenACCComputeConstruct>(&construct)) return s->getStructuredBlock();
  if (auto *s = dyn_cast<OpenACCCombinedConstruct>(&construct)) return s->getLoop();
  if (auto *s = dyn_cast<OpenACCLoopConstruct>(&construct)) return s->getLoop();
  if (auto *s = dyn_cast<OpenACCDataConstruct>(&construct)) return s->getStructuredBlock();
  if (auto *s = dyn_cast<OpenACCHostDataConstruct>(&construct)) return s->getStructuredBlock();
  if (auto *s = dyn_cast<OpenACCAtomicConstruct>(&construct)) return s->getAssociatedStmt();
  return nullptr;
}

namespace {

class UseWalker {
public:
  /// `mapped` is the access that a data clause counts as.
  explicit UseWalker(llvm::function_ref<void(Expr *, Access)> visit, Access mapped = Access::Escape)
      : visit(visit), mapped(mapped) {}

  /// `access` is what becomes of `node`, if it is an lvalue.
  void walk(Stmt *node, Access access = Access::Escape) {
    if (!node) return;
    if (auto *expression = dyn_cast<Expr>(node)) {
      if (walkPlace(expression, access) || walkOperator(expression, access)) return;
    } else if (auto *construct = dyn_cast<OpenACCConstructStmt>(node)) {
      walkClauses(construct->clauses());
    } else if (auto *declarations = dyn_cast<DeclStmt>(node)) {
      for (Decl *declaration : declarations->decls())
        if (auto *directive = dyn_cast<OpenACCDeclareDecl>(declaration))
          walkClauses(directive->clauses());
    }
    const bool mayBind = isa<Expr, DeclStmt, ReturnStmt, CoreturnStmt, AsmStmt, CapturedStmt>(node);
    forEachPart(node, [&](Stmt *part) { walk(part, mayBind ? Access::Escape : Access::Read); });
  }

  void walkClauses(ArrayRef<const OpenACCClause *> clauses) {
    for (const OpenACCClause *clause : clauses) {
      // Reductions come as `private` clauses, and so count as reads too.
      const bool staysOnHost = isa<OpenACCPrivateClause, OpenACCFirstPrivateClause,
                                   OpenACCDevicePtrClause, OpenACCUseDeviceClause>(clause);
      for (const Stmt *child : clause->children())
        walk(const_cast<Stmt *>(child), staysOnHost ? Access::Read : mapped);
    }
  }

private:
  void walkBase(Expr *base, Access access) {
    Expr *object = base->IgnoreParenImpCasts();
    if (object->getType()->isArrayType() || isa<CXXThisExpr, ArraySectionExpr>(object))
      walk(object, access);
    else
      walk(base, Access::Read);
  }

  bool walkPlace(Expr *expression, Access access) {
    if (auto *reference = dyn_cast<DeclRefExpr>(expression)) {
      if (reference->isNonOdrUse() == NOUR_None) visit(reference, access);
      return true;
    }
    if (auto *member = dyn_cast<MemberExpr>(expression)) {
      auto *method = dyn_cast<CXXMethodDecl>(member->getMemberDecl());
      if (method) access = method->isConst() ? Access::ConstEscape : Access::Escape;
      const Access whole = member->getMemberDecl()->getType()->isReferenceType() ? Access::Read
                           : access == Access::Write                             ? Access::Update
                                                                                 : access;
      if (member->isArrow())
        walkBase(member->getBase(), whole);
      else
        walk(member->getBase(), whole);
    } else if (auto *element = dyn_cast<ArraySubscriptExpr>(expression)) {
      walkBase(element->getBase(), access == Access::Write ? Access::Update : access);
      walk(element->getIdx());
    } else if (auto *section = dyn_cast<ArraySectionExpr>(expression)) {
      walkBase(section->getBase(), access);
      walk(section->getLowerBound(), Access::Read);
      walk(section->getLength(), Access::Read);
    } else if (!isa<CXXThisExpr>(expression)) {
      return false;
    }
    visit(expression, access);
    return true;
  }

  bool walkOperator(Expr *expression, Access access) {
    if (auto *parentheses = dyn_cast<ParenExpr>(expression)) {
      walk(parentheses->getSubExpr(), access);
    } else if (auto *full = dyn_cast<ExprWithCleanups>(expression)) {
      walk(full->getSubExpr(), access);
    } else if (auto *cast = dyn_cast<CastExpr>(expression)) {
      const bool isRead = llvm::is_contained({CK_LValueToRValue, CK_ToVoid}, cast->getCastKind());
      if (!isRead && !isa<ImplicitCastExpr>(cast)) return false;
      if (cast->isPRValue())
        access = isRead ? Access::Read : Access::Escape;
      else if (access == Access::Escape && cast->getType().isConstQualified())
        access = Access::ConstEscape;
      walk(cast->getSubExpr(), access);
    } else if (auto *unary = dyn_cast<UnaryOperator>(expression)) {
      if (!unary->isIncrementDecrementOp()) return false;
      walkChanged(*unary, unary->getSubExpr(), Access::Update, access);
    } else if (auto *binary = dyn_cast<BinaryOperator>(expression)) {
      if (binary->isCommaOp()) {
        walk(binary->getLHS(), Access::Read);
        walk(binary->getRHS(), access);
        return true;
      }
      if (!binary->isAssignmentOp()) return false;
      walk(binary->getRHS());
      walkChanged(*binary, binary->getLHS(),
                  binary->isCompoundAssignmentOp() ? Access::Update : Access::Write, access);
    } else if (auto *choice = dyn_cast<ConditionalOperator>(expression)) {
      walk(choice->getCond());
      walk(choice->getLHS(), access);
      walk(choice->getRHS(), access);
    } else {
      return walkCall(expression, access);
    }
    return true;
  }

  /// In C++ an assignment is an lvalue, to which a reference can bind.
  void walkChanged(const Expr &operation, Expr *operand, Access change, Access ofResult) {
    walk(operand, change);
    if (operation.isGLValue() && ofResult >= Access::ConstEscape) walk(operand, ofResult);
  }

  /// A function of the standard library, a trivial copy and the call of a closure keep no address
  /// of a const operand, except in their result, as std::max and std::cref do.
  bool walkCall(Expr *expression, Access access) {
    ArrayRef<Expr *> arguments;
    size_t borrowed = 0;
    if (auto *call = dyn_cast<CallExpr>(expression); call && call->getDirectCallee()) {
      const bool isNumber = call->getType()->isArithmeticType() || call->getType()->isVoidType() ||
                            call->getType()->isEnumeralType();
      if (isa<CXXMemberCallExpr>(call) || !isNumber ||
          (call->isGLValue() && access != Access::Read))
        return false;
      arguments = {call->getArgs(), call->getNumArgs()};
      if (call->getDirectCallee()->isInStdNamespace()) borrowed = arguments.size();
      if (call->getDirectCallee()->getOverloadedOperator() == OO_Call) borrowed = 1;
    } else if (auto *construction = dyn_cast<CXXConstructExpr>(expression)) {
      arguments = {construction->getArgs(), construction->getNumArgs()};
      if (construction->getConstructor()->isTrivial()) borrowed = arguments.size();
    }
    if (!borrowed) return false;
    for (auto [index, argument] : llvm::enumerate(arguments))
      walk(argument, index < borrowed && argument->getType().isConstQualified() ? Access::Read
                                                                                : Access::Escape);
    return true;
  }

  llvm::function_ref<void(Expr *, Access)> visit;
  const Access mapped;
};

} // namespace

void forEachUse(Stmt *statement, llvm::function_ref<void(Expr *, Access)> visit, Access ofResult) {
  UseWalker(visit).walk(statement, ofResult);
}

void Uses::add(Access access) {
  used = true;
  assigned |= access == Access::Write;
  updated |= access == Access::Update;
  escapes |= access == Access::Escape;
  escapesAsConst |= access == Access::ConstEscape;
}

Uses usesOf(const ASTContext &context, Stmt *statement, const Expr *place) {
  Uses uses;
  forEachUse(statement, [&](Expr *used, Access access) {
    if (samePlace(context, used, place)) uses.add(access);
  });
  return uses;
}

void forEachUseInClauses(ArrayRef<const OpenACCClause *> clauses,
                         llvm::function_ref<void(Expr *, Access)> visit) {
  UseWalker(visit).walkClauses(clauses);
}

void forEachUseInCode(Stmt *statement, llvm::function_ref<void(Expr *, Access)> visit) {
  UseWalker(visit, Access::Read).walk(statement, Access::Read);
}

} // namespace offramp::frontend
