// Whether a schedule gives a piece its meaning, on a target that can run it.
#pragma once

#include "contract/target_traits.h"
#include "passes/schedule/piece_forms.h"

namespace offramp {

struct SchedulingContext {
  const PieceForms &forms;
  const TargetTraits &target;
  /// The user has said how many gangs there are.
  bool hasFixedGangs = false;
  /// The piece has a parameter that findHistograms accepts.
  bool hasHistogram = false;
};

/// Empty if the schedule is legal, and otherwise the reason.
std::string checkSchedule(const Schedule &schedule, const SchedulingContext &context);

/// The accesses that `widen` merges: each walks its array element by element. Empty if the nest has
/// others too, apart from gathers and atomics.
llvm::SmallVector<Access, 0> findStreams(const LoopTree &tree);

} // namespace offramp
