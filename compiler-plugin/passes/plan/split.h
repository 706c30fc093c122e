// Cuts a region into the pieces that become its kernels, and the host code that runs between them.
#pragma once

#include "passes/extract/optimiser.h"
#include "passes/plan/nest.h"

namespace offramp {

/// `i64 (i64 offset)`: stands for offramp_fetch.
inline constexpr llvm::StringLiteral fetchMarker = "__offramp_fetch";

/// `void (i64 bytes, ...)`: stands for offramp_reserve_carry. Until the region is split, the other
/// operands keep the offsets of the arrays whose size is known only at launch.
inline constexpr llvm::StringLiteral reserveMarker = "__offramp_reserve";

struct Pieces {
  /// The calls through which the region runs its pieces. A piece takes the region's parameters,
  /// then the carry, then values that the host has worked out.
  llvm::SmallVector<llvm::CallInst *> calls;
  /// Of device memory, through which values pass from one piece to a later one.
  uint64_t carryBytes = 0;
};

/// Makes all of `region` one piece.
Pieces keepWhole(llvm::Function &region);

/// Gives each outermost nest a piece, so that all gangs end one before any starts the next. What
/// remains in `region` can run on the host. Nothing after an error, which is reported at `place`.
std::optional<Pieces> splitAtNests(llvm::Function &region, NestTable &nests, Optimiser &optimiser,
                                   const Place &place);

} // namespace offramp
