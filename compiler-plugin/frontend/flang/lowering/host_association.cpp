#include "frontend/flang/lowering/host_association.h"

using namespace mlir;

namespace offramp::flang {
namespace {

bool isTuple(Value value) { return isa<TupleType>(fir::unwrapRefType(value.getType())); }

/// The variable that a procedure has declared from an element of its tuple, or null.
hlfir::DeclareOp declaredFrom(Operation *operation) {
  if (auto variable = dyn_cast<hlfir::DeclareOp>(operation)) return variable;
  for (Operation *user : operation->getUsers())
    if (isa<fir::LoadOp, fir::BoxAddrOp, fir::ConvertOp, fir::UnboxCharOp, arith::SelectOp,
            hlfir::DeclareOp>(user))
      if (const hlfir::DeclareOp variable = declaredFrom(user)) return variable;
  return {};
}

std::optional<int64_t> positionOf(Operation *user) {
  auto element = dyn_cast<fir::CoordinateOp>(user);
  return element ? constantOf(element.getCoor().front()) : std::nullopt;
}

/// Adds the positions of the variables that the callee uses, and that those it calls use.
void findUsed(OpOperand &tuple, llvm::SetVector<int64_t> &used, llvm::DenseSet<Operation *> &seen) {
  const auto name = cast<fir::CallOp>(tuple.getOwner()).getCallee();
  auto callee =
      name ? SymbolTable::lookupNearestSymbolFrom<func::FuncOp>(tuple.getOwner(), *name) : nullptr;
  if (!callee || callee.isDeclaration() || !seen.insert(callee).second) return;
  for (OpOperand &use : callee.getArgument(tuple.getOperandNumber()).getUses()) {
    if (isa<fir::CallOp>(use.getOwner())) findUsed(use, used, seen);
    const std::optional<int64_t> position = positionOf(use.getOwner());
    const hlfir::DeclareOp variable = position ? declaredFrom(use.getOwner()) : nullptr;
    if (variable && !variable->use_empty()) used.insert(*position);
  }
}

/// What the host stores in the element, or what an internal procedure has found there.
Value elementValue(Emitter &emit, Operation *element) {
  for (Operation *user : element->getUsers())
    if (auto store = dyn_cast<fir::StoreOp>(user)) return store.getValue();
  hlfir::DeclareOp variable = declaredFrom(element);
  const Type type = fir::unwrapRefType(element->getResult(0).getType());
  if (isa<fir::BoxCharType>(type))
    return hlfir::genVariableBoxChar(emit.location, emit, hlfir::Entity(variable.getBase()));
  if (!isa<fir::BaseBoxType>(type)) return emit.convert(type, variable.getOriginalBase());
  return emit.convert(
      type, hlfir::genVariableBox(emit.location, emit, hlfir::Entity(variable.getBase())));
}

} // namespace

void rebuildHostTuples(const Span &region) {
  region.walk([](Operation *call) {
    if (!isa<fir::CallOp>(call)) return;
    for (OpOperand &tuple : call->getOpOperands()) {
      if (!isTuple(tuple.get())) continue;
      llvm::SetVector<int64_t> used;
      llvm::DenseSet<Operation *> seen;
      findUsed(tuple, used, seen);
      Emitter emit(call);
      const Value own = emit.local(fir::unwrapRefType(tuple.get().getType()));
      for (Operation *element : tuple.get().getUsers())
        if (const std::optional<int64_t> position = positionOf(element);
            position && used.contains(*position)) {
          Operation *copy = emit.clone(*element);
          copy->setOperand(0, own);
          emit.store(elementValue(emit, element), copy->getResult(0));
        }
      tuple.set(own);
    }
  });
}

} // namespace offramp::flang
