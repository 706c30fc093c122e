// On a GPU adjacent lanes run the iterations that are adjacent in memory.
#include "passes/analysis/access.h"
#include "passes/ir/slice.h"
#include "passes/kernel/walk.h"

#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace offramp {
namespace {

/// A body up to this cost waits on memory, and gains from having several iterations in flight.
constexpr unsigned lightBody = 64;
constexpr unsigned fewArrays = 2;
constexpr unsigned wideAccessBytes = 16;
constexpr unsigned iterationsInFlight = 4;

class GpuWalk {
public:
  GpuWalk(const Walk &walk, const GpuWalkOptions &options)
      : walk(walk), options(options), emit(walk.emit), threads(walk.threads),
        iterations(walk.iterations), wishes(walk.wishes), schedule(iterations.nest.schedule),
        isLight(costOf(*iterations.body).value_or(UINT_MAX) <= lightBody) {}

  void run() {
    if (schedule.split == Split::Threads && wishes.vector == 0)
      wishes.vector = schedule.vectorLength;
    if (wishes.workers == 0) wishes.workers = schedule.workers;
    if (options.asGrid) return grid();
    Value *total = iterations.total(schedule.order);
    if (schedule.gangDimension && !schedule.hasSiblings && schedule.chunk == 0)
      return cyclic(total);
    wish(total);
    walk.forChunks(total, [&](Value *begin, Value *end) {
      Value *first = emit.CreateAdd(begin, threads.index(emit, schedule.inside(), schedule.around));
      stride(first, end, threads.count(emit, schedule.inside(), schedule.around), 1,
             [&](Value *position) { visitFlat(position); });
    });
  }

private:
  void wish(Value *extent) {
    if (!schedule.gangDimension) {
      if (schedule.split == Split::Threads) wishes.vectorExtents.push_back(extent);
      return;
    }
    const auto dimension = static_cast<uint8_t>(*schedule.gangDimension);
    wishes.extents[dimension].push_back(extent);
    if (schedule.split == Split::Threads) wishes.vectorDimension = dimension;
    if (schedule.split != Split::None) wishes.workerDimension = dimension;
  }

  void visitFlat(Value *position) {
    Iterations::Point point = iterations.origin();
    iterations.decode(position, schedule.order, point);
    iterations.visit(point);
  }

  /// Visits first, first + step and so on, `unroll` at a time for as long as there are that many.
  void stride(Value *first, Value *end, Value *step, unsigned unroll,
              function_ref<void(Value *)> visit) {
    if (unroll > 1) {
      const Emitter::Variable position(emit, first);
      Value *span = emit.CreateMul(step, emit.getInt64(unroll - 1));
      emit.whileLoop([&] { return emit.CreateICmpULT(emit.CreateAdd(position.get(), span), end); },
                     [&] {
                       for (unsigned copy = 0; copy < unroll; ++copy) {
                         visit(position.get());
                         position.set(emit.CreateAdd(position.get(), step));
                       }
                     },
                     emit.unroll(1));
      first = position.get();
    }
    emit.forRange(first, end, step, visit, emit.unroll(1));
  }

  void cyclic(Value *total) {
    const unsigned dimension = schedule.gangDimension.value_or(0);
    Value *width = threads.count(emit, schedule.inside(), schedule.around);
    Value *first = emit.CreateMul(threads.gang(emit, dimension), width);
    first = emit.CreateAdd(first, threads.index(emit, schedule.inside(), schedule.around));
    Value *step = emit.CreateMul(threads.gangs(emit, dimension), width);
    const bool isStream = isLight && schedule.split == Split::Threads;
    unsigned unroll = isStream && options.fewGangs ? iterationsInFlight : 1;

    const unsigned group = isStream ? groupLength() : 1;
    wish(emit.divideUp(total, emit.getInt64(group)));
    if (group > 1) {
      Value *aligned = emit.getTrue();
      Function &leader = alignedBody(group, aligned);
      Value *groups = emit.CreateSelect(aligned, emit.CreateUDiv(total, emit.getInt64(group)),
                                        emit.getInt64(0));
      stride(first, groups, step, std::max(1U, unroll / 2), [&](Value *index) {
        iterations.visitGroup({emit.CreateNUWMul(index, emit.getInt64(group))}, 0, group, leader);
      });
      first = emit.CreateAdd(first, emit.CreateMul(groups, emit.getInt64(group)));
      unroll = 1;
    }
    stride(first, total, step, unroll, [&](Value *position) { visitFlat(position); });
  }

  static SmallVector<Access, 0> streamsOf(Function &body) {
    SmallVector<Access, 0> accesses = accessesOf(body);
    erase_if(accesses,
             [](const Access &each) { return !each.instruction->hasMetadata(streamTag); });
    return accesses;
  }

  /// How many iterations in a row a thread takes, so that their accesses merge into wide ones.
  unsigned groupLength() const {
    const auto isPredictable = [](const Access &access) {
      return isa<LoadInst, StoreInst>(access.instruction) &&
             access.instruction->getParent()->isEntryBlock() &&
             isPowerOf2_64(access.size.value_or(0)) &&
             isFunctionOf(*access.pointer, IsaPred<Argument>);
    };
    const auto streams = streamsOf(*iterations.body);
    if (schedule.streamElement == 0 || streams.empty() || !all_of(streams, isPredictable)) return 1;
    return std::clamp(wideAccessBytes / schedule.streamElement, 1U, iterationsInFlight);
  }

  /// The body for the first iteration of a group. `aligned` gains the conditions for calling it.
  Function &alignedBody(unsigned group, Value *&aligned) {
    ValueToValueMapTy map;
    Function &body = *CloneFunction(iterations.body, map);
    const SmallVector<Value *> operands = iterations.firstOperands();
    for (const Access &access : streamsOf(body)) {
      const Align wanted(std::min<int64_t>(wideAccessBytes, group * access.size.value_or(1)));
      setLoadStoreAlignment(access.instruction, wanted);
      Value *address = recomputeFrom(*access.pointer, emit, operands);
      Value *number = emit.CreateFreeze(emit.CreatePtrToInt(address, emit.getInt64Ty()));
      aligned =
          emit.CreateAnd(emit.CreateIsNull(emit.CreateAnd(number, wanted.value() - 1)), aligned);
    }
    return body;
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
      wishes.extents[dimension].push_back(extent);
      corner.emplace_back(emit, home(dimension));
      hasTile = emit.CreateAnd(emit.CreateICmpULT(corner.back().get(), extent), hasTile);
    }
    const Emitter::Variable more(emit, hasTile);
    const auto visitAndAdvance = [&] {
      const Corner current = map_to_vector<3>(corner, [](auto &each) { return each.get(); });
      visit(current);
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

  // The lanes take the fastest loop and the workers the next. With a light body each thread also
  // runs a strip of the slowest, where it finds the neighbours of a stencil still in its cache.
  // A body with many arrays has enough loads in flight by itself, and a strip costs it registers
  // for each address. It takes one only for neighbours that no other thread of its gang loads.
  // Iterations whose inner loops load the same elements run their strip in lockstep.
  void grid() {
    const ArrayRef<unsigned> order = schedule.order;
    const bool isFlat = order.size() == 2;
    std::optional<Lockstep> lockstep;
    if (schedule.suitsLockstep && schedule.sharesInnerLoads && order.size() <= 3)
      lockstep = inLockstep(iterations.nest, order.back(), iterationsInFlight, lightBody);
    const bool hasFewArrays = schedule.arrays <= fewArrays;
    const bool hasStrips = lockstep || (isLight && order.size() <= 3 &&
                                        (hasFewArrays || (!isFlat && schedule.hasReuse)));
    wishes.vectorDimension = 0;
    wishes.workerDimension = 1;
    if (hasStrips) {
      wishes.stripDimension = order.size() - 1;
      wishes.wantsRegisters = schedule.hasReuse && isLight && hasFewArrays;
      wishes.isInLockstep = lockstep.has_value();
      wishes.strip = wishes.wantsRegisters ? 4 * iterationsInFlight : iterationsInFlight;
    }
    Value *strip = hasStrips ? emit.word(options.strip) : emit.getInt64(1);
    Value *rows = isFlat ? strip : emit.getInt64(1);
    Value *lanes = threads.count(emit, Team::Thread, Team::Worker);
    Value *shift = skew(order[0], lanes);
    SmallVector<Value *, 3> extents{iterations.count(order[0]), iterations.count(order[1])};
    if (!isFlat) extents.push_back(iterations.total(order.drop_front(2)));
    const std::array<Value *, 3> tile{
        lanes, emit.CreateMul(threads.count(emit, Team::Worker, Team::Gang), rows), strip};

    forTiles(extents, tile, [&](const Corner &corner) {
      Iterations::Point point = iterations.origin();
      Value *column = emit.CreateAdd(corner[0], threads.index(emit, Team::Thread, Team::Worker));
      Value *worker = threads.index(emit, Team::Worker, Team::Gang);
      point[order[0]] = emit.CreateSub(column, shift);
      point[order[1]] = emit.CreateAdd(corner[1], emit.CreateMul(worker, rows));
      Value *inRow = emit.CreateICmpULT(point[order[0]], extents[0]);
      emit.ifThen(emit.CreateAnd(inRow, emit.CreateICmpULT(point[order[1]], extents[1])), [&] {
        if (!isFlat) iterations.decode(corner[2], order.drop_front(2), point);
        if (!hasStrips) return iterations.visit(point);
        const unsigned slowest = order.back();
        Value *length = emit.min(emit.CreateSub(iterations.count(slowest), point[slowest]), strip);
        if (lockstep) return iterations.visitRun(point, *lockstep, length);
        iterations.visitRun(point, slowest, emit.CreateTrunc(length, emit.getInt32Ty()),
                            emit.unroll(hasFewArrays ? iterationsInFlight : 1));
      });
    });
  }

  const Walk &walk;
  const GpuWalkOptions &options;
  Emitter &emit;
  Threads &threads;
  Iterations &iterations;
  ShapeWishes &wishes;
  const Schedule &schedule;
  bool isLight;
};

} // namespace

void walkOnGpu(const Walk &walk, const GpuWalkOptions &options) { GpuWalk(walk, options).run(); }

} // namespace offramp
