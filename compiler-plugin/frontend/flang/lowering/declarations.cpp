#include "frontend/flang/lowering/declarations.h"

#include "frontend/flang/lowering/host_association.h"
#include "frontend/flang/lowering/site.h"

#include <flang/Optimizer/Support/InternalNames.h>
#include <llvm/Support/Path.h>
#include <mlir/Dialect/OpenACC/OpenACC.h>

using namespace mlir;

namespace offramp::flang {
namespace {

/// The procedure whose first statement is the last such before `statement`.
func::FuncOp procedureAround(Unit &unit, size_t statement) {
  std::multimap<unsigned, func::FuncOp> byLine;
  for (func::FuncOp function : unit.module.getOps<func::FuncOp>())
    if (!function.isDeclaration() && !function.getName().contains("_acc_declare_"))
      byLine.emplace(placeOf(function.getLoc()).line, function);
  while (statement-- > 0) {
    const Place &place = unit.source.statements[statement];
    for (const auto &[line, function] : llvm::make_range(byLine.equal_range(place.line)))
      if (llvm::sys::path::filename(placeOf(function->getLoc()).file) ==
          llvm::sys::path::filename(place.file))
        return function;
  }
  return {};
}

SmallVector<func::FuncOp> proceduresNamed(Unit &unit, StringRef name) {
  SmallVector<func::FuncOp> found;
  for (func::FuncOp function : unit.module.getOps<func::FuncOp>())
    if (nameOf(function) == name) found.push_back(function);
  return found;
}

std::string boundSymbol(Unit &unit, StringRef target) {
  if (target.starts_with("'") || target.starts_with("\""))
    return target.drop_front().drop_back().str();
  const SmallVector<func::FuncOp> known = proceduresNamed(unit, target);
  const StringRef symbol = known.empty() ? "" : func::FuncOp(known.front()).getName();
  return symbol.empty() || symbol.starts_with("_QP") ? target.str() + "_" : symbol.str();
}

std::optional<offramp_action> actionOf(acc::DataClause clause) {
  using Kind = acc::DataClause;
  switch (clause) {
  case Kind::acc_copy: return OFFRAMP_COPY;
  case Kind::acc_copyin:
  case Kind::acc_copyin_readonly: return OFFRAMP_COPYIN;
  case Kind::acc_copyout:
  case Kind::acc_copyout_zero: return OFFRAMP_COPYOUT;
  case Kind::acc_present: return OFFRAMP_PRESENT;
  case Kind::acc_declare_device_resident: return OFFRAMP_DEVICE_RESIDENT;
  case Kind::acc_declare_link: return OFFRAMP_LINK;
  case Kind::acc_deviceptr: return std::nullopt;
  default: return OFFRAMP_CREATE;
  }
}

/// Narrows a variable's layout to the section that the clause names. Its bounds count from 0.
void narrowToSection(Emitter &emit, Operation *clause, Layout &layout) {
  const SmallVector<Value> bounds = acc::getBounds(clause);
  if (!acc::getVarName(clause).value_or("").ends_with(")") ||
      bounds.size() != layout.extents.size())
    return;
  Value first = emit.word(layout.address);
  for (const auto [each, extent, stride] : llvm::zip(bounds, layout.extents, layout.strides)) {
    auto range = each.getDefiningOp<acc::DataBoundsOp>();
    if (!range) continue;
    const Value lower = range.getLowerbound();
    first = emit.add(first, emit.word(emit.multiply(lower, stride)));
    extent = emit.make<arith::MaxSIOp>(
        emit.add(emit.subtract(range.getUpperbound(), lower), emit.index(1)), emit.index(0));
  }
  layout.address = emit.select(emit.isNull(layout.address), layout.address, emit.pointer(first));
  layout.isContiguous &= bounds.size() == 1;
}

/// Whether it has static storage that belongs to this procedure alone.
bool isSavedBy(func::FuncOp function, const Variable &variable) {
  const auto name = fir::NameUniquer::deconstruct(variable.root.getUniqName()).second;
  return !variable.global().empty() && !variable.root.getStorage() && !name.procs.empty() &&
         name.procs.back() == nameOf(function);
}

void beginDeclared(Procedure &procedure, acc::DeclareEnterOp enter) {
  Emitter emit(enter);
  Site site(OFFRAMP_DECLARE, placeOf(enter.getLoc()), nameOf(procedure.function));
  Site saved = site.beside(OFFRAMP_ENTER_DATA);
  for (const Value operand : enter.getDataClauseOperands()) {
    Operation *clause = operand.getDefiningOp();
    const std::optional<Variable> variable = variableOf(acc::getVar(clause));
    if (!variable) continue;
    const Designator designator{variable->text(), variable, {}};
    const std::optional<offramp_action> action =
        actionOf(acc::getDataClause(clause).value_or(acc::DataClause::acc_create));
    procedure.declared.push_back(
        {designator, action ? VisibleClause::Mapped : VisibleClause::DevicePointer});
    Layout layout = layoutOf(emit, *variable);
    if (layout.isAssumedSize) layout.extents.clear();
    // A saved variable keeps its value between calls, on the device too, whatever the section.
    if ((action == OFFRAMP_CREATE || action == OFFRAMP_DEVICE_RESIDENT) && !layout.descriptor &&
        isSavedBy(procedure.function, *variable))
      saved.add(makeItem(emit, designator, layout, OFFRAMP_CREATE));
    narrowToSection(emit, clause, layout);
    if (action) site.add(makeItem(emit, designator, layout, *action));
  }
  if (!saved.items.empty()) saved.call(emit, marker::directive);
  const Value scope = emit.local(emit.getI64Type());
  emit.store(emit.word(site.call(emit, marker::dataBegin)), scope);
  for (Operation *exit : enter->getUsers()) {
    Emitter end(exit);
    end.call(marker::dataEnd, {}, end.pointer(scope));
  }
}

void mapElements(Emitter &emit, func::FuncOp function, const Designator &designator,
                 const Layout &layout, bool isAllocation) {
  Site site(isAllocation ? OFFRAMP_ENTER_DATA : OFFRAMP_EXIT_DATA, placeOf(emit.location),
            nameOf(function));
  if (!isAllocation) site.description.flags = OFFRAMP_SITE_FINALIZE;
  site.add(makeItem(emit, designator, layout, isAllocation ? OFFRAMP_CREATE : OFFRAMP_DELETE));
  site.call(emit, marker::directive);
}

/// The allocatable or pointer whose descriptor a call to Flang's runtime takes.
std::optional<Variable> ownerOf(Value descriptor) {
  while (auto conversion = descriptor.getDefiningOp<fir::ConvertOp>())
    descriptor = conversion.getValue();
  return fir::isBoxAddress(descriptor.getType()) ? variableOf(descriptor) : std::nullopt;
}

/// `move_alloc` frees the old elements, and the new ones keep any mapping that they have.
void mapMove(Unit &unit, func::FuncOp function, fir::CallOp move) {
  const std::optional<Variable> variable = ownerOf(move.getArgs().front());
  if (!variable || !isDeclared(unit, *variable)) return;
  const Designator designator{variable->text(), variable, {}};
  Emitter emit(move);
  mapElements(emit, function, designator, layoutOf(emit, *variable), false);
  emit.setInsertionPointAfter(move);
  Site site(OFFRAMP_ENTER_DATA, placeOf(emit.location), nameOf(function));
  site.add(makeItem(emit, designator, layoutOf(emit, *variable), OFFRAMP_ATTACH));
  site.call(emit, marker::directive);
}

/// `operation` stores an allocatable's descriptor, or is the call to Flang's runtime that does.
void mapAllocation(Procedure &procedure, Operation *operation, bool isAllocation) {
  const std::optional<Variable> variable =
      ownerOf(operation->getOperand(isa<fir::StoreOp>(operation) ? 1 : 0));
  if (!variable) return;
  Operation *point = isAllocation ? operation->getNextNode() : operation;
  if (!isAllocation && isa<fir::StoreOp>(operation))
    while (point->getPrevNode() && !isa<fir::FreeMemOp>(point)) point = point->getPrevNode();
  Emitter emit(point);
  emit.location = operation->getLoc();
  mapElements(emit, procedure.function, {variable->text(), variable, {}}, layoutOf(emit, *variable),
              isAllocation);
}

bool isOpenAcc(Operation *operation) {
  return isa_and_nonnull<acc::OpenACCDialect>(operation->getDialect());
}

void declareGlobal(Unit &unit, Emitter &emit, acc::GlobalConstructorOp constructor) {
  constructor.walk([&](fir::AddrOfOp address) {
    auto global = emit.getModule().lookupSymbol<fir::GlobalOp>(address.getSymbol());
    const auto clause = global->getAttrOfType<acc::DeclareAttr>(acc::getDeclareAttrName());
    Site site(OFFRAMP_DECLARE, placeOf(constructor.getLoc()), "");
    const offramp_action action =
        clause ? actionOf(clause.getDataClause().getValue()).value_or(OFFRAMP_LINK)
               : OFFRAMP_CREATE;
    if (action == OFFRAMP_COPY || action == OFFRAMP_COPYOUT)
      unit.diagnostics.error(placeOf(constructor.getLoc()),
                             "'declare' cannot copy a common block back at each return; name its "
                             "members, or use a 'data' construct");
    site.add({{fir::NameUniquer::deconstruct(global.getSymName()).second.name, action,
               scalarTypeOf(fir::unwrapSequenceType(global.getType()))},
              {},
              {emit.pointer(emit.clone(*address)->getResult(0)),
               emit.word(static_cast<int64_t>(emit.sizeOf(global.getType()))), emit.null()}});
    site.call(emit, marker::declare);
  });
}

} // namespace

void findRoutines(Unit &unit) {
  for (const RoutineDirective &directive : unit.source.routines) {
    RoutineDescription routine;
    for (const Level level : {Level::Vector, Level::Worker, Level::Gang})
      if (llvm::any_of(directive.clauses,
                       [&](const Clause &each) { return each.name == spelling(level); }))
        routine.level = level;
    for (const std::string &type : directive.deviceTypes())
      if (directive.find("bind", type) != directive.find("bind"))
        unit.diagnostics.error(
            directive.place,
            "all device types share their code, so 'bind' cannot follow 'device_type'");
    if (const Clause *bind = directive.find("bind"))
      routine.bind = boundSymbol(unit, bind->modifiers.front());
    if (const Clause *names = directive.find("routine")) {
      for (const std::string &name : names->modifiers)
        for (const func::FuncOp function : proceduresNamed(unit, name))
          unit.routines[function] = routine;
    } else if (const func::FuncOp function = procedureAround(unit, directive.statement)) {
      unit.routines[function] = routine;
    } else {
      unit.diagnostics.error(directive.place,
                             "outside a procedure, 'routine' needs the name of one");
    }
  }
}

void lowerDeclares(Procedure &procedure) {
  SmallVector<Operation *> operations;
  procedure.function.walk([&](Operation *operation) {
    if (isOpenAcc(operation) || operation->hasAttr(acc::getDeclareActionAttrName()))
      operations.push_back(operation);
  });
  // One that holds a compute construct can run only on the host.
  const bool isRoutine = procedure.unit.routines.contains(procedure.function) &&
                         llvm::none_of(llvm::make_first_range(procedure.calls), [&](size_t index) {
                           return procedure.unit.source.constructs[index].isCompute();
                         });
  for (Operation *operation : operations) {
    // All that a routine reaches is on the device already.
    if (auto enter = dyn_cast<acc::DeclareEnterOp>(operation); enter && !isRoutine)
      beginDeclared(procedure, enter);
    const auto action = dyn_cast_or_null<acc::DeclareActionAttr>(
        operation->removeAttr(acc::getDeclareActionAttrName()));
    if (action && isa<fir::StoreOp, fir::CallOp>(operation))
      mapAllocation(procedure, operation, action.getPostAlloc() != nullptr);
  }
  for (Operation *operation : llvm::reverse(operations))
    if (isOpenAcc(operation)) operation->erase();
  procedure.unit.declared[procedure.function] = procedure.declared;
  if (const func::FuncOp host = hostOf(procedure.function))
    for (const auto &[named, kind] : procedure.unit.declared[host])
      if (const hlfir::DeclareOp own = declarationIn(procedure.function, named.variable->root))
        procedure.declared.push_back({{named.text, Variable{own}, {}}, kind});
}

bool isDeclared(const Unit &unit, const Variable &variable) {
  if (!variable.components.empty()) return false;
  // Flang marks a common block as a whole. With `copyin`, a procedure expects the host's scalars.
  if (const StringRef symbol = variable.global(); variable.root.getStorage() && !symbol.empty())
    if (const auto clause = SymbolTable::lookupSymbolIn(unit.module, symbol)
                                ->getAttrOfType<acc::DeclareAttr>(acc::getDeclareAttrName()))
      return actionOf(clause.getDataClause().getValue()) != OFFRAMP_COPYIN;
  const auto name = fir::NameUniquer::deconstruct(variable.root.getUniqName()).second;
  return !name.modules.empty() && name.procs.empty() &&
         unit.context.declared.contains(name.modules.back() + "%" + name.name);
}

void mapReallocations(Unit &unit, func::FuncOp function) {
  function.walk([&](fir::CallOp call) {
    if (call.getCallee() && call.getCallee()->getRootReference() == "_FortranAMoveAlloc")
      mapMove(unit, function, call);
  });
  SmallVector<std::pair<hlfir::AssignOp, Variable>> assignments;
  function.walk([&](hlfir::AssignOp assignment) {
    const std::optional<Variable> variable =
        assignment.isAllocatableAssignment() ? variableOf(assignment.getLhs()) : std::nullopt;
    if (variable && isDeclared(unit, *variable)) assignments.emplace_back(assignment, *variable);
  });
  for (const auto &[assignment, variable] : assignments) {
    Emitter emit(assignment);
    const Layout before = layoutOf(emit, variable);
    emit.setInsertionPointAfter(assignment);
    const Layout after = layoutOf(emit, variable);
    const auto differ = [&](Value a, Value b) {
      return emit.compare(arith::CmpIPredicate::ne, emit.word(a), emit.word(b));
    };
    Value isNew = differ(before.address, after.address);
    for (const auto [old, extent] : llvm::zip(before.extents, after.extents))
      isNew = emit.make<arith::OrIOp>(isNew, differ(old, extent));
    const Designator designator{variable.text(), variable, {}};
    emit.ifThen(isNew, [&] {
      mapElements(emit, function, designator, before, false);
      mapElements(emit, function, designator, after, true);
    });
  }
}

void defineConstructor(Unit &unit) {
  OpBuilder builder = OpBuilder::atBlockEnd(unit.module.getBody());
  MLIRContext *context = builder.getContext();
  const Location location = unit.module.getLoc();
  auto constructor = LLVM::LLVMFuncOp::create(
      builder, location, "offramp_start_file",
      LLVM::LLVMFunctionType::get(LLVM::LLVMVoidType::get(context), {}), LLVM::Linkage::Internal);
  // Ahead of the program's own constructors, which may already run regions.
  LLVM::GlobalCtorsOp::create(
      builder, location, builder.getArrayAttr(SymbolRefAttr::get(constructor)),
      builder.getI32ArrayAttr(101), builder.getArrayAttr(LLVM::ZeroAttr::get(context)));
  builder.setInsertionPointToStart(constructor.addEntryBlock(builder));
  Emitter emit(LLVM::ReturnOp::create(builder, location, ValueRange()));

  ModuleDescription description{unit.settings.options, {}};
  Values functions;
  for (auto [operation, routine] : unit.routines) {
    auto function = cast<func::FuncOp>(operation);
    functions.push_back(emit.pointer(emit.make<fir::AddrOfOp>(
        function.getFunctionType(), emit.getSymbolRefAttr(function.getName()))));
    routine.operand = functions.size();
    description.routines.push_back(routine);
  }
  emit.call(marker::module, {}, emit.describe(description), functions);
  if (unit.settings.defaultDevice != acc_device_none)
    emit.call("offramp_prefer_device_type", {},
              emit.createIntegerConstant(location, emit.getI32Type(), unit.settings.defaultDevice));
  if (unit.settings.options.vendorHabits && !unit.source.text.empty())
    emit.call("offramp_read_uploads_early", {}, {});

  for (Operation &operation : llvm::make_early_inc_range(*unit.module.getBody())) {
    if (auto global = dyn_cast<acc::GlobalConstructorOp>(operation))
      declareGlobal(unit, emit, global);
    if (isOpenAcc(&operation)) operation.erase();
  }
}

} // namespace offramp::flang
