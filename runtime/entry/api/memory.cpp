#include "data/data_errors.h"
#include "device/events.h"
#include "entry/entry.h"

#include <cinttypes>

namespace offramp {
namespace {

void *allocate(ThreadState &thread, size_t size) {
  if (size == 0) return nullptr;
  Connection &connection = thread.connection();
  Context &context = connection.context;
  gpuctx_address address = 0;
  gpuctx_status status = gpuctx_allocate(context.handle(), nullptr, size, &address);
  if (status == GPUCTX_ERROR_OUT_OF_MEMORY) return nullptr;
  check(status, "allocate device memory");
  const Label &label = internLabel(nullptr, *thread.origin);
  {
    std::lock_guard lock(context.userBlockMutex);
    context.userBlocks[address] = {size, &label, nullptr};
  }
  if (observed())
    raiseDataEvent(acc_ev_alloc, connection.synchronousQueue(), {nullptr, 0, address, size, false});
  return pointerTo(address);
}

/// Returns false if the block is not of this connection's device.
bool release(Connection &connection, gpuctx_address address) {
  Context &context = connection.context;
  std::unique_lock lock(context.userBlockMutex);
  auto block = context.userBlocks.extract(address);
  lock.unlock();
  if (!block) return false;
  uint64_t size = block.mapped().size;
  if (context.table.hasBorrowed())
    if (std::optional<Placement> mapping = context.table.findByDevice(address, size))
      throw Error(acc_error_invalid_argument, format("the block at %#" PRIx64 " still holds %s\n"
                                                     "call acc_unmap_data first",
                                                     address, describe(*mapping).c_str()));
  // Nothing records which queues have been handed this address, so it follows them all.
  Queue &queue = connection.synchronousQueue();
  queue.waitFor(context.asyncQueues);
  queue.finishIfSynchronous();
  if (block.mapped().wrapped) return true;
  raiseDataEvent(acc_ev_free, queue, {nullptr, 0, address, size, false});
  checkUnlessGone(gpuctx_free(context.handle(), nullptr, address), "free device memory");
  return true;
}

void release(ThreadState &thread, gpuctx_address address) {
  if (address == 0 || !devicesUsable()) return;
  Connection *current = thread.runningConnection();
  if (current && release(*current, address)) return;
  std::string text =
      format("the pointer %#" PRIx64 " did not come from acc_malloc, or has been freed", address);
  for (const std::shared_ptr<Context> &context : runningContexts()) {
    if (release(thread.connection(context->device), address)) return;
    std::lock_guard lock(context->userBlockMutex);
    auto after = context->userBlocks.upper_bound(address);
    if (after == context->userBlocks.begin()) continue;
    if (const auto &[start, block] = *std::prev(after); address - start < block.size)
      text +=
          format("\nit is %s into a block of %s from %s", describeBytes(address - start).c_str(),
                 describeBytes(block.size).c_str(), block.label->place().c_str());
  }
  // A shutdown has freed everything, and destructors often come after one.
  if (!current && contextEpoch > 1) return;
  throw Error(acc_error_invalid_argument, text);
}

/// Catches a host address, or too large a size, before a driver does something vague with it.
void checkDeviceRange(Context &context, const void *device, size_t size, const char *role) {
  if (!device) throw Error(acc_error_invalid_null_pointer, format("the %s is null", role));
  if (context.sharedMemory) return;
  gpuctx_address base = 0;
  uint64_t blockSize = 0;
  if (!gpuctx_lookup(context.handle(), addressOf(device), &base, &blockSize))
    throw Error(
        acc_error_invalid_argument,
        format("the %s, %p, is not an address on %s\nacc_deviceptr gives the device address "
               "of mapped data",
               role, device, context.device.name().c_str()));
  if (size > base + blockSize - addressOf(device))
    throw Error(acc_error_invalid_argument,
                format("%s from the %s, %p, run past the end of its block of device memory",
                       describeBytes(size).c_str(), role, device));
}

/// Runs `work(connection, queue)` unless there is nothing to copy.
template <class Work> void copy(const Origin &origin, size_t size, int async, Work work) {
  enterRuntime(origin, [&](ThreadState &thread) {
    int number = thread.resolveAsync(async);
    if (size == 0) return;
    Connection &connection = thread.connection();
    Queue &queue = connection.queue(number);
    work(connection, queue);
    connection.batch.flush(queue);
    queue.finishIfSynchronous();
  });
}

void toDevice(const Origin &origin, void *device, const void *host, size_t size, int async) {
  copy(origin, size, async, [&](Connection &connection, Queue &queue) {
    DataAction action = actionOn(OFFRAMP_UPDATE_DEVICE, host, size);
    checkDeviceRange(connection.context, device, size, "destination");
    if (device != host)
      connection.batch.upload(queue, action, {action.host, addressOf(device), size});
  });
}

void fromDevice(const Origin &origin, void *host, const void *device, size_t size, int async) {
  copy(origin, size, async, [&](Connection &connection, Queue &queue) {
    DataAction action = actionOn(OFFRAMP_UPDATE_SELF, host, size);
    checkDeviceRange(connection.context, device, size, "source");
    if (device != host)
      connection.batch.download(queue, action, {action.host, addressOf(device), size});
  });
}

void copyWithin(Queue &queue, gpuctx_address to, gpuctx_address from, size_t size) {
  if (to == from) return;
  if (std::max(to, from) - std::min(to, from) < size)
    throw Error(acc_error_invalid_argument, "the source and the destination overlap");
  check(gpuctx_copy(queue.submit(), gpuctx_at(to), gpuctx_at(from), size, nullptr),
        "copy device memory");
}

void withinDevice(const Origin &origin, void *to, const void *from, size_t size, int async) {
  copy(origin, size, async, [&](Connection &connection, Queue &queue) {
    checkDeviceRange(connection.context, to, size, "destination");
    checkDeviceRange(connection.context, from, size, "source");
    copyWithin(queue, addressOf(to), addressOf(from), size);
  });
}

gpuctx_address presentAddress(Connection &connection, Queue &queue, const void *host, size_t size) {
  DataAction action = actionOn(OFFRAMP_PRESENT, host, size);
  MappingView view = connection.find(action.host, size);
  if (!view && connection.context.shares(action.host)) return action.host;
  if (!view) failAbsent(connection.context, action);
  if (!view.covers(action.host, size)) failPartlyPresent(connection.context, action);
  queue.use(*view.mapping);
  view.mapping->exposed = true;
  return view.deviceAddress(action.host);
}

void betweenDevices(const Origin &origin, void *to, const void *from, size_t size, int toNumber,
                    int fromNumber, int async) {
  enterRuntime(origin, [&](ThreadState &thread) {
    int number = thread.resolveAsync(async);
    Connection &target = thread.connection(findDevice(thread.deviceType(), toNumber));
    Connection &source = thread.connection(findDevice(thread.deviceType(), fromNumber));
    if (size == 0) return;
    // The copy needs a queue on the other device too. That of the same number serves.
    Queue &toQueue = target.queue(number);
    Queue &fromQueue = source.queue(number);
    gpuctx_address toAddress = presentAddress(target, toQueue, to, size);
    gpuctx_address fromAddress = presentAddress(source, fromQueue, from, size);
    if (&target == &source) {
      copyWithin(fromQueue, toAddress, fromAddress, size);
    } else {
      check(gpuctx_copy_between(toQueue.submit(), gpuctx_at(toAddress), fromQueue.submit(),
                                gpuctx_at(fromAddress), size, nullptr),
            "copy between two devices");
      fromQueue.waitFor(toQueue);
    }
    fromQueue.finishIfSynchronous();
    toQueue.finishIfSynchronous();
  });
}

} // namespace

OFFRAMP_PUBLIC void *acc_malloc(size_t size) {
  return enterRuntime(OFFRAMP_ROUTINE, [&](ThreadState &thread) { return allocate(thread, size); });
}
OFFRAMP_PUBLIC void acc_free(void *device) {
  enterRuntime(OFFRAMP_ROUTINE, [&](ThreadState &thread) { release(thread, addressOf(device)); });
}

OFFRAMP_PUBLIC void acc_memcpy_to_device(void *device, const void *host, size_t size) {
  toDevice(OFFRAMP_ROUTINE, device, host, size, acc_async_sync);
}
OFFRAMP_PUBLIC void acc_memcpy_to_device_async(void *device, const void *host, size_t size,
                                               int async) {
  toDevice(OFFRAMP_ROUTINE, device, host, size, async);
}
OFFRAMP_PUBLIC void acc_memcpy_from_device(void *host, const void *device, size_t size) {
  fromDevice(OFFRAMP_ROUTINE, host, device, size, acc_async_sync);
}
OFFRAMP_PUBLIC void acc_memcpy_from_device_async(void *host, const void *device, size_t size,
                                                 int async) {
  fromDevice(OFFRAMP_ROUTINE, host, device, size, async);
}
OFFRAMP_PUBLIC void acc_memcpy_device(void *to, const void *from, size_t size) {
  withinDevice(OFFRAMP_ROUTINE, to, from, size, acc_async_sync);
}
OFFRAMP_PUBLIC void acc_memcpy_device_async(void *to, const void *from, size_t size, int async) {
  withinDevice(OFFRAMP_ROUTINE, to, from, size, async);
}
OFFRAMP_PUBLIC void acc_memcpy_d2d(void *to, const void *from, size_t size, int toDevice,
                                   int fromDevice) {
  betweenDevices(OFFRAMP_ROUTINE, to, from, size, toDevice, fromDevice, acc_async_sync);
}
OFFRAMP_PUBLIC void acc_memcpy_d2d_async(void *to, const void *from, size_t size, int toDevice,
                                         int fromDevice, int async) {
  betweenDevices(OFFRAMP_ROUTINE, to, from, size, toDevice, fromDevice, async);
}

} // namespace offramp
