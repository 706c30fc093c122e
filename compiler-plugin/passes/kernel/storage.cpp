#include "passes/kernel/storage.h"

#include "offramp/abi.h"
#include "passes/analysis/access.h"
#include "passes/ir/slice.h"
#include "passes/kernel/sharing.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace offramp {
namespace {

constexpr uint64_t alignment = 16;
/// With the reductions' and the windows' share, this stays within the 32 KiB that OpenCL promises.
constexpr uint64_t sharedBudget = 8 << 10;
/// A GPU sets a thread's stack aside for every thread that it could hold.
constexpr uint64_t gpuStackObject = 4 << 10;
constexpr uint64_t cpuStackObject = 64 << 10;

} // namespace

Storage::Storage(const Threads &threads, Value *scratch, Instruction *start)
    : threads(threads), scratch(scratch), start(start) {
  Emitter emit(start);
  next = emit.CreatePtrAdd(scratch, emit.getInt64(OFFRAMP_SCRATCH_HEADER));
  totals.fill(emit.getInt64(0));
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
    if (sharedBytes + all <= sharedBudget) {
      sharedBytes += all;
      return TeamArray{emit.shared(emit.getInt8Ty(), all), emit.getInt64(each)}.at(
          emit, threads.index(emit, team, Team::Gang));
    }
  }
  Value *bytes = emit.CreateMul(emit.word(local.getArraySize()),
                                emit.getInt64(layout.getTypeAllocSize(local.getAllocatedType())));
  const Place own = placeOf(local.getDebugLoc());
  const TeamArray array = reserve(team, bytes, own.line != 0 ? own : place);
  return array.at(emit, threads.globalIndex(emit, team));
}

void Storage::placeLocals(const Place &place) {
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
    Value *home = homeFor(*local, owner.team, owner.isLoose, place);
    if (!home) continue;
    local->replaceAllUsesWith(home);
    local->eraseFromParent();
  }
}

} // namespace offramp
