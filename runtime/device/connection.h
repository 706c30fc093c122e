#pragma once

#include "device/context.h"
#include "device/transfer_batch.h"

namespace offramp {

/// One thread's dealings with one context. Nothing in it is shared, so nothing in it is locked.
class OFFRAMP_SHARED Connection {
public:
  explicit Connection(std::shared_ptr<Context> started)
      : owner(std::move(started)), context(*owner) {}
  ~Connection();
  Connection(const Connection &) = delete;

  const std::shared_ptr<Context> owner;
  Context &context;
  TransferBatch batch;
  // Empty between uses. They keep their memory, so that a data clause allocates none.
  std::vector<DataAction *> absentActions;
  std::vector<Mapping *> removedMappings;
  // See device/open_run.h.
  Queue *openRun = nullptr;
  Origin openOrigin;

  MappingView find(uintptr_t host, uint64_t size) { return context.table.find(cache, host, size); }

  Queue &synchronousQueue() {
    if (!synchronous) synchronous = &context.takeSynchronousQueue();
    return *synchronous;
  }

  /// The queue of an async number from 0 up, or of acc_async_sync. With shared memory the CPU
  /// itself does the work, so async work runs at once unless its queue is being recorded.
  Queue &queue(int number) {
    if (number == acc_async_sync) return synchronousQueue();
    const KnownQueue &known = knownQueues[number % knownQueues.size()];
    if (known.number == number && known.epoch == context.queueEpoch.load(std::memory_order_relaxed))
      return *known.queue;
    return lookUpQueue(number);
  }

private:
  struct KnownQueue {
    int number = -1;
    uint32_t epoch = 0;
    Queue *queue = nullptr;
  };

  Queue &lookUpQueue(int number);

  Queue *synchronous = nullptr;
  std::array<KnownQueue, 32> knownQueues;
  LookupCache cache;
};

} // namespace offramp
