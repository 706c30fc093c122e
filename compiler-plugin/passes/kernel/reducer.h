// The private copies of one nest's reductions, from their identities to their originals.
#pragma once

#include "passes/kernel/storage.h"

namespace offramp {

class Reducer {
public:
  /// Makes and fills the copies, at the emitter's position.
  Reducer(Emitter &emit, const Nest &nest, llvm::CallInst &call, Threads &threads,
          Storage &storage);

  /// What the body updates, for each reduction.
  llvm::SmallVector<llvm::Value *> copies() const;
  /// Combines the copies, once the loops have ended. If the nest joins its gangs, all but the last
  /// of them return here.
  void finish();

private:
  struct Entry {
    const NestReduction *source = nullptr;
    llvm::SmallVector<CellGroup, 0> cells;
    llvm::Value *original = nullptr;
    llvm::Value *count = nullptr;
    llvm::Value *copy = nullptr;
    /// All the copies, unless they are in registers.
    TeamArray copies;
    /// The gangs' totals, where `copies` does not hold them.
    TeamArray totals;

    bool isInRegisters() const { return !copies.base; }
  };

  using Visit = llvm::function_ref<void(const Cell &, llvm::Value *offset)>;
  /// Visits each cell of each element, shared out over `team`.
  void forCells(const Entry &entry, Team team, Visit visit);
  /// Combines the copies of `array` from `first` to `end`, `step` apart.
  Cell::Parts fold(const Cell &cell, const TeamArray &array, llvm::Value *offset,
                   llvm::Value *first, llvm::Value *end, llvm::Value *step);
  llvm::Value *at(llvm::Value *base, llvm::Value *offset) {
    return emit.CreatePtrAdd(base, offset);
  }
  llvm::Value *teamCopy(const Entry &entry);

  void reduceWithinTeam(const Entry &entry);
  void joinGangs();
  void reduceOverGangs(const Entry &entry);
  void deliver(const Entry &entry);

  Emitter &emit;
  const Nest &nest;
  Threads &threads;
  Storage &storage;
  Team around;
  Team inside;
  llvm::SmallVector<Entry, 0> entries;
};

} // namespace offramp
