#include "frontend/flang/lowering/host_association.h"

#include <flang/Optimizer/Builder/MutableBox.h>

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

/// `len` and `size` read an element of the tuple, but not the variable that is declared from it.
bool isUsed(Operation *operation) {
  if (isa<hlfir::DeclareOp>(operation)) return !operation->use_empty();
  return operation->getNumResults() == 0 || operation->getNumRegions() != 0 ||
         !(isa<fir::LoadOp>(operation) || isMemoryEffectFree(operation)) ||
         llvm::any_of(operation->getUsers(), isUsed);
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
    if (position && isUsed(use.getOwner())) used.insert(*position);
  }
}

/// The variable that the host stores in the element, or that an internal procedure has found there.
hlfir::DeclareOp variableIn(Operation *element) {
  for (Operation *user : element->getUsers()) {
    Operation *source = isa<fir::StoreOp>(user) ? user->getOperand(0).getDefiningOp() : nullptr;
    while (isa_and_nonnull<fir::EmboxOp, fir::ReboxOp, fir::ConvertOp, fir::BoxAddrOp,
                           fir::EmboxCharOp, fir::UnboxCharOp>(source))
      source = source->getOperand(0).getDefiningOp();
    if (auto variable = dyn_cast_or_null<hlfir::DeclareOp>(source)) return variable;
  }
  return declaredFrom(element);
}

/// It is worked out anew from the variable, so that a private copy can take the variable's place.
Value elementValue(Emitter &emit, Operation *element) {
  hlfir::DeclareOp variable = variableIn(element);
  if (!variable) {
    Operation *user = *element->user_begin();
    return isa<fir::StoreOp>(user) ? user->getOperand(0) : user->getResult(0);
  }
  const Type type = fir::unwrapRefType(element->getResult(0).getType());
  const hlfir::Entity entity(variable.getBase());
  const bool isBox = isa<fir::BaseBoxType>(type);
  const Value value = emit.convert(
      type, isBox                         ? hlfir::genVariableBox(emit.location, emit, entity)
            : isa<fir::BoxCharType>(type) ? hlfir::genVariableBoxChar(emit.location, emit, entity)
                                          : variable.getOriginalBase());
  const Value isPresent = presenceOf(variable);
  if (!isPresent) return value;
  return emit.select(isPresent, value,
                     isBox ? fir::factory::createUnallocatedBox(emit, emit.location, type, {})
                           : emit.make<fir::AbsentOp>(type));
}

} // namespace

func::FuncOp hostOf(func::FuncOp procedure) {
  const auto name = procedure->getAttrOfType<SymbolRefAttr>(fir::getHostSymbolAttrName());
  return name ? SymbolTable::lookupNearestSymbolFrom<func::FuncOp>(procedure, name) : nullptr;
}

hlfir::DeclareOp declarationIn(func::FuncOp procedure, hlfir::DeclareOp variable) {
  for (hlfir::DeclareOp each : procedure.getOps<hlfir::DeclareOp>())
    if (each.getUniqName() == variable.getUniqName()) return each;
  return {};
}

bool isReachedDirectly(const Variable &variable, const Span &span) {
  if (variable.global().empty() || !variable.components.empty()) return false;
  llvm::SetVector<func::FuncOp> callees;
  const auto addCallee = [&](Operation *each) {
    auto call = dyn_cast<fir::CallOp>(each);
    auto callee = call && call.getCallee()
                      ? SymbolTable::lookupNearestSymbolFrom<func::FuncOp>(call, *call.getCallee())
                      : nullptr;
    if (callee && hostOf(callee)) callees.insert(callee);
  };
  span.walk(addCallee);
  for (size_t next = 0; next < callees.size(); ++next) {
    func::FuncOp callee = callees[next];
    if (const auto own = declarationIn(callee, variable.root); own && !own->use_empty())
      return true;
    callee.walk(addCallee);
  }
  return false;
}

bool isInEquivalence(hlfir::DeclareOp variable) {
  const func::FuncOp host = has(variable, VariableFlag::host_assoc)
                                ? hostOf(variable->getParentOfType<func::FuncOp>())
                                : nullptr;
  hlfir::DeclareOp own = host ? declarationIn(host, variable) : nullptr;
  return isa<fir::PointerType>((own ? own : variable).getMemref().getType());
}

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
