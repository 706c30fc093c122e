#include "passes/launch/drive.h"

#include "openacc.h"
#include "passes/arguments/entry.h"
#include "passes/ir/functions.h"
#include "passes/ir/slice.h"
#include "passes/kernel/window.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <cstddef>

using namespace llvm;

namespace offramp {
namespace {

Value *field(Emitter &emit, Value *object, size_t offset) {
  return emit.CreateInBoundsPtrAdd(object, emit.getInt64(offset));
}

/// Writes the launch of one piece where its call stands.
class LaunchWriter {
public:
  LaunchWriter(const Launch &launch, Value *region, GlobalVariable &kernels,
               const VersionRequest &request)
      : launch(launch), emit(launch.call), region(region), kernels(kernels), request(request) {}

  void run() {
    Value *type = ofRegion(emit.getInt32Ty(), offsetof(offramp_region, device_type));
    Value *isGpu = emit.CreateOr(emit.CreateICmpEQ(type, emit.getInt32(acc_device_nvidia)),
                                 emit.CreateICmpEQ(type, emit.getInt32(acc_device_opencl)));
    const ArrayRef<Variant> variants = launch.variants;
    emit.ifThen(
        isGpu, [&] { choose(variants.take_front(variants.size() / 2)); },
        [&] { choose(variants.drop_front(variants.size() / 2)); });
    launch.call->eraseFromParent();
  }

private:
  Value *ofRegion(Type *type, size_t offset) {
    return emit.CreateLoad(type, field(emit, region, offset));
  }

  /// The second of two variants counts through a window, if the counters fit into one.
  void choose(ArrayRef<Variant> variants) {
    const std::optional<unsigned> counters = variants.back().counters;
    if (!counters) return write(variants.front(), {});
    Value *section = field(emit, ofRegion(emit.getPtrTy(), offsetof(offramp_region, sections)),
                           *counters * sizeof(offramp_reach));
    Value *begin = emit.CreateLoad(emit.getInt64Ty(), section);
    Value *end =
        emit.CreateLoad(emit.getInt64Ty(), field(emit, section, offsetof(offramp_reach, end)));
    Value *size = emit.CreateSub(end, begin);
    emit.ifThen(
        emit.CreateICmpULE(size, emit.getInt64(windowBytes)),
        [&] { write(variants.back(), {begin, size}); }, [&] { write(variants.front(), {}); });
  }

  Value *foresee(Value *value) {
    return emit.CreateFreeze(recompute(value, emit, [&](Value *leaf) -> Value * {
      if (auto *parameter = dyn_cast<Argument>(leaf))
        return launch.call->getArgOperand(parameter->getArgNo());
      const auto copy = hostCopyOf(leaf, request);
      if (!copy) return nullptr;
      isEstimated = true;
      Value *slots = ofRegion(emit.getPtrTy(), offsetof(offramp_region, slots));
      Value *object =
          emit.CreateLoad(emit.getPtrTy(), field(emit, slots, copy->first * sizeof(void *)));
      return emit.CreateAlignedLoad(leaf->getType(), field(emit, object, copy->second), Align(1));
    }));
  }

  Value *largest(ArrayRef<Value *> extents) {
    if (!all_of(extents, [&](Value *each) { return isForeseeable(each, request); }))
      return emit.getInt64(OFFRAMP_UNKNOWN_EXTENT);
    Value *result = extents.empty() ? emit.getInt64(1) : foresee(extents.front());
    for (size_t next = 1; next < extents.size(); ++next)
      result = emit.CreateBinaryIntrinsic(Intrinsic::umax, result, foresee(extents[next]));
    return result;
  }

  Value *preferred(size_t clause, unsigned own) {
    Value *users = ofRegion(emit.getInt32Ty(), clause);
    return emit.CreateSelect(emit.CreateIsNull(users), emit.getInt32(own), users);
  }

  Value *extraWords(ArrayRef<Value *> window) {
    SmallVector<Value *> words;
    for (Value *value : drop_begin(launch.call->args(), request.entry.arg_size() + 1))
      words.push_back(toWord(emit, value));
    append_range(words, window);
    if (words.empty()) return Constant::getNullValue(emit.getPtrTy());
    Value *array = emit.local(ArrayType::get(emit.getInt64Ty(), words.size()));
    for (const auto [index, word] : enumerate(words))
      emit.CreateStore(word, field(emit, array, index * sizeof(uint64_t)));
    return array;
  }

  void write(const Variant &variant, ArrayRef<Value *> window) {
    using Request = offramp_launch_request;
    const Kernel &kernel = variant.kernel;
    Value *filled = emit.local(ArrayType::get(emit.getInt8Ty(), sizeof(Request)));
    const auto set = [&](size_t offset, Value *value) {
      emit.CreateStore(value, field(emit, filled, offset));
    };
    isEstimated = false;
    for (size_t dimension = 0; dimension < 3; ++dimension) {
      const size_t step = dimension * sizeof(uint64_t);
      set(offsetof(Request, extents) + step, largest(kernel.wishes.extents[dimension]));
      const bool isOne = launch.isOneGang || (request.region.construct == OFFRAMP_KERNELS &&
                                              dimension > 0 && request.region.hasNumGangs);
      set(offsetof(Request, gangs) + step,
          isOne ? emit.getInt64(1)
                : ofRegion(emit.getInt64Ty(), offsetof(offramp_region, num_gangs) + step));
    }
    set(offsetof(Request, vector_extent), largest(kernel.wishes.vectorExtents));
    set(offsetof(Request, workers),
        preferred(offsetof(offramp_region, num_workers), kernel.wishes.workers));
    set(offsetof(Request, vector),
        preferred(offsetof(offramp_region, vector_length), kernel.wishes.vector));
    set(offsetof(Request, strip), emit.getInt32(kernel.wishes.strip));
    set(offsetof(Request, flags),
        emit.getInt32((kernel.wantsFewGangs ? OFFRAMP_LAUNCH_FEW_GANGS : 0) |
                      (isEstimated ? OFFRAMP_LAUNCH_ESTIMATED : 0)));
    set(offsetof(Request, gang_scratch), foresee(kernel.scratch[0]));
    set(offsetof(Request, worker_scratch), foresee(kernel.scratch[1]));
    set(offsetof(Request, lane_scratch), foresee(kernel.scratch[2]));
    set(offsetof(Request, extra), extraWords(window));
    Type *pointer = emit.getPtrTy();
    emit.CreateCall(
        emit.module().getOrInsertFunction("offramp_launch", emit.getVoidTy(), pointer, pointer,
                                          pointer),
        {region, field(emit, &kernels, variant.index * sizeof(offramp_kernel)), filled});
  }

  const Launch &launch;
  Emitter emit;
  Value *region;
  GlobalVariable &kernels;
  const VersionRequest &request;
  bool isEstimated = false;
};

/// Moves the version's function to the host, where it takes the offramp_region last.
Function *moveToHost(const PlannedVersion &planned, GlobalVariable &kernels,
                     const VersionRequest &request) {
  Function &source = *planned.version.function;
  Module &host = request.host;
  SmallVector<Type *> types(source.getFunctionType()->params());
  types.push_back(PointerType::getUnqual(host.getContext()));
  Function *moved = createFunction(host, types, "offramp.version");
  compileQuickly(*moved);
  moved->getEntryBlock().eraseFromParent();
  moved->splice(moved->end(), &source);
  for (const auto [from, to] : zip(source.args(), moved->args())) from.replaceAllUsesWith(&to);
  Value *region = moved->getArg(source.arg_size());

  for (Instruction &instruction : make_early_inc_range(instructions(*moved))) {
    instruction.setDebugLoc({});
    instruction.setMetadata(LLVMContext::MD_loop, nullptr);
    auto *call = dyn_cast<CallInst>(&instruction);
    if (isa<UnreachableInst>(instruction)) {
      ReplaceInstWithInst(&instruction, ReturnInst::Create(host.getContext()));
    } else if (asCallTo(&instruction, fetchMarker)) {
      const FunctionCallee fetch = host.getOrInsertFunction("offramp_fetch", call->getType(),
                                                            region->getType(), call->getType());
      ReplaceInstWithInst(call, CallInst::Create(fetch, {region, call->getArgOperand(0)}));
    } else if (call && call->getCalledFunction()->isIntrinsic()) {
      call->setCalledFunction(
          host.getOrInsertFunction(call->getCalledFunction()->getName(), call->getFunctionType()));
    }
  }
  for (const Launch &launch : planned.launches)
    LaunchWriter(launch, region, kernels, request).run();
  return moved;
}

acc_device_t deviceTypeNamed(StringRef name) {
  return StringSwitch<acc_device_t>(name)
      .Case("nvidia", acc_device_nvidia)
      .Case("opencl", acc_device_opencl)
      .Case("multicore", acc_device_multicore)
      .Case("emulated", acc_device_emulated)
      .Default(acc_device_none);
}

} // namespace

Function *buildDrive(ArrayRef<PlannedVersion> versions, GlobalVariable &kernels,
                     const VersionRequest &request) {
  Module &host = request.host;
  Function *drive = createFunction(host, PointerType::getUnqual(host.getContext()),
                                   "offramp.drive." + Twine(request.region.line));
  compileQuickly(*drive);
  Emitter emit(ReturnInst::Create(host.getContext(), &drive->getEntryBlock()));
  Value *region = drive->getArg(0);
  const auto flag = [&](size_t offset) {
    return emit.CreateLoad(emit.getInt32Ty(), field(emit, region, offset));
  };
  Value *array =
      emit.CreateLoad(emit.getPtrTy(), field(emit, region, offsetof(offramp_region, words)));
  const SmallVector<Value *> words = loadWords(
      emit, array, request.entry.getFunctionType()->params(), request.arguments.wordCount());
  SmallVector<Value *> operands = words;
  operands.push_back(region);
  for (const PlannedVersion &planned : versions) {
    const Version &version = planned.version;
    Value *fits = emit.getTrue();
    if (!version.deviceType.empty())
      fits = emit.CreateICmpEQ(flag(offsetof(offramp_region, device_type)),
                               emit.getInt32(deviceTypeNamed(version.deviceType)));
    if (version.needsDisjoint)
      fits = emit.CreateAnd(emit.CreateIsNotNull(flag(offsetof(offramp_region, disjoint))), fits);
    if (version.check) fits = emit.CreateAnd(emit.CreateCall(version.check, words), fits);
    emit.ifThen(fits, [&] { emit.CreateCall(moveToHost(planned, kernels, request), operands); });
    if (&planned != &versions.back()) emit.returnIf(fits);
  }
  return drive;
}

} // namespace offramp
