#include "passes/kernel/reducer.h"

using namespace llvm;

namespace offramp {

Reducer::Reducer(Emitter &emit, const Nest &nest, CallInst &call, Threads &threads,
                 Storage &storage)
    : emit(emit), nest(nest), threads(threads), storage(storage), around(nest.distribution.around),
      inside(nest.distribution.inside()) {
  for (const auto [index, source] : enumerate(nest.reductions)) {
    Entry &entry = entries.emplace_back();
    entry.source = &source;
    entry.original = call.getArgOperand(nest.copyAt(index));
    entry.count = call.getArgOperand(nest.countAt(index));
    // An array that no other thread updates needs no copy, and has nothing to combine.
    if (!source.isSmall && (threads.isOne() || inside == around) && !nest.joinsGangs &&
        source.delivery == NestReduction::Direct) {
      entry.copy = entry.original;
      continue;
    }
    entry.cells = CellGroup::of(source.reduction, emit.getContext());
    Value *bytes = emit.CreateMul(entry.count, emit.getInt64(source.reduction.size));
    if (source.isSmall) {
      entry.copy =
          emit.local(ArrayType::get(emit.getInt8Ty(), cast<ConstantInt>(bytes)->getZExtValue()));
      if (nest.joinsGangs)
        entry.totals = storage.reserve(Team::Gang, bytes, nest.distribution.place);
    } else {
      entry.copies = storage.reserve(inside, bytes, nest.distribution.place);
      entry.copy = entry.copies.at(emit, threads.globalIndex(emit, inside));
    }
    forCells(entry, source.isSmall ? Team::Thread : inside, [&](const Cell &cell, Value *offset) {
      cell.store(emit, at(entry.copy, offset), cell.identity());
    });
    if (!source.isSmall) threads.barrier(emit, inside);
  }
}

SmallVector<Value *> Reducer::copies() const {
  return map_to_vector(entries, [](const Entry &entry) { return entry.copy; });
}

void Reducer::forCells(const Entry &entry, Team team, Visit visit) {
  Value *size = emit.getInt64(entry.source->reduction.size);
  Value *first = threads.index(emit, Team::Thread, team);
  Value *step = threads.count(emit, Team::Thread, team);
  if (entry.source->reduction.leaves.size() <= mostLeavesInRegisters)
    return emit.forRange(first, entry.count, step, [&](Value *index) {
      Value *offset = emit.CreateMul(index, size);
      for (const CellGroup &group : entry.cells) visit(group.cell, offset);
    });
  for (const CellGroup &group : entry.cells) {
    Value *members = emit.getInt64(group.offsets.size());
    const auto visitCell = [&](Value *index) {
      Value *element = emit.CreateMul(emit.CreateUDiv(index, members), size);
      visit(group.cell,
            emit.CreateAdd(element, group.offsetOf(emit, emit.CreateURem(index, members))));
    };
    emit.forRange(first, emit.CreateMul(entry.count, members), step, visitCell, emit.unroll(1));
  }
}

Cell::Parts Reducer::fold(const Cell &cell, const TeamArray &array, Value *offset, Value *first,
                          Value *end, Value *step) {
  const Held total(emit, cell.identity());
  emit.forRange(first, end, step, [&](Value *index) {
    const Cell::Parts next = cell.loadFromOtherGang(emit, at(array.at(emit, index), offset));
    total.set(cell.combine(emit, total.get(), next));
  });
  return total.get();
}

/// Where the total of the team around the nest is gathered: the copy of its first member.
Value *Reducer::teamCopy(const Entry &entry) {
  if (entry.isInRegisters()) return entry.copy;
  Value *team = threads.globalIndex(emit, around);
  return entry.copies.at(emit, emit.CreateMul(team, threads.count(emit, inside, around)));
}

void Reducer::reduceWithinTeam(const Entry &entry) {
  if (!entry.isInRegisters()) threads.barrier(emit, around);
  if (inside == around || threads.isOne()) return;
  if (entry.isInRegisters()) {
    forCells(entry, Team::Thread, [&](const Cell &cell, Value *offset) {
      Cell::Parts own = cell.load(emit, at(entry.copy, offset));
      // All the lanes of a worker hold its value, which must count once.
      for (const auto [part, identity] : zip(own, cell.identity()))
        part = emit.CreateSelect(threads.isLeader(emit, inside), part, identity);
      cell.store(emit, at(entry.copy, offset), threads.allReduce(emit, around, cell, own));
    });
    return;
  }
  Value *members = threads.count(emit, inside, around);
  Value *first = emit.CreateMul(threads.globalIndex(emit, around), members);
  Value *end = emit.CreateAdd(first, members);
  forCells(entry, around, [&](const Cell &cell, Value *offset) {
    const Cell::Parts total = fold(cell, entry.copies, offset, first, end, emit.getInt64(1));
    cell.store(emit, at(teamCopy(entry), offset), total);
  });
}

void Reducer::reduceOverGangs(const Entry &entry) {
  if (entry.isInRegisters()) {
    forCells(entry, Team::Thread, [&](const Cell &cell, Value *offset) {
      Value *first = threads.index(emit, Team::Thread, Team::Gang);
      Value *gangs = threads.globalCount(emit, Team::Gang);
      const Cell::Parts share = fold(cell, entry.totals, offset, first, gangs,
                                     threads.count(emit, Team::Thread, Team::Gang));
      cell.store(emit, at(entry.copy, offset), threads.allReduce(emit, Team::Gang, cell, share));
    });
    return;
  }
  Value *end = threads.globalCount(emit, inside);
  Value *step = threads.count(emit, inside, Team::Gang);
  forCells(entry, Team::Gang, [&](const Cell &cell, Value *offset) {
    const Cell::Parts total = fold(cell, entry.copies, offset, emit.getInt64(0), end, step);
    cell.store(emit, at(teamCopy(entry), offset), total);
  });
}

// Whichever gang ends last combines the totals in the order of their gangs, so the result does not
// depend on timing and no second kernel is needed.
void Reducer::joinGangs() {
  Value *gangs = threads.globalCount(emit, Team::Gang);
  emit.ifThen(emit.CreateICmpNE(gangs, emit.getInt64(1)), [&] {
    threads.barrier(emit, Team::Gang);
    Value *arrived = threads.broadcast(emit, Team::Gang, emit.getInt32Ty(), [&] {
      for (const Entry &entry : entries) {
        if (!entry.isInRegisters()) continue;
        Value *total = entry.totals.at(emit, threads.globalIndex(emit, Team::Gang));
        forCells(entry, Team::Thread, [&](const Cell &cell, Value *offset) {
          cell.store(emit, at(total, offset), cell.load(emit, at(entry.copy, offset)));
        });
      }
      // ThreadSanitizer does not see fences.
      const auto order =
          threads.isOne() ? AtomicOrdering::AcquireRelease : AtomicOrdering::Monotonic;
      emit.CreateFence(AtomicOrdering::AcquireRelease);
      Value *before = emit.CreateAtomicRMW(AtomicRMWInst::Add, storage.ticket(), emit.getInt32(1),
                                           std::nullopt, order);
      emit.CreateFence(AtomicOrdering::AcquireRelease);
      return emit.CreateAdd(before, emit.getInt32(1));
    });
    emit.returnIf(emit.CreateICmpNE(emit.word(arrived), gangs));
    emit.ifThen(threads.isLeader(emit, Team::Gang),
                [&] { emit.CreateStore(emit.getInt32(0), storage.ticket()); });
    for (const Entry &entry : entries) reduceOverGangs(entry);
  });
}

void Reducer::deliver(const Entry &entry) {
  const bool isAtomic = entry.source->delivery == NestReduction::Atomic;
  const auto addTo = [&](Team team) {
    Value *total = teamCopy(entry);
    forCells(entry, team, [&](const Cell &cell, Value *offset) {
      const Cell::Parts parts = cell.load(emit, at(total, offset));
      // Only a clause promises that the original exists. A loop that guards its update, as with
      // `if (sum) *sum += x`, may have no right to touch it.
      const bool isPromised = !entry.source->reduction.inferred;
      emit.ifThen(isPromised ? emit.getTrue() : cell.differsFromIdentity(emit, parts), [&] {
        if (isAtomic)
          cell.accumulateAtomically(emit, at(entry.original, offset), parts);
        else
          cell.accumulate(emit, at(entry.original, offset), parts);
      });
    });
  };
  if (entry.source->targetIsPrivate) return addTo(Team::Thread);
  threads.barrier(emit, around);
  if (entry.isInRegisters())
    emit.ifThen(threads.isLeader(emit, around), [&] { addTo(Team::Thread); });
  else
    addTo(around);
  threads.barrier(emit, around);
}

void Reducer::finish() {
  erase_if(entries, [](const Entry &entry) { return entry.cells.empty(); });
  for (const Entry &entry : entries) reduceWithinTeam(entry);
  if (nest.joinsGangs) joinGangs();
  for (const Entry &entry : entries) deliver(entry);
}

} // namespace offramp
