// On a GPU adjacent lanes run the iterations that are adjacent in memory.
#include "passes/ir/functions.h"
#include "passes/ir/slice.h"
#include "passes/kernel/jammed_body.h"
#include "passes/kernel/walk.h"
#include "passes/schedule/prefix.h"
#include "passes/schedule/schedule_check.h"
#include "passes/schedule/tuning.h"

using namespace llvm;

namespace offramp {
namespace {

class GpuWalk {
public:
  GpuWalk(const Walk &walk, const GpuWalkOptions &options)
      : walk(walk), options(options), emit(walk.emit), threads(walk.threads),
        iterations(walk.iterations), hints(walk.hints), schedule(walk.schedule),
        order(schedule.order), distribution(iterations.nest.distribution) {
    // Without the grid, no threads lie between a thread's iterations.
    if (order.size() > 1 && !options.asGrid) schedule.jams[0].run = schedule.jams[0].count;
    unrollInnerLoops(*iterations.body, schedule.unroll);
    if (schedule.jammed() > 1)
      jammed = &buildJammedBody(*iterations.body, iterations.nest, schedule, walk.optimiser);
    isJammed = emit.getInt1(jammed != nullptr);
    if (jammed && options.computeUnits && schedule.widened == 1)
      isJammed = emit.CreateICmpUGE(
          iterations.total(order),
          emit.CreateMul(options.computeUnits,
                         emit.getInt64(tuning::leastJammedThreads * schedule.jammed())));
    // A loop too short for one jam would never take the fast path.
    for (const auto [loop, jam] : zip(order, schedule.jams))
      if (jam.count > 1 && options.computeUnits && order.size() > 1)
        isJammed =
            emit.CreateAnd(emit.CreateICmpUGE(iterations.count(loop),
                                              emit.getInt64(uint64_t{jam.count} *
                                                            (jam.run == 1 ? tuning::warpSize : 1))),
                           isJammed);
    if (options.isWorthJamming) *options.isWorthJamming = std::exchange(isJammed, emit.getTrue());
  }

  void run() {
    if (distribution.split == Split::Threads && hints.vector == 0)
      hints.vector = distribution.vectorLength;
    if (hints.workers == 0) hints.workers = distribution.workers;
    if (options.asGrid) return grid();
    Value *thread = threads.index(emit, distribution.inside(), distribution.around);
    Value *width = threads.count(emit, distribution.inside(), distribution.around);
    if (distribution.gangDimension && !distribution.hasSiblings && distribution.chunk == 0)
      return cyclic(thread, width);
    if (order.size() == 1) {
      hint(distribution.hasSiblings ? iterations.count(0) : blocksAt(0));
      return walk.forChunks(iterations.count(0), [&](Value *begin, Value *end) {
        line(begin, thread, end, width, width);
      });
    }
    hint(blocks());
    if (const auto *few = dyn_cast<ConstantInt>(blocks());
        few && jammed && !distribution.gangDimension && distribution.vectorLength == 0 &&
        few->getZExtValue() <= tuning::usualGangThreads)
      return inOnePass(thread, width, few->getZExtValue());
    walk.forChunks(blocks(), [&](Value *begin, Value *end) {
      collapsed(emit.CreateAdd(begin, thread), end, width);
    });
  }

  /// The team of `width` threads takes that many jams at `begin`, and again `all` jams later.
  void line(Value *begin, Value *thread, Value *end, Value *width, Value *all) {
    Value *own = schedule.jams[0].run == 1 ? thread : emit.CreateMul(thread, jamAt(0));
    emit.forRange(
        emit.CreateAdd(begin, own), end, emit.CreateMul(all, jamAt(0)),
        [&](Value *first) { visitJam({first}, {end}, width); }, emit.unroll(1));
  }

private:
  /// The iterations that a thread takes at once along a loop, in this launch.
  Value *jamAt(size_t position) {
    const unsigned count = position < schedule.jams.size() ? schedule.jams[position].count : 1;
    return count == 1 ? emit.getInt64(1)
                      : emit.CreateSelect(isJammed, emit.getInt64(count), emit.getInt64(1));
  }

  Value *blocksAt(size_t position) {
    Value *count = iterations.count(order[position]);
    if (position >= schedule.jams.size() || schedule.jams[position].count == 1) return count;
    return emit.CreateSelect(
        isJammed, emit.divideUp(count, emit.getInt64(schedule.jams[position].count)), count);
  }

  Value *blocks(size_t from = 0) {
    Value *product = blocksAt(from);
    for (size_t position = from + 1; position < order.size(); ++position)
      product = emit.CreateMul(product, blocksAt(position));
    return product;
  }

  /// Sets the loops from `position` on to the first iterations of a block.
  void decode(Value *block, size_t position, Iterations::Point &point) {
    // One wide division takes the constant counts off together, and the rest is narrow.
    uint64_t span = 1;
    size_t end = position;
    for (; end + 1 < order.size(); ++end) {
      const auto *count = dyn_cast<ConstantInt>(blocksAt(end));
      if (!count || count->isZero() || count->getZExtValue() > UINT16_MAX / span) break;
      span *= count->getZExtValue();
    }
    if (end > position + 1) {
      Value *rest =
          emit.CreateTrunc(emit.CreateURem(block, emit.getInt64(span)), emit.getInt32Ty());
      block = emit.CreateUDiv(block, emit.getInt64(span));
      for (; position < end; ++position) {
        Value *count = emit.CreateTrunc(blocksAt(position), rest->getType());
        point[order[position]] =
            emit.CreateMul(emit.word(emit.CreateURem(rest, count)), jamAt(position));
        rest = emit.CreateUDiv(rest, count);
      }
    }
    for (; position < order.size(); ++position) {
      Value *own = block;
      if (position + 1 < order.size()) {
        block = emit.CreateUDiv(own, blocksAt(position));
        own = emit.CreateSub(own, emit.CreateMul(block, blocksAt(position)));
      }
      point[order[position]] = emit.CreateMul(own, jamAt(position));
    }
  }

  /// Runs a thread's iterations from `first` on: all at once if each lies below its end.
  void visitJam(const Iterations::Point &first, const Iterations::Point &ends, Value *spacing,
                bool startsInside = true) {
    const auto at = [&](size_t position, Value *member) {
      return emit.CreateAdd(first[order[position]], schedule.jams[position].run == 1
                                                        ? emit.CreateMul(member, spacing)
                                                        : member);
    };
    Value *isWhole =
        startsInside ? emit.getTrue() : emit.CreateICmpULT(first[order[0]], ends[order[0]]);
    if (schedule.jammed() == 1) return emit.ifThen(isWhole, [&] { iterations.visit(first); });
    for (const auto [position, jam] : enumerate(schedule.jams))
      if (jam.count > 1)
        isWhole = emit.CreateAnd(
            emit.CreateICmpULT(at(position, emit.getInt64(jam.count - 1)), ends[order[position]]),
            isWhole);
    const auto visitMember = [&](Value *number) {
      Iterations::Point point = first;
      Value *isInside = emit.getTrue();
      for (size_t position = 0; position < std::min(order.size(), schedule.jams.size());
           ++position) {
        Value *count = emit.getInt32(schedule.jams[position].count);
        Value *own = point[order[position]] =
            at(position, emit.word(emit.CreateURem(number, count)));
        number = emit.CreateUDiv(number, count);
        isInside = emit.CreateAnd(emit.CreateICmpULT(own, ends[order[position]]), isInside);
      }
      emit.ifThen(isInside, [&] { iterations.visit(point); });
    };
    const auto oneByOne = [&] {
      Value *members =
          emit.CreateSelect(isJammed, emit.getInt32(schedule.jammed()), emit.getInt32(1));
      emit.forRange(emit.getInt32(0), members, emit.getInt32(1), visitMember, emit.unroll(1));
    };
    if (!jammed) return oneByOne();
    emit.ifThen(
        emit.CreateAnd(isJammed, isWhole), [&] { iterations.visitWith(*jammed, first, spacing); },
        oneByOne);
  }

  Iterations::Point counts() const {
    return map_to_vector<3>(seq(iterations.nest.depth),
                            [&](unsigned loop) { return iterations.count(loop); });
  }

  void visitBlock(Value *block) {
    Iterations::Point point = iterations.origin();
    decode(block, 0, point);
    visitJam(point, counts(), emit.getInt64(1));
  }

  void collapsed(Value *first, Value *end, Value *step) {
    emit.forRange(first, end, step, [&](Value *block) { visitBlock(block); }, emit.unroll(1));
  }

  /// Asks for a lane for each block. Out of a loop around the jammed body, ptxas would hoist more
  /// loads than it has registers for.
  void inOnePass(Value *thread, Value *width, unsigned count) {
    hints.vector = std::max(hints.vector, bit_ceil(count));
    emit.ifThen(emit.CreateICmpULT(thread, blocks()), [&] { visitBlock(thread); });
    jammed = nullptr;
    collapsed(emit.CreateAdd(thread, width), blocks(), width);
  }

  void hint(Value *extent) {
    if (!distribution.gangDimension) {
      if (distribution.split != Split::Threads) return;
      // A lane should have a few iterations for each time that the lanes combine their results. A
      // row that is passed over again should be short enough to stay in the cache until then.
      const unsigned few = order.size() == 1 ? std::max(8 / schedule.jammed(), 1U) : 1;
      hints.laneIterations = std::max(hints.laneIterations, few);
      hints.wideLaneIterations =
          hints.vectorExtents.empty() && order.size() == 1 ? 4 * few : hints.laneIterations;
      return hints.vectorExtents.push_back(extent);
    }
    const auto dimension = static_cast<uint8_t>(*distribution.gangDimension);
    hints.extents[dimension].push_back(extent);
    if (distribution.split == Split::Threads) hints.vectorDimension = dimension;
    if (distribution.split != Split::None) hints.workerDimension = dimension;
  }

  void cyclic(Value *thread, Value *width) {
    const unsigned dimension = distribution.gangDimension.value_or(0);
    Value *before = emit.CreateMul(threads.gang(emit, dimension), width);
    Value *all = emit.CreateMul(threads.gangs(emit, dimension), width);
    if (order.size() > 1) {
      hint(blocks());
      return collapsed(emit.CreateAdd(before, thread), blocks(), all);
    }
    Value *begin = emit.CreateMul(before, jamAt(0));
    Value *count = iterations.count(0);
    hint(schedule.widened > 1 ? emit.divideUp(count, emit.getInt64(schedule.widened))
                              : blocksAt(0));
    if (schedule.widened > 1)
      begin = emit.CreateAdd(begin, widely(emit.CreateAdd(before, thread), all));
    line(begin, thread, count, width, all);
  }

  /// Runs the whole groups of iterations if the arrays are aligned, and returns how many that were.
  Value *widely(Value *first, Value *step) {
    Value *group = emit.getInt64(schedule.widened);
    SmallVector<FirstAlignment> alignments;
    Value *isAligned = emit.getTrue();
    for (const Access &access : findStreams(*walk.tree)) {
      const Align wanted(
          std::min<int64_t>(tuning::wideAccessBytes, schedule.widened * access.size.value_or(1)));
      alignments.emplace_back(&counterpartOf(*access.instruction, *iterations.body), wanted);
      Value *address = recomputeFrom(*access.pointer, emit, iterations.firstOperands());
      Value *number = emit.CreateFreeze(emit.CreatePtrToInt(address, emit.getInt64Ty()));
      isAligned =
          emit.CreateAnd(emit.CreateIsNull(emit.CreateAnd(number, wanted.value() - 1)), isAligned);
    }
    Function &wide = buildJammedBody(*iterations.body, iterations.nest,
                                     {schedule.order, {Jam::ofNeighbours(schedule.widened)}},
                                     walk.optimiser, alignments);
    Value *groups =
        emit.CreateSelect(isAligned, emit.CreateUDiv(iterations.count(0), group), emit.getInt64(0));
    const Emitter::Variable position(emit, first);
    for (unsigned atOnce = options.fewGangs ? 2 : 1; atOnce > 0; --atOnce) {
      const auto fits = [&] {
        return emit.CreateICmpULT(
            emit.CreateAdd(position.get(), emit.CreateMul(step, emit.getInt64(atOnce - 1))),
            groups);
      };
      const auto visit = [&] {
        for (unsigned copy = 0; copy < atOnce; ++copy) {
          iterations.visitWith(wide, {emit.CreateNUWMul(position.get(), group)}, emit.getInt64(1));
          position.set(emit.CreateAdd(position.get(), step));
        }
      };
      emit.whileLoop(fits, visit, emit.unroll(1));
    }
    return emit.CreateMul(groups, group);
  }

  using Corner = SmallVector<Value *, 3>;

  // A gang nearly always has one tile. One loop over all dimensions, unlike a loop for each, gives
  // the optimiser no inductions to spend registers on.
  void forTiles(ArrayRef<Value *> extents, ArrayRef<Value *> tile,
                function_ref<void(const Corner &)> visit) {
    const auto home = [&](unsigned dimension) {
      return emit.CreateNUWMul(threads.gang(emit, dimension), tile[dimension]);
    };
    SmallVector<Emitter::Variable, 3> corner;
    Value *hasTile = emit.getTrue();
    for (const auto [dimension, extent] : enumerate(extents)) {
      hints.extents[dimension].push_back(extent);
      corner.emplace_back(emit, home(dimension));
      hasTile = emit.CreateAnd(emit.CreateICmpULT(corner.back().get(), extent), hasTile);
    }
    const Emitter::Variable more(emit, hasTile);
    const auto visitAndAdvance = [&] {
      const Corner current = map_to_vector<3>(corner, [](auto &each) { return each.get(); });
      visit(current);
      // Warps that drift apart break the gang's rows into short runs, which cost a seventh more.
      if (options.fewGangs && !iterations.nest.reductions.empty())
        emit.ifThen(Threads::hasWarps(emit), [&] { threads.barrier(emit, Team::Gang); });
      Value *carries = emit.getTrue();
      for (const auto [dimension, extent] : enumerate(extents)) {
        Value *step = emit.CreateNUWMul(threads.gangs(emit, dimension), tile[dimension]);
        Value *next = emit.CreateAdd(current[dimension], step);
        Value *wraps = emit.CreateICmpUGE(next, extent);
        corner[dimension].set(emit.CreateSelect(
            carries, emit.CreateSelect(wraps, home(dimension), next), current[dimension]));
        carries = emit.CreateAnd(wraps, carries);
      }
      more.set(emit.CreateNot(carries));
    };
    emit.whileLoop([&] { return more.get(); }, visitAndAdvance, emit.unroll(1));
  }

  /// Idle lanes to put before a row that starts at, say, 1, so that warps start at multiples of 32
  /// and their accesses fill whole cache lines. Only lanes that would idle anyway are taken.
  Value *skew(unsigned loop, Value *lanes) {
    const SmallVector<Value *> operands = iterations.firstOperands();
    const Nest &nest = iterations.nest;
    for (const auto [index, induction] : enumerate(nest.inductions)) {
      Value *start = operands[nest.inductionAt(index)];
      const auto *step = dyn_cast<ConstantInt>(operands[nest.stepAt(index)]);
      if (induction.loop != loop || !step || !step->isOne() || start->getType()->isPointerTy() ||
          (isa<Constant>(start) && cast<Constant>(start)->isNullValue()))
        continue;
      Value *wanted = emit.CreateAnd(emit.word(start), 31);
      Value *idle = emit.CreateAnd(emit.CreateNeg(iterations.count(loop)),
                                   emit.CreateSub(lanes, emit.getInt64(1)));
      return emit.CreateSelect(emit.CreateICmpULE(wanted, idle), wanted, emit.getInt64(0));
    }
    return emit.getInt64(0);
  }

  /// The lanes take the first loop of the order, and the workers the next.
  void grid() {
    hints.vectorDimension = 0;
    hints.workerDimension = 1;
    hints.rowLanes = schedule.gridLanes;
    Value *lanes = threads.count(emit, Team::Thread, Team::Worker);
    Value *shift = schedule.jams[0].run == 1 ? skew(order[0], lanes) : emit.getInt64(0);
    SmallVector<Value *, 3> extents{blocksAt(0), blocksAt(1)};
    if (order.size() > 2) extents.push_back(blocks(2));
    const std::array<Value *, 3> tile{lanes, threads.count(emit, Team::Worker, Team::Gang),
                                      emit.getInt64(1)};
    forTiles(extents, tile, [&](const Corner &corner) {
      Iterations::Point point = iterations.origin();
      Value *lane = threads.index(emit, Team::Thread, Team::Worker);
      if (schedule.jams[0].run > 1) lane = emit.CreateMul(lane, jamAt(0));
      point[order[0]] =
          emit.CreateSub(emit.CreateAdd(emit.CreateMul(corner[0], jamAt(0)), lane), shift);
      Value *row = emit.CreateAdd(corner[1], threads.index(emit, Team::Worker, Team::Gang));
      point[order[1]] = emit.CreateMul(row, jamAt(1));
      emit.ifThen(emit.CreateICmpULT(row, extents[1]), [&] {
        if (order.size() > 2) decode(corner[2], 2, point);
        visitJam(point, counts(), lanes, false);
      });
    });
  }

  const Walk &walk;
  const GpuWalkOptions &options;
  Emitter &emit;
  Threads &threads;
  Iterations &iterations;
  LaunchHints &hints;
  NestSchedule schedule;
  const ArrayRef<unsigned> order;
  const Distribution &distribution;
  Function *jammed = nullptr;
  Value *isJammed = nullptr;
};

} // namespace

void walkOnGpu(const Walk &walk, const GpuWalkOptions &options) { GpuWalk(walk, options).run(); }

void walkLine(const Walk &walk, Value *first, Value *end, Value *width) {
  GpuWalk(walk, {}).line(walk.emit.getInt64(0), first, end, width, width);
}

} // namespace offramp
