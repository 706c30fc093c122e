// Parallel loops, cut out of their function and waiting for a target to schedule them.
#pragma once

#include "contract/markers.h"
#include "contract/report.h"

#include <llvm/IR/IRBuilder.h>

#include <map>
#include <optional>

namespace offramp {

/// The threads that run a piece of code together. They all compute the same values, and one of
/// them has the effects.
enum class Team : uint8_t { Gang, Worker, Thread };

/// How a nest's iterations are shared out within the team around it.
enum class Split : uint8_t { None, Workers, Threads };

/// Metadata on the accesses that Schedule::streamElement speaks of.
inline constexpr llvm::StringLiteral streamTag = "offramp.stream";

struct Schedule {
  Place place;
  Team around = Team::Gang;
  Split split = Split::None;
  /// From 0, if the gangs share the iterations.
  std::optional<unsigned> gangDimension;
  /// gang(static:), or 0.
  uint64_t chunk = 0;
  /// The other gang loops of its region count on the same iterations going to the same gangs.
  bool hasSiblings = false;
  /// The nest's loops, the one whose iterations lie closest in memory first.
  llvm::SmallVector<unsigned, 3> order;
  /// From `tile` or a clause's argument, or 0.
  unsigned vectorLength = 0;
  unsigned workers = 0;
  /// The bytes of the smallest element, if one loop walks its arrays element by element; else 0.
  unsigned streamElement = 0;
  /// How many arrays the innermost loop moves through.
  unsigned arrays = 0;
  /// Neighbouring iterations read the same elements.
  bool hasReuse = false;
  /// It reads through indices that it has loaded.
  bool gathers = false;
  /// It has inner loops, and they write no memory that lies apart for neighbouring lanes.
  bool suitsLockstep = false;
  /// Its inner loops read the same elements in each iteration of the slowest loop.
  bool sharesInnerLoads = false;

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
  };

  llvm::Function *body = nullptr;
  unsigned depth = 0;
  Schedule schedule;
  llvm::SmallVector<Induction> inductions;
  llvm::SmallVector<NestReduction, 0> reductions;
  /// The reductions are completed over all gangs, and only the last gang goes on.
  bool joinsGangs = false;
  /// The team around must meet before and after.
  bool needsBarriers = false;

  unsigned inductionAt(unsigned index) const { return depth + index; }
  unsigned stepAt(unsigned index) const { return inductionAt(inductions.size()) + index; }
  unsigned copyAt(unsigned index) const { return stepAt(inductions.size()) + index; }
  unsigned countAt(unsigned index) const { return copyAt(reductions.size()) + index; }
  bool isCopy(unsigned operand) const { return operand >= copyAt(0) && operand < countAt(0); }

  /// The operands that change along `loop`.
  llvm::SmallVector<unsigned> moving(unsigned loop) const;
  /// One of those, an iteration after the one that has `operands`.
  llvm::Value *advanced(llvm::IRBuilderBase &builder, llvm::ArrayRef<llvm::Value *> operands,
                        unsigned operand) const;
};

class NestTable {
public:
  Nest &add(Nest nest) { return nests[nest.body] = std::move(nest); }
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
