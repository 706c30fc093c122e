#include "passes/kernel/tile_walk.h"

#include "passes/ir/functions.h"
#include "passes/ir/slice.h"
#include "passes/kernel/gang_captures.h"
#include "passes/kernel/jammed_body.h"
#include "passes/kernel/staging.h"
#include "passes/schedule/atomics.h"
#include "passes/schedule/shared_addresses.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace offramp {
namespace {

/// Whether a thread with no iteration, whose loads give zeros, must leave the instruction out.
bool mayFail(Instruction &instruction) {
  if (const auto *call = dyn_cast<CallInst>(&instruction);
      call && (isa<AssumeInst>(call) || !call->getCalledFunction() ||
               !call->getCalledFunction()->isDeclaration()))
    return true;
  if (instruction.isIntDivRem()) return !isa<ConstantInt>(instruction.getOperand(1));
  return any_of(accessesOf(instruction), [](const Access &access) {
    return !access.pointer ||
           !isa<AllocaInst>(access.pointer->get()->stripInBoundsConstantOffsets());
  });
}

/// The body of one thread. It takes the operands of the tile's corner, and then the i32 extents of
/// the tile and the places of the thread's first iteration in it.
Function &buildTileBody(const Walk &walk, const CallInst &call, const TileWalkOptions &options) {
  const Schedule &schedule = options.schedule;
  const Nest &nest = walk.iterations.nest;
  const SmallVector<Type *> extra(size_t{2} * nest.depth, walk.emit.getInt32Ty());
  Function &body = *cloneWithParameters(*walk.iterations.body, extra);
  const auto parameters = to_vector_of<Value *>(make_pointer_range(body.args()));
  const ArrayRef<Value *> added = ArrayRef(parameters).take_back(extra.size());
  const Tile tile{to_vector<3>(added.take_front(nest.depth)),
                  to_vector<3>(added.take_back(nest.depth)), schedule.block->threads(),
                  options.isExact};

  const LoopTree tree(body, nest, call);
  const auto counters =
      schedule.atomics == Schedule::Atomics::Counter ? findCounters(tree) : SmallVector<Counter>();
  Emitter emit(&body.getEntryBlock().front());
  Value *exists = emit.getTrue();
  for (const auto [place, extent] : zip(tile.places, tile.extents))
    exists = emit.CreateAnd(emit.CreateICmpULT(place, extent), exists);
  if (!nest.diagonal.empty()) {
    Value *margin = parameters[call.arg_size() - 1];
    for (const auto [number, sign] : zip(parameters, nest.diagonal))
      margin = emit.CreateAdd(
          margin, emit.CreateMul(number, ConstantInt::getSigned(number->getType(), sign)));
    exists = emit.CreateAnd(emit.CreateIsNotNeg(margin), exists);
  }
  if (!counters.empty())
    captureOncePerGang(counters, *cast<Instruction>(exists), walk.threads, tile.threads);
  const SmallPtrSet<const Instruction *, 32> original(from_range,
                                                      make_pointer_range(instructions(body)));
  SmallPtrSet<const Instruction *, 32> staged;
  stageAccesses(tree, planStaging(tree, schedule), tile, walk.threads, staged);
  unrollInnerLoops(body, walk.schedule.unroll);
  const IterationCopies copies(body, nest);

  // The copies start from the corner, and the body's own code from its iteration.
  emit.SetInsertPoint(&body.getEntryBlock().front());
  for (unsigned loop = 0; loop < nest.depth; ++loop)
    for (const unsigned operand : nest.moving(loop)) {
      Value *own = nest.advanced(emit, parameters, operand, emit.word(tile.places[loop]));
      if (auto *sum = dyn_cast<Instruction>(own)) sum->dropPoisonGeneratingFlags();
      parameters[operand]->replaceUsesWithIf(
          own, [&](const Use &use) { return original.contains(cast<Instruction>(use.getUser())); });
    }
  for (BasicBlock &block : drop_begin(body)) moveLocalsBefore(block, body.getEntryBlock().front());
  // Only the copying has variables in memory, and those are the same for all of a thread's
  // iterations.
  promoteVariables(body, [&](const AllocaInst &local) {
    return !original.contains(&local) && local.getAllocatedType()->isSingleValueType();
  });
  SmallVector<Instruction *> guarded;
  const Variation variation(body, tile.places);
  for (Instruction &instruction : instructions(body))
    if (original.contains(&instruction) && !staged.contains(&instruction) &&
        variation.varies(&instruction) && mayFail(instruction))
      guarded.push_back(&instruction);
  for (Instruction *instruction : guarded)
    guardInstructions(instruction, exists, *instruction->getNextNode());

  const ArrayRef<unsigned> mapped =
      ArrayRef(walk.schedule.order).take_front(walk.schedule.jams.size());
  const auto seeds = map_to_vector(mapped, [&](unsigned loop) { return tile.places[loop]; });
  JammedCopies jammed = unrollAndJam(
      body, seeds, walk.schedule.jammed(),
      [&](IRBuilderBase &builder, size_t position, unsigned iteration) {
        const std::array<unsigned, jammedLoops> along{schedule.block->vector,
                                                      schedule.block->workers, 1, 1};
        const unsigned distance = walk.schedule.jams[position].distance(
            memberOf(iteration, walk.schedule)[position], along[position]);
        return distance == 0
                   ? seeds[position]
                   : builder.CreateAdd(seeds[position], builder.getInt32(distance), "", true, true);
      });
  copies.merge(jammed, exists);
  walk.optimiser.tidy(body);
  SmallVector<Value *> moving(ArrayRef(parameters).take_front(nest.stepAt(0)));
  append_range(moving, tile.places);
  shareAddresses(body, moving, walk.optimiser);
  return body;
}

/// Shrinks a tile to the rows and columns that have an iteration on the right side of the nest's
/// diagonal. Returns whether there are any.
Value *trimToDiagonal(const Walk &walk, Iterations::Point &corner,
                      MutableArrayRef<Value *> extents) {
  Emitter &emit = walk.emit;
  const ArrayRef<int> signs = walk.iterations.nest.diagonal;
  // The margin of the tile's corner that lies furthest inside.
  Value *margin = std::prev(walk.iterations.call.arg_end())->get();
  for (const auto [first, extent, sign] : zip(corner, extents, signs)) {
    if (sign < 0) margin = emit.CreateSub(margin, first);
    if (sign > 0)
      margin = emit.CreateAdd(
          margin, emit.CreateAdd(first, emit.word(emit.CreateSub(extent, emit.getInt32(1)))));
  }
  for (const auto [first, extent, sign] : zip(corner, extents, signs)) {
    if (sign == 0) continue;
    Value *kept = emit.min(emit.word(extent), emit.CreateAdd(margin, emit.getInt64(1)));
    if (sign > 0) first = emit.CreateAdd(first, emit.CreateSub(emit.word(extent), kept));
    extent = emit.CreateTrunc(kept, emit.getInt32Ty());
  }
  return emit.CreateIsNotNeg(margin);
}

/// Small or ragged tiles would leave too many threads idle.
Value *isWorthTiling(const Walk &walk, const StagingPlan &plan, const TileWalkOptions &options,
                     Value *tiles) {
  constexpr uint64_t shortestStagedLoop = 8;
  Emitter &emit = walk.emit;
  if (!walk.iterations.nest.diagonal.empty()) tiles = emit.CreateLShr(tiles, 1);
  Value *result = emit.CreateICmpUGE(tiles, options.leastTiles);
  const auto demand = [&](Value *count, uint64_t least) {
    if (options.hostCanEstimate(count))
      result = emit.CreateAnd(emit.CreateICmpUGE(count, emit.getInt64(least)), result);
  };
  for (const unsigned loop : walk.schedule.order)
    demand(walk.iterations.count(loop),
           options.isChoosy ? plan.extents[loop] / 2 + 1 : plan.extents[loop] * 3 / 8);
  for (const Buffer &buffer : plan.buffers) {
    Value *count = buffer.scope
                       ? walk.tree->facts().counted(*walk.tree->loops[*buffer.scope].loop)->count
                       : nullptr;
    if (count && isFunctionOf(count, IsaPred<Argument>))
      demand(recomputeFrom(count, emit, walk.iterations.firstOperands()), shortestStagedLoop);
  }
  return result;
}

} // namespace

void walkInTiles(const Walk &walk, const TileWalkOptions &options,
                 LaunchRequirements &requirements) {
  Emitter &emit = walk.emit;
  Iterations &iterations = walk.iterations;
  const ArrayRef<unsigned> order = walk.schedule.order;
  const StagingPlan plan = planStaging(*walk.tree, options.schedule);
  Function &body = buildTileBody(walk, iterations.call, options);

  const auto counts = map_to_vector(seq(iterations.nest.depth),
                                    [&](unsigned loop) { return iterations.count(loop); });
  const auto tilesAlong = map_to_vector(order, [&](unsigned loop) {
    return emit.divideUp(counts[loop], emit.getInt64(plan.extents[loop]));
  });
  Value *tiles = emit.getInt64(1);
  for (Value *each : tilesAlong) tiles = emit.CreateMul(each, tiles);
  requirements.condition =
      emitStagingCondition(*walk.tree, plan, emit, iterations.firstOperands(), counts);
  if (!iterations.nest.diagonal.empty())
    requirements.condition = emit.CreateAnd(
        iterations.call.getArgOperand(iterations.call.arg_size() - 2), requirements.condition);
  if (options.leastTiles) requirements.preference = isWorthTiling(walk, plan, options, tiles);
  walk.hints.extents[0].push_back(tiles);

  const auto visit = [&](Value *tile) {
    Iterations::Point corner = iterations.origin();
    SmallVector<Value *> extents(order.size()), places(order.size(), emit.getInt32(0));

    for (const auto [position, loop] : enumerate(order)) {
      Value *along = emit.CreateTrunc(tilesAlong[position], tile->getType());
      Value *own = position + 1 == order.size() ? tile : emit.CreateURem(tile, along);
      if (position + 1 < order.size()) tile = emit.CreateUDiv(tile, along);
      corner[loop] = emit.CreateNUWMul(emit.word(own), emit.getInt64(plan.extents[loop]));
      extents[loop] = emit.CreateTrunc(
          emit.min(emit.CreateSub(counts[loop], corner[loop]), emit.getInt64(plan.extents[loop])),
          emit.getInt32Ty());
      if (position > 1) continue;
      const Block block = *options.schedule.block;
      Value *thread = position == 0 ? walk.threads.index(emit, Team::Thread, Team::Worker)
                                    : walk.threads.index(emit, Team::Worker, Team::Gang);
      thread = emit.CreateAnd(emit.CreateTrunc(thread, emit.getInt32Ty()),
                              (position == 0 ? block.vector : block.workers) - 1);
      places[loop] = emit.CreateMul(thread, emit.getInt32(walk.schedule.jams[position].run));
    }
    Value *hasIterations =
        iterations.nest.diagonal.empty() ? emit.getTrue() : trimToDiagonal(walk, corner, extents);
    append_range(extents, places);
    emit.ifThen(hasIterations, [&] { iterations.visitWith(body, corner, extents); });
  };
  Value *gang = walk.threads.gang(emit, 0);
  if (!options.isExact)
    return emit.forRange(gang, tiles, walk.threads.gangs(emit, 0), visit, emit.unroll(1));
  // With no loop around the body, nothing is hoisted out of it to take up registers.
  requirements.gangs[0] = tiles;
  requirements.needsAllGangs = true;
  requirements.condition = emit.CreateAnd(
      emit.CreateICmpULT(emit.CreateSub(tiles, emit.getInt64(1)), emit.getInt64(INT32_MAX)),
      requirements.condition);
  visit(emit.CreateTrunc(gang, emit.getInt32Ty()));
}

} // namespace offramp
