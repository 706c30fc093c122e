#include "frontend/flang/lowering/data_attributes.h"

#include "contract/stable_sort.h"
#include "frontend/flang/lowering/declarations.h"
#include "frontend/flang/lowering/elements.h"
#include "frontend/flang/lowering/host_association.h"

using namespace mlir;

namespace offramp::flang {
namespace {

bool isPlainScalar(const Variable &variable) {
  return isa<fir::ReferenceType, fir::PointerType>(variable.type()) &&
         fir::isa_trivial(fir::unwrapRefType(variable.type()));
}

const VisibleClause *findIn(ArrayRef<VisibleClause> clauses, const Variable &variable) {
  for (const VisibleClause &clause : llvm::reverse(clauses))
    if (clause.names(variable)) return &clause;
  return nullptr;
}

const VisibleClause *clauseFor(const ComputeRegion &region, const Variable &variable) {
  const VisibleClause *own = findIn(region.site.clauses, variable);
  return own ? own : findIn(region.visible, variable);
}

/// The one item of the construct itself that holds the variable.
int32_t ownItem(const Site &site, const Variable &variable) {
  int32_t found = OFFRAMP_NO_ITEM;
  for (const auto [index, item] : llvm::enumerate(site.items)) {
    if (item.designator.variable != variable || item.description.action == OFFRAMP_ATTACH) continue;
    if (found != OFFRAMP_NO_ITEM) return OFFRAMP_NO_ITEM;
    found = static_cast<int32_t>(index);
  }
  return found;
}

bool isAssociateName(hlfir::DeclareOp name) {
  Operation *source = name.getMemref().getDefiningOp();
  while (
      isa_and_nonnull<fir::EmboxOp, fir::ReboxOp, fir::ConvertOp, fir::BoxAddrOp, fir::UnboxCharOp>(
          source))
    source = source->getOperand(0).getDefiningOp();
  if (isa_and_nonnull<fir::LoadOp>(source)) source = source->getOperand(0).getDefiningOp();
  return isa_and_nonnull<hlfir::DeclareOp, hlfir::DesignateOp>(source);
}

/// The variable of the source that the capture is, or is a part of.
const Variable &originOf(const Capture &capture) {
  return capture.array ? *capture.array : capture.variable;
}

bool holdsObjects(const Capture &capture) {
  return fir::isa_derived(hlfir::getFortranElementType(capture.variable.type()));
}

class CaptureFinder {
public:
  CaptureFinder(Procedure &procedure, ComputeRegion &region)
      : unit(procedure.unit), procedure(procedure), region(region), span(region.calls.span()),
        elements(region.calls.begin, span, [this](const Variable &each) { return isFixed(each); }) {
  }

  std::vector<Capture> run() {
    span.walk([&](Operation *operation) {
      for (OpOperand &operand : operation->getOpOperands())
        operand.set(sink(operand.get(), operation));
      auto call = dyn_cast<fir::CallOp>(operation);
      hasCalls |= isa<fir::DispatchOp>(operation) ||
                  (call && (!call.getCallee() ||
                            call.getCallee()->getRootReference().getValue().starts_with("_Q")));
    });
    span.walk([&](Operation *operation) { promoteFromElement(operation); });
    promoteComponents();
    llvm::SetVector<Operation *> named;
    span.walk([&](Operation *operation) {
      for (const Value operand : operation->getOperands())
        if (auto root = operand.getDefiningOp<hlfir::DeclareOp>();
            root && !span.contains(root) && !isConstant(root))
          named.insert(root);
    });
    std::vector<Capture> captures;
    for (Operation *each : named) {
      const auto declaration = cast<hlfir::DeclareOp>(each);
      const auto found = promoted.find(each);
      captures.push_back(
          {declaration, found == promoted.end() ? Variable{declaration} : found->second});
      Capture &capture = captures.back();
      if (const auto array = arrays.find(capture.variable.root); array != arrays.end())
        capture.array = array->second;
      capture.isPassedOn =
          llvm::any_of(usesOf({declaration}, span), [](OpOperand *use) { return passesOn(*use); });
    }
    for (Capture &capture : captures) describe(capture, captures);
    return captures;
  }

private:
  /// Works a designator out again inside the region, so that the region names only variables.
  Value sink(Value value, Operation *user) {
    Operation *source = value.getDefiningOp();
    const bool isPart =
        isa_and_nonnull<hlfir::DesignateOp, fir::BoxAddrOp, fir::EmboxOp, fir::ReboxOp,
                        fir::ConvertOp, fir::EmboxCharOp>(source) ||

        (isa_and_nonnull<fir::LoadOp>(source) && fir::isa_box_type(value.getType()));
    if (!isPart || fir::isa_trivial(value.getType()) || span.contains(source)) return value;
    Operation *copy = OpBuilder(user).clone(*source);
    for (OpOperand &operand : copy->getOpOperands()) operand.set(sink(operand.get(), copy));
    return copy->getResult(0);
  }

  static bool passesOn(OpOperand &use) {
    Operation *user = use.getOwner();
    if (isa<fir::LoadOp, fir::BoxAddrOp>(user)) return llvm::any_of(user->getUses(), passesOn);
    auto selection = dyn_cast<hlfir::DesignateOp>(user);
    return !selection || !selection.getComponent() ||
           (fir::isa_derived(hlfir::getFortranElementType(selection.getType())) &&
            llvm::any_of(user->getUses(), passesOn));
  }

  /// Whether a clause names some component of the object, other than a descriptor's target, and no
  /// clause names the object. Then the object as a whole may not be on the device.
  bool isSplit(const Variable &object) const {
    for (Variable around = object;; around = around.parent()) {
      if (clauseFor(region, around)) return false;
      if (around.components.empty() || fir::isBoxAddress(around.type())) break;
    }
    const auto namesPart = [&](const VisibleClause &clause) {
      std::optional<Variable> part = clause.designator.variable;
      // An associate name stands for its selector.
      if (part && part->components.empty()) part = variableOf(part->root.getMemref());
      for (; part && !part->components.empty() && !fir::isBoxAddress(part->type());
           part = part->parent())
        if (part->parent() == object) return true;
      return false;
    };
    return llvm::any_of(region.site.clauses, namesPart) || llvm::any_of(region.visible, namesPart);
  }

  bool isReassociated(const Variable &variable) const {
    return fir::isBoxAddress(variable.type()) &&
           llvm::any_of(usesOf(variable, span),
                        [](OpOperand *use) { return isa<fir::StoreOp>(use->getOwner()); });
  }

  /// Whether it is in the same place throughout the region, and the host knows where.
  bool canFind(const Variable &variable) const {
    if (span.contains(variable.root) || isConstant(variable.root)) return false;
    for (Variable around = variable;; around = around.parent()) {
      const VisibleClause *clause = clauseFor(region, around);
      const bool isOuter = around != variable;
      if (isReassociated(around) || (isOuter && llvm::is_contained(region.firstprivates, around)) ||
          (isOuter && clause && clause->kind == VisibleClause::DevicePointer))
        return false;
      if (around.components.empty()) break;
    }
    return true;
  }

  bool canPromote(const Variable &variable) const {
    return canFind(variable) &&
           (fir::isBoxAddress(variable.type()) ||
            llvm::is_contained(region.firstprivates, variable) || isSplit(variable.parent()));
  }

  bool isFixed(const Variable &scalar) const {
    return !span.contains(scalar.root) && !mayChange(scalar, span) &&
           !has(scalar.root, VariableFlag::target | VariableFlag::optional) &&
           !isInEquivalence(scalar.root) && !isAssociateName(scalar.root) &&
           !clauseFor(region, scalar) && !isDeclared(unit, scalar) &&
           !(isKernels() && isSetByRegion(scalar));
  }

  /// A `kernels` construct takes a scalar from the device, where another may have left its result.
  /// Only for a local variable are those all in sight.
  bool isSetByRegion(const Variable &scalar) const {
    hlfir::DeclareOp root = scalar.root;
    if (!root.getMemref().getDefiningOp<fir::AllocaOp>()) return true;
    return llvm::any_of(procedure.calls, [&](const auto &each) {
      const auto &[index, calls] = each;
      return calls.begin && unit.source.constructs[index].isCompute() &&
             llvm::any_of(usesOf(scalar, calls.span()), [](OpOperand *use) {
               return !isa<fir::LoadOp, fir::StoreOp>(use->getOwner());
             });
    });
  }

  /// The variable that `value` is, where an element that the host can find counts as one.
  std::optional<Variable> findOnHost(Value value) {
    value = holderOf(value);
    if (auto root = value.getDefiningOp<hlfir::DeclareOp>()) return Variable{root};
    auto selection = value.getDefiningOp<hlfir::DesignateOp>();
    std::optional<Variable> variable = selection ? findOnHost(selection.getMemref()) : std::nullopt;
    // An earlier region may have set a pointer inside an element.
    if (!variable || (variable->isPointer() && arrays.contains(variable->root)))
      return std::nullopt;
    if (selection.getComponent()) {
      if (hlfir::Entity(selection.getMemref()).isArray()) return std::nullopt;
      variable->components.push_back(selection.getComponentAttr());
    }
    if (selection.getIndices().empty()) return variable;
    const VisibleClause *clause = clauseFor(region, *variable);
    if (!canFind(*variable) || llvm::is_contained(region.firstprivates, *variable) ||
        (clause && clause->kind == VisibleClause::DevicePointer))
      return std::nullopt;
    const hlfir::DeclareOp element = elements.declare(*variable, selection);
    if (!element) return std::nullopt;
    const auto outer = arrays.find(variable->root);
    arrays.try_emplace(element, Variable(outer == arrays.end() ? *variable : outer->second));
    return Variable{element};
  }

  /// Makes an allocatable such as `x(k)%u` a variable of its own, as `s%u` is.
  void promoteFromElement(Operation *operation) {
    auto selection = dyn_cast<hlfir::DesignateOp>(operation);
    if (!selection || !fir::isBoxAddress(selection.getType())) return;
    const std::optional<Variable> component = findOnHost(selection);
    if (!component || !arrays.contains(component->root)) return;
    if (component->isPointer()) {
      if (!llvm::is_contained(region.elementPointers, *component))
        region.elementPointers.push_back(*component);
      return;
    }
    // The device's descriptor has the dynamic type, which the region's own would lack.
    if (fir::isPolymorphicType(selection.getType())) return;
    const auto known =
        llvm::find_if(promoted, [&](const auto &each) { return each.second == *component; });
    Emitter emit(region.calls.begin);
    hlfir::DeclareOp declaration =
        known != promoted.end() ? cast<hlfir::DeclareOp>(known->first)
                                : declareLike(emit, *component, storageOf(emit, *component), span);
    promoted[declaration] = *component;
    arrays.try_emplace(declaration, Variable(arrays.at(component->root)));
    selection.replaceAllUsesWith(declaration.getBase());
    eraseWithOperands(selection);
  }

  void promoteComponents() {
    std::vector<Variable> components;
    span.walk([&](Operation *operation) {
      auto selection = dyn_cast<hlfir::DesignateOp>(operation);
      if (!selection || !selection.getComponent()) return;
      const std::optional<Variable> variable = variableOf(selection);
      if (variable && !llvm::is_contained(components, *variable)) components.push_back(*variable);
    });
    llvm::erase_if(components, [&](const Variable &each) { return !canPromote(each); });
    stableSort(components, [](const Variable &a, const Variable &b) {
      return a.components.size() > b.components.size();
    });
    Emitter emit(region.calls.begin);
    for (const Variable &component : components) {
      if (selectionsOf(component, span).empty()) continue;
      const hlfir::DeclareOp declaration =
          declareLike(emit, component, storageOf(emit, component), span);
      rebind(component, declaration, span);
      promoted[declaration] = component;
    }
  }

  /// Fortran forbids other names for a dummy argument that changes, and for a local.
  bool mayAlias(const Capture &capture, ArrayRef<Capture> all) const {
    const Variable &variable = capture.variable;
    hlfir::DeclareOp root = originOf(capture).root;
    const auto isAssociated = [](const Capture &each) {
      return isAssociateName(originOf(each).root);
    };
    // The subscripts of two elements may be equal.
    const auto mayShareElement = [&](const Capture &other) {
      if (&other == &capture || originOf(other).root != root) return false;
      return (capture.array && holdsObjects(other)) || (other.array && holdsObjects(capture)) ||
             (capture.array && other.array &&
              other.variable.components.back() == variable.components.back());
    };
    hlfir::DeclareOp declaration = capture.declaration;
    return has(declaration, VariableFlag::target) || has(declaration, VariableFlag::pointer) ||
           isInEquivalence(root) ||
           (hasCalls && (!originOf(capture).global().empty() ||
                         has(root, VariableFlag::host_assoc | VariableFlag::internal_assoc))) ||
           llvm::any_of(all, isAssociated) || llvm::any_of(all, mayShareElement) ||
           llvm::any_of(all, [&](const Capture &other) {
             return &other != &capture && other.variable.root == root && other.isPassedOn &&
                    other.variable.components.size() < variable.components.size() &&
                    llvm::equal(
                        other.variable.components,
                        ArrayRef(variable.components).take_front(other.variable.components.size()));
           });
  }

  void describe(Capture &capture, ArrayRef<Capture> all) {
    const Variable &variable = capture.variable;
    RegionArgument &argument = capture.argument;
    argument.text = variable.text();
    argument.kind = OFFRAMP_ARGUMENT_OBJECT;
    argument.type = scalarTypeOf(hlfir::getFortranElementType(variable.type()));
    capture.mayAlias = mayAlias(capture, all);
    const VisibleClause *clause = clauseFor(region, variable);
    if (clause && clause->kind == VisibleClause::DevicePointer)
      argument.kind = OFFRAMP_ARGUMENT_DEVICEPTR;
    else if (isPlainScalar(variable))
      describeScalar(capture);
    const bool isAddress =
        argument.kind == OFFRAMP_ARGUMENT_OBJECT || argument.kind == OFFRAMP_ARGUMENT_DEVICEPTR;
    argument.isRestrict = isAddress && (!capture.mayAlias || unit.settings.safePointers);
    argument.isExposed = argument.kind == OFFRAMP_ARGUMENT_SCALAR && capture.mayAlias &&
                         (isKernels() || !llvm::is_contained(region.results, variable)) &&
                         !argument.onlyIfReduced;
    requireClauseIfAsked(capture);
  }

  bool isKernels() const { return region.site.description.construct == OFFRAMP_KERNELS; }

  void describeScalar(Capture &capture) {
    const Variable &variable = capture.variable;
    RegionArgument &argument = capture.argument;
    const Variable named{capture.declaration};
    argument.size = Emitter(region.calls.begin).sizeOf(fir::unwrapRefType(variable.type()));
    const bool isResult = llvm::is_contained(region.results, variable);
    const bool changes = mayChange(named, span);
    const bool isAtomic = llvm::is_contained(region.atomicTargets, variable);
    const bool followsHabits = unit.settings.options.vendorHabits;
    const bool isCopied = isKernels() || !variable.components.empty();
    const bool isLiveOut = changes && isLiveAfter(named, region.calls.end, procedure.passingWrites);
    const int32_t item = ownItem(region.site, variable);

    if (llvm::is_contained(region.firstprivates, variable)) {
      argument.kind = OFFRAMP_ARGUMENT_VALUE;
    } else if (item == OFFRAMP_NO_ITEM && isLoopVariable(named)) {
      argument.kind = OFFRAMP_ARGUMENT_VALUE;
      if (has(variable.root, VariableFlag::intent_out | VariableFlag::intent_inout) ||
          isReadAfter(named, region.calls.end, procedure.passingWrites))
        Diagnostics::warn(region.construct.place,
                          "the last value of '" + argument.text +
                              "' is lost, as the variable of a 'do' loop is private; name it in "
                              "a copy clause of this construct");
    } else if (findIn(region.visible, variable) || isDeclared(unit, variable)) {
      argument.isScalar = true;
    } else if (findIn(region.site.clauses, variable)) {
      const ItemDescription *own =
          item == OFFRAMP_NO_ITEM ? nullptr : &region.site.items[item].description;
      argument.isScalar =
          !own || own->flags != 0 || has(variable.root, VariableFlag::optional) ||
          !(changes ? isResult && own->action == OFFRAMP_COPY : own->action <= OFFRAMP_COPYIN);
      if (argument.isScalar) return;
      argument.kind = OFFRAMP_ARGUMENT_SCALAR;
      argument.item = item;
    } else if (isAtomic && (isCopied || followsHabits)) {
      argument.isScalar = true;
    } else if (isResult || (isCopied && (isLiveOut || !isConfined(named) || hasAsyncRegion()))) {
      argument.kind = OFFRAMP_ARGUMENT_SCALAR;
    } else if (isLiveOut && followsHabits) {
      argument.kind = OFFRAMP_ARGUMENT_SCALAR;
      argument.onlyIfReduced = true;
    } else {
      argument.kind = OFFRAMP_ARGUMENT_VALUE;
      if (isLiveOut && (isAtomic || accumulates(named)))
        Diagnostics::warn(region.construct.place,
                          "the host does not see this region's changes to '" + argument.text +
                              "', which is firstprivate; name it in a " +
                              (isAtomic ? "copy" : "reduction or copy") + " clause");
    }
  }

  /// A loop may have another variable of the same name. No loop sets its own by an assignment.
  bool isLoopVariable(const Variable &scalar) const {
    return region.construct.loopVariables.contains(scalar.text()) &&
           llvm::any_of(usesOf(scalar, span), [](OpOperand *use) {
             return !isa<fir::LoadOp, hlfir::AssignOp>(use->getOwner());
           });
  }

  /// Whether the region adds to the value that the scalar came with, or the like.
  bool accumulates(const Variable &scalar) const {
    const auto feedsItself = [&](OpOperand *use) {
      auto assignment = dyn_cast<hlfir::AssignOp>(use->getOwner());
      Operation *update = assignment ? assignment.getRhs().getDefiningOp() : nullptr;
      return !assignment || (update && llvm::any_of(update->getOperands(), [&](Value each) {
                               auto old = each.getDefiningOp<fir::LoadOp>();
                               return old && old.getMemref() == assignment.getLhs();
                             }));
    };
    const SmallVector<OpOperand *> uses = usesOf(scalar, span);
    return llvm::all_of(uses, feedsItself) &&
           llvm::any_of(uses, [](OpOperand *use) { return isa<hlfir::AssignOp>(use->getOwner()); });
  }

  /// Such a region may still be writing a scalar that no later one can then take from the host.
  bool hasAsyncRegion() const {
    return llvm::any_of(llvm::make_first_range(procedure.calls), [&](size_t index) {
      const Construct &construct = unit.source.constructs[index];
      return construct.isCompute() && llvm::any_of(construct.clauses, [](const Clause &each) {
               return each.name == "async";
             });
    });
  }

  /// NVIDIA's compiler asks for no clause on a scalar.
  void requireClauseIfAsked(const Capture &capture) const {
    const Variable &variable = capture.variable;
    const auto namesRoot = [&](const VisibleClause &clause) {
      return clause.names({variable.root}) ||
             (clause.designator.variable && clause.designator.variable->root == variable.root);
    };
    if (region.defaultClause != "none" || capture.array ||
        llvm::any_of(region.site.clauses, namesRoot) || llvm::any_of(region.visible, namesRoot) ||
        isDeclared(unit, {variable.root}) || llvm::is_contained(region.firstprivates, variable) ||
        llvm::is_contained(region.results, variable) ||
        region.construct.loopVariables.contains(capture.argument.text) ||
        (isPlainScalar(variable) && unit.settings.options.vendorHabits))
      return;
    unit.diagnostics.error(region.construct.place, "'" + capture.argument.text +
                                                       "' needs a data clause under default(none)");
  }

  Unit &unit;
  Procedure &procedure;
  ComputeRegion &region;
  const Span span;
  FixedElements elements;
  /// For each such element, and what is promoted from it: the outermost array.
  llvm::DenseMap<Operation *, Variable> arrays;
  bool hasCalls = false;
  llvm::DenseMap<Operation *, Variable> promoted;
};

/// An implicit copy of an object would otherwise hold the host's addresses.
void attachIfCopied(Emitter &emit, Site &site, const Variable &component) {
  Item item{
      {component.text(), OFFRAMP_ATTACH, OFFRAMP_TYPE_OTHER, OFFRAMP_ITEM_IMPLICIT, 0, 0, true},
      {},
      {emit.null(), emit.word(0), emit.pointer(storageOf(emit, component))}};
  site.add(std::move(item));
}

void attachComponents(Emitter &emit, Site &site, const Variable &object) {
  auto record = dyn_cast<fir::RecordType>(hlfir::getFortranElementOrSequenceType(object.type()));
  if (!record) return;
  for (const auto &[name, type] : record.getTypeList()) {
    Variable component = object;
    component.components.push_back(emit.getStringAttr(name));
    if (isa<fir::RecordType>(type)) attachComponents(emit, site, component);
    if (isa<fir::BaseBoxType>(type)) attachIfCopied(emit, site, component);
  }
}

} // namespace

bool isConstant(hlfir::DeclareOp declaration) {
  auto address = declaration.getMemref().getDefiningOp<fir::AddrOfOp>();
  return has(declaration, VariableFlag::parameter) ||
         (address && address.getSymbol().getRootReference().getValue().starts_with("_QQ"));
}

std::vector<Capture> findCaptures(Procedure &procedure, ComputeRegion &region) {
  std::vector<Capture> captures = CaptureFinder(procedure, region).run();
  Emitter emit(region.calls.begin);
  for (const Variable &pointer : region.elementPointers) attachIfCopied(emit, region.site, pointer);
  return captures;
}

void addImplicitItems(Procedure &procedure, ComputeRegion &region, Capture &capture) {
  Emitter emit(region.calls.begin);
  const Variable &variable = capture.variable;
  RegionArgument &argument = capture.argument;
  Layout &layout = capture.layout = layoutOf(emit, Variable{capture.declaration});
  layout.descriptor = {};
  if (argument.kind != OFFRAMP_ARGUMENT_OBJECT) return;
  const Type whole = fir::unwrapRefType(variable.type());
  if (!layout.mayBeNull && !fir::isa_box_type(whole) && !fir::hasDynamicSize(whole))
    argument.size = emit.sizeOf(whole);

  const Designator designator{argument.text, variable, {}};
  if (llvm::is_contained(region.firstprivates, variable) && !variable.isPointer()) {
    argument.item = region.site.add(makeItem(emit, designator, layout, OFFRAMP_FIRSTPRIVATE));
    return;
  }
  argument.item = ownItem(region.site, variable);
  if (argument.item != OFFRAMP_NO_ITEM || layout.isAssumedSize) return;

  const VisibleClause *clause = clauseFor(region, variable);
  const bool isNamed = clause || isDeclared(procedure.unit, variable);
  // For `x(k)%u`, a program may mean only that `x` is present, and never reach an absent `u`.
  const bool mustBePresent = region.defaultClause == "present" && !isNamed && !capture.array &&
                             !isPlainScalar(variable) &&
                             !llvm::is_contained(region.results, variable);
  Item item = clause && clause->kind == VisibleClause::NoCreate
                  ? makeItem(emit, designator, layout, OFFRAMP_NO_CREATE)
                  : makeItem(emit, designator, layout,
                             mustBePresent ? OFFRAMP_PRESENT : OFFRAMP_COPY, OFFRAMP_ITEM_IMPLICIT);
  item.description.isQuiet = isNamed;
  region.site.items.push_back(std::move(item));
  argument.item = static_cast<int32_t>(region.site.items.size() - 1);
  if (!isNamed && capture.isPassedOn) attachComponents(emit, region.site, variable);
}

} // namespace offramp::flang
