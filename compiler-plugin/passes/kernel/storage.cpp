#include "passes/kernel/storage.h"

#include "offramp/abi.h"
#include "passes/analysis/access.h"
#include "passes/analysis/pointer_uses.h"
#include "passes/ir/slice.h"
#include "passes/kernel/private_arrays.h"
#include "passes/kernel/sharing.h"
#include "passes/schedule/tuning.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/SaveAndRestore.h>

using namespace llvm;

namespace offramp {
namespace {

constexpr uint64_t alignment = 16;
/// A GPU sets a thread's stack aside for every thread that it could hold.
constexpr uint64_t gpuStackObject = 4 << 10;
constexpr uint64_t cpuStackObject = 64 << 10;

/// The launch works the size out even if no iteration runs, when it may be negative.
Value *bytesOf(AllocaInst &local, Emitter &emit) {
  Value *count = local.getArraySize();
  if (auto *widened = dyn_cast<ZExtInst>(count); widened && widened->getSrcTy()->isIntegerTy(32))
    count = widened->getOperand(0);
  return emit.CreateMul(
      emit.word(emit.CreateBinaryIntrinsic(Intrinsic::smax, count,
                                           Constant::getNullValue(count->getType()))),
      emit.getInt64(local.getDataLayout().getTypeAllocSize(local.getAllocatedType())));
}

} // namespace

Storage::Storage(const Threads &threads, Value *scratch, Instruction *start)
    : threads(threads), scratch(scratch), start(start) {
  Emitter emit(start);
  next = emit.CreatePtrAdd(scratch, emit.getInt64(OFFRAMP_SCRATCH_HEADER));
  totals.fill(emit.getInt64(0));
  threadBytes = emit.getInt64(0);
}

TeamArray Storage::reserve(Team team, Value *bytes, const Place &place) {
  Emitter emit(start);
  if (!isKnownAtLaunch(bytes)) {
    error(*start->getFunction(), place,
          "the size of a private array or of a reduction must be known when the region starts; "
          "compute it into a scalar variable before the region");
    failed = true;
    bytes = emit.getInt64(0);
  }
  used = true;
  onlyPrivates &= team != Team::Thread;
  bytes = recompute(bytes, emit, [](Value *leaf) { return isa<Argument>(leaf) ? leaf : nullptr; });
  const TeamArray array{
      next, emit.CreateAnd(emit.CreateAdd(bytes, emit.getInt64(alignment - 1)), -alignment)};
  next = array.at(emit, threads.globalCount(emit, team));
  Value *&total = totals[static_cast<size_t>(team)];
  total = emit.CreateAdd(total, array.stride);
  return array;
}

Value *Storage::homeFor(AllocaInst &local, Team team, bool isRepeated, const Place &place) {
  Emitter emit(local.isStaticAlloca() ? start : &local);
  const DataLayout &layout = local.getDataLayout();
  const std::optional<TypeSize> size = local.getAllocationSize(layout);
  if (threads.isOne() || isRepeated) {
    if (size && *size <= (threads.isGpu() ? gpuStackObject : cpuStackObject)) {
      local.moveBefore(local.getFunction()->getEntryBlock().begin());
      return nullptr;
    }
    team = Team::Thread;
  } else if (size) {
    const uint64_t each = alignTo(size->getFixedValue(), alignment);
    const uint64_t all = each * (team == Team::Gang ? 1 : threads.mostWorkers());
    if (sharedBytes + all <= tuning::mostGangArrayBytes) {
      sharedBytes += all;
      return TeamArray{emit.shared(emit.getInt8Ty(), all), emit.getInt64(each)}.at(
          emit, threads.index(emit, team, Team::Gang));
    }
  }
  const Place own = placeOf(local.getDebugLoc());
  // A CPU's vector moves rely on an alignment beyond the usual one.
  const uint64_t slack =
      threads.isGpu() ? 0 : std::max(local.getAlign().value(), alignment) - alignment;
  const TeamArray array = [&] {
    const SaveAndRestore unchanged(onlyPrivates);
    return reserve(team, emit.CreateAdd(bytesOf(local, emit), emit.getInt64(slack)),
                   own.line != 0 ? own : place);
  }();
  if (const uint64_t element =
          team == Team::Thread && !threads.isOne() ? uniformAccessSize(local) : 0) {
    Value *width = threads.count(emit, Team::Thread, Team::Gang);
    Value *ofGang = array.at(emit, emit.CreateMul(threads.globalIndex(emit, Team::Gang), width));
    interleave(
        local,
        emit.CreatePtrAdd(ofGang, emit.CreateMul(threads.index(emit, Team::Thread, Team::Gang),
                                                 emit.getInt64(element))),
        emit.CreateMul(width, emit.getInt64(element)));
  }
  Value *home = array.at(emit, threads.globalIndex(emit, team));
  if (slack == 0) return home;
  return emit.CreatePtrAdd(
      home, emit.CreateAnd(emit.CreateNeg(emit.CreatePtrToInt(home, emit.getInt64Ty())),
                           local.getAlign().value() - 1));
}

/// An odd pitch sends the lanes that use the same element to different banks.
Value *Storage::inSharedMemory(AllocaInst &local, Value *launchShared) {
  Emitter emit(start);
  const std::optional<TypeSize> size = local.getAllocationSize(local.getDataLayout());
  const bool isIndexed = any_of(traceUses(local).accesses, [&](const Access &each) {
    return each.pointer->get()->stripInBoundsConstantOffsets() != &local;
  });
  if (!isIndexed || (size && size->getFixedValue() <= alignment * 4) ||
      !isKnownAtLaunch(local.getArraySize()))
    return nullptr;
  const std::optional<Align> unit = relaxAlignment(local);
  if (!unit) return nullptr;
  Value *count = recompute(local.getArraySize(), emit,
                           [](Value *leaf) { return isa<Argument>(leaf) ? leaf : nullptr; });
  Value *bytes = emit.CreateMul(
      emit.word(count),
      emit.getInt64(local.getDataLayout().getTypeAllocSize(local.getAllocatedType())));
  Value *pitch =
      emit.CreateMul(emit.CreateOr(emit.divideUp(bytes, emit.getInt64(unit->value())), 1),
                     emit.getInt64(unit->value()));
  Value *before = emit.CreateMul(threadBytes, threads.count(emit, Team::Thread, Team::Gang));
  threadBytes =
      emit.CreateAdd(threadBytes, emit.CreateAnd(emit.CreateAdd(pitch, emit.getInt64(7)), -8));
  return emit.CreatePtrAdd(
      launchShared,
      emit.CreateAdd(before, emit.CreateMul(pitch, threads.index(emit, Team::Thread, Team::Gang))));
}

void Storage::placeLocals(const Place &place, Value *launchShared) {
  SmallVector<AllocaInst *> locals;
  for (Instruction &instruction : make_early_inc_range(instructions(*start->getFunction()))) {
    auto *call = dyn_cast<IntrinsicInst>(&instruction);
    if (call && (call->isLifetimeStartOrEnd() || call->getIntrinsicID() == Intrinsic::stackrestore))
      call->eraseFromParent();
    else if (auto *local = dyn_cast<AllocaInst>(&instruction))
      locals.push_back(local);
  }
  for (AllocaInst *local : locals) {
    const Ownership owner = ownershipOf(*local).value_or(Ownership{Team::Thread, true});
    Value *home = launchShared && owner.isLoose ? inSharedMemory(*local, launchShared) : nullptr;
    if (!home) home = homeFor(*local, owner.team, owner.isLoose, place);
    if (!home) continue;
    local->replaceAllUsesWith(home);
    local->eraseFromParent();
  }
}

} // namespace offramp
