#include "core/queue/recording.h"

#include "core/memory/buffer.h"
#include "core/queue/queue.h"

using namespace gpucontext;

gpuctx_recording::gpuctx_recording(gpuctx_context &context) : context(context) {}
gpuctx_recording::~gpuctx_recording() = default;

void gpuctx_recording::add(Effect commandEffect, FunctionRef<void(Command &)> save) {
  Command &command = commands.emplace_back();
  command.effect = commandEffect;
  try {
    save(command);
  } catch (...) {
    commands.pop_back();
    throw;
  }
  effect = std::max(effect, commandEffect);
}

void gpuctx_recording::hold(gpuctx_buffer &buffer) { buffers.try_emplace(&buffer, buffer); }

void gpuctx_recording::runPlainly(const Run &run, Stream &stream) const {
  for (size_t index = run.begin; index < run.end; ++index) {
    commands[index].run(stream);
    if (commands[index].effect == Effect::Blocking) stream.finish();
  }
}

void gpuctx_recording::seal() {
  for (size_t begin = 0; begin < commands.size(); begin = runs.back().end) {
    Run run{begin, begin + 1, nullptr};
    if (commands[begin].effect == Effect::Device)
      while (run.end < commands.size() && commands[run.end].effect == Effect::Device) ++run.end;
    if (run.end - run.begin > 1)
      run.graph = context->engine->capture([&](Stream &stream) { runPlainly(run, stream); });
    runs.push_back(std::move(run));
  }
}

void gpuctx_recording::replay(Stream &stream) const {
  for (const Run &run : runs)
    if (run.graph)
      run.graph->launch(stream);
    else
      runPlainly(run, stream);
}

void gpuctx_queue::refuseIfRecording() const {
  if (isRecording())
    fail(GPUCTX_ERROR_INVALID,
         "the queue is being recorded, so it can neither wait, be waited for, "
         "nor yield an event");
}

void gpuctx_queue::beginRecording() {
  if (!inOrder()) fail(GPUCTX_ERROR_UNSUPPORTED, "an out-of-order queue cannot be recorded");
  const Lock lock(mutex);
  if (recording) fail(GPUCTX_ERROR_INVALID, "the queue is being recorded already");
  recording = makeRef<gpuctx_recording>(*context);
  recordingFlag = true;
}

Ref<gpuctx_recording> gpuctx_queue::endRecording() {
  const Lock lock(mutex);
  if (!recording) fail(GPUCTX_ERROR_INVALID, "the queue is not being recorded");
  recordingFlag = false;
  return std::exchange(recording, {});
}

void gpuctx_queue::holdInRecording(gpuctx_buffer &buffer) {
  if (!isRecording()) return;
  const Lock lock(mutex);
  if (recording) recording->hold(buffer);
}

Address gpuctx_queue::resolve(gpuctx_place place, uint64_t size) {
  const Address address = context->resolve(place, size);
  if (place.buffer) holdInRecording(*place.buffer);
  return address;
}

gpuctx_status gpuctx_record_begin(gpuctx_queue *queue) {
  return guarded([&] { usable(queue, "the queue").beginRecording(); });
}

gpuctx_status gpuctx_record_end(gpuctx_queue *queue, gpuctx_recording **recording) {
  return guarded([&] {
    auto &result = output(recording);
    Ref<gpuctx_recording> ended = usable(queue, "the queue").endRecording();
    ended->seal();
    result = ended.detach();
  });
}

gpuctx_status gpuctx_replay(gpuctx_queue *queue, gpuctx_recording *recording,
                            const gpuctx_order *order) {
  return guarded([&] {
    usable(queue, "the queue");
    queue->context->checkOwns(*usable(recording, "the recording").context, "the recording");
    if (!queue->inOrder())
      fail(GPUCTX_ERROR_UNSUPPORTED, "a recording cannot be replayed on an out-of-order queue");
    recording->retain();
    const std::shared_ptr<gpuctx_recording> held(recording, gpuctx_recording_release);
    queue->submit(order, recording->effect, [held](Stream &stream) { held->replay(stream); });
    // The device may still be reading the recording's snapshots after the replay is issued.
    queue->keep(held, 0);
  });
}

void gpuctx_recording_retain(gpuctx_recording *recording) {
  if (recording) recording->retain();
}

void gpuctx_recording_release(gpuctx_recording *recording) {
  if (recording) recording->release();
}
