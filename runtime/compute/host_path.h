#pragma once

#include "device/events.h"
#include "device/launch.h"
#include "device/ordering.h"

/// The two ways in which a compute construct runs as serial host code, for every compiler's
/// interface. `body` runs the region's host version.
namespace offramp {

/// For a construct whose `if` is false or whose `self` is true. It runs at once, so this thread
/// carries out the wait clauses of `order`, which may be null.
template <class Body>
void runOnLocalThread(ThreadState &thread, const offramp_order *order, Body body) {
  if (order && order->wait_count != 0)
    wait(thread, {acc_async_sync, order->wait_count, order->wait_queues, order->wait_device, 0});
  EventPair construct(acc_ev_compute_construct_start,
                      observed() ? &findDevice(deviceTypes[GPUCTX_HOST], 0) : nullptr);
  body();
  construct.end();
}

/// For the `host` device, which runs the region as one gang on this thread. Tools see that as the
/// launch of a kernel called `name`.
template <class Body> void runOnHostDevice(Queue &queue, const char *name, Body body) {
  if (queue.recording)
    throw Error(acc_error_wrong_device_type, "the host device cannot record a compute construct");
  EventPair construct(acc_ev_compute_construct_start, queue);
  KernelLaunch described{
      nullptr, &internLabel(name, *thisThread().origin), {{1, 1, 1}, {1, 1, 1}, 0, {}}, {}};
  EventPair launched(acc_ev_enqueue_launch_start, queue, described);
  body();
  launched.end();
  construct.end();
}

} // namespace offramp
