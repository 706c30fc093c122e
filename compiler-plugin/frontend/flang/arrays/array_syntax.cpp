#include "frontend/flang/arrays/array_syntax.h"

#include "frontend/flang/arrays/constructors.h"
#include "frontend/flang/arrays/forall.h"
#include "frontend/flang/arrays/intrinsics.h"
#include "frontend/flang/hlfir/layout.h"

#include <flang/Optimizer/Analysis/AliasAnalysis.h>
#include <flang/Optimizer/HLFIR/Passes.h>
#include <mlir/Pass/PassManager.h>
#include <mlir/Transforms/Passes.h>

using namespace mlir;

namespace offramp::flang {
namespace {

/// A temporary of a constant size up to this is a local, which can end up in registers.
constexpr uint64_t largestLocalTemporary = 4096;

template <class Op>
void forEach(ArrayRef<Operation *> functions, llvm::function_ref<void(Op)> visit) {
  SmallVector<Op> found;
  for (Operation *function : functions) function->walk([&](Op each) { found.push_back(each); });
  llvm::for_each(found, visit);
}

bool isPlainData(Type element) {
  return !fir::isRecordWithAllocatableMember(element) && !isa<NoneType>(element);
}

bool mayOverlap(Value a, Value b) { return !fir::AliasAnalysis().alias(a, b).isNo(); }

/// An allocatable keeps its shape on the device. A variable on the right becomes an expression, for
/// which Flang makes a temporary: for numbers only if the two sides may overlap, and else always.
void prepareAssignment(hlfir::AssignOp assignment) {
  Emitter emit(assignment);
  hlfir::Entity left(assignment.getLhs()), right(assignment.getRhs());
  if (assignment.isAllocatableAssignment() &&
      assignment->getParentOfType<func::FuncOp>().getName().starts_with("_QQofframp")) {
    assignment.getLhsMutable().set(
        left = hlfir::derefPointersAndAllocatables(emit.location, emit, left));
    assignment.setRealloc(false);
    assignment.setKeepLhsLengthIfRealloc(false);
  }
  const Type type = right.getFortranElementType();
  if (!right.isArray() || !right.isVariable() || !isPlainData(type)) return;
  right = hlfir::derefPointersAndAllocatables(emit.location, emit, right);
  if (!fir::isa_trivial(type) &&
      (assignment.isTemporaryLHS() || left.isPolymorphic() || !mayOverlap(left, right)))
    return;
  Values lengths;
  if (right.isCharacter()) hlfir::genLengthParameters(emit.location, emit, right, lengths);
  const auto element = [&](Location location, fir::FirOpBuilder &builder, ValueRange indices) {
    return hlfir::loadElementAt(location, builder, right, indices);
  };
  const Value value =
      hlfir::genElementalOp(emit.location, emit, type, hlfir::genShape(emit.location, emit, right),
                            lengths, element, true);
  assignment.getRhsMutable().set(value);
  emit.setInsertionPointAfter(assignment);
  emit.make<hlfir::DestroyOp>(value);
}

/// Whether an assignment of the type calls no procedure of the user's, for any of its parts.
bool isCopiedBitwise(ModuleOp module, Type type, bool isComponent = false) {
  auto record = dyn_cast<fir::RecordType>(fir::unwrapSequenceType(type));
  if (!record) return !fir::isAllocatableType(type);
  auto facts = module.lookupSymbol<fir::TypeInfoOp>(record.getName());
  // A component's binding may be a defined assignment.
  return facts && facts.getNoFinal() && (!isComponent || facts.getDispatchTable().empty()) &&
         llvm::all_of(llvm::make_second_range(record.getTypeList()),
                      [&](Type field) { return isCopiedBitwise(module, field, true); });
}

/// Flang calls its runtime to assign an object that holds another.
void inlineObjectAssignment(hlfir::AssignOp assignment) {
  const hlfir::Entity left(assignment.getLhs()), right(assignment.getRhs());
  const Type type = left.getFortranElementType();
  if (left.isArray() || !isa<fir::RecordType>(type) || assignment.isAllocatableAssignment() ||
      left.isPolymorphic() || !right.isVariable() || right.getFortranElementType() != type ||
      !isCopiedBitwise(assignment->getParentOfType<ModuleOp>(), type))
    return;
  Emitter emit(assignment);
  const auto addressOf = [&](hlfir::Entity object) {
    return emit.convert(fir::ReferenceType::get(type),
                        hlfir::genVariableRawAddress(emit.location, emit, object));
  };
  emit.make<fir::CopyOp>(addressOf(right), addressOf(left), false);
  assignment.erase();
}

void fill(Emitter &emit, hlfir::Entity array, hlfir::Entity scalar) {
  scalar = hlfir::loadTrivialScalar(emit.location, emit, scalar);
  // An object can only be a whole element, which then keeps its value. A text can be part of one.
  if (scalar.isCharacter() && mayOverlap(array, scalar)) {
    const hlfir::Entity copy = hlfir::createStackTempFromMold(emit.location, emit, scalar);
    emit.make<hlfir::AssignOp>(std::exchange(scalar, copy), copy);
  }
  const hlfir::LoopNest nest = hlfir::genLoopNest(
      emit.location, emit, hlfir::genExtentsVector(emit.location, emit, array), true);
  emit.setInsertionPointToStart(nest.body);
  emit.make<hlfir::AssignOp>(scalar,
                             hlfir::getElementAt(emit.location, emit, array, nest.oneBasedIndices));
}

/// By now an array on the right is a temporary wherever it could overlap the left.
void inlineAssignment(hlfir::AssignOp assignment) {
  const hlfir::Entity left(assignment.getLhs()), right(assignment.getRhs());
  if (!left.isArray() || assignment.isAllocatableAssignment() || left.isPolymorphic() ||
      !isPlainData(left.getFortranElementType()))
    return;
  Emitter emit(assignment);
  if (right.isArray())
    hlfir::genNoAliasArrayAssignment(emit.location, emit, right, left);
  else
    fill(emit, left, right);
  assignment.erase();
}

/// An array like `actual`, with no gaps.
hlfir::Entity packedAt(Emitter &emit, Value actual, Value address) {
  Layout packed = layoutOf(emit, actual);
  packed.makeContiguous(emit);
  packed.address = address;
  packed.lower.assign(packed.lower.size(), emit.index(1));
  return hlfir::Entity(storageAt(emit, actual.getType(), packed));
}

/// An argument that may have gaps, for a dummy that must not.
void inlineCopyIn(hlfir::CopyInOp copy) {
  const hlfir::Entity actual(copy.getVar());
  if (copy.getVarIsPresent() || !isPlainData(actual.getFortranElementType()) ||
      actual.isPolymorphic() || actual.isAssumedRank())
    return;
  Emitter emit(copy);
  const Layout layout = layoutOf(emit, actual);
  const Value hasGaps =
      emit.make<arith::XOrIOp>(layout.testContiguous(emit), emit.createBool(emit.location, true));
  const Value bytes = emit.word(emit.multiply(layout.count(emit), layout.elementBytes));
  const Type reference = fir::ReferenceType::get(layout.element);
  const Value address = emit.pointer(
      emit.genIfOp(emit.location, reference, hasGaps, true)
          .genThen([&] {
            const Value temporary = emit.call(marker::temporary, emit.pointerType(), bytes);
            hlfir::genNoAliasArrayAssignment(emit.location, emit, actual,
                                             packedAt(emit, actual, temporary));
            emit.make<fir::ResultOp>(emit.convert(reference, temporary));
          })
          .genElse([&] { emit.make<fir::ResultOp>(emit.convert(reference, layout.address)); })
          .getResults()[0]);
  // An optional argument is packed under a test, and unpacked outside it.
  const Type pointer = fir::HeapType::get(layout.element);
  const Value held = emit.local(pointer);
  emit.store(emit.convert(pointer, address), held);
  for (Operation *user : llvm::to_vector(copy.getTempBox().getUsers()))
    if (auto back = dyn_cast<hlfir::CopyOutOp>(user)) {
      Emitter after(back);
      after.ifThen(back.getWasCopied(), [&] {
        const Value temporary = after.pointer(after.load(held));
        if (const Value target = back.getVar())
          hlfir::genNoAliasArrayAssignment(
              after.location, after, packedAt(after, target, temporary), hlfir::Entity(target));
        after.call(marker::release, {}, temporary);
      });
      back.erase();
    }
  copy->replaceAllUsesWith(Values{packedAt(emit, actual, address), hasGaps});
  copy.erase();
}

void findFrees(Value address, SmallVectorImpl<fir::FreeMemOp> &frees) {
  for (Operation *user : address.getUsers())
    if (auto release = dyn_cast<fir::FreeMemOp>(user))
      frees.push_back(release);
    else if (isa<fir::ConvertOp, fir::DeclareOp, fir::EmboxOp, fir::BoxAddrOp, fir::ReboxOp>(user))
      findFrees(user->getResult(0), frees);
}

void replaceHeapTemporary(fir::AllocMemOp allocation) {
  SmallVector<fir::FreeMemOp> frees;
  findFrees(allocation, frees);
  const Type type = allocation.getInType();
  Type element = fir::unwrapSequenceType(type);
  if (allocation->hasAttr(fir::MustBeHeapAttr::getAttrName()) || frees.empty() ||
      (fir::hasDynamicSize(element) && !fir::isa_char(element)))
    return;

  Emitter emit(allocation);
  Value bytes = emit.index(1);
  if (fir::hasDynamicSize(element)) {
    bytes = emit.convert(emit.getIndexType(), allocation.getTypeparams().front());
    element = fir::CharacterType::getSingleton(emit.getContext(),
                                               cast<fir::CharacterType>(element).getFKind());
  }
  bytes = emit.multiply(bytes, emit.index(static_cast<int64_t>(emit.sizeOf(element))));
  if (auto array = dyn_cast<fir::SequenceType>(type))
    for (const int64_t extent : array.getShape())
      if (extent != fir::SequenceType::getUnknownExtent())
        bytes = emit.multiply(bytes, emit.index(extent));
  for (const Value extent : allocation.getShape())
    bytes = emit.multiply(bytes, emit.convert(emit.getIndexType(), extent));
  const std::optional<int64_t> known = constantOf(bytes);
  const bool isLocal = known && static_cast<uint64_t>(*known) <= largestLocalTemporary;
  Value address;
  if (isLocal) {
    const int64_t count =
        *known / static_cast<int64_t>(std::max<uint64_t>(emit.sizeOf(element), 1));
    address = emit.pointer(emit.local(fir::SequenceType::get({count}, element)));
    emit.call(marker::fresh, {}, address);
  } else {
    address = emit.call(marker::temporary, emit.pointerType(), emit.word(bytes));
  }
  for (const fir::FreeMemOp release : frees) {
    if (!isLocal) Emitter(release).call(marker::release, {}, address);
    release->erase();
  }
  allocation.replaceAllUsesWith(emit.convert(allocation.getType(), address));
  allocation.erase();
}

std::unique_ptr<Pass> canonicaliser() {
  GreedyRewriteConfig config;
  config.setRegionSimplificationLevel(GreedySimplifyRegionLevel::Disabled);
  return createCanonicalizerPass(config);
}

} // namespace

bool expandArraySyntax(ModuleOp module, ArrayRef<Operation *> deviceCode) {
  const auto onDeviceCode = [&](llvm::function_ref<void(PassManager &)> add) {
    auto passes = PassManager::on<func::FuncOp>(module.getContext());
    add(passes);
    return llvm::all_of(deviceCode,
                        [&](Operation *function) { return succeeded(passes.run(function)); });
  };
  const auto onModule = [&](llvm::function_ref<void(PassManager &)> add) {
    auto passes = PassManager::on<ModuleOp>(module.getContext());
    add(passes);
    return succeeded(passes.run(module));
  };
  for (Operation *function : deviceCode) {
    expandConstructors(function);
    expandForalls(function);
    expandIntrinsics(function);
  }
  forEach<hlfir::AssignOp>(deviceCode, prepareAssignment);
  const bool isBufferised = onDeviceCode([](PassManager &passes) {
    passes.addPass(canonicaliser());
    passes.addPass(hlfir::createSimplifyHLFIRIntrinsics());
    passes.addPass(hlfir::createInlineElementals());
    passes.addPass(canonicaliser());
    passes.addPass(createCSEPass());
    passes.addPass(hlfir::createSimplifyHLFIRIntrinsics({/*allowNewSideEffects=*/true}));
    passes.addPass(hlfir::createPropagateFortranVariableAttributes());
    passes.addPass(hlfir::createOptimizedBufferization());
    passes.addPass(hlfir::createInlineHLFIRAssign());
  });
  if (!isBufferised) return false;
  forEach<hlfir::CopyInOp>(deviceCode, inlineCopyIn);

  // The remaining passes take only whole modules, so the host's code waits in another.
  OwningOpRef<ModuleOp> waiting = ModuleOp::create(module.getLoc());
  SmallVector<std::pair<func::FuncOp, func::FuncOp>> bodies;
  for (func::FuncOp function : module.getOps<func::FuncOp>())
    if (!function.isDeclaration() && !llvm::is_contained(deviceCode, function)) {
      func::FuncOp holder = function.cloneWithoutRegions();
      waiting->push_back(holder);
      holder.getBody().takeBody(function.getBody());
      function.setPrivate();
      bodies.emplace_back(function, holder);
    }
  bool isLowered = onModule([](PassManager &passes) {
    passes.addPass(hlfir::createLowerHLFIROrderedAssignments());
    passes.addPass(hlfir::createLowerHLFIRIntrinsics());
    passes.addPass(hlfir::createBufferizeHLFIR());
  });
  if (isLowered)
    for (const auto step : {inlineAssignment, inlineObjectAssignment})
      forEach<hlfir::AssignOp>(deviceCode, step);
  isLowered = isLowered && onModule([](PassManager &passes) {
                passes.addPass(hlfir::createConvertHLFIRtoFIR());
                passes.addPass(canonicaliser());
              });
  for (auto [function, holder] : bodies) {
    function.getBody().takeBody(holder.getBody());
    function.setVisibility(holder.getVisibility());
  }
  if (isLowered) forEach<fir::AllocMemOp>(deviceCode, replaceHeapTemporary);
  return isLowered;
}

} // namespace offramp::flang
