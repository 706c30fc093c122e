#pragma once

#include "device/connection.h"

namespace offramp {

/// Copies an action's range between the host and its mapping, through the connection's batch.
/// Attached pointers keep their device values on the device and their host values on the host.
void upload(Connection &connection, Queue &queue, const DataAction &action,
            const MappingView &view);

/// `siblings` are the other actions of the construct. An implicit action leaves to the explicit
/// ones the bytes that they name.
void download(Connection &connection, Queue &queue, const DataAction &action,
              const MappingView &view, std::span<const DataAction> siblings = {});

/// The view of a mapping that the caller holds or has removed.
inline MappingView heldView(Mapping &mapping) {
  return {&mapping, mapping.host, mapping.end(), mapping.device};
}

} // namespace offramp
