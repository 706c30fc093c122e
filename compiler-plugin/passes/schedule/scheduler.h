// Chooses the few schedules of a piece among which a launch picks by its trip counts.
#pragma once

#include "passes/schedule/schedule_check.h"

namespace offramp {

struct Choice {
  Schedule schedule;
  /// Of a thread, as the cost model has it; 0 if it has no opinion.
  unsigned registers = 0;
  /// A launch takes it wherever it is right, whatever the trip counts.
  bool isForced = false;
  /// What a launch should offer, if a later choice serves the others better.
  enum class Demand : uint8_t {
    None,
    /// Two well-filled tiles for each multiprocessor, as a later choice has smaller ones.
    ManyTiles,
    /// One for most of them, as a later choice has the smallest.
    SomeTiles,
    /// Enough iterations for its jams, as a later choice has smaller ones.
    WholeJams,
    /// Enough iterations to fill the device, as a later choice gives the inner loops lanes.
    ManyIterations,
    /// The same, and only a few iterations of the inner loops.
    ShortLoops,
    /// Few iterations and long inner loops, as a later choice gives those loops no lanes.
    LongLoops,
    /// Too few iterations for a later choice to keep memory busy.
    FewIterations
  };
  Demand demand = Demand::None;
  /// For the report of every candidate.
  std::string estimate;
};

struct SchedulingRequest {
  SchedulingContext context;
  /// It is not of a region's second version, so it is worth more code.
  bool isHot = false;
  /// The arrays that `cache` directives name.
  llvm::ArrayRef<std::string> cached;
  /// Options::schedule.
  llvm::StringRef forced;
};

struct Choices {
  /// In the order in which a launch tries them. The last has no block, and so always applies.
  std::vector<Choice> choices;
  /// Why a wish of the user's was not met, or an access not improved.
  std::vector<std::string> remarks;
};

Choices chooseSchedules(const SchedulingRequest &request);

} // namespace offramp
