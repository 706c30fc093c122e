#pragma once

#include "device/connection.h"

/// OpenACC's data actions (2.7.2) on the actions of one directive. The order of the actions does
/// not matter. None of these waits: the caller ends with Queue::finishIfSynchronous().
namespace offramp {

/// Maps, copies in and then attaches. Records in each action what it now holds.
OFFRAMP_SHARED void enterData(Connection &connection, Queue &queue, std::span<DataAction> actions,
                              Count count);

/// Undoes a structured enterData on the same actions.
OFFRAMP_SHARED void leaveData(Connection &connection, Queue &queue, std::span<DataAction> actions,
                              Attachments::Detach detach);

enum class Finalize { No, Yes };
/// The exit data directive. Data that is absent, or has no dynamic count, is left alone.
OFFRAMP_SHARED void exitData(Connection &connection, Queue &queue, std::span<DataAction> actions,
                             Finalize finalize);

enum class IfAbsent { Fail, Skip };
OFFRAMP_SHARED void updateData(Connection &connection, Queue &queue, std::span<DataAction> actions,
                               IfAbsent ifAbsent);

/// The device address of `host`, if it is present.
OFFRAMP_SHARED std::optional<gpuctx_address> deviceAddressOf(Connection &connection,
                                                             uintptr_t host);

} // namespace offramp
