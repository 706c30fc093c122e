#include "core/queue/queue.h"

using namespace gpucontext;

gpuctx_status gpuctx_queue_create(gpuctx_context *context, uint32_t flags, gpuctx_queue **queue) {
  return guarded([&] {
    auto &result = output(queue);
    flags |= usable(context, "the context").queueFlags;
    if (flags & ~uint32_t{GPUCTX_QUEUE_PROFILING | GPUCTX_QUEUE_OUT_OF_ORDER})
      fail(GPUCTX_ERROR_INVALID, "%#x are not queue flags", flags);
    if (!(context->info.flags & GPUCTX_DEVICE_OUT_OF_ORDER)) flags &= ~GPUCTX_QUEUE_OUT_OF_ORDER;
    result = new gpuctx_queue(*context, context->engine->createStream(flags));
  });
}

gpuctx_status gpuctx_queue_adopt(gpuctx_context *context, void *native, gpuctx_queue **queue) {
  return guarded([&] {
    auto &result = output(queue);
    std::unique_ptr<Stream> stream = usable(context, "the context").engine->adoptStream(native);
    result = new gpuctx_queue(*context, std::move(stream));
    result->share(GPUCTX_BORROW);
  });
}

void gpuctx_queue_retain(gpuctx_queue *queue) {
  if (queue) queue->addHandle();
}

void gpuctx_queue_release(gpuctx_queue *queue) {
  if (queue) queue->dropHandle();
}

gpuctx_context *gpuctx_queue_context(const gpuctx_queue *queue) {
  return queue ? queue->context.get() : nullptr;
}

gpuctx_status gpuctx_queue_finish(gpuctx_queue *queue) {
  return guarded([&] { usable(queue, "the queue").finish(); });
}

gpuctx_status gpuctx_queue_query(gpuctx_queue *queue, int *idle) {
  return guarded([&] {
    auto &result = output(idle);
    result = usable(queue, "the queue").query();
  });
}

gpuctx_status gpuctx_queue_finish_on_flag(gpuctx_queue *queue, const volatile uint32_t *flag) {
  return guarded([&] { usable(queue, "the queue").finishOnFlag(required(flag, "the flag")); });
}

gpuctx_status gpuctx_queue_native(gpuctx_queue *queue, gpuctx_ownership ownership, void **native) {
  return guarded([&] {
    auto &result = output(native);
    result = usable(queue, "the queue").share(ownership);
  });
}

gpuctx_status gpuctx_marker(gpuctx_queue *queue, const gpuctx_order *order) {
  return guarded(
      [&] { usable(queue, "the queue").submit(order, Effect::Device, [](Stream &) {}); });
}

gpuctx_status gpuctx_queue_start_held(gpuctx_queue *queue) {
  return guarded([&] {
    usable(queue, "the queue").submit(nullptr, Effect::Device, [](Stream &stream) {
      stream.startHeld();
    });
  });
}

gpuctx_status gpuctx_queue_wait_queue(gpuctx_queue *queue, gpuctx_queue *other) {
  return guarded([&] { usable(queue, "the queue").awaitQueue(usable(other, "the other queue")); });
}

gpuctx_status gpuctx_call(gpuctx_queue *queue, void (*function)(void *), void *data,
                          const gpuctx_order *order) {
  return guarded([&] {
    required(function, "the function");
    usable(queue, "the queue").submit(order, Effect::Blocking, [function, data](Stream &stream) {
      stream.finish();
      function(data);
    });
  });
}
