// The threads of a launch, as a kernel's code sees them. On a CPU a gang is one thread.
#pragma once

#include "passes/kernel/cell.h"
#include "passes/plan/nest.h"

namespace offramp {

class Threads {
public:
  /// A CPU kernel's `place` is its gang's three coordinates and then the three counts.
  static Threads ofCpu(llvm::ArrayRef<llvm::Value *> place) { return Threads(place, 1, 1); }
  static Threads ofGpu(unsigned maxLanes, unsigned maxWorkers) {
    return Threads({}, maxLanes, maxWorkers);
  }

  bool isGpu() const { return cpuPlace.empty(); }
  bool isOne() const { return maxLanes == 1 && maxWorkers == 1; }
  unsigned mostLanes() const { return maxLanes; }
  unsigned mostWorkers() const { return maxWorkers; }
  bool hasBarriers() const { return usedBarriers; }
  bool hasWorkerBarriers() const { return usedWorkerBarriers; }

  // These are all i64.
  llvm::Value *gang(Emitter &emit, unsigned dimension) const;
  llvm::Value *gangs(Emitter &emit, unsigned dimension) const;
  /// Which `part` of the team `whole` this thread belongs to, and how many there are.
  llvm::Value *index(Emitter &emit, Team part, Team whole) const;
  llvm::Value *count(Emitter &emit, Team part, Team whole) const;
  /// The same over all gangs.
  llvm::Value *globalIndex(Emitter &emit, Team part) const;
  llvm::Value *globalCount(Emitter &emit, Team part) const;

  /// An i1 that each GPU target folds.
  static llvm::Value *hasWarps(Emitter &emit);
  /// The gpu primitives of these names. A shuffle takes a value of any type.
  static llvm::Value *activeLanes(Emitter &emit);
  static llvm::Value *ballot(Emitter &emit, llvm::Value *mask, llvm::Value *vote);
  static llvm::Value *shuffle(Emitter &emit, llvm::Value *mask, llvm::Value *value,
                              llvm::Value *lane);
  llvm::Value *isLeader(Emitter &emit, Team team) const;
  void barrier(Emitter &emit, Team team);
  /// Runs `produce` in the team's first thread and hands its value to all. The team must have met
  /// since the last time that it passed here.
  llvm::Value *broadcast(Emitter &emit, Team team, llvm::Type *type,
                         llvm::function_ref<llvm::Value *()> produce);
  /// Gives every thread of the team the combination of all their values, in a fixed order.
  Cell::Parts allReduce(Emitter &emit, Team team, const Cell &cell, const Cell::Parts &own);

private:
  Threads(llvm::ArrayRef<llvm::Value *> place, unsigned maxLanes, unsigned maxWorkers)
      : cpuPlace(place), maxLanes(maxLanes), maxWorkers(maxWorkers) {}

  llvm::Value *index32(Emitter &emit, Team part, Team whole) const;
  llvm::Value *count32(Emitter &emit, Team part, Team whole) const;
  llvm::Value *fitsWarp(Emitter &emit, Team team) const;
  llvm::Value *warpMask(Emitter &emit, Team team) const;
  llvm::Value *exchangeArea(Emitter &emit, llvm::Value *&area, unsigned slots, llvm::Value *slot);
  Cell::Parts reduceAcrossWarps(Emitter &emit, const Cell &cell, const Cell::Parts &own);
  Cell::Parts reduceWithoutWarps(Emitter &emit, const Cell &cell, const Cell::Parts &own);

  llvm::SmallVector<llvm::Value *, 6> cpuPlace;
  unsigned maxLanes;
  unsigned maxWorkers;
  bool usedBarriers = false;
  bool usedWorkerBarriers = false;
  llvm::Value *warpTotals = nullptr;
  llvm::Value *threadTotals = nullptr;
};

/// No launch has more threads in a gang.
inline constexpr unsigned maxGangThreads = 256;

} // namespace offramp
