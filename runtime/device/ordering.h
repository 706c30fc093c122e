#pragma once

#include "device/thread_state.h"

namespace offramp {

/// Carries out the wait clauses of `order`, which may be null, and returns its queue.
OFFRAMP_SHARED Queue &applyWaits(ThreadState &thread, Connection &connection,
                                 const offramp_order &order);
inline Queue &queueFor(ThreadState &thread, Connection &connection, const offramp_order *order) {
  if (!order) return connection.synchronousQueue();
  if (order->wait_count != 0) return applyWaits(thread, connection, *order);
  return connection.queue(thread.resolveAsync(order->async));
}

/// A wait directive or routine. It starts no device unless a queue must wait for another device.
OFFRAMP_SHARED void wait(ThreadState &thread, const offramp_order &order);

/// Whether all the queues that `order` waits for are idle.
OFFRAMP_SHARED bool test(ThreadState &thread, const offramp_order &order);

/// An order with no wait clause.
inline offramp_order onQueue(int async) { return {async, 0, nullptr, OFFRAMP_NO_DEVICE_NUM, 0}; }

} // namespace offramp
