// On a CPU each gang takes one block of a nest, and walks it along the loop that is contiguous in
// memory, which the host's vectoriser is then free to widen.
#include "passes/analysis/access.h"
#include "passes/analysis/carried.h"
#include "passes/analysis/pointer_uses.h"
#include "passes/kernel/jammed_body.h"
#include "passes/kernel/walk.h"
#include "passes/schedule/tuning.h"
#include "passes/schedule/workload.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace offramp {
namespace {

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

/// In a parallel loop the vectoriser gathers strided accesses into groups, and moves them past the
/// other accesses of their own iteration. Returns whether that could change what those see.
bool needsOwnOrder(const LoopTree &tree, const NestSchedule &schedule) {
  const auto isStrided = [&](const ReferenceGroup &group) {
    const std::optional<Polynomial> &stride = group.strides[schedule.order[0]];
    return schedule.jams[0].count > 1 ||
           (stride && std::abs(stride->constant().value_or(0)) > group.size);
  };
  const auto follows = [&](const Access &later, const Access &store) {
    return store.writes && later.instruction != store.instruction && !areApart(store, later) &&
           tree.facts().mayShareObject(store, later) &&
           isPotentiallyReachable(store.instruction, later.instruction);
  };
  for (const ReferenceGroup &first : tree.groups)
    for (const ReferenceGroup &second : tree.groups)
      if (first.writes() && (isStrided(first) || isStrided(second)))
        for (const Reference &store : first.members)
          if (any_of(second.members,
                     [&](const Reference &each) { return follows(each.access, store.access); }))
            return true;
  return false;
}

/// Lets the vectoriser treat the iterations as independent; returns the loop property.
Metadata *freeForVectoriser(Iterations &iterations, bool mayReorder) {
  const Nest &nest = iterations.nest;
  Function *body = iterations.body;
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
  if (mayReorder && none_of(instructions(*body), IsaPred<AllocaInst>))
    for (const Access &access : accesses)
      if (isShared(access) && isa<LoadInst, StoreInst>(access.instruction) && !access.isAtomic())
        access.instruction->setMetadata(LLVMContext::MD_access_group, group);
  return MDNode::get(context, {MDString::get(context, "llvm.loop.parallel_accesses"), group});
}

bool gathers(const LoopTree &tree) {
  return any_of(tree.groups, [&](const ReferenceGroup &group) {
    return group.reads() && !group.strides[tree.nest.depth - 1];
  });
}

/// A thread then takes as long for one column as for all those of a cache line.
bool onlyWalksColumns(const LoopTree &tree) {
  return Workload(tree).branches == 0 &&
         all_of(tree.groups,
                [](const ReferenceGroup &group) {
                  return !group.loop || !group.movesAlong(0) ||
                         (group.strides[0] == Polynomial(group.size) &&
                          group.movesAlong(*group.loop));
                }) &&
         any_of(tree.groups,
                [](const ReferenceGroup &group) { return group.loop && group.movesAlong(0); });
}

class CpuWalk {
public:
  explicit CpuWalk(const Walk &walk)
      : walk(walk), emit(walk.emit), iterations(walk.iterations), order(walk.schedule.order),
        columns(walk.schedule.jams[0].count), rows(walk.schedule.jams[1].count) {
    if (iterations.nest.distribution.split != Split::Threads) return;
    properties.push_back(
        freeForVectoriser(iterations, walk.tree && !needsOwnOrder(*walk.tree, walk.schedule)));
    // Gathered vectors are built from scalar loads, which interleaving only makes wait longer.
    if (walk.tree && gathers(*walk.tree))
      properties.push_back(emit.loopOption("llvm.loop.interleave.count", 1));
    if (columns * rows > 1)
      jammed = &buildJammedBody(*iterations.body, iterations.nest, walk.schedule, walk.optimiser);
  }

  // A position counts the iterations of the first loop, and the jams of the second.
  void run() {
    Value *length = iterations.count(order[0]);
    const bool isLine = order.size() == 1;
    Value *bands =
        isLine ? emit.getInt64(1) : emit.divideUp(iterations.count(order[1]), emit.getInt64(rows));
    Value *total = isLine ? length
                          : emit.CreateMul(emit.CreateMul(length, bands),
                                           iterations.total(order.drop_front(2)));
    if (const std::optional<unsigned> dimension = iterations.nest.distribution.gangDimension)
      walk.hints.extents[*dimension].push_back(total);
    const auto visitChunk = [&](Value *begin, Value *end) {
      if (isLine) return visitBand({begin}, emit.CreateSub(end, begin));
      const Emitter::Variable position(emit, begin);
      const auto visitNext = [&] {
        Value *at = position.get();
        Value *band = emit.CreateUDiv(at, length);
        Iterations::Point point = iterations.origin();
        point[order[0]] = emit.CreateSub(at, emit.CreateMul(band, length));
        if (order.size() > 2) {
          iterations.decode(emit.CreateUDiv(band, bands), order.drop_front(2), point);
          band = emit.CreateURem(band, bands);
        }
        point[order[1]] = emit.CreateMul(band, emit.getInt64(rows));
        Value *taken = emit.min(emit.CreateSub(length, point[order[0]]), emit.CreateSub(end, at));
        visitBand(point, taken);
        position.set(emit.CreateAdd(at, taken));
      };
      emit.whileLoop([&] { return emit.CreateICmpULT(position.get(), end); }, visitNext);
    };
    walk.forChunks(total, visitChunk, isLine ? columns : 1,
                   jammed && onlyWalksColumns(*walk.tree) ? 0
                                                          : tuning::leastJamsForRounding * columns);
  }

private:
  /// Visits `length` iterations of each of the rows that start at `point`.
  void visitBand(Iterations::Point point, Value *length) {
    if (!jammed) return iterations.visitRun(point, order[0], length, properties);
    Value *first = point[order[0]];
    Value *height = rows == 1
                        ? emit.getInt64(1)
                        : emit.min(emit.CreateSub(iterations.count(order[1]), point[order[1]]),
                                   emit.getInt64(rows));
    Value *rest = emit.CreateSelect(emit.CreateICmpEQ(height, emit.getInt64(rows)),
                                    emit.CreateURem(length, emit.getInt64(columns)), length);
    Value *end = emit.CreateAdd(first, emit.CreateSub(length, rest));
    const auto visitJam = [&](Value *iteration) {
      point[order[0]] = iteration;
      iterations.visitWith(*jammed, point, emit.getInt64(1));
    };
    emit.forRange(first, end, emit.getInt64(columns), visitJam, emit.unroll(1));
    point[order[0]] = end;
    emit.forRange(
        emit.getInt64(0), height, emit.getInt64(1),
        [&](Value *row) {
          Iterations::Point start = point;
          if (rows > 1) start[order[1]] = emit.CreateAdd(point[order[1]], row);
          iterations.visitRun(start, order[0], rest, emit.unroll(1));
        },
        emit.unroll(1));
  }

  const Walk &walk;
  Emitter &emit;
  Iterations &iterations;
  const ArrayRef<unsigned> order;
  const unsigned columns, rows;
  SmallVector<Metadata *, 2> properties;
  Function *jammed = nullptr;
};

} // namespace

void walkOnCpu(const Walk &walk) { CpuWalk(walk).run(); }

} // namespace offramp
