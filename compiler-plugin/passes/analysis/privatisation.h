// Which of a gang's own objects the iterations of a loop can each have a copy of.
#pragma once

#include "passes/analysis/loops.h"

namespace offramp {

/// Whether the loop has an `independent` directive on every device type.
bool isDeclaredIndependent(const llvm::Loop &loop);

/// Whether independent iterations of `loop` can each have their own copy of `object`: only the loop
/// uses it, its address goes nowhere else, and no later pass of the loop can read what this one
/// leaves.
bool isTemporaryOf(llvm::Value &object, const llvm::Loop &loop, Loops &loops);

/// The locals and the reductions' copies that the access may touch. A pointer of unknown origin may
/// touch each one whose address escapes.
llvm::SmallVector<llvm::Value *> localsBehind(const Access &access, Loops &loops);

/// Whether every object that the access may touch is private to the iterations of `loop`.
bool touchesOnlyPrivates(const Access &access, const llvm::Loop &loop, Loops &loops);

} // namespace offramp
