#include "device/ordering.h"

#include "device/events.h"
#include "device/process_life.h"

namespace offramp {
namespace {

/// Calls `visit` for each queue that the wait clauses name and that has ever been used.
template <class Visit>
void forEachAwaited(ThreadState &thread, const offramp_order &order, Visit visit) {
  for (int i = 0; i < order.wait_count; ++i) thread.resolveAsync(order.wait_queues[i]);
  if (!devicesUsable()) return;
  Connection *connection =
      order.wait_device == OFFRAMP_NO_DEVICE_NUM
          ? thread.runningConnection()
          : thread.runningConnection(findDevice(thread.deviceType(), order.wait_device));
  if (!connection) return;
  Context &context = connection->context;
  if (order.wait_count == OFFRAMP_WAIT_ALL)
    for (Queue *queue = context.firstQueue(); queue; queue = queue->next)
      if (!queue->synchronous()) visit(*queue);
  for (int i = 0; i < order.wait_count; ++i)
    if (int number = thread.resolveAsync(order.wait_queues[i]); number != acc_async_sync)
      if (Queue *queue = context.findAsyncQueue(number)) visit(*queue);
}

void order(Queue &waiting, Queue &awaited) {
  if (waiting.synchronous()) return awaited.finish();
  if (&waiting == &awaited) return;
  if (waiting.recording || awaited.recording)
    throw Error(acc_error_invalid_async,
                format("queue %d cannot wait for queue %d while one of them is being recorded",
                       waiting.number, awaited.number));
  EventPair events(acc_ev_wait_start, awaited, waiting);
  waiting.waitFor(awaited);
  events.end();
}

} // namespace

Queue &applyWaits(ThreadState &thread, Connection &connection, const offramp_order &clauses) {
  Queue &queue = connection.queue(thread.resolveAsync(clauses.async));
  forEachAwaited(thread, clauses, [&](Queue &awaited) { order(queue, awaited); });
  return queue;
}

void wait(ThreadState &thread, const offramp_order &clauses) {
  int number = thread.resolveAsync(clauses.async);
  forEachAwaited(thread, clauses, [&](Queue &awaited) {
    if (number == acc_async_sync)
      awaited.finish();
    else
      order(thread.connection().queue(number), awaited);
  });
}

bool test(ThreadState &thread, const offramp_order &clauses) {
  bool idle = true;
  forEachAwaited(thread, clauses, [&](Queue &queue) { idle = queue.idle() && idle; });
  return idle;
}

} // namespace offramp
