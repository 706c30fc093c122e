#include "frontend/flang/lowering/procedure.h"

#include <flang/Optimizer/Support/InternalNames.h>

using namespace mlir;

namespace offramp::flang {
namespace {

/// What the call to a routine of `offramp_directives` is for, or nothing.
StringRef roleOf(fir::CallOp call) {
  StringRef name = call.getCallee() ? call.getCallee()->getRootReference().getValue() : "";
  return name.consume_front("_QPofframp_directive_") ? name.split('_').first : "";
}

/// Each stack pointer that the blocks around the calls save would stand between the markers.
void removeBlockAround(Operation *call) {
  for (Operation *before = call; before; before = before->getPrevNode()) {
    if (isa<LLVM::StackRestoreOp>(before)) return;
    if (!isa<LLVM::StackSaveOp>(before)) continue;
    for (Operation *restore : llvm::make_early_inc_range(before->getUsers())) restore->erase();
    return before->erase();
  }
}

/// From the descriptor that a call takes back to the designator in the source.
Value actualArgument(Value value) {
  for (;;) {
    Operation *source = value.getDefiningOp();
    if (auto choice = dyn_cast_or_null<fir::IfOp>(source))
      value = choice.getThenRegion().front().back().getOperand(0);
    else if (auto ifPresent = dyn_cast_or_null<arith::SelectOp>(source))
      value = ifPresent.getTrueValue();
    else if (isa_and_nonnull<fir::ConvertOp, fir::ReboxOp, fir::EmboxOp, fir::UnboxCharOp,
                             fir::LoadOp, fir::BoxAddrOp, fir::ReboxAssumedRankOp,
                             fir::VolatileCastOp>(source))
      value = source->getOperand(0);
    else
      return value;
  }
}

} // namespace

Procedure::Procedure(Unit &unit, func::FuncOp function) : unit(unit), function(function) {
  SmallVector<fir::CallOp> found;
  function.walk([&](fir::CallOp call) {
    if (!roleOf(call).empty()) found.push_back(call);
  });
  for (fir::CallOp call : found) {
    const StringRef role = roleOf(call);
    if (role == "true") {
      Emitter emit(call);
      const Value test =
          emit.compare(arith::CmpIPredicate::ne, emit.word(call.getArgs()[0]), emit.word(0));
      call.getResult(0).replaceAllUsesWith(emit.convert(call.getResult(0).getType(), test));
      call.erase();
      continue;
    }
    const auto number = static_cast<unsigned>(constantOf(call.getArgs()[0]).value_or(0));
    if (role == "variable" || role == "value") {
      operands[number] = call;
      continue;
    }
    Calls &own = calls[number];
    (role == "begin"  ? own.begin
     : role == "done" ? own.done
     : role == "step" ? own.step
                      : own.end) = call;
    if (role != "step") removeBlockAround(call);
  }
}

Procedure::~Procedure() {
  for (const auto &[id, call] : operands) eraseWithOperands(call);
  for (const auto &[index, own] : calls)
    for (fir::CallOp call : {own.begin, own.done, own.step, own.end})
      if (call && call.use_empty()) call.erase();
}

Value Procedure::valueOf(const Operand &operand) const {
  fir::CallOp call = operands.lookup(operand.id);
  return call ? call.getArgs()[1] : Value();
}

Value Procedure::entityOf(const Operand &operand) const { return actualArgument(valueOf(operand)); }

std::optional<Designator> Procedure::designatorOf(const Operand &operand, const Place &place) {
  if (operand.id == 0) {
    const std::string symbol = StringRef(operand.text).trim('/').str() + "_";
    if (unit.module.lookupSymbol<fir::GlobalOp>(symbol))
      return Designator{operand.text, {}, {}, symbol};
    unit.diagnostics.error(place, "there is no common block '" + operand.text + "'");
    return std::nullopt;
  }
  const Value actual = entityOf(operand);
  const std::optional<Variable> variable = variableOf(actual);
  if (actual.getDefiningOp<hlfir::AssociateOp>() && operand.text.find('(') == std::string::npos)
    return std::nullopt;
  if (variable && has(variable->root, VariableFlag::parameter)) return std::nullopt;
  auto selection = actual.getDefiningOp<hlfir::DesignateOp>();
  if (!variable && !selection) {
    unit.diagnostics.error(place, "'" + operand.text + "' is no variable, element or section");
    return std::nullopt;
  }
  if (variable && StringRef(operand.text).back() != ')')
    return Designator{operand.text, variable, {}};

  // A clause does nothing for an absent argument, whose descriptor must then not be read.
  if (variable && has(variable->root, VariableFlag::optional)) {
    Operation *call = operands.lookup(operand.id);
    Operation *first = call;
    while (first->getPrevNode() && !isa<fir::CallOp>(first->getPrevNode()))
      first = first->getPrevNode();
    Emitter emit(first);
    const Value base = variable->root.getBase();
    const Value safe = presentOrEmpty(emit, base);
    for (; first != call; first = first->getNextNode()) first->replaceUsesOfWith(base, safe);
  }
  return Designator{operand.text, variable, actual};
}

void Procedure::dropOperands(const Construct &construct) {
  const auto drop = [&](const Operand &operand) {
    if (const fir::CallOp call = operands.lookup(operand.id)) eraseWithOperands(call);
    operands.erase(operand.id);
  };
  for (const Clause &clause : construct.clauses) llvm::for_each(clause.operands, drop);
  llvm::for_each(construct.control, drop);
}

void Procedure::note(Emitter &emit, const std::string &message) const {
  emit.call(marker::note, {}, emit.describe(NoteDescription{message}));
}

std::string nameOf(func::FuncOp function) {
  if (const auto own = function->getAttrOfType<StringAttr>(fir::getInternalFuncNameAttrName()))
    return fir::NameUniquer::deconstruct(own).second.name;
  if (const auto program = function->getAttrOfType<StringAttr>(fir::getSymbolAttrName()))
    return program.getValue().lower();
  return fir::NameUniquer::deconstruct(function.getName()).second.name;
}

Place placeOf(Location location) {
  auto position = location->findInstanceOf<FileLineColLoc>();
  return position ? Place{position.getFilename().str(), position.getLine(), position.getColumn()}
                  : Place();
}

} // namespace offramp::flang
