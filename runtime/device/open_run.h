// A thread's constructs may leave launches held back on one queue, and on its synchronous queue
// they may leave out their wait. offramp/abi.h says what compiled code promises in return.
#pragma once

#include "device/thread_state.h"

namespace offramp {

/// Whether a setting, a check or another party's callback needs each construct to end as written.
bool mustKeepWaits();

/// Ends a construct whose launches may have been held back, on the thread's current connection.
void leaveRunOpen(ThreadState &thread, Queue &queue);

void startHeldLaunches(ThreadState &thread);
void settleOpenRun(ThreadState &thread);

inline void settle(ThreadState &thread) {
  if (thread.hasOpenRun) settleOpenRun(thread);
}

/// Before work on `queue`. The wait that was left out orders that queue after the thread's own.
inline void settleOthers(ThreadState &thread, const Connection &connection, const Queue &queue) {
  if (connection.openRun != &queue) settle(thread);
}

} // namespace offramp
