#include "frontend/flang/hlfir/variable.h"

#include <flang/Optimizer/Support/InternalNames.h>

using namespace mlir;

namespace offramp::flang {
namespace {

bool hasSubscripts(hlfir::DesignateOp selection) {
  return !selection.getIndices().empty() || !selection.getSubstring().empty() ||
         selection.getComplexPart();
}

std::optional<Variable> wholeVariable(Value value) {
  auto selection = holderOf(value).getDefiningOp<hlfir::DesignateOp>();
  return selection && hasSubscripts(selection) ? std::nullopt : variableOf(value);
}

bool mayWrite(OpOperand &use) {
  Operation *user = use.getOwner();
  if (auto assignment = dyn_cast<hlfir::AssignOp>(user)) return &use == &assignment.getLhsMutable();
  if (isa<fir::LoadOp>(user) && !fir::isa_box_type(user->getResult(0).getType())) return false;
  if (isa<fir::LoadOp, hlfir::DesignateOp, hlfir::DeclareOp, fir::BoxAddrOp, fir::ConvertOp,
          fir::EmboxOp, fir::ReboxOp>(user))
    return llvm::any_of(user->getUses(), mayWrite);
  if (isa<hlfir::YieldOp, fir::ResultOp, arith::SelectOp>(user)) return true;
  return !isa<MemoryEffectOpInterface>(user) || hasEffect<MemoryEffects::Write>(user);
}

bool isArgumentOfCall(Operation *user) {
  return isa<fir::CallOp, fir::DispatchOp>(user) ||
         (isa<fir::ConvertOp, fir::EmboxCharOp>(user) &&
          llvm::any_of(user->getUsers(), isArgumentOfCall));
}

} // namespace

std::string Variable::text() const {
  std::string result = fir::NameUniquer::deconstruct(root.getUniqName()).second.name;
  for (const StringAttr component : components) result += "%" + component.str();
  return result;
}

Type Variable::type() const {
  Type result = root.getMemref().getType();
  for (const StringAttr component : components)
    result = fir::ReferenceType::get(
        cast<fir::RecordType>(hlfir::getFortranElementType(result)).getType(component));
  return result;
}

bool Variable::isPointer() const { return fir::isBoxAddress(type()) && fir::isPointerType(type()); }

StringRef Variable::global() const {
  Operation *source = root.getMemref().getDefiningOp();
  while (isa_and_nonnull<fir::ConvertOp, fir::CoordinateOp>(source))
    source = source->getOperand(0).getDefiningOp();
  auto address = dyn_cast_or_null<fir::AddrOfOp>(source);
  return address ? address.getSymbol().getRootReference().getValue() : "";
}

Value holderOf(Value value) {
  if (auto address = value.getDefiningOp<fir::BoxAddrOp>()) value = address.getVal();
  auto descriptor = value.getDefiningOp<fir::LoadOp>();
  return descriptor && fir::isa_box_type(value.getType()) ? descriptor.getMemref() : value;
}

std::optional<Variable> variableOf(Value value) {
  value = holderOf(value);
  if (auto root = value.getDefiningOp<hlfir::DeclareOp>()) return Variable{root};
  auto selection = value.getDefiningOp<hlfir::DesignateOp>();
  std::optional<Variable> variable =
      selection ? wholeVariable(selection.getMemref()) : std::nullopt;
  if (!variable || !selection.getComponent()) return variable;
  if (hlfir::Entity(selection.getMemref()).isArray()) return std::nullopt;
  variable->components.push_back(selection.getComponentAttr());
  return variable;
}

SmallVector<hlfir::DesignateOp> selectionsOf(const Variable &variable, const Span &span) {
  SmallVector<hlfir::DesignateOp> found;
  span.walk([&](Operation *operation) {
    auto selection = dyn_cast<hlfir::DesignateOp>(operation);
    if (selection && selection.getComponentAttr() == variable.components.back() &&
        variableOf(selection) == variable)
      found.push_back(selection);
  });
  return found;
}

SmallVector<OpOperand *> usesOf(const Variable &variable, const Span &span) {
  SmallVector<OpOperand *> uses;
  if (!variable.components.empty()) {
    for (const hlfir::DesignateOp selection : selectionsOf(variable, span))
      llvm::append_range(uses, llvm::make_pointer_range(selection->getUses()));
    return uses;
  }
  for (OpOperand &use : variable.root->getUses())
    if (span.contains(use.getOwner())) uses.push_back(&use);
  return uses;
}

bool mayChange(const Variable &variable, const Span &span) {
  return llvm::any_of(usesOf(variable, span), [](OpOperand *use) { return mayWrite(*use); });
}

hlfir::DeclareOp declareLike(Emitter &emit, const Variable &variable, Value storage,
                             const Span &span) {
  hlfir::DeclareOp root = variable.root;
  VariableFlag flags = root.getFortranAttrs().value_or(VariableFlag::None);
  Value shape;
  Values lengths;
  std::string name = root.getUniqName().str();
  if (variable.components.empty()) {
    shape = root.getShape();
    lengths = root.getTypeparams();
    flags = flags & (VariableFlag::allocatable | VariableFlag::pointer | VariableFlag::target |
                     VariableFlag::contiguous | VariableFlag::fortran_volatile);
  } else {
    for (const StringAttr component : variable.components) name += "%" + component.str();
    const Type type = fir::unwrapRefType(storage.getType());
    flags = flags & VariableFlag::target;
    for (Variable around = variable; !around.components.empty();)
      if ((around = around.parent()).isPointer()) flags = VariableFlag::target;
    if (fir::isa_box_type(type))
      flags = variable.isPointer() ? VariableFlag::pointer : flags | VariableFlag::allocatable;
    for (hlfir::DesignateOp selection : selectionsOf(variable, span)) {
      if (fir::isa_box_type(type))
        flags = flags | (selection.getFortranAttrs().value_or(VariableFlag::None) &
                         VariableFlag::contiguous);
      if (shape || !isa<fir::SequenceType>(type)) continue;
      Operation *bounds =
          (selection.getComponentShape() ? selection.getComponentShape() : selection.getShape())
              .getDefiningOp();
      IRMapping constants;
      for (const Value bound : bounds->getOperands())
        constants.map(bound, emit.index(constantOf(bound).value_or(0)));
      shape = emit.clone(*bounds, constants)->getResult(0);
    }
    if (auto array = dyn_cast<fir::SequenceType>(type); array && !shape)
      shape = emit.make<fir::ShapeOp>(llvm::map_to_vector(
          array.getShape(), [&](int64_t extent) { return emit.index(extent); }));
    if (auto text = dyn_cast<fir::CharacterType>(fir::unwrapSequenceType(type)))
      lengths.push_back(emit.index(text.getLen()));
  }
  return emit.make<hlfir::DeclareOp>(storage, name, shape, lengths, Value(), Value(), 0,
                                     fir::FortranVariableFlagsAttr::get(emit.getContext(), flags));
}

Value presenceOf(hlfir::DeclareOp variable) {
  if (!has(variable, VariableFlag::optional)) return {};
  if (auto known = dyn_cast<fir::IsPresentOp>(variable->getNextNode());
      known && known.getVal() == variable.getBase())
    return known;
  Emitter emit(variable->getNextNode());
  return emit.make<fir::IsPresentOp>(emit.getI1Type(), variable.getBase());
}

void keepPresence(OpOperand &use, Value isPresent) {
  Operation *user = use.getOwner();
  if (isa<fir::IsPresentOp>(user)) {
    user->getResult(0).replaceAllUsesWith(isPresent);
  } else if (isArgumentOfCall(user)) {
    Emitter emit(user);
    use.set(emit.select(isPresent, use.get(), emit.make<fir::AbsentOp>(use.get().getType())));
  }
}

void rebind(const Variable &variable, hlfir::DeclareOp other, const Span &span) {
  if (variable.components.empty()) {
    const Value isPresent = presenceOf(variable.root);
    for (OpOperand *use : usesOf(variable, span)) {
      if (isPresent && use->getOwner() == isPresent.getDefiningOp()) continue;
      use->set(other->getResult(cast<OpResult>(use->get()).getResultNumber()));
      if (isPresent) keepPresence(*use, isPresent);
    }
    return;
  }
  for (hlfir::DesignateOp selection : selectionsOf(variable, span)) {
    Emitter emit(selection);
    Value result = other.getBase();
    if (hasSubscripts(selection)) {
      auto part = cast<hlfir::DesignateOp>(emit.clone(*selection));
      part.getMemrefMutable().set(result);
      part.getComponentShapeMutable().clear();
      part.removeComponentAttr();
      result = part;
    }
    selection.replaceAllUsesWith(result);
    eraseWithOperands(selection);
  }
}

} // namespace offramp::flang
