#pragma once

#include "device/events.h"

namespace offramp {

/// These follow OpenACC 5.4: registrations are counted, and can be toggled for an event type or
/// for the calling thread.
void registerCallback(acc_event_t type, acc_callback callback, acc_register_t how);
void unregisterCallback(acc_event_t type, acc_callback callback, acc_register_t how);

/// Registers one of our own tools, which a program's toggles do not switch off.
void registerTool(acc_callback callback, std::initializer_list<acc_event_t> types);

/// Whether any callback is registered that is not one of our tools.
bool anyForeignCallbacks();

/// Calls back in order of registration, or in reverse for an end event.
void dispatch(Event &event);

/// After acc_ev_runtime_shutdown, other people's tools hear nothing more.
void dropCallbacks();

} // namespace offramp
