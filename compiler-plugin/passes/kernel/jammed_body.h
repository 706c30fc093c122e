// A nest's body for several iterations at once, as a schedule's jams ask.
#pragma once

#include "passes/extract/optimiser.h"
#include "passes/plan/nest.h"
#include "passes/schedule/schedule.h"
#include "passes/schedule/unroll_and_jam.h"

namespace offramp {

/// Of one of a thread's jammed iterations: its number along each of the first three loops.
std::array<unsigned, jammedLoops> memberOf(unsigned iteration, const NestSchedule &schedule);

/// Gives each iteration a copy of its own of the reduction variables, until `merge`.
class IterationCopies {
public:
  IterationCopies(llvm::Function &body, const Nest &nest);
  /// Adds each iteration's copies to the thread's, if its version of the i1 `counts` holds.
  void merge(JammedCopies &jammed, llvm::Value *counts) const;

private:
  llvm::Function &body;
  const Nest &nest;
  llvm::SmallVector<llvm::AllocaInst *> copies;
};

/// Asks for the innermost sequential loops of `body` to be unrolled.
void unrollInnerLoops(llvm::Function &body, unsigned count);

/// An access, and the alignment that it has in the first of the jammed iterations.
using FirstAlignment = std::pair<llvm::Instruction *, llvm::Align>;

/// It takes the operands of its first iteration, and then the i64 distance between the runs along
/// the first loop of the order. `plain` is a copy of the nest's body.
llvm::Function &buildJammedBody(llvm::Function &plain, const Nest &nest,
                                const NestSchedule &schedule, Optimiser &optimiser,
                                llvm::ArrayRef<FirstAlignment> alignments = {});

} // namespace offramp
