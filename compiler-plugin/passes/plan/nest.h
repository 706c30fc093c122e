// Parallel loops, cut out of their function and waiting for a target to schedule them.
#pragma once

#include "contract/markers.h"
#include "contract/report.h"
#include "passes/analysis/loop_label.h"

#include <llvm/IR/IRBuilder.h>

#include <map>
#include <optional>

namespace offramp {

/// The threads that run a piece of code together. They all compute the same values, and one of
/// them has the effects.
enum class Team : uint8_t { Gang, Worker, Thread };

/// How a nest's iterations are shared out within the team around it.
enum class Split : uint8_t { None, Workers, Threads };

/// Which teams share a nest's iterations. A Schedule adds how each thread walks its share.
struct Distribution {
  Place place;
  Team around = Team::Gang;
  Split split = Split::None;
  /// From 0, if the gangs share the iterations.
  std::optional<unsigned> gangDimension;
  /// gang(static:), or 0.
  uint64_t chunk = 0;
  /// The other gang loops of its region count on the same iterations going to the same gangs.
  bool hasSiblings = false;
  /// Outermost first.
  llvm::SmallVector<LoopLabel, 0> labels;
  /// From a clause's argument, or 0.
  unsigned vectorLength = 0;
  unsigned workers = 0;
  /// From a `tile` clause, innermost loop first; 0 where the size is left to the compiler.
  llvm::SmallVector<uint64_t, 3> tile;
  /// Its split is Workers, but each iteration may as well run in one thread, inner nests and all.
  bool mayRunInThreads = false;
  /// The accesses of its inner nests lie closer together along those nests than along this one.
  bool prefersLanesBelow = true;

  Team inside() const {
    if (split == Split::None) return around;
    return split == Split::Workers ? Team::Worker : Team::Thread;
  }
};

/// A reduction's element with more scalars than this is kept in memory and combined by loops.
inline constexpr size_t mostLeavesInRegisters = 32;

struct NestReduction {
  /// How a gang's total reaches the original.
  enum Delivery : uint8_t { Direct, Atomic };

  Reduction reduction;
  Delivery delivery = Direct;
  /// Each thread has its own copy, in registers if it can.
  bool isSmall = false;
  /// Its elements, if it is small.
  uint64_t smallCount = 1;
  /// Each thread of the team around the nest has its own original.
  bool targetIsPrivate = false;
};

/// Perfectly nested loops, none if it is a whole region. One iteration is a call of `body`, with:
///
///     iteration numbers, inductions, their steps, reduction copies, their counts, inputs
///
/// Until the nest is scheduled, one call stands for all of it, with the counts in place of the
/// iteration numbers, the inductions' starts, and the reductions' originals.
struct Nest {
  struct Induction {
    unsigned loop = 0;
    bool noSignedWrap = false;
    llvm::ConstantInt *constantStep = nullptr;
    bool isNeverNegative = false;
  };

  llvm::Function *body = nullptr;
  /// Set if the nest is only the interior of a larger one: the body for any iteration of that. The
  /// last inputs are then, for each loop, the iterations before the interior, and its whole count.
  llvm::Function *whole = nullptr;
  /// Not empty if only the iterations on one side of a diagonal exist. It has a sign or 0 for each
  /// loop, and the sum of each times its iteration number, plus the last input, is then not
  /// negative. The input before that is an i1, without which none of this holds. Only tiles can
  /// walk it.
  llvm::SmallVector<int, 3> diagonal;
  unsigned depth = 0;
  Distribution distribution;
  llvm::SmallVector<Induction> inductions;
  llvm::SmallVector<NestReduction, 0> reductions;
  /// The reductions are completed over all gangs, and only the last gang goes on.
  bool joinsGangs = false;
  /// Each gang has a fixed cost, so there should be no more of them than fill the device.
  bool wantsFewGangs = false;
  /// The team around must meet before and after.
  bool needsBarriers = false;

  unsigned inductionAt(unsigned index) const { return depth + index; }
  unsigned stepAt(unsigned index) const { return inductionAt(inductions.size()) + index; }
  unsigned copyAt(unsigned index) const { return stepAt(inductions.size()) + index; }
  unsigned countAt(unsigned index) const { return copyAt(reductions.size()) + index; }
  unsigned firstInput() const { return countAt(reductions.size()); }
  bool isCopy(unsigned operand) const { return operand >= copyAt(0) && operand < countAt(0); }

  /// The operands that change along `loop`.
  llvm::SmallVector<unsigned> moving(unsigned loop) const;
  /// One of those, `distance` iterations after the one that has `operands`.
  llvm::Value *advanced(llvm::IRBuilderBase &builder, llvm::ArrayRef<llvm::Value *> operands,
                        unsigned operand, llvm::Value *distance) const;
};

class NestTable {
public:
  /// A nest has one call, so the optimiser may not copy that call.
  Nest &add(Nest nest) {
    nest.body->setCannotDuplicate();
    return nests[nest.body] = std::move(nest);
  }
  void remove(const llvm::Function *body) { nests.erase(body); }
  Nest *ofBody(const llvm::Value *function);
  /// The nest that `value` stands for, if it is such a call.
  Nest *calledBy(const llvm::Value *value);
  llvm::SmallVector<llvm::CallInst *> callsIn(llvm::Function &function);
  /// `function`, then the bodies of its nests, outer ones first.
  llvm::SmallVector<llvm::Function *> tree(llvm::Function &function);

private:
  std::map<const llvm::Value *, Nest> nests;
};

} // namespace offramp
