// The atomic construct. One atomic operation yields the old value of x, and the user's statement is
// then replayed on a local copy of it, which gives every form of capture its exact meaning.
#include "frontend/clang/lowering.h"

using namespace clang;

namespace offramp::frontend {
namespace {

Expr *plain(Stmt *statement) {
  return cast<Expr>(statement)->IgnoreImplicit()->IgnoreParenImpCasts();
}

/// The statement that changes x.
struct Change {
  Expr *whole = nullptr;
  Expr *target = nullptr;
  /// The other operand; null for `++` and `--`.
  Expr *operand = nullptr;
  /// BO_Assign for a write.
  BinaryOperatorKind operation = BO_Assign;
  /// The type that the operation is done in.
  QualType type;
  bool targetIsRight = false;
};

std::optional<Change> updateOf(const ASTContext &context, Expr *statement) {
  if (auto *unary = dyn_cast<UnaryOperator>(statement); unary && unary->isIncrementDecrementOp())
    return Change{statement, plain(unary->getSubExpr()), nullptr,
                  unary->isIncrementOp() ? BO_Add : BO_Sub, unary->getSubExpr()->getType()};
  if (auto *compound = dyn_cast<CompoundAssignOperator>(statement))
    return Change{statement, plain(compound->getLHS()), compound->getRHS(),
                  BinaryOperator::getOpForCompoundAssignment(compound->getOpcode()),
                  compound->getComputationResultType()};
  auto *assignment = dyn_cast<BinaryOperator>(statement);
  if (!assignment || assignment->getOpcode() != BO_Assign) return std::nullopt;
  Expr *target = plain(assignment->getLHS());
  auto *value = dyn_cast<BinaryOperator>(plain(assignment->getRHS()));
  if (!value || value->isAssignmentOp()) return std::nullopt;
  const bool isRight = !samePlace(context, plain(value->getLHS()), target);
  if (isRight && !samePlace(context, plain(value->getRHS()), target)) return std::nullopt;
  return Change{statement,          target,           isRight ? value->getLHS() : value->getRHS(),
                value->getOpcode(), value->getType(), isRight};
}

std::optional<Change> writeOf(Expr *statement) {
  auto *assignment = dyn_cast<BinaryOperator>(statement);
  if (!assignment || assignment->getOpcode() != BO_Assign) return std::nullopt;
  return Change{statement, plain(assignment->getLHS()), assignment->getRHS(), BO_Assign, {}};
}

/// For a read, `whole` is null.
std::optional<Change> changeOf(const ASTContext &context, OpenACCAtomicConstruct &construct) {
  Stmt *statement = construct.getAssociatedStmt();
  if (auto *pair = dyn_cast<CompoundStmt>(statement)) {
    if (pair->size() != 2 || !llvm::all_of(pair->body(), llvm::IsaPred<Expr>)) return std::nullopt;
    Expr *first = plain(pair->body_front()), *second = plain(pair->body_back());
    if (auto update = updateOf(context, first)) return update;
    if (auto update = updateOf(context, second)) return update;
    return writeOf(second);
  }
  if (!isa<Expr>(statement)) return std::nullopt;
  Expr *expression = plain(statement);
  const std::optional<Change> assignment = writeOf(expression);
  switch (construct.getAtomicKind()) {
  case OpenACCAtomicKind::Write: return assignment;
  case OpenACCAtomicKind::Read:
    if (!assignment) return std::nullopt;
    return Change{nullptr, plain(assignment->operand), nullptr, BO_Assign, {}};
  case OpenACCAtomicKind::Capture:
    return assignment ? updateOf(context, plain(assignment->operand)) : std::nullopt;
  default: return updateOf(context, expression);
  }
}

class AtomicLowering {
public:
  AtomicLowering(Lowering &lowering, const Change &change)
      : lowering(lowering), builder(lowering.builder), context(builder.context), change(change),
        type(change.target->getType().getUnqualifiedType()),
        bits(context.getIntTypeForBitwidth(context.getTypeSize(type), false)) {}

  Stmt *run(OpenACCAtomicConstruct &construct) {
    pointer = builder.hoist(statements, "target", builder.address(change.target));

    if (change.operand) operand = builder.hoist(statements, "operand", change.operand);
    old = builder.temporary(statements, "old", bits);
    fresh = builder.temporary(statements, "new", bits);

    Stmt *atomic = buildAtomic(construct.getAtomicKind() == OpenACCAtomicKind::Capture);
    Expr *condition = nullptr;
    for (const OpenACCClause *clause : construct.clauses())
      if (const auto *test = dyn_cast<OpenACCIfClause>(clause))
        condition = mutableExpression(test->getConditionExpr());
    statements.push_back(builder.branch(condition, atomic, condition ? buildPlain() : nullptr));
    if (construct.getAtomicKind() == OpenACCAtomicKind::Capture || !change.whole)
      statements.push_back(replay(construct.getAssociatedStmt()));
    return builder.block(statements);
  }

private:
  Expr *copy(Expr *to, Expr *from) { return builder.copyBytes(to, from, builder.sizeOf(type)); }

  /// Runs `statement` with x being a local that starts with the old value.
  Stmt *replay(Stmt *statement) {
    Statements replayed;
    Expr *local = builder.temporary(replayed, "x", type);
    replayed.push_back(copy(builder.address(local), builder.address(old)));
    replayed.push_back(lowering.rewriter.rewrite(statement, [&](Expr *expression) -> Expr * {
      if (expression == change.operand) return operand;
      return samePlace(context, expression, change.target) ? local : nullptr;
    }));
    replayed.push_back(copy(builder.address(fresh), builder.address(local)));
    return builder.block(replayed);
  }

  Expr *atomic(AtomicExpr::AtomicOp operation, QualType on, QualType result,
               ArrayRef<Expr *> operands) {
    Expressions arguments{builder.convert(pointer, context.getPointerType(on)), relaxed()};
    llvm::append_range(arguments, operands);
    return new (context)
        AtomicExpr(builder.location, arguments, result, operation, builder.location);
  }
  Expr *relaxed() { return builder.integer(0, context.IntTy); }
  Expr *load() {
    return builder.assign(old, atomic(AtomicExpr::AO__atomic_load_n, bits, bits, {}));
  }

  /// Whether `x op operand` rounds as it would in the type of x.
  bool isExactInFloatingType() const {
    if (context.hasSameUnqualifiedType(change.type, type)) return true;
    // A double holds enough bits that rounding a sum of two floats twice is harmless.
    if (!change.type->isRealFloatingType()) return false;
    if (context.hasSameUnqualifiedType(plain(change.operand)->getType(), type)) return true;
    llvm::APFloat known(0.0);
    bool losesBits = true;
    if (change.operand->EvaluateAsFloat(known, context))
      known.convert(context.getFloatTypeSemantics(type), llvm::APFloat::rmNearestTiesToEven,
                    &losesBits);
    return !losesBits;
  }

  std::optional<AtomicExpr::AtomicOp> fetchOperation() const {
    const bool isInteger =
        type->isIntegerType() && !type->isBooleanType() && change.type->isIntegerType();
    if (!isInteger && !(type->isRealFloatingType() && isExactInFloatingType())) return std::nullopt;
    if (change.operation == BO_Add) return AtomicExpr::AO__atomic_fetch_add;
    if (change.operation == BO_Sub && !change.targetIsRight)
      return AtomicExpr::AO__atomic_fetch_sub;
    if (change.operation == BO_And) return AtomicExpr::AO__atomic_fetch_and;
    if (change.operation == BO_Or) return AtomicExpr::AO__atomic_fetch_or;
    if (change.operation == BO_Xor) return AtomicExpr::AO__atomic_fetch_xor;
    return std::nullopt;
  }

  Stmt *buildAtomic(bool captures) {
    if (!change.whole) return load();
    if (change.operation == BO_Assign) {
      Statements steps;
      Expr *local = builder.temporary(steps, "x", type, operand);
      steps.push_back(copy(builder.address(fresh), builder.address(local)));
      Expr *value = builder.value(fresh);
      steps.push_back(
          captures
              ? builder.assign(old, atomic(AtomicExpr::AO__atomic_exchange_n, bits, bits, {value}))
              : atomic(AtomicExpr::AO__atomic_store_n, bits, context.VoidTy, {value}));
      return builder.block(steps);
    }
    if (const auto operation = fetchOperation()) {
      Statements steps;
      Expr *amount = builder.convert(operand ? operand : builder.integer(1), type);
      Expr *local = builder.temporary(steps, "x", type, atomic(*operation, type, type, {amount}));
      steps.push_back(copy(builder.address(old), builder.address(local)));
      return builder.block(steps);
    }
    Expr *swapped = atomic(AtomicExpr::AO__atomic_compare_exchange_n, bits, context.BoolTy,
                           {builder.convert(builder.address(old), context.getPointerType(bits)),
                            relaxed(), builder.value(fresh), builder.integer(0, context.BoolTy)});
    Stmt *retry = new (context) DoStmt(replay(change.whole), builder.negate(swapped),
                                       builder.location, builder.location, builder.location);
    return builder.block({load(), retry});
  }

  /// What happens when the `if` clause is false.
  Stmt *buildPlain() {
    Statements steps{copy(builder.address(old), pointer)};
    if (change.whole) steps.append({replay(change.whole), copy(pointer, builder.address(fresh))});
    return builder.block(steps);
  }

  Lowering &lowering;
  AstBuilder &builder;
  ASTContext &context;
  const Change change;
  const QualType type, bits;
  Statements statements;
  Expr *pointer = nullptr, *operand = nullptr, *old = nullptr, *fresh = nullptr;
};

} // namespace

Stmt *lowerAtomic(Lowering &lowering, OpenACCAtomicConstruct &construct) {
  AstBuilder &builder = lowering.builder;
  const std::optional<Change> change = changeOf(builder.context, construct);
  if (!change) {
    builder.error(construct.getBeginLoc(), "this form of atomic statement is not supported");
    return builder.block({});
  }
  const Expr *target = change->target;
  if (!target->getType()->isScalarType() || !target->isOrdinaryOrBitFieldObject() ||
      target->refersToBitField() || builder.context.getTypeSize(target->getType()) > 64) {
    builder.error(target->getBeginLoc(),
                  "an atomic construct needs a scalar of 1 to 8 bytes that is not a bit-field");
    return builder.block({});
  }
  if (lowering.region) lowering.region->atomicTargets.push_back(change->target);
  builder.location = construct.getAssociatedStmt()->getBeginLoc();
  return AtomicLowering(lowering, *change).run(construct);
}

} // namespace offramp::frontend
