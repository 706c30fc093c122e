#include "frontend/clang/function_facts.h"

#include "frontend/clang/tree_rewriter.h"
#include "frontend/clang/variable_uses.h"

#include <clang/AST/StmtCXX.h>
#include <clang/AST/StmtOpenACC.h>
#include <clang/AST/StmtOpenMP.h>

using namespace clang;

namespace offramp::frontend {
namespace {

/// Follows the value that one construct leaves in one variable. The state that flows through each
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
    if (held) forEachUse(expression, [&](Expr *place, Access access) { note(place, access); });
    if (binary && binary->getOpcode() == BO_Assign && variableOf(binary->getLHS()) == variable)
      return false;
    return held || contains(expression);
  }

  bool flowConstruct(OpenACCConstructStmt &construct, bool held) {
    if (held && !isa<OpenACCLoopConstruct>(region))
      forEachUseInClauses(construct.clauses(),
                          [&](Expr *place, Access access) { note(place, access); });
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

bool isCompute(const Stmt *node) {
  return isa<OpenACCComputeConstruct, OpenACCCombinedConstruct>(node);
}

/// The variable of `for (variable = ...; ...)`, if the construct leaves it predetermined private.
const ValueDecl *outsideLoopVariable(OpenACCLoopConstruct &construct) {
  auto *loop = dyn_cast_or_null<ForStmt>(construct.getLoop());
  auto *start = loop ? dyn_cast_or_null<BinaryOperator>(loop->getInit()) : nullptr;
  if (!start || start->getOpcode() != BO_Assign) return nullptr;
  const ValueDecl *variable = variableOf(start->getLHS()->IgnoreParens());
  forEachUseInClauses(construct.clauses(), [&](Expr *place, Access) {
    if (variableOf(place) == variable) variable = nullptr;
  });
  return variable;
}

} // namespace

FunctionFacts::FunctionFacts(const FunctionDecl &function) : origins(function.getBody()) {
  Stmt *body = function.getBody();
  findLocals(function);
  findLoopResults(body, body);
  forEachNode(body, [&](Stmt *node) {
    if (isCompute(node)) examineRegion(*cast<OpenACCConstructStmt>(node), body);
  });
}

void FunctionFacts::findLocals(const FunctionDecl &function) {
  llvm::DenseSet<const Decl *> locals = declaredIn(function.getBody());
  locals.insert_range(function.parameters());
  for (const Decl *local : locals) {
    const auto *variable = dyn_cast_or_null<VarDecl>(local);
    if (variable && variable->hasLocalStorage() && !variable->getType()->isReferenceType() &&
        !variable->getType().isVolatileQualified() && !variable->hasAttr<CleanupAttr>())
      confined.insert(variable);
  }
  // A reduction, which comes as a private clause, assigns its variable too.
  forEachNode(function.getBody(), [&](Stmt *node) {
    // The body of an OpenMP construct is out of sight.
    if (isa<CapturedStmt, OMPExecutableDirective>(node)) assigned.insert_range(confined);
    if (auto *construct = dyn_cast<OpenACCConstructStmt>(node))
      forEachUseInClauses(construct->clauses(), [&](Expr *place, Access) {
        if (llvm::any_of(construct->clauses(), llvm::IsaPred<OpenACCPrivateClause>))
          assigned.insert(variableOf(place));
      });
  });
  unaliased = confined;
  forEachUse(function.getBody(), [&](Expr *place, Access access) {
    if (access >= Access::ConstEscape) confined.erase(variableOf(place));
    if (access != Access::Read) assigned.insert(variableOf(place));
  });
  forEachUseInCode(function.getBody(), [&](Expr *place, Access access) {
    if (access >= Access::ConstEscape) unaliased.erase(variableOf(place));
  });
}

void FunctionFacts::findLoopResults(Stmt *node, Stmt *scope) {
  if (isCompute(node)) scope = node;
  if (auto *construct = dyn_cast<OpenACCLoopConstruct>(node))
    if (const ValueDecl *variable = outsideLoopVariable(*construct);
        variable && Liveness(construct, variable).isRead(scope))
      loopsWithResult.insert(construct->getLoop());
  forEachPart(node, [&](Stmt *part) { findLoopResults(part, scope); });
}

void FunctionFacts::examineRegion(OpenACCConstructStmt &region, Stmt *body) {
  const llvm::DenseSet<const Decl *> inside = declaredIn(&region);
  const bool isAsync = llvm::any_of(region.clauses(), llvm::IsaPred<OpenACCAsyncClause>);
  llvm::SmallPtrSet<const ValueDecl *, 8> seen;
  forEachUse(&region, [&](Expr *place, Access access) {
    const ValueDecl *variable = variableOf(place);
    if (access == Access::Read || !isConfined(variable) || inside.contains(variable) ||
        !seen.insert(variable).second)
      return;
    if (!Liveness(&region, variable).isRead(body))
      dead.insert({&region, variable});
    else if (isAsync)
      queued.insert(variable);
  });
}

} // namespace offramp::frontend
