#include "passes/kernel/split_sums.h"

#include "passes/ir/functions.h"
#include "passes/schedule/prefix.h"
#include "passes/schedule/tuning.h"

using namespace llvm;

namespace offramp {
namespace {

/// The scratch header has room for this many counters. Tiles beyond them share.
constexpr uint64_t tickets = OFFRAMP_SCRATCH_HEADER / sizeof(uint32_t);
constexpr uint64_t gangsPerUnit = 4;
constexpr uint64_t cellBytes = 16;
constexpr size_t partsInFlight = 12;
constexpr unsigned collapsedTermsInFlight = 8;

class SumSplitter {
public:
  SumSplitter(const Walk &walk, const SplitOptions &options)
      : walk(walk), options(options), emit(walk.emit), threads(walk.threads),
        outer(walk.iterations), sum(*options.sum.nest), size(options.schedule.block->threads()),
        isRows(options.schedule.inner == Schedule::Inner::SplitRows) {
    for (const auto [index, each] : enumerate(sum.reductions)) {
      starts.push_back(recordBytes);
      for (const Cell &cell : Cell::of(each.reduction, emit.getContext()))
        cells.push_back({cell, recordBytes, static_cast<unsigned>(index)});
      recordBytes += alignTo(each.reduction.size, cellBytes);
    }
    results = outer.total(walk.schedule.order);
    // Whole rows of results, so that a gang reads one piece of memory; or else equal parts of them.
    Value *one = emit.getInt64(1);
    Value *some = emit.CreateBinaryIntrinsic(Intrinsic::umax, results, one);
    columns = isRows ? one
                     : emit.CreateSelect(emit.CreateICmpULE(some, emit.getInt64(size)), some,
                                         emit.getInt64(size / 4));
    tiles = emit.CreateUDiv(emit.CreateAdd(some, emit.CreateSub(columns, one)), columns);
    rows = emit.CreateUDiv(emit.getInt64(size), columns);
    Value *thread = threads.index(emit, Team::Thread, Team::Gang);
    column = emit.word(emit.CreateURem(narrow(thread), narrow(columns)));
    row = emit.word(emit.CreateUDiv(narrow(thread), narrow(columns)));
    slices = emit.CreateBinaryIntrinsic(Intrinsic::umax,
                                        emit.CreateUDiv(threads.gangs(emit, 0), tiles), one);
    record = emit.local(ArrayType::get(emit.getInt8Ty(), recordBytes));
    exchange = emit.shared(ArrayType::get(emit.getInt8Ty(), cellBytes), size);
    parts = options.storage.reserve(Team::Gang, emit.getInt64(recordBytes * (isRows ? 1 : size)),
                                    sum.distribution.place);
  }

  void run(LaunchRequirements &requirements) {
    describeLaunch(requirements);
    // With more tiles than gangs there is one slice, and a gang finishes each tile by itself.
    emit.forRange(
        threads.gang(emit, 0), emit.CreateMul(tiles, slices), threads.gangs(emit, 0),
        [&](Value *task) {
          Value *tile = emit.CreateURem(task, tiles);
          sumSlice(tile, emit.CreateUDiv(task, tiles));
          const Emitter::Variable end(emit, emit.CreateAdd(tile, emit.getInt64(1)));
          Value *isShared = emit.CreateICmpNE(slices, emit.getInt64(1));
          Value *first =
              emit.CreateSelect(isShared, emit.CreateURem(tile, emit.getInt64(tickets)), tile);
          emit.ifThen(isShared, [&] {
            end.set(emit.CreateSelect(handIn(task, first), tiles, emit.getInt64(0)));
          });
          emit.forRange(
              first, end.get(), emit.getInt64(tickets),
              [&](Value *finished) {
                emit.ifThen(isShared, [&] { gatherParts(finished); });
                forResult(finished, emit.CreateIsNull(row), [&](const Iterations::Point &point) {
                  outer.visitWith(ending(), point, record);
                });
              },
              emit.unroll(1));
        },
        emit.unroll(1));
    outer.inlineCalls();
    expandSum();
  }

private:
  struct PlacedCell {
    Cell cell;
    uint64_t start;
    unsigned reduction;
  };

  Value *narrow(Value *value) { return emit.CreateTrunc(value, emit.getInt32Ty()); }
  Value *at(Value *base, uint64_t offset) { return emit.CreatePtrAdd(base, emit.getInt64(offset)); }

  void describeLaunch(LaunchRequirements &requirements) {
    Value *terms = outer.totalInside(*options.sum.call, sum.depth);
    Value *gangs = emit.CreateMul(options.computeUnits, emit.getInt64(gangsPerUnit));
    Value *useful =
        terms ? emit.CreateUDiv(terms,
                                emit.CreateMul(rows, emit.getInt64(tuning::leastTermsPerThread)))
              : emit.getInt64(0);
    requirements.gangs[0] = emit.CreateMul(
        tiles,
        emit.CreateBinaryIntrinsic(Intrinsic::umax, emit.min(useful, emit.CreateUDiv(gangs, tiles)),
                                   emit.getInt64(1)));
    if (!options.hasPreference) return;
    Value *enough = emit.CreateMul(
        options.computeUnits,
        emit.getInt64(isRows ? tuning::leastGangsForRows : tuning::leastThreadsForColumns));
    // A row that one gang gets through in a few rounds is not worth a second.
    requirements.preference =
        emit.CreateAnd(emit.CreateICmpULT(results, enough),
                       emit.CreateICmpUGE(useful, emit.getInt64(isRows ? 4 : 1)));
  }

  void forResult(Value *tile, Value *condition,
                 function_ref<void(const Iterations::Point &)> visit) {
    Value *result = emit.CreateAdd(emit.CreateMul(tile, columns), column);
    emit.ifThen(emit.CreateAnd(emit.CreateICmpULT(result, results), condition), [&] {
      Iterations::Point point = outer.origin();
      outer.decode(result, walk.schedule.order, point);
      visit(point);
    });
  }

  void clear() {
    for (const PlacedCell &each : cells)
      each.cell.store(emit, at(record, each.start), each.cell.identity());
  }

  void sumSlice(Value *tile, Value *slice) {
    clear();
    firstTerm = emit.CreateAdd(emit.CreateMul(slice, rows), row);
    Instruction &point = buildPrefix(*options.sum.call, {});
    forResult(tile, emit.CreateICmpULT(row, rows), [&](const Iterations::Point &iteration) {
      outer.visitWith(*point.getFunction(), iteration, {});
    });
    combineRows();
  }

  /// Leaves each column's total in the record of its first row.
  void combineRows() {
    const auto slot = [&](Value *own) {
      return emit.CreatePtrAdd(exchange,
                               emit.CreateMul(emit.CreateAdd(emit.CreateMul(own, columns), column),
                                              emit.getInt64(cellBytes)));
    };
    for (const PlacedCell &each : cells) {
      const Cell moved = each.cell.atStart();
      const Held total(emit, each.cell.load(emit, at(record, each.start)));
      const Emitter::Variable live(emit, rows);
      const auto halve = [&] {
        Value *before = live.get();
        Value *half = emit.CreateLShr(emit.CreateAdd(before, emit.getInt64(1)), 1);
        emit.ifThen(emit.CreateICmpULT(emit.CreateSub(row, half), emit.CreateSub(before, half)),
                    [&] { moved.store(emit, slot(row), total.get()); });
        threads.barrier(emit, Team::Gang);
        Value *other = emit.CreateAdd(row, half);
        emit.ifThen(emit.CreateICmpULT(other, before), [&] {
          total.set(moved.combine(emit, total.get(), moved.load(emit, slot(other))));
        });
        live.set(half);
      };
      emit.whileLoop([&] { return emit.CreateICmpUGT(live.get(), emit.getInt64(1)); }, halve,
                     emit.unroll(1));
      threads.barrier(emit, Team::Gang);
      each.cell.store(emit, at(record, each.start), total.get());
    }
  }

  Value *partOf(Value *task) {
    return emit.CreatePtrAdd(parts.at(emit, task),
                             emit.CreateMul(column, emit.getInt64(recordBytes)));
  }

  /// Publishes the gang's part. Returns whether it was the last one of the tiles with its ticket.
  Value *handIn(Value *task, Value *ticket) {
    emit.ifThen(emit.CreateIsNull(row), [&] {
      for (const PlacedCell &each : cells)
        each.cell.store(emit, at(partOf(task), each.start),
                        each.cell.load(emit, at(record, each.start)));
      emit.CreateFence(AtomicOrdering::AcquireRelease);
    });
    threads.barrier(emit, Team::Gang);
    Value *expected = narrow(emit.CreateMul(
        emit.divideUp(emit.CreateSub(tiles, ticket), emit.getInt64(tickets)), slices));
    Value *arrived = threads.broadcast(emit, Team::Gang, emit.getInt32Ty(), [&] {
      Value *counter = emit.CreateGEP(emit.getInt32Ty(), options.storage.ticket(), ticket);
      emit.CreateFence(AtomicOrdering::AcquireRelease);
      Value *count =
          emit.CreateAdd(emit.CreateAtomicRMW(AtomicRMWInst::Add, counter, emit.getInt32(1),
                                              std::nullopt, AtomicOrdering::Monotonic),
                         emit.getInt32(1));
      emit.CreateFence(AtomicOrdering::AcquireRelease);
      emit.ifThen(emit.CreateICmpEQ(count, expected),
                  [&] { emit.CreateStore(emit.getInt32(0), counter); });
      return count;
    });
    return emit.CreateICmpEQ(arrived, expected);
  }

  void gatherParts(Value *tile) {
    clear();
    // The loads of a batch have no branch between them, so that they are in flight together.
    const size_t batch = std::max<size_t>(partsInFlight / cells.size(), 1);
    const auto gatherBatch = [&](Value *first) {
      SmallVector<std::tuple<Value *, const PlacedCell *, Cell::Parts>> loaded;
      for (size_t member = 0; member < batch; ++member) {
        Value *slice = emit.CreateAdd(first, emit.CreateMul(rows, emit.getInt64(member)));
        Value *exists = emit.CreateICmpULT(slice, slices);
        Value *part = partOf(
            emit.CreateAdd(emit.CreateMul(emit.CreateSelect(exists, slice, first), tiles), tile));
        for (const PlacedCell &each : cells)
          loaded.emplace_back(exists, &each,
                              each.cell.loadFromOtherGang(emit, at(part, each.start)));
      }
      for (const auto &[exists, each, value] : loaded)
        emit.ifThen(exists, [&] { each->cell.accumulate(emit, at(record, each->start), value); });
    };
    emit.forRange(emit.CreateSelect(emit.CreateICmpULT(row, rows), row, slices), slices,
                  emit.CreateMul(rows, emit.getInt64(batch)), gatherBatch, emit.unroll(1));
    combineRows();
  }

  /// The outer body, which takes the totals in a record in place of computing them.
  Function &ending() {
    Function &body = *cloneWithParameters(*options.sum.call->getFunction(), emit.getPtrTy());
    auto &call = cast<CallInst>(counterpartOf(*options.sum.call, body));
    Emitter inside(&call);
    for (const PlacedCell &each : cells) {
      const Cell::Parts total =
          each.cell.load(inside, inside.CreatePtrAdd(body.getArg(body.arg_size() - 1),
                                                     inside.getInt64(each.start)));
      // Only a clause promises that the original exists.
      inside.ifThen(sum.reductions[each.reduction].reduction.inferred
                        ? each.cell.differsFromIdentity(inside, total)
                        : inside.getTrue(),
                    [&] {
                      each.cell.accumulate(inside, call.getArgOperand(sum.copyAt(each.reduction)),
                                           total);
                    });
    }
    call.eraseFromParent();
    return body;
  }

  /// Takes several terms at a time, and steps from one to the next with no division.
  void walkCollapsed(Emitter &inside, Iterations &terms, ArrayRef<unsigned> order, Value *width) {
    Value *total = terms.total(order);
    inside.ifThen(inside.CreateICmpULT(firstTerm, total), [&] {
      Iterations::Point start = terms.origin(), step = start;
      terms.decode(firstTerm, order, start);
      terms.decode(width, order, step);
      const Emitter::Variable position(inside, firstTerm);
      const Held next(inside, to_vector<2>(start));
      for (const unsigned atOnce : {collapsedTermsInFlight, 1U}) {
        Value *last = inside.CreateMul(width, inside.getInt64(atOnce - 1));
        const auto visit = [&] {
          SmallVector<Iterations::Point> points{to_vector<3>(next.get())};
          while (points.size() <= atOnce) points.push_back(terms.sum(points.back(), step, order));
          next.set(to_vector<2>(points.pop_back_val()));
          position.set(inside.CreateAdd(position.get(), inside.CreateAdd(last, width)));
          for (const Iterations::Point &point : points) terms.visit(point);
        };
        inside.whileLoop(
            [&] { return inside.CreateICmpULT(inside.CreateAdd(position.get(), last), total); },
            visit, inside.unroll(1));
      }
    });
  }

  /// The prefix has been inlined, with the call that stands for the sum.
  void expandSum() {
    for (User *user : to_vector(sum.body->users())) {
      auto *call = cast<CallInst>(user);
      if (call->getFunction() != cast<Instruction>(record)->getFunction()) continue;
      Emitter inside(call);
      Iterations terms(inside, sum, *call, map_to_vector(starts, [&](uint64_t start) {
                         return inside.CreatePtrAdd(record, inside.getInt64(start));
                       }));
      const NestSchedule &schedule = options.schedule.nests.back();
      Value *width = inside.CreateMul(slices, rows);
      if (sum.depth == 1) {
        walkLine(
            {inside, threads, terms, walk.hints, schedule, options.sum.tree.get(), walk.optimiser},
            firstTerm, terms.count(0), width);
      } else {
        walkCollapsed(inside, terms, schedule.order, width);
      }
      terms.inlineCalls();
      call->eraseFromParent();
    }
  }

  const Walk &walk;
  const SplitOptions &options;
  Emitter &emit;
  Threads &threads;
  Iterations &outer;
  const Nest &sum;
  const uint64_t size;
  const bool isRows;
  /// A record holds one result's reduction variables.
  SmallVector<PlacedCell, 0> cells;
  SmallVector<uint64_t> starts;
  uint64_t recordBytes = 0;
  /// A gang's threads stand in rows and columns. A column has one result, and a row every so many
  /// terms.
  Value *results, *columns, *rows, *tiles, *slices, *column, *row;
  Value *record, *exchange;
  Value *firstTerm = nullptr;
  TeamArray parts;
};

} // namespace

void walkSplitSums(const Walk &walk, const SplitOptions &options,
                   LaunchRequirements &requirements) {
  SumSplitter(walk, options).run(requirements);
}

} // namespace offramp
