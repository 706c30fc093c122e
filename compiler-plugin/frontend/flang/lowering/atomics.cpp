// The atomic construct. An update is `atomicrmw` where that can express it, and otherwise a loop
// that works the new value out again until `cmpxchg` succeeds.
#include "frontend/flang/lowering/constructs.h"

#include <mlir/Dialect/SCF/IR/SCF.h>

using namespace mlir;

namespace offramp::flang {
namespace {

constexpr auto relaxed = LLVM::AtomicOrdering::monotonic;

/// Nothing is stored between the parts of the statements, so like operations give like values.
bool isSame(Value a, Value b) {
  Operation *first = a.getDefiningOp(), *second = b.getDefiningOp();
  if (a == b || !first || !second || isa<hlfir::DeclareOp, fir::AllocaOp>(first)) return a == b;
  return cast<OpResult>(a).getResultNumber() == cast<OpResult>(b).getResultNumber() &&
         OperationEquivalence::isEquivalentTo(
             first, second, [](Value x, Value y) { return success(isSame(x, y)); }, nullptr,
             OperationEquivalence::IgnoreLocations);
}

class AtomicLowering {
public:
  AtomicLowering(const Span &span, Operation *point, Value target)
      : span(span), emit(point), target(target),
        type(hlfir::getFortranElementType(target.getType())) {}

  bool isSupported() {
    return fir::isa_trivial(type) && hlfir::Entity(target).isScalar() && emit.sizeOf(type) <= 8;
  }

  bool isOld(Value value) const {
    auto load = value.getDefiningOp<fir::LoadOp>();
    return load && isSame(load.getMemref(), target);
  }

  bool usesOld(Value value) const {
    Operation *source = value.getDefiningOp();
    return isOld(value) ||
           (source && span.contains(source) &&
            llvm::any_of(source->getOperands(), [&](Value each) { return usesOld(each); }));
  }

  /// Works `value` out again, as if the variable held `old`.
  Value recompute(Value value, Value old) {
    if (!usesOld(value)) return value;
    if (isOld(value)) return old;
    IRMapping operands;
    for (const Value each : value.getDefiningOp()->getOperands())
      operands.map(each, recompute(each, old));
    return emit.clone(*value.getDefiningOp(), operands)
        ->getResult(cast<OpResult>(value).getResultNumber());
  }

  Value read() { return reinterpret(type, readBits()); }

  void write(Value value) {
    emit.make<LLVM::StoreOp>(reinterpret(bits(), emit.convert(type, value)), address(), bytes(),
                             false, false, false, relaxed);
  }

  /// Returns the old value.
  Value update(Value value) {
    if (!usesOld(value))
      return reinterpret(
          type, modify(LLVM::AtomicBinOp::xchg, reinterpret(bits(), emit.convert(type, value))));
    if (const auto simple = asModification(value)) return modify(simple->first, simple->second);
    auto retry = emit.make<scf::WhileOp>(bits(), readBits());
    const OpBuilder::InsertionGuard here(emit);
    const Value expected =
        emit.createBlock(&retry.getBefore(), {}, bits(), emit.location)->getArgument(0);
    const Value wanted =
        reinterpret(bits(), emit.convert(type, recompute(value, reinterpret(type, expected))));
    const Value outcome =
        emit.make<LLVM::AtomicCmpXchgOp>(address(), expected, wanted, relaxed, relaxed);
    const Value failed = emit.make<arith::XOrIOp>(emit.make<LLVM::ExtractValueOp>(outcome, 1),
                                                  emit.createBool(emit.location, true));
    emit.make<scf::ConditionOp>(failed, emit.make<LLVM::ExtractValueOp>(outcome, 0).getResult());
    emit.make<scf::YieldOp>(
        emit.createBlock(&retry.getAfter(), {}, bits(), emit.location)->getArguments());
    emit.setInsertionPointAfter(retry);
    return reinterpret(type, retry.getResult(0));
  }

private:
  unsigned bytes() { return emit.sizeOf(type); }
  Type bits() { return emit.getIntegerType(8 * bytes()); }
  Value address() { return layoutOf(emit, target).address; }

  Value readBits() {
    return emit.make<LLVM::LoadOp>(bits(), address(), bytes(), false, false, false, false, relaxed);
  }

  Value modify(LLVM::AtomicBinOp op, Value operand) {
    return emit.make<LLVM::AtomicRMWOp>(op, address(), operand, relaxed);
  }

  Value reinterpret(Type to, Value value) {
    if (value.getType() == to || isa<fir::LogicalType>(type)) return emit.convert(to, value);
    if (type.isFloat()) return emit.make<arith::BitcastOp>(to, value);
    const Value memory = emit.local(bits());
    emit.store(value, emit.convert(fir::ReferenceType::get(value.getType()), memory));
    return emit.load(emit.convert(fir::ReferenceType::get(to), memory));
  }

  std::optional<std::pair<LLVM::AtomicBinOp, Value>> asModification(Value value) {
    using Op = LLVM::AtomicBinOp;
    Operation *operation = value.getDefiningOp();
    if (value.getType() != type || isOld(value)) return std::nullopt;
    std::optional<Op> op;
    if (auto choice = dyn_cast<arith::SelectOp>(operation)) {
      Operation *test = choice.getCondition().getDefiningOp();
      if (!test || test->getOperands() != choice->getOperands().drop_front()) return std::nullopt;
      if (auto whole = dyn_cast<arith::CmpIOp>(test)) {
        if (whole.getPredicate() == arith::CmpIPredicate::sgt) op = Op::max;
        if (whole.getPredicate() == arith::CmpIPredicate::slt) op = Op::min;
      } else if (auto real = dyn_cast<arith::CmpFOp>(test); real && bytes() >= 4) {
        if (real.getPredicate() == arith::CmpFPredicate::OGT) op = Op::fmax;
        if (real.getPredicate() == arith::CmpFPredicate::OLT) op = Op::fmin;
      }
      if (!op) return std::nullopt;
      operation = test;
    }
    if (isa<arith::AddIOp>(operation)) op = Op::add;
    if (isa<arith::AddFOp>(operation)) op = Op::fadd;
    if (isa<arith::SubIOp>(operation)) op = Op::sub;
    if (isa<arith::SubFOp>(operation)) op = Op::fsub;
    if (isa<arith::AndIOp>(operation)) op = Op::_and;
    if (isa<arith::OrIOp>(operation)) op = Op::_or;
    if (isa<arith::XOrIOp>(operation)) op = Op::_xor;
    if (!op) return std::nullopt;
    Value left = operation->getOperand(0), right = operation->getOperand(1);
    if (op != Op::sub && op != Op::fsub && isOld(right)) std::swap(left, right);
    if (!isOld(left) || usesOld(right)) return std::nullopt;
    return std::pair(*op, right);
  }

  const Span &span;
  Emitter emit;
  Value target;
  Type type;
};

/// The variable that an assignment only copies, or null.
Value copiedVariable(hlfir::AssignOp assignment) {
  Operation *source = assignment.getRhs().getDefiningOp();
  while (isa_and_nonnull<fir::ConvertOp, hlfir::NoReassocOp>(source))
    source = source->getOperand(0).getDefiningOp();
  auto load = dyn_cast_or_null<fir::LoadOp>(source);
  return load ? load.getMemref() : Value();
}

/// An allocatable scalar is allocated by the time that an atomic construct assigns to it.
Value targetOf(hlfir::AssignOp assignment) {
  if (!assignment.isAllocatableAssignment()) return assignment.getLhs();
  Emitter emit(assignment);
  return hlfir::derefPointersAndAllocatables(emit.location, emit,
                                             hlfir::Entity(assignment.getLhs()));
}

} // namespace

void lowerAtomic(Procedure &procedure, const Construct &atomic, const Calls &calls,
                 Surroundings &inside) {
  const auto fail = [&](const llvm::Twine &message) {
    procedure.unit.diagnostics.error(atomic.place, message);
  };
  const Span span = calls.span();
  SmallVector<hlfir::AssignOp, 2> assignments;
  span.walk([&](Operation *operation) {
    if (isa<hlfir::AssignOp>(operation) && operation->getBlock() == calls.begin->getBlock())
      assignments.push_back(cast<hlfir::AssignOp>(operation));
  });
  const bool captures = atomic.find("capture");
  if (assignments.size() != 1U + captures) return fail("'atomic' takes only plain assignments");

  // The assignment to the variable, and the one that takes its value.
  hlfir::AssignOp change = atomic.find("read") ? nullptr : assignments.front();
  hlfir::AssignOp reading = captures || !change ? assignments.back() : nullptr;
  const auto takesValueOf = [](hlfir::AssignOp taker, hlfir::AssignOp changer) {
    return copiedVariable(taker) && isSame(copiedVariable(taker), targetOf(changer));
  };
  const bool takesOld = captures && takesValueOf(change, reading);
  if (takesOld) std::swap(change, reading);
  if (captures ? !takesValueOf(reading, change) : !change && !copiedVariable(reading))
    return fail("'atomic' needs a statement that only copies the variable, as in 'v = x'");

  const Value target = change ? targetOf(change) : copiedVariable(reading);
  const Value destination = reading ? reading.getLhs() : Value();
  AtomicLowering lowering(span, calls.end, target);
  if (!lowering.isSupported())
    return fail("'atomic' needs a numeric or logical scalar of at most 8 bytes");
  if (const std::optional<Variable> variable = variableOf(target); variable && inside.region)
    inside.region->atomicTargets.push_back(*variable);

  Value taken;
  if (!change) {
    taken = lowering.read();
  } else if (!captures && !lowering.usesOld(change.getRhs())) {
    if (!atomic.find("write"))
      return fail("'atomic update' needs the variable on both sides; use 'atomic write'");
    lowering.write(change.getRhs());
  } else {
    taken = lowering.update(change.getRhs());
    if (captures && !takesOld) taken = lowering.recompute(change.getRhs(), taken);
  }
  if (reading) {
    const Value value = lowering.recompute(reading.getRhs(), taken);
    Emitter(calls.end).make<hlfir::AssignOp>(value, destination, reading.isAllocatableAssignment());
  }
  for (const hlfir::AssignOp assignment : llvm::reverse(assignments)) eraseWithOperands(assignment);
}

} // namespace offramp::flang
