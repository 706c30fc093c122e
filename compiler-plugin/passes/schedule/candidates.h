// The schedules that are worth weighing for a nest. Not all of them need be legal.
#pragma once

#include "passes/schedule/cost_model.h"
#include "passes/schedule/piece_forms.h"

namespace offramp {

/// The nest's loops, the one whose iterations lie closest in memory first.
llvm::SmallVector<unsigned, 3> contiguousOrder(const LoopTree &tree);

/// Whether the schedule holds all of a loop of unknown length in one chunk, and so may not apply.
bool isStagedWhole(const Schedule &schedule, const LoopTree &tree);

/// For any block that a launch picks, those with fewer jammed iterations first.
std::vector<NestSchedule> jammedCandidates(const CostModel &model, bool maySpanGrid);

/// Tiles that stage some of the `stageable` groups, among them all that are `required`.
std::vector<Schedule> tiledCandidates(const CostModel &model, llvm::ArrayRef<unsigned> stageable,
                                      llvm::ArrayRef<unsigned> required);

NestSchedule cpuCandidate(const CostModel &model);

/// Whether the inner loops only read what all iterations share, in runs too short for the
/// vectoriser. Jammed iterations then fill the vectors, and need no gathers.
bool sharesShortRuns(const PieceForms &forms);

} // namespace offramp
