// The part of a body that leads to one instruction, as a function with no effects:
//
//     x = a[i]; b[i] = 0; if (x > 0) POINT(x); c[i] = x;   ->   x = a[i]; if (x > 0) POINT(x);
//
// A kernel runs the prefix to learn what the instruction will do, lets many threads do that
// together, and then runs the whole body with the outcome in the instruction's place.
#pragma once

#include "passes/schedule/loop_tree.h"

namespace offramp {

/// Whether what another iteration writes after its point can come before this one's second run.
enum class LaterWrites : uint8_t { MayOvertake, BelongToTheirIteration };

/// Whether both runs are sure to reach `point` alike, and at most once.
bool canRunPrefixTwice(llvm::Instruction &point, const LoopTree &tree, LaterWrites later);

/// Returns the copy of `point` in a new function, which also takes parameters of the `extra` types.
llvm::Instruction &buildPrefix(llvm::Instruction &point, llvm::ArrayRef<llvm::Type *> extra);

/// The instruction in the same place as `original`, in a copy of its function.
llvm::Instruction &counterpartOf(llvm::Instruction &original, llvm::Function &copy);

} // namespace offramp
