#include "frontend/flang/arrays/constructors.h"

using namespace mlir;

namespace offramp::flang {
namespace {

Value unconverted(Value value) {
  auto conversion = value.getDefiningOp<fir::ConvertOp>();
  return conversion ? unconverted(conversion.getValue()) : value;
}

/// `position` holds the number of elements that `array` has so far.
void append(fir::CallOp push, Value array, Value position) {
  Emitter emit(push);
  const Type reference = emit.getRefType(hlfir::getFortranElementType(array.getType()));
  const Value given = unconverted(push.getOperand(1));
  const bool isArray = fir::isa_box_type(given.getType()) && hlfir::Entity(given).isArray();
  Value at = emit.load(position), count = emit.index(1), value;
  Values extents, strides;
  if (isArray) extents = hlfir::genExtentsVector(emit.location, emit, hlfir::Entity(given));
  for (const Value extent : extents)
    strides.push_back(std::exchange(count, emit.multiply(count, extent)));
  emit.store(emit.add(at, count), position);
  if (isArray) {
    const hlfir::LoopNest nest = hlfir::genLoopNest(emit.location, emit, extents, true);
    emit.setInsertionPointToStart(nest.body);
    for (const auto [index, stride] : llvm::zip_equal(nest.oneBasedIndices, strides))
      at = emit.add(at, emit.multiply(emit.subtract(index, emit.index(1)), stride));
    value = hlfir::loadElementAt(emit.location, emit, hlfir::Entity(given), nest.oneBasedIndices);
  } else {
    value = emit.load(emit.convert(
        reference, fir::isa_box_type(given.getType()) ? emit.make<fir::BoxAddrOp>(given) : given));
  }
  emit.store(value, emit.make<fir::CoordinateOp>(reference, array, at));
}

void expandConstructor(fir::CallOp start) {
  // Flang reads the descriptor back only if the runtime has to allocate the array.
  fir::StoreOp described;
  for (Operation *user : unconverted(start.getOperand(1)).getUsers()) {
    if (isa<fir::LoadOp>(user)) return;
    if (auto store = dyn_cast<fir::StoreOp>(user)) described = store;
  }
  auto box = described ? described.getValue().getDefiningOp<fir::EmboxOp>() : nullptr;
  if (!box || !fir::isa_trivial(hlfir::getFortranElementType(box.getType()))) return;
  Emitter emit(start);
  const Value position = emit.local(emit.getIndexType());
  emit.store(emit.index(0), position);
  for (Operation *call : llvm::to_vector(start.getOperand(0).getUsers())) {
    if (call != start) append(cast<fir::CallOp>(call), box.getMemref(), position);
    eraseWithOperands(call);
  }
  eraseWithOperands(described);
}

} // namespace

void expandConstructors(Operation *function) {
  SmallVector<fir::CallOp> starts;
  function->walk([&](fir::CallOp call) {
    if (call.getCallee() &&
        call.getCallee()->getRootReference() == "_FortranAInitArrayConstructorVector")
      starts.push_back(call);
  });
  llvm::for_each(starts, expandConstructor);
}

} // namespace offramp::flang
