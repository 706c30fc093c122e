// Whether one loop may run in parallel.
//
// A loop with no `independent` directive needs a proof for each scalar and each pair of accesses.
// With one, the user has promised that two iterations never meet in shared memory, and no more: the
// promise says nothing of the accesses within one iteration, of a gang's own variables, or of the
// passes of an enclosing loop.
#pragma once

#include "contract/markers.h"
#include "passes/analysis/prover.h"

namespace offramp {

/// A reduction of one loop. Inside the loop, `handle` stands for the private copy.
struct LoopReduction {
  Reduction reduction;
  llvm::Value *handle = nullptr;
  llvm::Value *first = nullptr;
  llvm::Value *count = nullptr;
};

LoopReduction declaredReduction(llvm::CallInst &reductionMarker);

/// The reductions of `loop` whose variables are in memory: those of its clauses, those of
/// enclosing constructs that it updates, and those that its accesses make plain.
llvm::SmallVector<LoopReduction, 0> reductionsInMemory(llvm::Loop &loop, Loops &loops);

struct Legality {
  enum Freedom : uint8_t {
    Serial,
    /// Its iterations pass values on, through variables that each gang has to itself.
    GangsOnly,
    /// Its iterations use one work array of their gang in turn.
    NoLanes,
    /// It writes memory of its gang, which lanes may share only if the user asked for them.
    LanesIfAsked,
    Any
  };

  Freedom freedom = Serial;
  /// Why the freedom is not Any.
  std::string reason;
  /// The user said `independent`, and the code plainly is not.
  bool contradictsUser = false;
  Assumptions assumptions;
};

Legality checkLegality(llvm::Loop &loop, LoopMode mode, Subscripts &subscripts,
                       Prover::Mode proofs);

} // namespace offramp
