// Which loops can join one nest.
#pragma once

#include "passes/plan/draft.h"

namespace offramp {

/// Whether the access is to no array of the user's: to a local, a constant or a reduction's copy.
bool isLocal(const Access &access);

/// Whether `inner`, the only loop inside the last of `nest`, can join it. `promised` says that a
/// `collapse` or `tile` clause has vouched for its count.
bool canJoin(llvm::ArrayRef<llvm::Loop *> nest, llvm::Loop &inner, bool promised,
             llvm::ArrayRef<LoopReduction> reductions, Loops &loops);

/// Fills in the draft's blocks and members, moving the counts in front of the nest.
void enlist(llvm::ArrayRef<llvm::Loop *> nest, Draft &draft, Loops &loops);

/// A weighted count of the accesses in `within` that would scatter if adjacent lanes ran adjacent
/// iterations of `along`.
unsigned scatter(llvm::Loop &along, const llvm::Loop &within, Subscripts &subscripts);

} // namespace offramp
