#pragma once

#include "device/connection.h"

namespace offramp {

/// With OFFRAMP_CHECK=bounds, each mapping has this many bytes of its own on either side.
inline constexpr uint16_t guardBytes = 256;

/// Gives device memory to actions that found nothing present, fills it, and enters it in the table.
/// Actions that overlap share one mapping. Each action ends up holding a count, unless another
/// thread has mapped its range first. Reorders `absent`.
void createMappings(Connection &connection, Queue &queue, std::span<DataAction *> absent,
                    Count count);

/// Orders `queue` after all other work on a mapping that has left the table.
void awaitUsers(Queue &queue, const Mapping &removed);

/// Frees a mapping that has left the table, in queue order.
void destroyMapping(Connection &connection, Queue &queue, Mapping &removed);

/// A copy of the action's range for one run of a region. It sets `action.device`.
void takeSnapshot(Connection &connection, Queue &queue, DataAction &action);
void dropSnapshot(Queue &queue, const DataAction &action);

} // namespace offramp
