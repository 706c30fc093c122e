#include "frontend/flang/lowering/outlining.h"

#include "frontend/flang/lowering/data_attributes.h"
#include "frontend/flang/lowering/extents.h"

#include <flang/Optimizer/Builder/Runtime/Derived.h>

#include <llvm/Support/FormatVariadic.h>

using namespace mlir;

namespace offramp::flang {
namespace {

/// One of a region's bodies, with the arguments and the host's slots that go with it.
class Body {
public:
  Body(func::FuncOp function, Emitter &host)
      : function(function), host(host), emit(&function.front().back()) {}

  /// Returns the slot as the body sees it.
  Value pass(const RegionArgument &argument, Value address) {
    const LLVM::GEPArg position(static_cast<int32_t>(slots.size()));
    arguments.push_back(argument);
    slots.push_back(host.pointer(address));
    const Type pointer = emit.pointerType();
    return emit.make<LLVM::LoadOp>(
        pointer,
        emit.make<LLVM::GEPOp>(pointer, pointer, function.getArgument(0), ArrayRef(position)));
  }

  Value passValue(Value value, const std::string &text) {
    const Type type = value.getType();
    if (auto constant = value.getDefiningOp<arith::ConstantOp>())
      return emit.clone(*constant)->getResult(0);
    for (const auto &[outside, inside] : passed)
      if (isSameNumber(outside, value)) return inside;
    const Type stored = isa<LLVM::LLVMPointerType>(type) || type.isIndex() || type.isInteger(1)
                            ? host.getI64Type()
                            : type;
    const Value copy = host.local(stored);
    host.store(host.convert(stored, value), copy);
    const Value slot = pass({text, OFFRAMP_ARGUMENT_VALUE, host.sizeOf(stored)}, copy);
    return passed[value] =
               emit.convert(type, emit.load(emit.convert(fir::ReferenceType::get(stored), slot)));
  }

  Value passVariable(const Capture &capture, bool hasStrides) {
    const RegionArgument &argument = capture.argument;
    Layout layout = capture.layout;
    if (argument.kind == OFFRAMP_ARGUMENT_DEVICEPTR) {
      const Value copy = host.local(host.getI64Type());
      host.store(host.word(layout.address), copy);
      layout.address = emit.make<LLVM::LoadOp>(emit.pointerType(), pass(argument, copy));
    } else if (layout.mayBeNull && argument.kind != OFFRAMP_ARGUMENT_OBJECT) {
      layout.address = pass(argument, host.select(host.isNull(layout.address),
                                                  host.zeros(argument.size), layout.address));
    } else {
      layout.address = pass(argument, layout.address);
    }
    const Type type = Variable{capture.declaration}.type();
    if (fir::isa_box_type(fir::unwrapRefType(type))) {
      for (auto [dimension, bound, extent] : llvm::enumerate(layout.lower, layout.extents)) {
        const std::string operands = llvm::formatv("({0}, {1})", argument.text, dimension + 1);
        bound = passValue(bound, "lbound" + operands);
        extent = passValue(extent, "size" + operands);
      }
      layout.isContiguous |= !hasStrides;
      if (!layout.isContiguous)
        for (Value &stride : layout.strides)
          stride = passValue(stride, "a stride of " + argument.text);
      if (fir::hasDynamicSize(layout.element))
        layout.elementBytes = passValue(layout.elementBytes, "len(" + argument.text + ")");
    }
    return storageAt(emit, type, layout);
  }

  func::FuncOp function;
  Emitter &host;
  Emitter emit;
  std::vector<RegionArgument> arguments;
  Values slots;

private:
  llvm::MapVector<Value, Value> passed;
};

class Outliner {
public:
  Outliner(Procedure &procedure, ComputeRegion &region, std::vector<Capture> captures)
      : procedure(procedure), region(region), captures(std::move(captures)),
        host(region.calls.begin) {}

  void run() {
    for (Capture &capture : captures) addImplicitItems(procedure, region, capture);
    shareExtents(host, region.calls.span(), captures);
    inner = define("region", {});
    procedure.unit.regions.push_back(inner);
    inner.front().back().erase();
    if (Block *last = region.calls.span().moveInto(inner.getBody())) {
      OpBuilder end = OpBuilder::atBlockEnd(last);
      func::ReturnOp::create(end, host.location);
    }
    redirectOperands();
    inner.setFunctionType(host.getFunctionType(inner.front().getArgumentTypes(), {}));
    for (const auto [position, parameter] : llvm::enumerate(parameters))
      if (parameter.capture && parameter.capture->mayAlias)
        inner.setArgAttr(position, fir::getTargetAttrName(), host.getUnitAttr());

    if (asksForDynamicType())
      llvm::for_each(captures, [&](const Capture &each) { requireDeclaredType(each); });
    Value isContiguous;
    for (const Capture &capture : captures)
      if (!capture.layout.isContiguous) {
        const Value own = capture.layout.testContiguous(host);
        isContiguous = isContiguous ? host.make<arith::AndIOp>(isContiguous, own) : own;
      }
    const DeepScope deep(procedure.unit, host, region.site, region.onDevice);
    if (isContiguous)
      host.genIfThenElse(host.location, isContiguous)
          .genThen([&] { launch(false); })
          .genElse([&] { launch(true); })
          .end();
    else
      launch(false);
    deep.end(host);
  }

private:
  /// A variable, or else a number that the host has worked out.
  struct Parameter {
    const Capture *capture;
    Value number;
  };

  func::FuncOp define(StringRef role, TypeRange types) {
    const std::string name =
        llvm::formatv("_QQofframp.{0}.{1}", role, procedure.unit.functionCount++);
    func::FuncOp function =
        host.createFunction(host.location, name, host.getFunctionType(types, {}));
    fir::factory::setInternalLinkage(function);
    OpBuilder builder = OpBuilder::atBlockEnd(function.addEntryBlock());
    func::ReturnOp::create(builder, host.location);
    return function;
  }

  /// Whether the region, or something that it calls, may.
  bool asksForDynamicType() {
    llvm::SetVector<Operation *> functions;
    functions.insert(inner);
    bool asks = false;
    for (size_t next = 0; next < functions.size(); ++next)
      functions[next]->walk([&](Operation *operation) {
        asks |= isa<fir::DispatchOp, fir::SelectTypeOp>(operation);
        auto call = dyn_cast<fir::CallOp>(operation);
        if (!call || !call.getCallee() ||
            llvm::none_of(call.getArgs().getTypes(), fir::isPolymorphicType))
          return;
        auto callee = procedure.unit.module.lookupSymbol<func::FuncOp>(*call.getCallee());
        asks |= !callee || callee.isDeclaration();
        if (callee) functions.insert(callee);
      });
    return asks;
  }

  /// The region's descriptors have the declared type, so that its type-bound calls are direct.
  void requireDeclaredType(const Capture &capture) {
    const Variable variable{capture.declaration};
    if (!fir::isPolymorphicType(variable.type()) || !capture.isPassedOn) return;
    const Value actual = hlfir::derefPointersAndAllocatables(
        host.location, host, hlfir::Entity(storageOf(host, variable)));
    const Type element = capture.layout.element;
    const Value declared = host.make<fir::EmboxOp>(
        fir::BoxType::get(element),
        host.createNullConstant(host.location, fir::ReferenceType::get(element)));
    const Value isFine =
        host.make<arith::OrIOp>(host.isNull(capture.layout.address),
                                fir::runtime::genSameTypeAs(host, host.location, actual, declared));
    host.failIf(host.make<arith::XOrIOp>(isFine, host.createBool(host.location, true)),
                "'" + capture.argument.text +
                    "' is of an extended type, but a compute construct can use only its declared "
                    "type; put the construct inside 'select type'");
  }

  void redirectOperands() {
    SmallVector<Operation *> operations;
    inner.getBody().walk([&](Operation *operation) { operations.push_back(operation); });
    Emitter emit(&inner.front().front());
    emit.location = host.location;
    scope = emit.make<fir::DummyScopeOp>();
    for (Operation *operation : operations) {
      for (OpOperand &operand : operation->getOpOperands())
        if (!inner.getBody().isAncestor(operand.get().getParentRegion())) redirect(emit, operand);
      // A local of a block construct is new in each iteration.
      auto local = dyn_cast<hlfir::DeclareOp>(operation);
      if (local && local.getMemref().getDefiningOp<fir::AllocaOp>() && isBlockLocal(local)) {
        Emitter here(local);
        here.call(marker::fresh, {}, here.pointer(local.getMemref()));
      }
    }
  }

  static bool isBlockLocal(hlfir::DeclareOp local) {
    auto storage = local.getMemref().getDefiningOp<fir::AllocaOp>();
    return storage.getUniqName() == local.getUniqName() && storage->hasOneUse();
  }

  void redirect(Emitter &emit, OpOperand &operand) {
    const Value outside = operand.get();
    auto declaration = outside.getDefiningOp<hlfir::DeclareOp>();
    operand.set(bring(emit, outside));
    // Inside it is always there, so that no loop has to test it.
    if (const Value isPresent = declaration ? presenceOf(declaration) : Value())
      keepPresence(operand, bring(emit, isPresent));
  }

  /// The value inside that stands for one of the host's.
  Value bring(Emitter &emit, Value outside) {
    if (const Value known = inside.lookupOrNull(outside)) return known;
    Operation *source = outside.getDefiningOp();
    const auto capture =
        llvm::find_if(captures, [&](const Capture &each) { return each.declaration == source; });
    if (capture != captures.end()) {
      declare(emit, *capture);
    } else if (fir::isa_trivial(outside.getType()) && !dependsOnlyOnConstants(outside)) {
      inside.map(outside, addParameter({nullptr, outside}, outside.getType()));
    } else if (source && source->getNumRegions() == 0 &&
               (isa<fir::AllocaOp, hlfir::DeclareOp>(source) || isMemoryEffectFree(source))) {
      for (const Value operand : source->getOperands()) bring(emit, operand);
      emit.clone(*source, inside);
    } else {
      procedure.unit.diagnostics.error(region.construct.place,
                                       "this region uses a procedure argument, or a temporary from "
                                       "outside it, which the device cannot reach");
      inside.map(outside, emit.make<fir::UndefOp>(outside.getType()).getResult());
    }
    return inside.lookup(outside);
  }

  static bool dependsOnlyOnConstants(Value value) {
    Operation *source = value.getDefiningOp();
    return source && source->getNumRegions() == 0 && isMemoryEffectFree(source) &&
           llvm::all_of(source->getOperands(), [](Value each) {
             return fir::isa_trivial(each.getType()) && dependsOnlyOnConstants(each);
           });
  }

  Value addParameter(Parameter parameter, Type type) {
    parameters.push_back(parameter);
    return inner.front().addArgument(type, host.location);
  }

  void declare(Emitter &emit, const Capture &capture) {
    hlfir::DeclareOp outside = capture.declaration;
    const Value shape = outside.getShape() ? bring(emit, outside.getShape()) : Value();
    const auto lengths =
        llvm::map_to_vector(outside.getTypeparams(), [&](Value each) { return bring(emit, each); });
    VariableFlag flags = outside.getFortranAttrs().value_or(VariableFlag::None) &
                         (VariableFlag::allocatable | VariableFlag::pointer |
                          VariableFlag::contiguous | VariableFlag::fortran_volatile);
    if (!capture.layout.isContiguous) flags = bitEnumClear(flags, VariableFlag::contiguous);
    if (capture.mayAlias && !has(outside, VariableFlag::pointer))
      flags = flags | VariableFlag::target;
    auto dummy = emit.make<hlfir::DeclareOp>(
        addParameter({&capture, {}}, outside.getMemref().getType()), outside.getUniqName(), shape,
        lengths, scope, Value(), 0, fir::FortranVariableFlagsAttr::get(emit.getContext(), flags));
    inside.map(outside.getResults(), dummy.getResults());
  }

  void launch(bool hasStrides) {
    Body body(define("body", host.pointerType()), host);
    Values actuals;
    for (const Parameter &parameter : parameters)
      actuals.push_back(parameter.capture ? body.passVariable(*parameter.capture, hasStrides)
                                          : body.passValue(parameter.number, "a bound"));
    body.emit.make<fir::CallOp>(inner, actuals);

    const auto count = static_cast<int64_t>(std::max<size_t>(body.slots.size(), 1));
    const Value slots =
        host.pointer(host.local(fir::SequenceType::get({count}, host.getI64Type())));
    for (const auto [index, slot] : llvm::enumerate(body.slots)) {
      const LLVM::GEPArg position(static_cast<int32_t>(index));
      host.make<LLVM::StoreOp>(slot, host.make<LLVM::GEPOp>(host.pointerType(), host.pointerType(),
                                                            slots, ArrayRef(position)));
    }
    SiteDescription &description = region.site.description;
    description.arguments = std::move(body.arguments);
    description.isRare = hasStrides;
    const Value address = host.make<fir::AddrOfOp>(body.function.getFunctionType(),
                                                   host.getSymbolRefAttr(body.function.getName()));
    region.site.call(host, marker::compute, {host.pointer(address), slots}, region.options);
  }

  Procedure &procedure;
  ComputeRegion &region;
  std::vector<Capture> captures;
  Emitter host;
  func::FuncOp inner;
  Value scope;
  IRMapping inside;
  SmallVector<Parameter> parameters;
};

} // namespace

void outlineRegions(Procedure &procedure, ArrayRef<std::unique_ptr<ComputeRegion>> regions) {
  // A `kernels` construct copies its scalars back, except those that `do` loops store.
  for (const auto &region : regions)
    region->calls.span().walk([&](Operation *write) {
      if (isa<fir::StoreOp>(write) ||
          (isa<hlfir::AssignOp>(write) && region->site.description.construct != OFFRAMP_KERNELS))
        procedure.passingWrites[write] = region->calls.end;
    });
  // Outlining hides what a region does with a variable, on which the other regions' choices depend.
  auto captures = llvm::map_to_vector(
      regions, [&](const auto &region) { return findCaptures(procedure, *region); });
  for (auto [region, own] : llvm::zip(regions, captures))
    Outliner(procedure, *region, std::move(own)).run();
}

} // namespace offramp::flang
