#include "passes/launch/dispatch_code.h"

#include "passes/arguments/entry.h"
#include "passes/ir/slice.h"
#include "passes/launch/host_evaluation.h"
#include "passes/schedule/tuning.h"

#include <llvm/IR/Module.h>

#include <cstddef>

using namespace llvm;

namespace offramp {
namespace {

/// Writes the host's code for one variant.
class VariantWriter {
public:
  VariantWriter(const Dispatch &dispatch, const Variant &variant, Emitter &emit, Value *region,
                const VersionRequest &request)
      : dispatch(dispatch), variant(variant), kernel(variant.kernel), emit(emit), region(region),
        request(request) {}

  Value *applies() {
    const LaunchRequirements &needs = kernel.requirements;
    if ((needs.condition && !hostCanCompute(needs.condition, kernel.signature)) ||
        (needs.preference && !canEstimate(needs.preference)))
      return emit.getFalse();
    Value *result = emit.getTrue();
    for (Value *each : {needs.condition, needs.preference})
      if (each) result = emit.CreateAnd(evaluate(each), result);
    return result;
  }

  /// Returns whether the device took it.
  Value *launch(GlobalVariable &descriptors) {
    Type *pointer = emit.getPtrTy();
    const FunctionCallee launch = emit.module().getOrInsertFunction(
        "offramp_launch_variant", emit.getInt32Ty(), pointer, pointer, pointer);
    Value *descriptor = field(&descriptors, variant.index * sizeof(offramp_variant));
    return emit.CreateIsNotNull(emit.CreateCall(launch, {region, descriptor, buildRequest()}));
  }

private:
  Value *field(Value *object, size_t offset) {
    return emit.CreateInBoundsPtrAdd(object, emit.getInt64(offset));
  }

  Value *ofRegion(Type *type, size_t offset) {
    return emit.CreateLoad(type, field(region, offset));
  }

  Value *ofSection(unsigned argument, size_t offset) {
    Value *sections = ofRegion(emit.getPtrTy(), offsetof(offramp_region, sections));
    return emit.CreateLoad(emit.getInt64Ty(),
                           field(sections, argument * sizeof(offramp_reach) + offset));
  }

  Value *valueOf(const Argument &parameter) {
    const auto [role, index] = kernel.signature.of(parameter);
    switch (role) {
    case Role::SectionBegin: return ofSection(index, offsetof(offramp_reach, begin));
    case Role::SectionSize: {
      Value *begin = ofSection(index, offsetof(offramp_reach, begin));
      return emit.CreateSub(ofSection(index, offsetof(offramp_reach, end)), begin);
    }
    case Role::ComputeUnits:
      return emit.word(ofRegion(emit.getInt32Ty(), offsetof(offramp_region, compute_units)));
    default:
      assert(kernel.signature.of(parameter).isKnownToHost());
      return dispatch.call->getArgOperand(parameter.getArgNo());
    }
  }

  bool canEstimate(Value *value) const { return hostCanEstimate(value, kernel.signature, request); }

  Value *loadFromHost(const HostCopy &copy, Type &type) {
    const auto entryOf = [&](size_t table, unsigned index) {
      return emit.CreateLoad(emit.getPtrTy(),
                             field(ofRegion(emit.getPtrTy(), table), index * sizeof(uint64_t)));
    };
    const auto loadFrom = [&](Value *object) {
      return emit.CreateAlignedLoad(&type, field(object, copy.offset), Align(1));
    };
    const RegionArgument &argument = request.arguments.all[copy.argument];
    Value *slot = entryOf(offsetof(offramp_region, slots), copy.argument);
    if (argument.kind == OFFRAMP_ARGUMENT_OBJECT) return loadFrom(slot);
    // A pointer that the runtime has left as it is may be null, or a device address.
    Value *target = emit.CreateLoad(emit.getPtrTy(), slot);
    const Emitter::Variable value(
        emit,
        emit.CreateZExtOrTrunc(emit.getInt64(static_cast<uint64_t>(tuning::usualSize)), &type));
    emit.ifThen(emit.CreateICmpNE(target, entryOf(offsetof(offramp_region, words), argument.word)),
                [&] { value.set(loadFrom(target)); });
    return value.get();
  }

  Value *evaluate(Value *value) {
    assert(canEstimate(value));
    return emit.CreateFreeze(recompute(value, emit, [&](Value *leaf) -> Value * {
      if (const auto *parameter = dyn_cast<Argument>(leaf)) return valueOf(*parameter);
      const std::optional<HostCopy> copy = hostCopyOf(leaf, kernel.signature, request);
      if (!copy) return nullptr;
      isEstimated = true;
      return loadFromHost(*copy, *leaf->getType());
    }));
  }

  Value *larger(Value *a, Value *b) { return emit.CreateBinaryIntrinsic(Intrinsic::umax, a, b); }

  Value *largest(ArrayRef<Value *> extents) {
    if (!all_of(extents, [&](Value *each) { return canEstimate(each); }))
      return emit.getInt64(OFFRAMP_UNKNOWN_EXTENT);
    Value *result = extents.empty() ? emit.getInt64(1) : evaluate(extents.front());
    for (size_t next = 1; next < extents.size(); ++next)
      result = larger(result, evaluate(extents[next]));
    return result;
  }

  /// To the runtime 0 means no wish, so an empty loop wants one gang.
  Value *wantedGangs(Value *count) {
    if (!count || !canEstimate(count)) return emit.getInt64(0);
    return larger(emit.word(evaluate(count)), emit.getInt64(1));
  }

  Value *usersGangs(size_t dimension) {
    const Region &source = request.region;
    if (dispatch.isOneGang ||
        (source.construct == OFFRAMP_KERNELS && dimension > 0 && source.hasNumGangs))
      return emit.getInt64(1);
    return ofRegion(emit.getInt64Ty(),
                    offsetof(offramp_region, num_gangs) + dimension * sizeof(uint64_t));
  }

  Value *preferred(size_t clause, unsigned own) {
    Value *users = ofRegion(emit.getInt32Ty(), clause);
    return emit.CreateSelect(emit.CreateIsNull(users), emit.getInt32(own), users);
  }

  /// A slot that the kernel does not use stays unwritten.
  Value *extraWords() {
    SmallVector<const Argument *> used;
    for (const Argument &parameter : kernel.signature.function().args())
      if (kernel.signature.of(parameter).isExtra() && !parameter.use_empty())
        used.push_back(&parameter);
    if (used.empty()) return Constant::getNullValue(emit.getPtrTy());
    const unsigned slots = kernel.signature.extraSlotOf(*used.back()) + 1;
    Value *array = emit.local(ArrayType::get(emit.getInt64Ty(), slots));
    for (const Argument *parameter : used) {
      Value *word = toWord(emit, valueOf(*parameter));
      emit.CreateStore(word,
                       field(array, kernel.signature.extraSlotOf(*parameter) * sizeof(uint64_t)));
    }
    return array;
  }

  Value *buildRequest() {
    using Whole = offramp_variant_request;
    using Request = offramp_launch_request;
    static_assert(offsetof(Whole, launch) == 0);
    const LaunchHints &hints = kernel.hints;
    const LaunchRequirements &needs = kernel.requirements;
    Value *filled = emit.local(ArrayType::get(emit.getInt8Ty(), sizeof(Whole)));
    const auto set = [&](size_t offset, Value *value) {
      emit.CreateStore(value, field(filled, offset));
    };
    isEstimated = false;
    for (size_t dimension = 0; dimension < 3; ++dimension) {
      const size_t step = dimension * sizeof(uint64_t);
      set(offsetof(Request, extents) + step, largest(hints.extents[dimension]));
      set(offsetof(Request, gangs) + step, usersGangs(dimension));
      set(offsetof(Whole, wanted_gangs) + step, wantedGangs(needs.gangs[dimension]));
    }
    set(offsetof(Request, vector_extent), largest(hints.vectorExtents));
    set(offsetof(Request, workers),
        preferred(offsetof(offramp_region, num_workers), hints.workers));
    set(offsetof(Request, vector),
        preferred(offsetof(offramp_region, vector_length), hints.vector));
    set(offsetof(Request, strip), emit.getInt32(0));
    set(offsetof(Whole, row_lanes), emit.getInt32(hints.rowLanes));
    set(offsetof(Whole, lane_iterations), emit.getInt16(hints.laneIterations));
    set(offsetof(Whole, wide_lane_iterations), emit.getInt16(hints.wideLaneIterations));
    set(offsetof(Request, flags),
        emit.getInt32((kernel.wantsFewGangs ? OFFRAMP_LAUNCH_FEW_GANGS : 0) |
                      (kernel.hasOnlyPrivateScratch ? OFFRAMP_LAUNCH_PRIVATE_SCRATCH : 0) |
                      (isEstimated ? OFFRAMP_LAUNCH_ESTIMATED : 0)));
    set(offsetof(Request, gang_scratch), exactly(kernel.scratch[0]));
    set(offsetof(Request, worker_scratch), exactly(kernel.scratch[1]));
    set(offsetof(Request, lane_scratch), exactly(kernel.scratch[2]));
    set(offsetof(Whole, shared_bytes), exactly(needs.sharedBytes));
    set(offsetof(Request, extra), extraWords());
    return filled;
  }

  /// For a size of memory, where an estimate could be too small.
  Value *exactly(Value *bytes) {
    if (!bytes) return emit.getInt64(0);
    if (!hostCanCompute(bytes, kernel.signature))
      reportFatalInternalError("the host cannot size the memory of a kernel");
    return emit.word(evaluate(bytes));
  }

  const Dispatch &dispatch;
  const Variant &variant;
  const Kernel &kernel;
  Emitter &emit;
  Value *region;
  const VersionRequest &request;
  bool isEstimated = false;
};

} // namespace

void writeDispatch(const Dispatch &dispatch, Value *region, GlobalVariable &descriptors,
                   const VersionRequest &request) {
  Emitter emit(dispatch.call);
  Value *target = emit.CreateLoad(
      emit.getInt32Ty(),
      emit.CreateInBoundsPtrAdd(region, emit.getInt64(offsetof(offramp_region, target))));
  const Emitter::Variable isLaunched(emit, emit.getFalse());
  for (const Variant &variant : dispatch.variants) {
    // A device that has no kernels of its own gets the very last, so that the runtime can say why.
    Value *isTried = emit.CreateNot(isLaunched.get());
    if (&variant != &dispatch.variants.back())
      isTried =
          emit.CreateAnd(emit.CreateICmpEQ(target, emit.getInt32(variant.target->kind)), isTried);
    emit.ifThen(isTried, [&] {
      VariantWriter writer(dispatch, variant, emit, region, request);
      emit.ifThen(writer.applies(), [&] { isLaunched.set(writer.launch(descriptors)); });
    });
  }
  dispatch.call->eraseFromParent();
}

} // namespace offramp
