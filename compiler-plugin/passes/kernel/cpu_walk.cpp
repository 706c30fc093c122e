// On a CPU each gang takes one block of a nest, and walks it along the loop that is contiguous in
// memory, which the host's vectoriser is then free to widen.
#include "passes/analysis/access.h"
#include "passes/analysis/carried.h"
#include "passes/analysis/pointer_uses.h"
#include "passes/kernel/walk.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace offramp {
namespace {

/// Iterations in lockstep: a cache line of doubles, and two vectors of them.
constexpr unsigned lockstepWidth = 8;
constexpr unsigned lockstepLimit = 128;

/// The vectoriser wants a maximum that meets no NaN, and a running one never is a NaN. So a NaN
/// that comes in is replaced by what fmax would make of it: the identity.
void relaxExtremum(Instruction &update, unsigned runningAt, Operator op) {
  Value &running = *update.getOperand(runningAt);
  Value *other = update.getOperand((isa<SelectInst>(update) ? 3 : 1) - runningAt);
  Emitter emit(&update);
  Value *identity = ConstantFP::getInfinity(update.getType(), op == Operator::Max);
  Value *clean = emit.CreateSelect(emit.CreateFCmpORD(other, other), other, identity);
  FastMathFlags flags;
  flags.setNoNaNs();
  flags.setNoSignedZeros();
  update.replaceAllUsesWith(emit.CreateBinaryIntrinsic(
      op == Operator::Max ? Intrinsic::maxnum : Intrinsic::minnum, &running, clean, flags));
}

/// A reduction leaves the order of its operations open; says so to the vectoriser.
void relaxReduction(Argument &copy, const NestReduction &declared) {
  const PointerUses uses = traceUses(copy);
  if (uses.escapes || uses.isMixed || uses.isPassedOn) return;
  MapVector<Value *, SmallVector<Access>> byAddress;
  for (const Access &access : uses.accesses) byAddress[*access.pointer].push_back(access);
  const Operator op = declared.reduction.op;
  SmallVector<Update> updates;
  // One other use of the copy could put a NaN into it, or depend on the order.
  for (const auto &[address, accesses] : byAddress) {
    const std::optional<Reduction> found = matchMemoryReduction(accesses, &updates);
    if (!found || found->op != op) return;
  }
  for (const Update &update : updates) {
    if (!update.operation->getType()->isFloatingPointTy()) continue;
    if (op != Operator::Max && op != Operator::Min)
      update.operation->setHasAllowReassoc(true);
    else if (declared.isSmall) // Only such a copy is sure to start from the identity.
      relaxExtremum(*update.operation, update.running, op);
  }
}

/// Makes the body a copy that the vectoriser may treat as independent; returns the loop property.
Metadata *freeForVectoriser(Iterations &iterations) {
  const Nest &nest = iterations.nest;
  ValueToValueMapTy map;
  Function *body = iterations.body = CloneFunction(nest.body, map);
  for (const auto [index, each] : enumerate(nest.reductions))
    relaxReduction(*body->getArg(nest.copyAt(index)), each);

  // Iterations share their locals here, so a loop that still uses one must not count as parallel.
  LLVMContext &context = body->getContext();
  MDNode *group = MDNode::getDistinct(context, {});
  const auto accesses = accessesOf(*body);
  const auto isShared = [&](const Access &access) {
    const auto *parameter = dyn_cast_or_null<Argument>(access.base);
    return parameter ? !nest.isCopy(parameter->getArgNo()) : isa_and_nonnull<LoadInst>(access.base);
  };
  if (none_of(instructions(*body), IsaPred<AllocaInst>))
    for (const Access &access : accesses)
      if (isShared(access) && isa<LoadInst, StoreInst>(access.instruction) && !access.isAtomic())
        access.instruction->setMetadata(LLVMContext::MD_access_group, group);
  return MDNode::get(context, {MDString::get(context, "llvm.loop.parallel_accesses"), group});
}

} // namespace

void walkOnCpu(const Walk &walk, bool isHot) {
  Emitter &emit = walk.emit;
  Iterations &iterations = walk.iterations;
  const Schedule &schedule = iterations.nest.schedule;
  const unsigned fastest = schedule.order.front();
  SmallVector<Metadata *, 2> properties;
  std::optional<Lockstep> lockstep;
  if (schedule.split == Split::Threads) {
    properties.push_back(freeForVectoriser(iterations));
    // Gathered vectors are built from scalar loads, which interleaving only makes wait longer.
    if (schedule.gathers) properties.push_back(emit.loopOption("llvm.loop.interleave.count", 1));
    if (isHot && schedule.suitsLockstep)
      lockstep = inLockstep(iterations.nest, fastest, lockstepWidth, lockstepLimit);
  }
  const auto visitRun = [&](const Iterations::Point &point, Value *length) {
    if (lockstep) return iterations.visitRun(point, *lockstep, length);
    iterations.visitRun(point, fastest, length, properties);
  };

  Value *total = iterations.total(schedule.order);
  if (schedule.gangDimension) walk.wishes.extents[*schedule.gangDimension].push_back(total);
  walk.forChunks(total, [&](Value *begin, Value *end) {
    Iterations::Point point = iterations.origin();
    if (iterations.nest.depth == 1) return visitRun({begin}, emit.CreateSub(end, begin));
    const Emitter::Variable position(emit, begin);
    emit.whileLoop([&] { return emit.CreateICmpULT(position.get(), end); },
                   [&] {
                     Value *at = position.get();
                     iterations.decode(at, schedule.order, point);
                     Value *inRow = emit.CreateSub(iterations.count(fastest), point[fastest]);
                     Value *length = emit.min(inRow, emit.CreateSub(end, at));
                     visitRun(point, length);
                     position.set(emit.CreateAdd(at, length));
                   });
  });
}

} // namespace offramp
