#include "data/data_directives.h"

#include "data/mapped_vectors.h"
#include "device/events.h"
#include "device/ordering.h"
#include "device/process_life.h"

namespace offramp {
namespace {

template <class Work> void runAs(acc_event_t start, Queue &queue, Work work) {
  EventPair events(start, queue);
  work();
  queue.finishIfSynchronous();
  events.end();
}

} // namespace

void runEnterData(ThreadState &thread, std::span<DataAction> actions, const offramp_order *order) {
  Connection &connection = thread.connection();
  Queue &queue = queueFor(thread, connection, order);
  runAs(acc_ev_enter_data_start, queue,
        [&] { enterData(connection, queue, actions, Count::Dynamic); });
}

void runExitData(ThreadState &thread, std::span<DataAction> actions, const offramp_order *order,
                 Finalize finalize) {
  Connection *connection = thread.runningConnection();
  if (!connection) {
    // In a forked child the data is still on the parent's device, out of reach.
    for (const DataAction &action : actions)
      if (action.copiesOut() && action.size != 0) requireUnforked();
    if (order) wait(thread, *order);
    return;
  }
  Queue &queue = queueFor(thread, *connection, order);
  runAs(acc_ev_exit_data_start, queue, [&] { exitData(*connection, queue, actions, finalize); });
}

void runUpdate(ThreadState &thread, std::span<DataAction> actions, const offramp_order *order,
               IfAbsent ifAbsent) {
  Connection &connection = thread.connection();
  Queue &queue = queueFor(thread, connection, order);
  runAs(acc_ev_update_start, queue, [&] { updateData(connection, queue, actions, ifAbsent); });
}

DataScope::DataScope(ThreadState &thread, std::vector<DataAction> described,
                     const offramp_order *order)
    : origin(*thread.origin), actions(std::move(described)) {
  size_t count = 0;
  for (const DataAction &action : actions) count += action.strided.size();
  bounds.reserve(count);
  for (DataAction &action : actions)
    action.strided = {bounds.insert(bounds.end(), action.strided.begin(), action.strided.end()),
                      action.strided.size()};

  Connection &connection = thread.connection();
  device = &connection.context.device;
  contextSerial = connection.context.serial;
  if (order) async = thread.resolveAsync(order->async);
  Queue &queue = queueFor(thread, connection, order);
  runAs(acc_ev_enter_data_start, queue,
        [&] { enterData(connection, queue, actions, Count::Structured); });
}

void DataScope::end(ThreadState &thread) {
  Connection *connection = thread.runningConnection(*device);
  if (!connection || connection->context.serial != contextSerial) return;
  for (const DataAction &action : actions)
    if (action.mapping) refuseMovedVector(*connection, action);
  Queue &queue = connection->queue(async);
  runAs(acc_ev_exit_data_start, queue,
        [&] { leaveData(*connection, queue, actions, Attachments::Detach::One); });
}

} // namespace offramp
