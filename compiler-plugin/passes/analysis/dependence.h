// Whether the iterations of a loop touch different memory.
#pragma once

#include "passes/analysis/prover.h"

#include <string>

namespace offramp {

struct Independence {
  /// Empty if the iterations are independent; otherwise what stands in the way, for the user.
  std::string obstacle;
  Assumptions assumptions;
};

/// Tests every pair of `accesses`, which lie in the counted loop `loop`.
Independence testIndependence(llvm::Loop &loop, llvm::ArrayRef<Access> accesses,
                              Subscripts &subscripts, Prover::Mode mode);

/// An access, with the loops around it whose iterations are being compared, outermost first.
struct NestedAccess {
  llvm::ArrayRef<llvm::Loop *> nest;
  const Access &access;
};

/// Whether the two touch the same byte only where their nests have equal counts and are in equal
/// iterations, whatever the other loops inside `outside` do. Adds what the proof assumes.
bool meetOnlyInEqualIterations(const NestedAccess &a, const NestedAccess &b, llvm::Loop *outside,
                               Subscripts &subscripts, Prover::Mode mode, Assumptions &assumptions);

} // namespace offramp
