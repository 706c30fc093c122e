#include "frontend/clang/reduction_hint.h"

using namespace clang;

namespace offramp::frontend {
namespace {

/// Recognises the usual ways to write a reduction.
class ReductionMatcher {
public:
  ReductionMatcher(const ASTContext &context, const Expr *variable)
      : context(context), variable(variable) {}

  /// The operator that `node` applies to the variable; empty if it is no reduction.
  StringRef match(Stmt *node) const {
    if (auto *unary = dyn_cast<UnaryOperator>(node))
      return unary->isIncrementDecrementOp() && isVariable(unary->getSubExpr()) ? "+" : "";
    if (auto *choice = dyn_cast<IfStmt>(node)) {
      Stmt *then = choice->getThen();
      if (auto *block = dyn_cast<CompoundStmt>(then); block && block->size() == 1)
        then = block->body_front();
      auto *assignment = dyn_cast<BinaryOperator>(then);
      const bool assigns =
          assignment && assignment->getOpcode() == BO_Assign && isVariable(assignment->getLHS());
      return assigns && choice->getCond() ? extremum(choice->getCond(), false) : "";
    }
    auto *assignment = dyn_cast<BinaryOperator>(node);
    if (!assignment || !assignment->isAssignmentOp() || !isVariable(assignment->getLHS()))
      return "";
    if (assignment->isCompoundAssignmentOp())
      return nameOf(BinaryOperator::getOpForCompoundAssignment(assignment->getOpcode()));
    return matchValue(assignment->getRHS()->IgnoreImplicit()->IgnoreParenImpCasts());
  }

private:
  bool isVariable(const Expr *expression) const {
    return samePlace(context, expression->IgnoreParenImpCasts(), variable);
  }

  static StringRef nameOf(BinaryOperatorKind kind) {
    if (kind == BO_Sub) return "+";
    const bool reduces =
        llvm::is_contained({BO_Add, BO_Mul, BO_And, BO_Or, BO_Xor, BO_LAnd, BO_LOr}, kind);
    return reduces ? BinaryOperator::getOpcodeStr(kind) : "";
  }

  /// For a comparison that chooses the variable if `keeps`, and the other operand otherwise.
  StringRef extremum(Expr *condition, bool keeps) const {
    auto *test = dyn_cast<BinaryOperator>(condition->IgnoreParenImpCasts());
    if (!test || !test->isRelationalOp()) return "";
    const bool isLeft = isVariable(test->getLHS());
    if (!isLeft && !isVariable(test->getRHS())) return "";
    const bool isGreater = (test->getOpcode() == BO_GT || test->getOpcode() == BO_GE) == isLeft;
    return isGreater == keeps ? "max" : "min";
  }

  StringRef matchValue(Expr *value) const {
    if (auto *choice = dyn_cast<ConditionalOperator>(value)) {
      const bool keeps = isVariable(choice->getLHS());
      return keeps || isVariable(choice->getRHS()) ? extremum(choice->getCond(), keeps) : "";
    }
    if (auto *binary = dyn_cast<BinaryOperator>(value)) {
      const StringRef name = nameOf(binary->getOpcode());
      const bool isOperand = isVariable(binary->getLHS()) ||
                             (binary->getOpcode() != BO_Sub && isVariable(binary->getRHS()));
      return isOperand || matchValue(binary->getLHS()->IgnoreParenImpCasts()) == name ? name : "";
    }
    auto *call = dyn_cast<CallExpr>(value);
    if (!call || !call->getDirectCallee() || call->getNumArgs() != 2 ||
        llvm::none_of(call->arguments(), [&](Expr *argument) { return isVariable(argument); }))
      return "";
    const std::string name = call->getDirectCallee()->getNameAsString();
    if (llvm::is_contained({"max", "fmax", "fmaxf"}, name)) return "max";
    return llvm::is_contained({"min", "fmin", "fminf"}, name) ? "min" : "";
  }

  const ASTContext &context;
  const Expr *variable;
};

} // namespace

bool warnOfLostResult(Lowering &lowering, Stmt *body, Expr *variable, bool isAtomic) {
  AstBuilder &builder = lowering.builder;
  const ReductionMatcher matcher(builder.context, variable);
  StringRef operation;
  size_t accumulations = 0, changes = 0;
  SourceLocation location = variable->getExprLoc();
  forEachNode(body, [&](Stmt *node) {
    const StringRef found = matcher.match(node);
    if (found.empty()) return;
    if (accumulations++ == 0) location = node->getBeginLoc();
    operation = found;
  });
  forEachUse(body, [&](Expr *place, Access access) {
    changes += (access == Access::Write || access == Access::Update) &&
               samePlace(builder.context, place, variable);
  });
  // A variable that is also reset is a temporary of the region's own.
  if (!isAtomic && (accumulations == 0 || changes > accumulations)) return false;

  const std::string name = builder.text(variable);
  const bool needsCopy = isAtomic || lowering.region->construct == OFFRAMP_SERIAL;
  const std::string clause =
      needsCopy ? "copy(" + name + ")" : "reduction(" + operation.str() + ":" + name + ")";
  builder.warn(location, "'" + name +
                             "' is firstprivate here, so the host never sees this result; " +
                             "add '" + clause + "' to the directive, or compile with -acc")
      << FixItHint::CreateInsertion(lowering.region->statement->getEndLoc(), " " + clause);
  return true;
}

} // namespace offramp::frontend
