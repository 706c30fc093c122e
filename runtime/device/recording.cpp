#include "device/recording.h"

#include "device/events.h"
#include "device/launch.h"
#include "device/thread_state.h"

namespace offramp {
namespace {

Queue &recordingQueue(Connection &connection, int number) {
  Queue *queue = number == acc_async_sync ? nullptr : connection.context.findAsyncQueue(number);
  if (!queue || !queue->recording)
    throw Error(acc_error_invalid_async, format("queue %d is not being recorded", number));
  return *queue;
}

bool hasGone(const RecordedEffects::Use &use) {
  return PresentTable::generationOf(use.mapping->state.load()) != use.generation;
}

} // namespace

void Recording::begin(Connection &connection, int number) {
  if (number == acc_async_sync)
    throw Error(acc_error_invalid_async, "only an async queue can be recorded");
  Queue &queue = connection.context.unsharedAsyncQueue(number);
  std::lock_guard lock(queue.launchMutex);
  if (queue.recording)
    throw Error(acc_error_invalid_async, format("queue %d is being recorded already", number));
  // The recording gets work areas of its own, which later launches cannot free or overwrite.
  queue.releaseWorkArea(queue.scratch);
  queue.releaseWorkArea(queue.carry);
  queue.finish();
  check(gpuctx_record_begin(queue.handle()), "start recording");
  queue.recording = true;
  ++connection.context.queueEpoch;
}

Recording::Recording(Connection &connection, int number)
    : contextSerial(connection.context.serial), deviceName(connection.context.device.name()),
      source(recordingQueue(connection, number)) {
  std::lock_guard lock(source.launchMutex);
  source.releaseWorkArea(source.scratch);
  source.releaseWorkArea(source.carry);
  gpuctx_recording *recorded = nullptr;
  gpuctx_status status = gpuctx_record_end(source.handle(), &recorded);
  source.recording = false;
  ++connection.context.queueEpoch;
  check(status, "end the recording");
  handle.reset(recorded);
  uses = source.recordingLog.take();
  uses.kernels = source.unfinishedKernels();
  // Those that came and went within the recording live on in its memory.
  std::erase_if(uses.mappings, hasGone);
}

void Recording::replay(Connection &connection, Queue &queue) {
  if (connection.context.serial != contextSerial)
    throw Error(acc_error_invalid_argument, "the recording is of " + deviceName +
                                                ", which is not the current device or has "
                                                "been shut down since");
  if (queue.recording)
    throw Error(acc_error_invalid_async, "a replay cannot be part of another recording");
  for (const RecordedEffects::Use &use : uses.mappings) {
    if (hasGone(use))
      throw Error(acc_error_not_present,
                  format("the recording uses %s mapped at %s, which has been unmapped since",
                         use.label->name.empty() ? "data" : ("'" + use.label->name + "',").c_str(),
                         use.label->place().c_str()));
    queue.use(*use.mapping);
  }
  std::lock_guard lock(mutex);
  if (lastQueue) queue.waitFor(lastQueue->bit);
  lastQueue = &queue;
  for (const Label *kernel : uses.kernels) queue.noteLaunch(*kernel);
  if (!queue.synchronous()) connection.context.indirectUsers |= queue.bit;
  KernelLaunch described{
      nullptr, &internLabel("replay", *thisThread().origin), {{1, 1, 1}, {1, 1, 1}, 0, {}}, {}};
  EventPair events(acc_ev_enqueue_launch_start, queue, described);
  check(gpuctx_replay(queue.submit(), handle.get(), nullptr), "replay");
  events.end();
  if (uses.reportsStatus) queue.watchStatusOf(source);
  if (uses.downloadEnd != 0)
    queue.noteDownload(uses.downloadBegin, uses.downloadEnd - uses.downloadBegin);
}

} // namespace offramp
