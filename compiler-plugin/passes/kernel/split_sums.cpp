#include "passes/kernel/split_sums.h"

#include "passes/ir/functions.h"
#include "passes/kernel/jammed_body.h"
#include "passes/schedule/prefix.h"
#include "passes/schedule/tuning.h"

using namespace llvm;

namespace offramp {
namespace {

/// The scratch header has room for this many counters. Tiles beyond them share.
constexpr uint64_t tickets = OFFRAMP_SCRATCH_HEADER / sizeof(uint32_t);
constexpr uint64_t gangsPerUnit = 4;
/// A jam takes more registers, and gives the last gang more parts to gather.
constexpr uint64_t jammedGangsPerUnit = 2, mostJammedColumns = 32;
constexpr uint64_t cellBytes = 16;
constexpr size_t partsInFlight = 12;
constexpr unsigned collapsedTermsInFlight = 8;

class SumSplitter {
public:
  SumSplitter(const Walk &walk, const SplitOptions &options)
      : walk(walk), options(options), emit(walk.emit), threads(walk.threads),
        outer(walk.iterations), sum(*options.sum.nest), size(options.schedule.block->threads()),
        members(walk.schedule.jammed()),
        isRows(options.schedule.inner == Schedule::Inner::SplitRows) {
    for (const auto [index, each] : enumerate(sum.reductions)) {
      starts.push_back(recordBytes);
      for (const Cell &cell : Cell::of(each.reduction, emit.getContext()))
        cells.push_back({cell, recordBytes, static_cast<unsigned>(index)});
      recordBytes += alignTo(each.reduction.size, cellBytes);
    }
    Value *one = blocks = emit.getInt64(1);
    for (const size_t position : seq(walk.schedule.order.size()))
      blocks = emit.CreateMul(blocks, blocksAt(position));
    Value *some = emit.CreateBinaryIntrinsic(Intrinsic::umax, blocks, one);
    // A whole row of results, so that a gang reads one piece of memory; or else equal parts of it.
    Value *length = emit.CreateBinaryIntrinsic(Intrinsic::umax, blocksAt(0), one);
    if (isRows)
      columns = one;
    else if (members > 1)
      columns = emit.divideUp(
          some, emit.divideUp(some, emit.getInt64(std::min(mostJammedColumns, size))));
    else
      columns = emit.CreateSelect(emit.CreateICmpULE(length, emit.getInt64(size)), length,
                                  emit.getInt64(std::max<uint64_t>(size / 4, 1)));
    tiles = emit.CreateUDiv(emit.CreateAdd(some, emit.CreateSub(columns, one)), columns);
    rows = emit.CreateUDiv(emit.getInt64(size), columns);
    Value *thread = threads.index(emit, Team::Thread, Team::Gang);
    column = emit.word(emit.CreateURem(narrow(thread), narrow(columns)));
    row = emit.word(emit.CreateUDiv(narrow(thread), narrow(columns)));
    slices = emit.CreateBinaryIntrinsic(Intrinsic::umax,
                                        emit.CreateUDiv(threads.gangs(emit, 0), tiles), one);
    records = emit.local(ArrayType::get(emit.getInt8Ty(), recordBytes * members));
    exchange = emit.shared(ArrayType::get(emit.getInt8Ty(), cellBytes), size);
    parts = options.storage.reserve(Team::Gang,
                                    emit.getInt64(recordBytes * members *
                                                  (isRows        ? 1
                                                   : members > 1 ? mostJammedColumns
                                                                 : size)),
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
                forMembers([&](Value *member) {
                  emit.ifThen(isShared, [&] { gatherParts(finished, member); });
                  finish(finished, member);
                });
              },
              emit.unroll(1));
        },
        emit.unroll(1));
    outer.inlineCalls();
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
    Value *gangs = emit.CreateMul(options.computeUnits,
                                  emit.getInt64(members > 1 ? jammedGangsPerUnit : gangsPerUnit));
    Value *useful =
        terms ? emit.CreateUDiv(terms,
                                emit.CreateMul(rows, emit.getInt64(tuning::leastTermsPerThread)))
              : emit.getInt64(0);
    requirements.gangs[0] = emit.CreateMul(
        tiles,
        emit.CreateBinaryIntrinsic(Intrinsic::umax, emit.min(useful, emit.CreateUDiv(gangs, tiles)),
                                   emit.getInt64(1)));
    for (const auto [loop, jam] : zip(walk.schedule.order, walk.schedule.jams))
      if (jam.count > 1)
        requirements.condition =
            emit.CreateAnd(emit.CreateICmpUGE(outer.count(loop), emit.getInt64(jam.count)),
                           requirements.condition ? requirements.condition : emit.getTrue());
    if (!options.hasPreference) return;
    Value *enough = emit.CreateMul(
        options.computeUnits, emit.getInt64(isRows ? tuning::leastGangsForRows
                                                   : tuning::leastThreadsForColumns / members));
    // A row that one gang gets through in a few rounds is not worth a second.
    requirements.preference =
        emit.CreateAnd(emit.CreateICmpULT(blocks, enough),
                       emit.CreateICmpUGE(useful, emit.getInt64(isRows || members > 1 ? 4 : 1)));
  }

  unsigned jamAt(size_t position) const {
    return position < jammedLoops ? walk.schedule.jams[position].count : 1;
  }

  Value *blocksAt(size_t position) {
    Value *count = outer.count(walk.schedule.order[position]);
    return jamAt(position) == 1 ? count : emit.divideUp(count, emit.getInt64(jamAt(position)));
  }

  /// Visits the first iteration of the thread's block of results.
  void forBlock(Value *tile, Value *condition, function_ref<void(Iterations::Point)> visit) {
    Value *block = emit.CreateAdd(emit.CreateMul(tile, columns), column);
    emit.ifThen(emit.CreateAnd(emit.CreateICmpULT(block, blocks), condition), [&] {
      Iterations::Point point = outer.origin();
      for (const auto [position, loop] : enumerate(walk.schedule.order)) {
        const bool isLast = position + 1 == point.size();
        point[loop] = emit.CreateMul(isLast ? block : emit.CreateURem(block, blocksAt(position)),
                                     emit.getInt64(jamAt(position)));
        if (!isLast) block = emit.CreateUDiv(block, blocksAt(position));
      }
      visit(point);
    });
  }

  /// A block that would reach past the end of a loop moves back, and repeats some results.
  Iterations::Point movedInside(Iterations::Point point) {
    for (const auto [loop, jam] : zip(walk.schedule.order, walk.schedule.jams))
      if (jam.count > 1)
        point[loop] =
            emit.min(point[loop], emit.CreateSub(outer.count(loop), emit.getInt64(jam.count)));
    return point;
  }

  /// Sets `record` to that of each result of a block in turn.
  void forMembers(function_ref<void(Value *member)> visit) {
    const auto visitOne = [&](Value *member) {
      record = emit.CreatePtrAdd(records, emit.CreateMul(member, emit.getInt64(recordBytes)));
      visit(member);
    };
    if (members == 1) return visitOne(emit.getInt64(0));
    emit.forRange(emit.getInt64(0), emit.getInt64(members), emit.getInt64(1), visitOne,
                  emit.unroll(1));
  }

  void finish(Value *tile, Value *member) {
    forBlock(tile, emit.CreateIsNull(row), [&](const Iterations::Point &first) {
      Iterations::Point point = movedInside(first);
      Value *isOwn = emit.getTrue();
      for (const auto [loop, jam] : zip(walk.schedule.order, walk.schedule.jams)) {
        if (jam.count == 1) continue;
        point[loop] =
            emit.CreateAdd(point[loop], emit.CreateURem(member, emit.getInt64(jam.count)));
        member = emit.CreateUDiv(member, emit.getInt64(jam.count));
        isOwn = emit.CreateAnd(emit.CreateICmpUGE(point[loop], first[loop]), isOwn);
      }
      emit.ifThen(isOwn, [&] { outer.visitWith(ending(), point, record); });
    });
  }

  void clear(Emitter &where, Value *totals) const {
    for (const PlacedCell &each : cells)
      each.cell.store(where, where.CreatePtrAdd(totals, where.getInt64(each.start)),
                      each.cell.identity());
  }

  void sumSlice(Value *tile, Value *slice) {
    forMembers([&](Value *) { clear(emit, record); });
    forBlock(tile, emit.CreateICmpULT(row, rows), [&](const Iterations::Point &first) {
      const Iterations::Point point = movedInside(first);
      SmallVector<Value *> more{records, emit.CreateAdd(emit.CreateMul(slice, rows), row),
                                emit.CreateMul(slices, rows)};
      append_range(more, point);
      if (members == 1) return outer.visitWith(beginning(), point, more);
      more.push_back(emit.getInt64(1));
      outer.visitWith(buildJammedBody(beginning(), outer.nest, walk.schedule, walk.optimiser),
                      point, more);
    });
    forMembers([&](Value *) { combineRows(); });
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

  Value *partOf(Value *task, Value *member) {
    return emit.CreatePtrAdd(parts.at(emit, task),
                             emit.CreateMul(emit.CreateAdd(emit.CreateMul(member, columns), column),
                                            emit.getInt64(recordBytes)));
  }

  /// Publishes the gang's part. Returns whether it was the last one of the tiles with its ticket.
  Value *handIn(Value *task, Value *ticket) {
    emit.ifThen(emit.CreateIsNull(row), [&] {
      forMembers([&](Value *member) {
        for (const PlacedCell &each : cells)
          each.cell.store(emit, at(partOf(task, member), each.start),
                          each.cell.load(emit, at(record, each.start)));
      });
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

  void gatherParts(Value *tile, Value *member) {
    clear(emit, record);
    // The loads of a batch have no branch between them, so that they are in flight together.
    const size_t batch = std::max<size_t>(partsInFlight / cells.size(), 1);
    const auto gatherBatch = [&](Value *first) {
      SmallVector<std::tuple<Value *, const PlacedCell *, Cell::Parts>> loaded;
      for (size_t next = 0; next < batch; ++next) {
        Value *slice = emit.CreateAdd(first, emit.CreateMul(rows, emit.getInt64(next)));
        Value *exists = emit.CreateICmpULT(slice, slices);
        Value *part = partOf(
            emit.CreateAdd(emit.CreateMul(emit.CreateSelect(exists, slice, first), tiles), tile),
            member);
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
  static void walkCollapsed(Emitter &inside, Iterations &terms, ArrayRef<unsigned> order,
                            Value *firstTerm, Value *width) {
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

  /// The outer body up to its sum, of which it adds up a share. It also takes the block's records,
  /// the first term, the step to the next one, and the block's first iteration.
  Function &beginning() {
    SmallVector<Type *> added(3 + outer.nest.depth, emit.getInt64Ty());
    added.front() = emit.getPtrTy();
    auto &call = cast<CallInst>(buildPrefix(*options.sum.call, added));
    Function &body = *call.getFunction();
    const auto more = to_vector_of<Value *>(
        make_pointer_range(drop_begin(body.args(), body.arg_size() - added.size())));
    Emitter inside(&call);
    Value *totals = inside.local(ArrayType::get(inside.getInt8Ty(), recordBytes));
    clear(inside, totals);
    Iterations terms(inside, sum, call, map_to_vector(starts, [&](uint64_t start) {
                       return inside.CreatePtrAdd(totals, inside.getInt64(start));
                     }));
    walkTerms(inside, terms, more[1], more[2]);
    Value *own = more[0];
    uint64_t pitch = recordBytes;
    for (const auto [loop, jam] : zip(walk.schedule.order, walk.schedule.jams))
      if (jam.count > 1)
        own = inside.CreatePtrAdd(
            own, inside.CreateMul(inside.CreateSub(body.getArg(loop), more[3 + loop]),
                                  inside.getInt64(std::exchange(pitch, pitch * jam.count))));
    for (const PlacedCell &each : cells) {
      Value *start = inside.getInt64(each.start);
      each.cell.store(inside, inside.CreatePtrAdd(own, start),
                      each.cell.load(inside, inside.CreatePtrAdd(totals, start)));
    }
    call.eraseFromParent();
    terms.inlineCalls();
    if (members > 1) walk.optimiser.simplify(body);
    return body;
  }

  void walkTerms(Emitter &inside, Iterations &terms, Value *first, Value *width) {
    const NestSchedule &schedule = options.schedule.nests.back();
    if (sum.depth > 1) return walkCollapsed(inside, terms, schedule.order, first, width);
    if (schedule.jammed() > 1)
      return walkLine(
          {inside, threads, terms, walk.hints, schedule, options.sum.tree.get(), walk.optimiser},
          first, terms.count(0), width);
    inside.forRange(
        first, terms.count(0), width, [&](Value *term) { terms.visit({term}); },
        inside.unroll(std::max(schedule.unroll, 1U)));
  }

  const Walk &walk;
  const SplitOptions &options;
  Emitter &emit;
  Threads &threads;
  Iterations &outer;
  const Nest &sum;
  const uint64_t size;
  /// The results of a block, which one thread sums together.
  const unsigned members;
  const bool isRows;
  /// A record holds one result's reduction variables.
  SmallVector<PlacedCell, 0> cells;
  SmallVector<uint64_t> starts;
  uint64_t recordBytes = 0;
  /// A gang's threads stand in rows and columns. A column has one block, and a row every so many
  /// terms.
  Value *blocks, *columns, *rows, *tiles, *slices, *column, *row;
  Value *records, *exchange;
  Value *record = nullptr;
  TeamArray parts;
};

} // namespace

void walkSplitSums(const Walk &walk, const SplitOptions &options,
                   LaunchRequirements &requirements) {
  SumSplitter(walk, options).run(requirements);
}

} // namespace offramp
