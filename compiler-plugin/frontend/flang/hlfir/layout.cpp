#include "frontend/flang/hlfir/layout.h"

#include <flang/Optimizer/Builder/Runtime/Inquiry.h>

using namespace mlir;
using Predicate = arith::CmpIPredicate;

namespace offramp::flang {
namespace {

/// The words of a descriptor before its dimensions, which have a bound, an extent and a stride
/// each.
constexpr int descriptorHeader = 3;

Value orZeros(Emitter &emit, Value address, uint64_t bytes) {
  return emit.select(emit.isNull(address), emit.convert(address.getType(), emit.zeros(bytes)),
                     address);
}

void readDescriptor(Emitter &emit, Value box, Layout &layout) {
  const Type index = emit.getIndexType();
  const hlfir::Entity entity(box);
  layout.address = emit.pointer(emit.make<fir::BoxAddrOp>(box));
  if (entity.isPolymorphic() || fir::hasDynamicSize(layout.element) ||
      isa<NoneType>(layout.element))
    layout.elementBytes = emit.make<fir::BoxEleSizeOp>(index, box);
  if (entity.isAssumedRank()) {
    // Only data clauses can name it, and they take it as one run of elements.
    layout.lower = {emit.index(1)};
    layout.extents = {emit.convert(index, fir::runtime::genSize(emit, emit.location, box))};
    return;
  }
  for (int dimension = 0; dimension < entity.getRank(); ++dimension) {
    auto each = emit.make<fir::BoxDimsOp>(index, index, index, box, emit.index(dimension));
    layout.lower.push_back(each.getLowerBound());
    layout.extents.push_back(each.getExtent());
    layout.strides.push_back(each.getByteStride());
  }
  layout.isContiguous = entity.isScalar();
}

void readShape(Emitter &emit, Value shape, Layout &layout) {
  for (const Value extent : hlfir::getExplicitExtentsFromShape(shape, emit)) {
    layout.isAssumedSize =
        constantOf(extent) == -1 || extent.getDefiningOp<fir::AssumedSizeExtentOp>();
    layout.extents.push_back(emit.convert(emit.getIndexType(), extent));
  }
  layout.lower.assign(layout.extents.size(), emit.index(1));
}

/// `storage` is an address, a descriptor, or the address of a descriptor.
Layout layoutOf(Emitter &emit, Value storage, Value shape, ValueRange lengths) {
  Layout layout;
  layout.element = hlfir::getFortranElementType(storage.getType());
  if (fir::isBoxAddress(storage.getType())) {
    layout.descriptor = emit.pointer(storage);
    layout.mayBeNull = true;
    storage = emit.load(storage);
  }
  if (isa<fir::BaseBoxType>(storage.getType())) {
    readDescriptor(emit, storage, layout);
  } else {
    if (isa<fir::BoxCharType>(storage.getType()))
      storage = hlfir::genVariableRawAddress(emit.location, emit, hlfir::Entity(storage));
    layout.address = emit.pointer(storage);
    if (shape) {
      readShape(emit, shape, layout);
    } else if (auto array = dyn_cast<fir::SequenceType>(fir::unwrapRefType(storage.getType()))) {
      for (const int64_t extent : array.getShape()) layout.extents.push_back(emit.index(extent));
      layout.lower.assign(layout.extents.size(), emit.index(1));
    }
    if (auto text = dyn_cast<fir::CharacterType>(layout.element); text && text.hasDynamicLen())
      layout.elementBytes = emit.multiply(emit.convert(emit.getIndexType(), lengths.front()),
                                          emit.index(text.getFKind()));
  }
  if (!layout.elementBytes)
    layout.elementBytes = emit.index(static_cast<int64_t>(emit.sizeOf(layout.element)));
  if (layout.strides.empty()) layout.makeContiguous(emit);
  return layout;
}

} // namespace

Value Layout::count(Emitter &emit) const {
  Value all = emit.index(1);
  for (const Value extent : extents) all = emit.multiply(all, extent);
  return mayBeNull ? emit.select(emit.isNull(address), emit.index(0), all) : all;
}

Value Layout::testContiguous(Emitter &emit) const {
  Value result = emit.createBool(emit.location, true);
  Value expected = fir::hasDynamicSize(element)
                       ? elementBytes
                       : emit.index(static_cast<int64_t>(emit.sizeOf(element)));
  for (const auto [extent, stride] : llvm::zip(extents, strides)) {
    const Value fits = emit.make<arith::OrIOp>(emit.compare(Predicate::eq, stride, expected),
                                               emit.compare(Predicate::sle, extent, emit.index(1)));
    result = emit.make<arith::AndIOp>(result, fits);
    expected = emit.multiply(expected, extent);
  }
  return mayBeNull ? emit.make<arith::OrIOp>(result, emit.isNull(address)) : result;
}

void Layout::makeContiguous(Emitter &emit) {
  strides.clear();
  Value stride = elementBytes;
  for (const Value extent : extents)
    strides.push_back(std::exchange(stride, emit.multiply(stride, extent)));
  isContiguous = true;
}

Value presentOrEmpty(Emitter &emit, Value optional) {
  const Type type = optional.getType();
  if (fir::isBoxAddress(type)) return orZeros(emit, optional, 0);
  if (!isa<fir::BaseBoxType>(type)) return optional;
  const Value empty = emit.load(emit.convert(fir::ReferenceType::get(type), emit.zeros(0)));
  return emit.select(emit.make<fir::IsPresentOp>(emit.getI1Type(), optional), optional, empty);
}

Value storageOf(Emitter &emit, const Variable &variable) {
  if (variable.components.empty()) {
    hlfir::DeclareOp root = variable.root;
    const Value own =
        isa<fir::BaseBoxType>(variable.type()) ? root.getBase() : root.getOriginalBase();
    return has(root, VariableFlag::optional) ? presentOrEmpty(emit, own) : own;
  }
  const Layout parent = layoutOf(emit, variable.parent());
  const Value address = parent.mayBeNull
                            ? orZeros(emit, parent.address, emit.sizeOf(parent.element))
                            : parent.address;
  const Value field =
      emit.make<fir::FieldIndexOp>(fir::FieldType::get(emit.getContext()),
                                   variable.components.back(), parent.element, ValueRange());
  return emit.make<fir::CoordinateOp>(
      variable.type(), emit.convert(fir::ReferenceType::get(parent.element), address), field);
}

Layout layoutOf(Emitter &emit, const Variable &variable) {
  if (!variable.components.empty()) return layoutOf(emit, storageOf(emit, variable), {}, {});
  hlfir::DeclareOp root = variable.root;
  Layout layout = layoutOf(emit, storageOf(emit, variable), root.getShape(), root.getTypeparams());
  layout.mayBeNull |= has(root, VariableFlag::optional);
  // The elements of an extended type lie further apart than those of the declared type.
  layout.isContiguous |= has(root, VariableFlag::contiguous | VariableFlag::allocatable) &&
                         !hlfir::isPolymorphicType(variable.type());
  return layout;
}

Layout layoutOf(Emitter &emit, Value designator) {
  auto named = designator.getDefiningOp<fir::FortranVariableOpInterface>();
  return layoutOf(emit, designator, named ? named.getShape() : Value(),
                  named ? ValueRange(named.getExplicitTypeParams()) : ValueRange());
}

Value storageAt(Emitter &emit, Type type, const Layout &layout) {
  const auto boxType = dyn_cast<fir::BaseBoxType>(fir::unwrapRefType(type));
  if (!boxType) return emit.convert(type, layout.address);

  Values bounds, lengths;
  for (const auto [lower, extent] : llvm::zip(layout.lower, layout.extents))
    bounds.append({lower, extent});
  const Value shape =
      bounds.empty()
          ? Value()
          : emit.make<fir::ShapeShiftOp>(
                fir::ShapeShiftType::get(emit.getContext(), layout.extents.size()), bounds);
  if (auto text = dyn_cast<fir::CharacterType>(layout.element); text && text.hasDynamicLen())
    lengths.push_back(emit.make<arith::DivUIOp>(layout.elementBytes, emit.index(text.getFKind())));
  const Type target = boxType.getEleTy();
  const Value address = emit.convert(
      fir::isa_ref_type(target) ? target : fir::ReferenceType::get(target), layout.address);
  const Value box = emit.make<fir::EmboxOp>(boxType, address, shape, Value(), lengths);
  if (layout.isContiguous && type == boxType) return box;

  const Value descriptor = emit.local(boxType);
  emit.store(box, descriptor);
  if (!layout.isContiguous)
    for (const auto [dimension, stride] : llvm::enumerate(layout.strides)) {
      const LLVM::GEPArg word(static_cast<int32_t>(descriptorHeader + 3 * dimension + 2));
      emit.make<LLVM::StoreOp>(emit.word(stride),
                               emit.make<LLVM::GEPOp>(emit.pointerType(), emit.getI64Type(),
                                                      emit.pointer(descriptor), ArrayRef(word)));
    }
  return type == boxType ? emit.load(descriptor) : emit.convert(type, descriptor);
}

} // namespace offramp::flang
