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
  explicit UseWalker(llvm::function_ref<void(Expr *, Access)> visit) : visit(visit) {}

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
    forEachPart(node, [&](Stmt *part) { walk(part); });
  }

  void walkClauses(ArrayRef<const OpenACCClause *> clauses) {
    for (const OpenACCClause *clause : clauses) {
      // Reductions come as `private` clauses, and so count as reads too.
      const bool staysOnHost = isa<OpenACCPrivateClause, OpenACCFirstPrivateClause,
                                   OpenACCDevicePtrClause, OpenACCUseDeviceClause>(clause);
      for (const Stmt *child : clause->children())
        walk(const_cast<Stmt *>(child), staysOnHost ? Access::Read : Access::Escape);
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
      walk(unary->getSubExpr(), Access::Update);
    } else if (auto *binary = dyn_cast<BinaryOperator>(expression)) {
      if (!binary->isAssignmentOp()) return false;
      walk(binary->getRHS());
      walk(binary->getLHS(), binary->isCompoundAssignmentOp() ? Access::Update : Access::Write);
    } else if (auto *choice = dyn_cast<ConditionalOperator>(expression)) {
      walk(choice->getCond());
      walk(choice->getLHS(), access);
      walk(choice->getRHS(), access);
    } else {
      return walkCall(expression);
    }
    return true;
  }

  /// std::min, a trivial copy and the call of a closure keep no address of their const operands.
  bool walkCall(Expr *expression) {
    ArrayRef<Expr *> arguments;
    size_t borrowed = 0;
    if (auto *call = dyn_cast<CallExpr>(expression); call && call->getDirectCallee()) {
      if (isa<CXXMemberCallExpr>(call)) return false;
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
};

/// Follows the value that one region leaves in one variable. The state that flows through each
/// statement says whether the variable may still hold it.
class Liveness {
public:
  Liveness(const Stmt *region, const ValueDecl *variable) : region(region), variable(variable) {}

  bool isRead(Stmt *body) {
    flow(body, false);
    if (atJump) flow(body, false);
    return read;
  }

private:
  bool flow(Stmt *node, bool held) {
    if (!node) return held;
    if (auto *construct = dyn_cast<OpenACCConstructStmt>(node))
      return flowConstruct(*construct, held);
    if (auto *s = dyn_cast<ForStmt>(node))
      return flowLoop({s->getConditionVariableDeclStmt(), s->getCond()}, s->getBody(), s->getInc(),
                      flow(s->getInit(), held));
    if (auto *s = dyn_cast<WhileStmt>(node))
      return flowLoop({s->getConditionVariableDeclStmt(), s->getCond()}, s->getBody(), {}, held);
    if (auto *s = dyn_cast<DoStmt>(node)) return flowLoop({}, s->getBody(), s->getCond(), held);
    if (auto *s = dyn_cast<CXXForRangeStmt>(node))
      return flowLoop({s->getInit(), s->getRangeStmt()}, s->getBody(), {}, held);
    if (auto *s = dyn_cast<IfStmt>(node)) {
      held = flow(s->getCond(), flow(s->getConditionVariableDeclStmt(), flow(s->getInit(), held)));
      const bool afterThen = flow(s->getThen(), held);
      return flow(s->getElse(), held) || afterThen;
    }
    if (isa<Expr>(node) && !isa<StmtExpr>(node)) return flowExpression(cast<Expr>(node), held);
    // Every jump is taken to reach every label, handler and loop edge.
    if (isa<GotoStmt, IndirectGotoStmt, BreakStmt, ContinueStmt, SwitchStmt, CXXTryStmt>(node))
      atJump |= held || (isa<CXXTryStmt>(node) && contains(node));
    if (isa<LabelStmt, SwitchCase, CXXCatchStmt>(node)) held |= atJump;
    if (auto *declarations = dyn_cast<DeclStmt>(node);
        declarations && llvm::is_contained(declarations->decls(), variable))
      held = false;
    forEachPart(node, [&](Stmt *part) { held = flow(part, held); });
    return held || (isa<SwitchStmt, CXXTryStmt>(node) && atJump);
  }

  bool flowLoop(ArrayRef<Stmt *> head, Stmt *body, Stmt *increment, bool held) {
    for (;;) {
      bool atExit = held;
      for (Stmt *part : head) atExit = flow(part, atExit);
      const bool outerJump = std::exchange(atJump, atJump && hasLabel(body));
      bool atEnd = flow(body, atExit);
      atEnd = flow(increment, atEnd || atJump);
      atExit |= atJump;
      atJump |= outerJump;
      if (held || !atEnd) return atExit;
      held = true;
    }
  }

  bool flowExpression(Expr *expression, bool held) {
    expression = expression->IgnoreParens();
    auto *binary = dyn_cast<BinaryOperator>(expression);
    if (binary && binary->isCommaOp()) return flow(binary->getRHS(), flow(binary->getLHS(), held));
    if (held) UseWalker([&](Expr *place, Access access) { note(place, access); }).walk(expression);
    if (binary && binary->getOpcode() == BO_Assign && variableOf(binary->getLHS()) == variable)
      return false;
    return held || contains(expression);
  }

  bool flowConstruct(OpenACCConstructStmt &construct, bool held) {
    if (held)
      UseWalker([&](Expr *place, Access access) {
        note(place, access);
      }).walkClauses(construct.clauses());
    bool after = held;
    forEachPart(&construct, [&](Stmt *part) { after = flow(part, after); });
    // What another region assigns may be a private copy.
    const bool onHost = isa<OpenACCDataConstruct, OpenACCHostDataConstruct>(construct);
    return after || (held && !onHost) || &construct == region;
  }

  void note(Expr *place, Access access) {
    read |= access != Access::Write && variableOf(place) == variable;
  }

  static bool any(Stmt *statement, llvm::function_ref<bool(Stmt *)> matches) {
    bool found = false;
    forEachNode(statement, [&](Stmt *node) { found |= matches(node); });
    return found;
  }
  bool contains(Stmt *statement) const {
    return any(statement, [&](Stmt *node) { return node == region; });
  }
  static bool hasLabel(Stmt *statement) {
    return any(statement, [](Stmt *node) { return isa<LabelStmt, SwitchCase>(node); });
  }

  const Stmt *region;
  const ValueDecl *variable;
  bool atJump = false;
  bool read = false;
};

} // namespace

void forEachUse(Stmt *statement, llvm::function_ref<void(Expr *, Access)> visit) {
  UseWalker(visit).walk(statement);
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

static llvm::DenseSet<const ValueDecl *> findPointedTo(Stmt *body) {
  llvm::SmallPtrSet<const Stmt *, 32> passed;
  forEachNode(body, [&](Stmt *node) {
    if (auto *call = dyn_cast<CallExpr>(node))
      for (Expr *argument : call->arguments()) passed.insert(argument->IgnoreParenCasts());
  });
  llvm::DenseSet<const ValueDecl *> found;
  forEachNode(body, [&](Stmt *node) {
    auto *address = dyn_cast<UnaryOperator>(node);
    if (address && address->getOpcode() == UO_AddrOf && !passed.contains(address))
      found.insert(variableOf(address->getSubExpr()->IgnoreParens()));
  });
  found.erase(nullptr);
  return found;
}

FunctionFacts::FunctionFacts(const FunctionDecl &function)
    : origins(function.getBody()), pointedTo(findPointedTo(function.getBody())) {
  Stmt *body = function.getBody();
  llvm::DenseSet<const Decl *> locals = declaredIn(body);
  locals.insert_range(function.parameters());
  for (const Decl *local : locals) {
    const auto *variable = dyn_cast_or_null<VarDecl>(local);
    if (variable && variable->hasLocalStorage() && !variable->getType()->isReferenceType() &&
        !variable->getType().isVolatileQualified() && !variable->hasAttr<CleanupAttr>())
      confined.insert(variable);
  }
  forEachUse(body, [&](Expr *place, Access access) {
    if (access >= Access::ConstEscape) confined.erase(variableOf(place));
  });
  forEachNode(body, [&](Stmt *node) {
    if (!isa<OpenACCComputeConstruct, OpenACCCombinedConstruct>(node)) return;
    const llvm::DenseSet<const Decl *> inside = declaredIn(node);
    llvm::SmallPtrSet<const ValueDecl *, 8> seen;
    forEachUse(node, [&](Expr *place, Access access) {
      const ValueDecl *variable = variableOf(place);
      if (access != Access::Read && isConfined(variable) && !inside.contains(variable) &&
          seen.insert(variable).second && !Liveness(node, variable).isRead(body))
        dead.insert({node, variable});
    });
  });
}

} // namespace offramp::frontend
