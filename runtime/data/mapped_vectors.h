// A std::vector that grows moves its elements, and leaves their mapping behind. Mapping the new
// ones in silence would lose the device's results, and later copy them into freed memory.
#pragma once

#include "device/connection.h"

namespace offramp {

/// Remembers the vectors whose elements a written clause has just mapped.
void noteMappedVectors(Context &context, std::span<const DataAction> actions);

/// Throws if the action's vector has absent elements now, and those that it had are still mapped.
void refuseMovedVector(Connection &connection, const DataAction &action);

/// What to tell the user if the action's vector was mapped whole and has since grown in place.
/// Otherwise empty.
std::string describeGrowth(Context &context, const DataAction &action);

} // namespace offramp
