// Emits the steps of Schedule::Atomics that combine operands before they reach memory.
#pragma once

#include "passes/kernel/threads.h"

namespace offramp {

/// Metadata on the additions for combineRuns.
inline constexpr llvm::StringLiteral runMetadata = "offramp.run";

/// Adds up the operands of neighbouring additions to one address, so that the last of a thread's
/// own, or the first lane of a run, makes them all:
///
///     lanes:  a += 1   a += 2   b += 3   b += 4      ->      a += 3   -   b += 7   -
///
/// `threadRun` is the number of neighbouring iterations that a thread has jammed.
void combineRuns(llvm::Function &kernel, Threads &threads, unsigned threadRun);

/// Lets each gang take all its values of a counter at once. `counter` is in a tile's body, and the
/// new code goes after the instruction `start`:
///
///     if (p) slot = atomic n++;   ->   if (p) own = atomic taken++;  (in shared memory)
///                                      barrier;  first = atomic n += taken;  barrier;
///                                      if (p) slot = first + own;
void captureOncePerGang(llvm::ArrayRef<llvm::AtomicRMWInst *> counters, llvm::Instruction &start,
                        Threads &threads);

} // namespace offramp
