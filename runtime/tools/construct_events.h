#pragma once

#include "device/callbacks.h"

namespace offramp {

/// Registers for the start and the end of everything that a host thread spends time in.
inline void registerForConstructs(acc_callback start, acc_callback end) {
  for (acc_event_t type :
       {acc_ev_device_init_start, acc_ev_enter_data_start, acc_ev_exit_data_start,
        acc_ev_update_start, acc_ev_compute_construct_start, acc_ev_wait_start}) {
    registerTool(start, {type});
    registerTool(end, {static_cast<acc_event_t>(type + 1)});
  }
}

/// What to call the span of such an event, or null if it is only a part of a compute construct.
inline const char *spanName(const Event &event) {
  switch (event.info.event_type) {
  case acc_ev_device_init_start:
  case acc_ev_device_init_end: return "start device";
  case acc_ev_wait_start:
  case acc_ev_wait_end: return event.details.other_event.implicit ? nullptr : "wait";
  default: break;
  }
  if (event.details.other_event.implicit) return nullptr;
  return event.origin->routine ? event.origin->routine : constructName(event.origin->construct);
}

} // namespace offramp
