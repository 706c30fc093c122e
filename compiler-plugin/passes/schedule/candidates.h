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

/// For split sums whose operands each belong to a row or a column of results, as in a Gram matrix:
/// jams a block of results, which share their loads. Returns whether the nest is of that kind.
bool jamResults(NestSchedule &results, const LoopTree &tree);

/// Lets the only nest take the loads of up to `most` iterations at a time, if it streams in
/// sequential loops. Returns the registers that this adds, or 0 if it does not apply.
unsigned addPrefetching(Schedule &schedule, const CostModel &model, unsigned most);

NestSchedule cpuCandidate(const CostModel &model);

/// Whether the inner loops only read what all iterations share, in runs too short for the
/// vectoriser. Jammed iterations then fill the vectors, and need no gathers.
bool sharesShortRuns(const PieceForms &forms);

} // namespace offramp
