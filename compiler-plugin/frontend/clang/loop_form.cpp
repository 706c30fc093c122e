#include "frontend/clang/loop_form.h"

#include "frontend/clang/private_copies.h"

#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>
#include <llvm/Support/SaveAndRestore.h>

using namespace clang;

namespace offramp::frontend {
namespace {

/// A binary operation, built in or overloaded.
struct Operation {
  BinaryOperatorKind kind;
  Expr *left, *right;
};

std::optional<Operation> operationOf(Stmt *statement) {
  auto *expression = dyn_cast_or_null<Expr>(statement);
  if (!expression) return std::nullopt;
  expression = expression->IgnoreImplicit()->IgnoreParenImpCasts();
  if (auto *binary = dyn_cast<BinaryOperator>(expression))
    return Operation{binary->getOpcode(), binary->getLHS(), binary->getRHS()};
  if (auto *rewritten = dyn_cast<CXXRewrittenBinaryOperator>(expression))
    return Operation{rewritten->getOperator(), mutableExpression(rewritten->getLHS()),
                     mutableExpression(rewritten->getRHS())};
  auto *call = dyn_cast<CXXOperatorCallExpr>(expression);
  if (!call || !call->isInfixBinaryOp() || call->getOperator() == OO_PlusPlus ||
      call->getOperator() == OO_MinusMinus)
    return std::nullopt;
  return Operation{BinaryOperator::getOverloadedOpcode(call->getOperator()), call->getArg(0),
                   call->getArg(1)};
}

/// A break, goto or return that leaves the loop whose body is `body`.
Stmt *findExit(Stmt *node, Stmt *body, bool nested) {
  if (isa<ReturnStmt, IndirectGotoStmt>(node) || (isa<BreakStmt>(node) && !nested)) return node;
  Stmt *exit = nullptr;
  if (auto *jump = dyn_cast<GotoStmt>(node)) {
    exit = jump;
    forEachNode(body, [&](Stmt *label) {
      if (label == jump->getLabel()->getStmt()) exit = nullptr;
    });
  }
  nested |= isa<ForStmt, CXXForRangeStmt, WhileStmt, DoStmt, SwitchStmt>(node);
  forEachPart(node, [&](Stmt *part) { exit = exit ? exit : findExit(part, body, nested); });
  return exit;
}

} // namespace

LoopForm::LoopForm(Lowering &lowering, Stmt *loop)
    : lowering(lowering), builder(lowering.builder), loop(loop) {
  const llvm::SaveAndRestore location(builder.location, loop->getBeginLoc());
  if (auto *range = dyn_cast<CXXForRangeStmt>(loop)) {
    initialisation = {range->getInit(), range->getRangeStmt(), range->getBeginStmt(),
                      range->getEndStmt()};
    condition = range->getCond();
    increment = range->getInc();
    body = builder.block({range->getLoopVarStmt(), range->getBody()});
    variable = builder.reference(cast<VarDecl>(range->getBeginStmt()->getSingleDecl()));
  } else {
    auto *plain = cast<ForStmt>(loop);
    initialisation = {plain->getInit()};
    condition = plain->getCond();
    increment = plain->getInc();
    body = plain->getBody();
    if (auto *declarations = dyn_cast_or_null<DeclStmt>(plain->getInit())) {
      if (auto *first = dyn_cast<VarDecl>(*declarations->decl_begin()))
        variable = builder.reference(first);
    } else if (const auto start = operationOf(plain->getInit());
               start && start->kind == BO_Assign) {
      variable = start->left->IgnoreParenImpCasts();
      assignedStart = start->right;
    }
  }
  if (!variable) return;
  readCondition();
  readIncrement();
}

bool LoopForm::isVariable(Expr *expression) const {
  expression = expression->IgnoreImplicit()->IgnoreParenImpCasts();
  if (auto *copy = dyn_cast<CXXConstructExpr>(expression); copy && copy->getNumArgs() == 1)
    return isVariable(copy->getArg(0));
  return samePlace(builder.context, expression, variable);
}

void LoopForm::readCondition() {
  const auto test = operationOf(condition);
  if (!test || (!BinaryOperator::isRelationalOp(test->kind) && test->kind != BO_NE)) return;
  const bool isReversed = !isVariable(test->left);
  compared = isReversed ? test->right : test->left;
  Expr *other = isReversed ? test->left : test->right;
  if (!isVariable(compared) || usesOf(builder.context, other, variable).used) return;
  comparison = isReversed ? BinaryOperator::reverseComparisonOp(test->kind) : test->kind;
  bound = other;
}

void LoopForm::readIncrement() {
  if (!increment) return;
  Expr *change = increment->IgnoreImplicit()->IgnoreParenCasts()->IgnoreImplicit();
  auto *call = dyn_cast<CXXOperatorCallExpr>(change);
  if (auto *unary = dyn_cast<UnaryOperator>(change)) {
    if (!unary->isIncrementDecrementOp() || !isVariable(unary->getSubExpr())) return;
    amount = builder.integer(1);
    subtracts = unary->isDecrementOp();
  } else if (call && (call->getOperator() == OO_PlusPlus || call->getOperator() == OO_MinusMinus)) {
    if (!isVariable(call->getArg(0))) return;
    amount = builder.integer(1);
    subtracts = call->getOperator() == OO_MinusMinus;
  } else if (auto update = operationOf(change); update && isVariable(update->left)) {
    if (update->kind == BO_Assign)
      update = operationOf(update->right);
    else if (update->kind != BO_AddAssign && update->kind != BO_SubAssign)
      return;
    if (!update) return;
    if (update->kind == BO_Add && !isVariable(update->left)) std::swap(update->left, update->right);
    subtracts = update->kind == BO_Sub || update->kind == BO_SubAssign;
    const bool adds = update->kind == BO_Add || update->kind == BO_AddAssign;
    if ((adds || subtracts) && isVariable(update->left) &&
        update->right->getType()->isIntegralOrEnumerationType() &&
        !usesOf(builder.context, update->right, variable).used)
      amount = update->right;
  }
}

std::string LoopForm::variableName() const {
  if (auto *range = dyn_cast<CXXForRangeStmt>(loop))
    return range->getLoopVariable()->getName().str();
  return variable ? builder.text(variable) : "";
}

/// The scalars, other than the variable, that the condition and the increment read.
Expressions LoopForm::headerPlaces() const {
  Expressions places;
  for (Expr *part : {condition, increment})
    forEachUse(part, [&](Expr *place, Access) {
      if (place->isGLValue() && place->getType()->isScalarType() && !isVariable(place))
        places.push_back(place);
    });
  return places;
}

/// Whether a store to a `stored` may change a `read`, by the aliasing rules of C.
static bool mayAlias(const ASTContext &context, QualType stored, QualType read) {
  if (stored->isCharType() || stored->isStdByteType() || !stored->isScalarType()) return true;
  if (stored->isPointerType() || read->isPointerType())
    return stored->isPointerType() && read->isPointerType();
  return stored->isRealFloatingType() == read->isRealFloatingType() &&
         context.getTypeSize(stored) == context.getTypeSize(read);
}

bool LoopForm::mayChangeItsHeader() const {
  if (usesOf(builder.context, body, variable).escapes) return true;
  const auto isInMemory = [&](Expr *place) {
    const ValueDecl *named = variableOf(place);
    return !named || !(builder.isTemporary(named) || named->isImplicit() ||
                       named->getType().isConstQualified() || lowering.facts.isUnaliased(named));
  };
  SmallVector<QualType> read;
  for (Expr *place : headerPlaces())
    if (isInMemory(place)) read.push_back(place->getType());
  for (Expr *part : {condition, increment})
    forEachNode(part, [&](Stmt *node) {
      auto *unary = dyn_cast<UnaryOperator>(node);
      if (unary && unary->getOpcode() == UO_Deref) read.push_back(unary->getType());
      // A call such as v.size() may read integers and pointers.
      if (isa<CallExpr>(node) && !isa<CXXForRangeStmt>(loop))
        read.append({builder.context.IntTy, builder.int64, builder.voidPointer});
    });
  bool mayChange = false;
  forEachNode(body, [&](Stmt *node) {
    Expr *stored = nullptr;
    if (auto *binary = dyn_cast<BinaryOperator>(node); binary && binary->isAssignmentOp())
      stored = binary->getLHS()->IgnoreParens();
    if (auto *unary = dyn_cast<UnaryOperator>(node); unary && unary->isIncrementDecrementOp())
      stored = unary->getSubExpr()->IgnoreParens();
    if (stored && isInMemory(stored))
      mayChange |= llvm::any_of(
          read, [&](QualType type) { return mayAlias(builder.context, stored->getType(), type); });
    if (auto *call = dyn_cast<CallExpr>(node)) {
      const FunctionDecl *callee = call->getDirectCallee();
      const bool isHarmless = callee && (callee->getBuiltinID() || callee->isImplicit()) &&
                              llvm::none_of(callee->parameters(), [](const ParmVarDecl *each) {
                                return each->getType()->isPointerOrReferenceType();
                              });
      mayChange |= !read.empty() && !isHarmless;
    }
  });
  return mayChange;
}

std::string LoopForm::obstacle() const {
  if (!variable || !condition || !increment) return "it is not a counted loop";
  if (findExit(body, body, false)) return "it can be left early";
  const Uses uses = usesOf(builder.context, body, variable);
  if (uses.assigned || uses.updated) return "its body changes '" + variableName() + "'";
  for (Expr *place : headerPlaces())
    if (const Uses inBody = usesOf(builder.context, body, place); inBody.assigned || inBody.updated)
      return "its body changes '" + builder.text(place) + "'";
  bool changesOthers = false;
  for (Expr *part : {condition, increment})
    forEachUse(part, [&](Expr *place, Access access) {
      changesOthers |= (access == Access::Write || access == Access::Update) &&
                       !samePlace(builder.context, rootOf(place), rootOf(variable));
    });
  if (changesOthers) return "it has a second loop variable";
  auto *plain = dyn_cast<ForStmt>(loop);
  if (plain && plain->getConditionVariable()) return "its condition declares a variable";
  if (!variable->getType().isTriviallyCopyableType(builder.context) && (!amount || !bound))
    return "its iterator cannot be copied";
  return "";
}

Stmt *LoopForm::privatise(Stmt *whole) {
  if (!assignedStart) return whole;
  const Section section{variableName(), variable, {}};
  const bool startsFromItself = usesOf(builder.context, assignedStart, variable).used;
  Copies copies;
  addPrivateCopy(lowering, copies, section, startsFromItself ? section.base(builder) : nullptr);
  return copies.around(lowering, whole);
}

Stmt *LoopForm::plain(Verdict verdict) {
  const llvm::SaveAndRestore location(builder.location, loop->getBeginLoc());
  Expr *marked = condition ? condition : builder.integer(1);
  if (verdict == Verdict::Sequential)
    marked = builder.comma(builder.call(marker::seq, builder.context.VoidTy, {}), marked);
  if (auto *plain = dyn_cast<ForStmt>(loop)) {
    plain->setCond(marked);
    plain->setBody(body);
    return lowering.facts.isVariableReadAfter(loop) ? plain : privatise(plain);
  }
  Statements statements = initialisation;
  statements.push_back(builder.loop(marked, increment, body));
  return builder.block(statements);
}

/// For `i < 2.5`, the integer that gives the same iterations.
Expr *LoopForm::integerBound(Statements &statements) {
  Expr *real = builder.hoist(statements, "bound", bound);
  Expr *whole = builder.hoist(statements, "whole", builder.convert(real, builder.int64));
  const bool roundsUp = comparison == BO_LT || comparison == BO_GE;
  return builder.binary(roundsUp ? BO_Add : BO_Sub, whole,
                        builder.binary(roundsUp ? BO_GT : BO_LT, real, whole));
}

/// The number of iterations, or null if only running the loop can tell.
Expr *LoopForm::countOf(Statements &statements, Expr *step) {
  const QualType type = variable->getType();
  Expr *first = compared, *last = bound;
  if (type->isRecordType()) {
    last = builder.overloaded(BO_Sub, bound, variable);
    if (!last || !last->getType()->isIntegerType()) return nullptr;
    first = builder.integer(0);
    last = builder.convert(last, builder.int64);
  } else if (!type->isIntegralOrEnumerationType() && !type->isPointerType()) {
    return nullptr;
  } else if (bound->getType()->isRealFloatingType()) {
    first = builder.convert(variable, builder.int64);
    last = integerBound(statements);
  } else if (type->isPointerType() && bound->getType()->isPointerType()) {
    first = builder.integer(0);
    last = builder.binary(BO_Sub, builder.convert(bound, type), variable);
  } else if (!bound->getType()->isIntegralOrEnumerationType()) {
    return nullptr;
  }
  first = builder.hoist(statements, "first", first);
  last = builder.hoist(statements, "last", last);

  const auto wide = [&](Expr *value) { return builder.convert(value, builder.uint64); };
  const auto stepsOver = [&](Expr *distance, Expr *stride) {
    return builder.binary(BO_Add, builder.binary(BO_Div, distance, stride), builder.integer(1));
  };
  const auto count = [&](bool rises) {
    Expr *distance = builder.binary(BO_Sub, wide(rises ? last : first), wide(rises ? first : last));
    // A variable that is compared with != may wrap around on its way.
    if (const uint64_t bits = builder.context.getTypeSize(type);
        comparison == BO_NE && type->isIntegerType() && bits < 64)
      distance = builder.binary(BO_And, distance, builder.integer((int64_t{1} << bits) - 1));
    Expr *stride = rises ? wide(step) : builder.negate(wide(step));
    if (comparison == BO_LE || comparison == BO_GE) return stepsOver(distance, stride);
    if (builder.constant(stride) == 1) return distance;
    return stepsOver(builder.binary(BO_Sub, distance, builder.integer(1)), stride);
  };
  const auto bySign = [&](Expr *ifPositive, Expr *otherwise) {
    if (const auto known = builder.constant(step)) return *known > 0 ? ifPositive : otherwise;
    return builder.select(builder.binary(BO_GT, step, builder.integer(0)), ifPositive, otherwise);
  };
  const bool rises = comparison == BO_LT || comparison == BO_LE;
  const bool isUnsigned =
      type->isUnsignedIntegerType() || first->getType()->isUnsignedIntegerType();
  Expr *iterations = nullptr;
  if (comparison == BO_NE) {
    iterations = bySign(count(true), count(false));
  } else if (rises && isUnsigned) {
    // As in `i < n; i--`, which ends when i wraps around below 0.
    iterations = bySign(count(true), stepsOver(wide(first), builder.negate(wide(step))));
  } else if (const auto known = builder.constant(step); known && (*known > 0) != rises) {
    return nullptr;
  } else {
    iterations = count(rises);
  }
  return builder.select(builder.binary(comparison, first, last), iterations, builder.integer(0));
}

Stmt *LoopForm::counted(LoopDescription description, ArrayRef<Stmt *> prologue,
                        ArrayRef<Expr *> extra) {
  const llvm::SaveAndRestore location(builder.location, loop->getBeginLoc());
  const QualType type = variable->getType().getUnqualifiedType();
  if (lowering.facts.isVariableReadAfter(loop))
    builder.warn(builder.location, "'" + variableName() +
                                       "' is private to this loop, so the code after the loop does "
                                       "not see the value that it ends with");
  Statements statements = initialisation;
  Expr *advance = increment, *count = nullptr;
  if (amount) {
    // An unsigned step of -1 counts down in a variable of the same width.
    Expr *signedAmount = builder.value(amount);
    if (signedAmount->getType()->isUnsignedIntegerType() && type->isIntegerType() &&
        builder.context.getTypeSize(signedAmount->getType()) >= builder.context.getTypeSize(type) &&
        (!subtracts || (comparison != BO_GT && comparison != BO_GE)) &&
        (builder.context.getTypeSize(type) >= 32 || (comparison != BO_LT && comparison != BO_LE)))
      signedAmount = builder.convert(signedAmount, builder.context.getIntTypeForBitwidth(
                                                       builder.context.getTypeSize(type), 1));
    signedAmount = builder.convert(signedAmount, builder.int64);
    Expr *step =
        builder.hoist(statements, "step", subtracts ? builder.negate(signedAmount) : signedAmount);
    if (bound) count = countOf(statements, step);
    // The original increment tells the optimiser most, but its step may not look invariant.
    if (!builder.constant(step) && (type->isPointerType() || type->isIntegerType())) {
      const bool isNarrow = type->isIntegerType() && builder.context.getTypeSize(type) < 32;
      Expr *current = isNarrow ? builder.convert(variable, builder.int64) : variable;
      advance = builder.assign(variable, builder.binary(BO_Add, current, step));
    }
  }

  Expr *restart = nullptr;
  if (!count || !amount) {
    builder.warn(builder.location, "this loop is not in canonical form, so its iterations are "
                                   "found by stepping through it, which is slow");
    Expr *start = builder.address(builder.temporary(statements, "start", type));
    Expr *current = builder.address(variable);
    statements.push_back(builder.copyBytes(start, current, builder.sizeOf(type)));
    restart = builder.copyBytes(current, start, builder.sizeOf(type));
    count = builder.temporary(statements, "count", builder.uint64, builder.integer(0));
    statements.push_back(builder.loop(condition, increment, builder.increment(count)));
    statements.push_back(restart);
  }
  count = builder.hoist(statements, "count", count);
  llvm::append_range(statements, prologue);
  Expr *k = builder.temporary(statements, "k", builder.uint64, builder.integer(0));

  Stmt *iteration = body;
  Expr *next = builder.increment(k);
  if (amount && !(restart && type->isRecordType())) {
    next = builder.comma(next, advance);
  } else {
    // With no constant stride, as in `i *= 2`, each iteration steps to its own value.
    Statements replay{restart};
    Expr *done = builder.temporary(replay, "done", builder.uint64, builder.integer(0));
    replay.push_back(
        builder.loop(builder.binary(BO_LT, done, k), builder.increment(done), increment));
    replay.push_back(body);
    iteration = builder.block(replay);
  }
  description.common.variable = variableName();
  Expr *test = builder.call(marker::loop, builder.context.BoolTy,
                            {builder.describe(description), k, count}, extra);
  statements.push_back(builder.loop(test, next, iteration));
  return privatise(builder.block(statements));
}

} // namespace offramp::frontend
