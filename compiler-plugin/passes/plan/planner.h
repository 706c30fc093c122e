// Chooses which loops of a region run in parallel, and at which levels.
#pragma once

#include "contract/region.h"
#include "passes/plan/draft.h"

namespace offramp {

struct LoopRemark {
  Place place;
  std::string text;
  bool isWarning = false;
};

struct Plan {
  /// The outermost nests, in program order.
  std::vector<Draft> drafts;
  /// What must hold at launch for the plan to be right.
  Assumptions assumptions;
  std::vector<LoopRemark> remarks;
  /// A loop that could have had all the gangs runs serially.
  bool hasSerialLoop = false;
  bool needsOneGang = false;
  /// Why a gang of a `parallel` region would have to wait for the others; empty if none does.
  std::string needsGangBarrier;
  /// Each outermost nest is right with any thread for any iteration, whatever the threads share.
  bool areNestsFree = true;
};

struct PlanRequest {
  const Region &region;
  /// A key of the loops' `device_types`, or empty.
  llvm::StringRef deviceType;
  Prover::Mode proofs = Prover::Mode::Outright;
  /// Each outermost nest becomes a kernel of its own, as under `kernels`.
  bool isSplit = false;
};

/// Plans the function that `subscripts` describes. Rewrites its scalars but none of its blocks.
Plan planNests(const PlanRequest &request, Subscripts &subscripts);

} // namespace offramp
