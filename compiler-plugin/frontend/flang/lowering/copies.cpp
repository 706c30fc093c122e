#include "frontend/flang/lowering/copies.h"

#include "frontend/flang/lowering/host_association.h"

#include <llvm/ADT/StringSwitch.h>

using namespace mlir;

namespace offramp::flang {
namespace {

constexpr size_t mostLeaves = 4096;

/// A copy for `.eqv.` starts as false, and the operations on it flip it as `.neqv.` would.
Operator operatorNamed(StringRef name) {
  return llvm::StringSwitch<Operator>(name)
      .Case("*", Operator::Multiply)
      .Case("max", Operator::Max)
      .Case("min", Operator::Min)
      .Case("iand", Operator::BitAnd)
      .Case("ior", Operator::BitOr)
      .Cases({"ieor", ".eqv.", ".neqv."}, Operator::BitXor)
      .Case(".and.", Operator::And)
      .Case(".or.", Operator::Or)
      .Default(Operator::Add);
}

/// Returns false if the operator does not apply to some part of the type.
bool addLeaves(Emitter &emit, Type type, uint64_t offset, StringRef op, Reduction &reduction) {
  if (auto array = dyn_cast<fir::SequenceType>(type)) {
    const uint64_t each = emit.sizeOf(array.getEleTy());
    return llvm::all_of(llvm::seq(array.getConstantArraySize()), [&](uint64_t index) {
      return addLeaves(emit, array.getEleTy(), offset + index * each, op, reduction);
    });
  }
  if (auto record = dyn_cast<fir::RecordType>(type))
    return llvm::all_of(llvm::make_second_range(record.getTypeList()), [&](Type field) {
      const uint64_t own = llvm::alignTo(offset, emit.alignmentOf(field));
      offset = own + emit.sizeOf(field);
      return addLeaves(emit, field, own, op, reduction);
    });
  if (scalarTypeOf(type) == OFFRAMP_TYPE_OTHER ||
      isa<fir::LogicalType>(type) != op.starts_with("."))
    return false;
  const bool isComplex = isa<ComplexType>(type);
  const Leaf leaf{offset,
                  isComplex        ? Leaf::Complex
                  : type.isFloat() ? Leaf::Real
                                   : Leaf::Signed,
                  static_cast<unsigned>(emit.sizeOf(type)) * (isComplex ? 4 : 8)};
  reduction.leaves.push_back(leaf);
  return leaf.supports(reduction.op) && reduction.leaves.size() <= mostLeaves;
}

Value offsetBy(Emitter &emit, Value address, Value bytes) {
  if (constantOf(bytes) == 0) return address;
  return emit.make<LLVM::GEPOp>(emit.pointerType(), emit.getI8Type(), address, emit.word(bytes));
}

/// The lowest address of the elements, and the number of elements from there to the highest. Those
/// in the gaps get the operator's identity, which leaves them as they are.
std::pair<Value, Value> coveringRun(Emitter &emit, const Layout &part) {
  if (part.isContiguous) return {part.address, part.count(emit)};
  Value lowest = emit.index(0), highest = emit.index(0);
  for (const auto [extent, stride] : llvm::zip(part.extents, part.strides)) {
    const Value distance = emit.multiply(emit.subtract(extent, emit.index(1)), stride);
    lowest = emit.add(lowest, emit.make<arith::MinSIOp>(distance, emit.index(0)));
    highest = emit.add(highest, emit.make<arith::MaxSIOp>(distance, emit.index(0)));
  }
  const Value count = emit.add(
      emit.make<arith::DivSIOp>(emit.subtract(highest, lowest), part.elementBytes), emit.index(1));
  const Value isEmpty = emit.compare(arith::CmpIPredicate::eq, part.count(emit), emit.index(0));
  return {offsetBy(emit, part.address, lowest), emit.select(isEmpty, emit.index(0), count)};
}

bool holdsAllocatable(Type type) {
  return fir::isAllocatableType(type) ||
         fir::isRecordWithAllocatableMember(hlfir::getFortranElementType(type));
}

bool reachesAllocatable(OpOperand *use) {
  Operation *user = use->getOwner();
  return !isa<hlfir::DesignateOp, fir::LoadOp, fir::BoxAddrOp>(user) ||
         fir::isAllocatableType(user->getResult(0).getType()) ||
         (holdsAllocatable(user->getResult(0).getType()) &&
          llvm::any_of(llvm::make_pointer_range(user->getUses()), reachesAllocatable));
}

std::optional<Designator> namedPart(Procedure &procedure, const Construct &construct,
                                    const Clause &clause, const Operand &operand) {
  std::optional<Designator> designator = procedure.designatorOf(operand, construct.place);
  if (!designator || designator->variable) return designator;
  procedure.unit.diagnostics.error(
      construct.place, "'" + clause.name + "' cannot name '" + operand.text +
                           "'; name a variable, or a component with no subscripts before it");
  return std::nullopt;
}

/// Adds the members of a common block, and the copies that constructs have made of them.
void addMembers(Procedure &procedure, const Designator &common, const Place &place,
                std::vector<Variable> &variables) {
  llvm::DenseSet<StringAttr> members;
  procedure.function.walk([&](hlfir::DeclareOp each) {
    const Variable variable{each};
    if (variable.global() == common.block) members.insert(each.getUniqName());
    if (!members.contains(each.getUniqName()) || llvm::is_contained(variables, variable)) return;
    variables.push_back(variable);
    if (isa<fir::PointerType>(variable.type()))
      procedure.unit.diagnostics.error(place, "'" + common.text + "' cannot be private, as '" +
                                                  variable.text() + "' is in an equivalence");
  });
}

} // namespace

std::vector<Variable> variablesOf(Procedure &procedure, const Construct &construct,
                                  StringRef clause) {
  std::vector<Variable> variables;
  for (const Clause *each : construct.findAll(clause))
    for (const Operand &operand : each->operands)
      if (operand.id == 0) {
        if (const auto common = procedure.designatorOf(operand, construct.place))
          addMembers(procedure, *common, construct.place, variables);
      } else if (const auto named = namedPart(procedure, construct, *each, operand);
                 named && !llvm::is_contained(variables, *named->variable)) {
        variables.push_back(*named->variable);
      }
  return variables;
}

void makePrivate(Procedure &procedure, const Variable &variable, bool copiesValue, Operation *start,
                 const Span &span, const ComputeRegion *region) {
  const Type type = variable.type();
  if (!copiesValue && !variable.isPointer() &&
      fir::isRecordWithAllocatableMember(hlfir::getFortranElementType(type))) {
    if (auto record = dyn_cast<fir::RecordType>(fir::unwrapRefType(type)))
      for (const auto &[name, field] : record.getTypeList()) {
        Variable component = variable;
        component.components.push_back(StringAttr::get(type.getContext(), name));
        if (holdsAllocatable(field)) makePrivate(procedure, component, false, start, span, region);
      }
    if (llvm::any_of(usesOf(variable, span), reachesAllocatable))
      return procedure.unit.diagnostics.error(
          placeOf(start->getLoc()),
          "'" + variable.text() +
              "' is private, so its allocatable components can be used only by name, with no "
              "subscript before them");
  }
  if (usesOf(variable, span).empty()) return;
  // A pointer that is never associated here would be undefined, so it stands for its target.
  const bool isOwnPointer =
      variable.isPointer() &&
      (copiesValue || llvm::any_of(usesOf(variable, span), [](OpOperand *use) {
         return !isa<fir::LoadOp>(use->getOwner());
       }));
  if (variable.isPointer() && !isOwnPointer && !mayChange(variable, span)) return;
  if (isReachedDirectly(variable, span))
    Diagnostics::warn(placeOf(start->getLoc()),
                      "an internal procedure does not see the private copy of '" + variable.text() +
                          "', which has static storage; pass it as an argument");
  Emitter emit(start);
  // The host measures a variable from outside, which then need not be on the device.
  const bool isOutside = region && !region->calls.span().contains(variable.root);
  Emitter measure(isOutside ? region->calls.begin : start);
  Layout layout = layoutOf(measure, variable);
  if (layout.isAssumedSize || hlfir::isPolymorphicType(type))
    return procedure.unit.diagnostics.error(placeOf(start->getLoc()),
                                            "'" + variable.text() +
                                                "' cannot be private, as its size is unknown");

  Value storage;
  const Type whole = fir::unwrapRefType(type);
  if (isOwnPointer || (!fir::isa_box_type(whole) && !fir::hasDynamicSize(whole))) {
    storage = emit.convert(type, emit.local(whole));
    emit.call(marker::fresh, {}, emit.pointer(storage));
  } else {
    const Value bytes = measure.multiply(layout.count(measure), layout.elementBytes);
    // Words keep the alignment of any element, and let the passes see single elements.
    const Type unit = fir::isa_trivial(layout.element) ? layout.element : emit.getI64Type();
    const auto each = static_cast<int64_t>(emit.sizeOf(unit));
    const Value count = unit == layout.element
                            ? layout.count(measure)
                            : measure.make<arith::DivUIOp>(
                                  measure.add(bytes, measure.index(each - 1)), measure.index(each));
    const Type array = fir::SequenceType::get({fir::SequenceType::getUnknownExtent()}, unit);
    layout.address = emit.pointer(emit.make<fir::AllocaOp>(array, ValueRange(), count));
    emit.call(marker::fresh, {}, layout.address);
    layout.makeContiguous(emit);
    storage = storageAt(emit, type, layout);
  }
  hlfir::DeclareOp copy = declareLike(emit, variable, storage, span);
  rebind(variable, copy, span);
  if (!copiesValue) return;
  const Value original =
      variable.components.empty() ? variable.root.getBase() : storageOf(emit, variable);
  if (variable.isPointer()) return emit.store(emit.load(original), storage);
  const auto valueOf = [&](Value each) {
    return hlfir::derefPointersAndAllocatables(emit.location, emit, hlfir::Entity(each));
  };
  emit.ifThen(presenceOf(variable.root), [&] {
    const hlfir::Entity from = valueOf(original);
    emit.make<hlfir::AssignOp>(hlfir::loadTrivialScalar(emit.location, emit, from),
                               valueOf(copy.getBase()), false, false, true);
  });
}

std::vector<ActiveReduction> reductionsOf(Procedure &procedure, Emitter &emit,
                                          const Construct &construct) {
  std::vector<ActiveReduction> reductions;
  for (const Clause *clause : construct.findAll("reduction"))
    for (const Operand &operand : clause->operands) {
      const std::optional<Designator> named = namedPart(procedure, construct, *clause, operand);
      if (!named) continue;
      const std::string &op = clause->modifiers.front();
      // The uses that this makes must be ones that `rebind` and the outlining recognise.
      const Value whole = procedure.entityOf(operand);
      ActiveReduction reduction{
          *named->variable, {operand.text, operatorNamed(op), 0, {}}, {}, {}, {}};
      Layout part = layoutOf(emit, whole);
      // It must be allocated, and a size that depended on its address would be unknown at launch.
      part.mayBeNull = false;
      reduction.layout = named->part ? layoutOf(emit, *named->variable) : part;
      if (part.isAssumedSize || !addLeaves(emit, part.element, 0, op, reduction.description)) {
        procedure.unit.diagnostics.error(
            construct.place, "'" + operand.text + "' cannot be reduced with '" + op + "'");
        continue;
      }
      reduction.description.size = emit.sizeOf(part.element);
      std::tie(reduction.first, reduction.count) = coveringRun(emit, part);
      reductions.push_back(std::move(reduction));
    }
  return reductions;
}

Value startReduction(Emitter &emit, ActiveReduction &reduction, const Span &span) {
  const Value own = emit.call(
      marker::reduction, emit.pointerType(),
      {emit.describe(reduction.description), reduction.first, emit.word(reduction.count)});
  Value &address = reduction.layout.address;
  address =
      address == reduction.first
          ? own
          : offsetBy(emit, own, emit.subtract(emit.word(address), emit.word(reduction.first)));
  reduction.first = own;
  const hlfir::DeclareOp copy = declareLike(
      emit, reduction.copy, storageAt(emit, reduction.copy.type(), reduction.layout), span);
  rebind(reduction.copy, copy, span);
  reduction.copy = {copy};
  return own;
}

} // namespace offramp::flang
