#include "device/open_run.h"

#include "base/settings.h"
#include "device/callbacks.h"
#include "device/process_life.h"

#include <utility>

namespace offramp {

bool mustKeepWaits() {
  static const bool isAsked = settings().keepsWaits || settings().checks != 0;
  return isAsked || (observed() && anyForeignCallbacks());
}

void leaveRunOpen(ThreadState &thread, Queue &queue) {
  Connection &connection = thread.connection();
  if (!connection.openRun)
    connection.openOrigin = *thread.origin;
  else if (connection.openOrigin.source != thread.origin->source)
    connection.openOrigin = {nullptr, acc_construct_runtime_api, "one of the kernels in flight"};
  connection.openRun = &queue;
  thread.hasOpenRun = true;
}

void startHeldLaunches(ThreadState &thread) {
  if (const Connection *connection = thread.runningConnection(); connection && connection->openRun)
    connection->openRun->startHeld();
}

void settleOpenRun(ThreadState &thread) {
  thread.hasOpenRun = false;
  Connection *connection = thread.runningConnection();
  Queue *queue = connection ? std::exchange(connection->openRun, nullptr) : nullptr;
  if (!queue) return;
  const Origin *outer = std::exchange(thread.origin, &connection->openOrigin);
  try {
    queue->settle();
  } catch (const std::exception &error) {
    stopProgram(error, connection->openOrigin);
  }
  thread.origin = outer;
}

} // namespace offramp
