// Scalars whose values pass from one iteration of a loop to the next, or out of the loop.
//
// A value is a reduction only if every use of the running value is accounted for: it takes part in
// one operation, once, or a choice passes it on whichever way it goes. LLVM's RecurrenceDescriptor
// does not serve, because it wants an innermost loop and fast-math flags.
#pragma once

#include "contract/markers.h"
#include "passes/analysis/loops.h"

#include <llvm/ADT/SetVector.h>

namespace offramp {

/// One operation of a reduction, such as the addition in `sum + x`.
struct Update {
  llvm::Instruction *operation = nullptr;
  /// The operand that is the running value.
  unsigned running = 0;
};

/// What a header phi does.
struct Carried {
  enum Kind : uint8_t {
    Induction,
    Reduction,
    /// Assigned, perhaps in some iterations only, and not read in the loop.
    LastValue,
    /// Like LastValue, but read where an assignment of the same iteration may or may not reach.
    Temporary,
    /// Each iteration reads what the one before left.
    Recurrence
  };

  llvm::PHINode *phi = nullptr;
  Kind kind = Recurrence;
  bool isLiveOut = false;
  /// For a Reduction.
  offramp::Reduction reduction;
  llvm::SmallVector<Update, 1> updates;
};

llvm::SmallVector<Carried, 0> classifyCarried(const CountedLoop &counted);

/// The phis and selects of `loop` through which the value of `phi` passes unchanged, and itself.
llvm::SetVector<llvm::Value *> copiesOf(llvm::PHINode &phi, const llvm::Loop &loop);

/// One address, the same in each iteration, that a loop does nothing with but reduce into it.
struct MemoryReduction {
  Reduction reduction;
  llvm::SmallVector<Access> accesses;
};

llvm::SmallVector<MemoryReduction, 0> findMemoryReductions(const llvm::Loop &loop, Loops &loops);

/// The reduction that `accesses`, all to one address, make up. Its operations go to `updates`.
std::optional<Reduction> matchMemoryReduction(llvm::ArrayRef<Access> accesses,
                                              llvm::SmallVectorImpl<Update> *updates = nullptr);

/// The leaf that holds a value of `type`, if reductions know that type.
std::optional<Leaf> leafFor(llvm::Type &type);

} // namespace offramp
