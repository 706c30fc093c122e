#include "frontend/flang/lowering/elements.h"

#include <llvm/ADT/StringExtras.h>

using namespace mlir;

namespace offramp::flang {

std::string FixedElements::Subscript::text() const {
  if (!variable) return std::to_string(offset);
  return variable->text() + (offset > 0 ? "+" : "") + (offset == 0 ? "" : std::to_string(offset));
}

std::optional<FixedElements::Subscript> FixedElements::read(Value subscript) const {
  if (const std::optional<int64_t> constant = constantOf(subscript))
    return Subscript{std::nullopt, *constant};
  Operation *source = subscript.getDefiningOp();
  if (!source || !span.contains(source) || !subscript.getType().isIntOrIndex()) return std::nullopt;
  if (isa<fir::ConvertOp>(source)) return read(source->getOperand(0));
  if (isa<arith::AddIOp, arith::SubIOp>(source)) {
    std::optional<Subscript> sum = read(source->getOperand(0));
    const std::optional<int64_t> constant = constantOf(source->getOperand(1));
    if (!sum || !constant) return std::nullopt;
    sum->offset += isa<arith::AddIOp>(source) ? *constant : -*constant;
    return sum;
  }
  auto scalar =
      isa<fir::LoadOp>(source) ? source->getOperand(0).getDefiningOp<hlfir::DeclareOp>() : nullptr;
  if (!scalar || !isFixed({scalar})) return std::nullopt;
  return Subscript{Variable{scalar}};
}

Value FixedElements::addressOf(const Element &element, const Layout &layout,
                               hlfir::DesignateOp selection) {
  const Value shape =
      selection.getComponent() ? selection.getComponentShape() : element.array.root.getShape();
  Values lower(layout.extents.size(), emit.index(1));
  if (fir::isBoxAddress(element.array.type()))
    lower = layout.lower;
  else if (auto shifted = shape ? shape.getDefiningOp<fir::ShapeShiftOp>() : nullptr)
    lower = llvm::to_vector_of<Value>(shifted.getOrigins());
  else if (auto shift = shape ? shape.getDefiningOp<fir::ShiftOp>() : nullptr)
    lower = llvm::to_vector_of<Value>(shift.getOrigins());

  Value address = emit.word(layout.address);
  Value isMissing = emit.isNull(layout.address);
  for (const auto [subscript, first, extent, stride] :
       llvm::zip_equal(element.subscripts, lower, layout.extents, layout.strides)) {
    // A component's bounds are constants inside the region.
    const std::optional<int64_t> known = constantOf(first);
    Value steps =
        emit.subtract(emit.word(subscript.offset), known ? emit.word(*known) : emit.word(first));
    if (subscript.variable)
      steps = emit.add(steps, emit.word(emit.load(subscript.variable->root.getBase())));
    isMissing = emit.make<arith::OrIOp>(
        isMissing, emit.compare(arith::CmpIPredicate::uge, steps, emit.word(extent)));
    address = emit.add(address, emit.multiply(steps, emit.word(stride)));
  }
  return emit.convert(
      fir::ReferenceType::get(layout.element),
      emit.select(isMissing, emit.word(emit.zeros(emit.sizeOf(layout.element))), address));
}

hlfir::DeclareOp FixedElements::declare(const Variable &array, hlfir::DesignateOp selection) {
  if (hlfir::Entity(selection.getResult()).isArray()) return {};
  Element element{array, {}};
  std::vector<std::string> texts;
  for (const Value index : selection.getIndices()) {
    const std::optional<Subscript> subscript = read(index);
    if (!subscript) return {};
    element.subscripts.push_back(*subscript);
    texts.push_back(subscript->text());
  }
  for (const Element &other : elements)
    if (other.array == array && other.subscripts == element.subscripts) return other.declaration;

  const Layout layout = layoutOf(emit, array);
  // Old programs declare a dummy argument as `x(1)`, whatever its size.
  if (layout.isAssumedSize || (array.components.empty() && constantOf(layout.extents.back()) == 1))
    return {};
  std::string name = array.root.getUniqName().str();
  for (const StringAttr component : array.components) name += "%" + component.str();
  bool isTarget = has(array.root, VariableFlag::target | VariableFlag::pointer);
  for (Variable around = array; !around.components.empty(); around = around.parent())
    isTarget |= around.isPointer();
  element.declaration = emit.make<hlfir::DeclareOp>(
      addressOf(element, layout, selection), name + "(" + llvm::join(texts, ",") + ")", Value(),
      ValueRange(), Value(), Value(), 0,
      fir::FortranVariableFlagsAttr::get(emit.getContext(),
                                         isTarget ? VariableFlag::target : VariableFlag::None));
  return elements.emplace_back(std::move(element)).declaration;
}

} // namespace offramp::flang
