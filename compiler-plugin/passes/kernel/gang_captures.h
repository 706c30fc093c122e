// Lets each gang take all its values of a counter at once:
//
//     if (p) slot = atomic n++;   ->   if (p) own = atomic taken++;  (in shared memory)
//                                      barrier;  first = atomic n += taken;  barrier;
//                                      if (p) slot = first + own;
//
// Counters that the data chooses, as in `n[bin]++`, get such sums in a table that their addresses
// index. An iteration that finds another counter in its place makes its own atomic operation.
#pragma once

#include "passes/kernel/threads.h"
#include "passes/schedule/atomics.h"

namespace offramp {

/// The `counters` are in the body of a tile of `gang` threads. The new
/// code goes after `exists`, which says whether the thread has an iteration.
void captureOncePerGang(llvm::ArrayRef<Counter> counters, llvm::Instruction &exists,
                        Threads &threads, unsigned gang);

} // namespace offramp
