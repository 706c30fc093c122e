#pragma once

#include "device/connection.h"

/// GCC's kernels reach the members of a struct from one base address, so those that a directive
/// names must lie on the device as they do on the host. Yet each has its own reference counts.
namespace offramp::gomp {

/// Gives the members that are absent mappings in one block, and has their actions fill them.
/// Appends the mappings, on each of which the caller then holds a structured count.
void placeMembers(Connection &connection, Queue &queue, std::span<DataAction> members,
                  std::vector<Mapping *> &placed);

/// Throws if members that have been entered lie apart.
void checkMembersTogether(std::span<const DataAction> members);

} // namespace offramp::gomp
