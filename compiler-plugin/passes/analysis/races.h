// Loops that plainly contradict their `independent` directive.
//
// What is found here only ever makes a loop keep its serial meaning, so a false alarm costs speed
// and never a result.
#pragma once

#include "passes/analysis/subscripts.h"

namespace offramp {

/// A write among `accesses` to an element that many iterations both write and read, as of a work
/// array that is not private or a sum that has no clause. Null if there is none.
const Access *findSureRace(llvm::ArrayRef<Access> accesses, llvm::Loop &loop,
                           Subscripts &subscripts);

} // namespace offramp
