// Tells a piece's schedules in the user's own names, for -Minfo=accel.
#pragma once

#include "contract/options.h"
#include "passes/schedule/scheduler.h"

namespace offramp {

/// `prefix` starts each line. The loops' levels are told for one target alone.
void reportSchedules(const Choices &chosen, const SchedulingContext &context, bool tellsLevels,
                     llvm::StringRef prefix, const Options &options);

} // namespace offramp
