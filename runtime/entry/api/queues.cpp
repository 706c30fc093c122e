#include "device/device_control.h"
#include "device/ordering.h"
#include "entry/entry.h"

#include <chrono>
#include <thread>

namespace offramp {
namespace {

constexpr int currentOnly = OFFRAMP_NO_DEVICE_NUM;

offramp_order awaiting(const int &queue, int async, int device) {
  return {async, 1, &queue, device, 0};
}
offramp_order awaitingAll(int async, int device) {
  return {async, OFFRAMP_WAIT_ALL, nullptr, device, 0};
}

int testFrom(const Origin &origin, const offramp_order &order) {
  return enterRuntime(origin, [&](ThreadState &thread) { return test(thread, order); });
}

void waitFrom(const Origin &origin, const offramp_order &order) {
  enterRuntime(origin, [&](ThreadState &thread) { wait(thread, order); });
}

/// The *_device_async routines name the device of both queues, which the directive cannot.
void waitOnDevice(const Origin &origin, offramp_order order) {
  enterRuntime(origin, [&](ThreadState &thread) {
    if (Connection *connection =
            thread.runningConnection(findDevice(thread.deviceType(), order.wait_device)))
      applyWaits(thread, *connection, order);
  });
}

int waitAny(const Origin &origin, int count, const int *queues, int device) {
  return enterRuntime(origin, [&](ThreadState &thread) {
    if (count < 0 || (count > 0 && !queues))
      throw Error(acc_error_invalid_argument, format("there cannot be %d queues at %p", count,
                                                     static_cast<const void *>(queues)));
    // No driver waits for the first of several queues, so poll, ever more slowly.
    for (int round = 0;; round = std::min(round + 1, 300)) {
      bool any = false;
      for (int i = 0; i < count; ++i) {
        if (queues[i] == acc_async_sync) continue;
        any = true;
        if (test(thread, awaiting(queues[i], acc_async_sync, device))) return i;
      }
      if (!any) return -1;
      if (round < 100)
        std::this_thread::yield();
      else
        std::this_thread::sleep_for(std::chrono::microseconds(round - 100));
    }
  });
}

} // namespace

OFFRAMP_PUBLIC int acc_async_test(int queue) {
  return testFrom(OFFRAMP_ROUTINE, awaiting(queue, acc_async_sync, currentOnly));
}
OFFRAMP_PUBLIC int acc_async_test_device(int queue, int device) {
  return testFrom(OFFRAMP_ROUTINE, awaiting(queue, acc_async_sync, device));
}
OFFRAMP_PUBLIC int acc_async_test_all(void) {
  return testFrom(OFFRAMP_ROUTINE, awaitingAll(acc_async_sync, currentOnly));
}
OFFRAMP_PUBLIC int acc_async_test_all_device(int device) {
  return testFrom(OFFRAMP_ROUTINE, awaitingAll(acc_async_sync, device));
}

OFFRAMP_PUBLIC void acc_wait(int queue) {
  waitFrom(OFFRAMP_ROUTINE, awaiting(queue, acc_async_sync, currentOnly));
}
OFFRAMP_PUBLIC void acc_async_wait(int queue) {
  waitFrom(OFFRAMP_ROUTINE, awaiting(queue, acc_async_sync, currentOnly));
}
OFFRAMP_PUBLIC void acc_wait_device(int queue, int device) {
  waitFrom(OFFRAMP_ROUTINE, awaiting(queue, acc_async_sync, device));
}
OFFRAMP_PUBLIC void acc_wait_async(int queue, int async) {
  waitFrom(OFFRAMP_ROUTINE, awaiting(queue, async, currentOnly));
}
OFFRAMP_PUBLIC void acc_wait_device_async(int queue, int async, int device) {
  waitOnDevice(OFFRAMP_ROUTINE, awaiting(queue, async, device));
}

OFFRAMP_PUBLIC void acc_wait_all(void) {
  waitFrom(OFFRAMP_ROUTINE, awaitingAll(acc_async_sync, currentOnly));
}
OFFRAMP_PUBLIC void acc_async_wait_all(void) {
  waitFrom(OFFRAMP_ROUTINE, awaitingAll(acc_async_sync, currentOnly));
}
OFFRAMP_PUBLIC void acc_wait_all_device(int device) {
  waitFrom(OFFRAMP_ROUTINE, awaitingAll(acc_async_sync, device));
}
OFFRAMP_PUBLIC void acc_wait_all_async(int async) {
  waitFrom(OFFRAMP_ROUTINE, awaitingAll(async, currentOnly));
}
OFFRAMP_PUBLIC void acc_wait_all_device_async(int async, int device) {
  waitOnDevice(OFFRAMP_ROUTINE, awaitingAll(async, device));
}

OFFRAMP_PUBLIC int acc_wait_any(int count, int queues[]) {
  return waitAny(OFFRAMP_ROUTINE, count, queues, currentOnly);
}
OFFRAMP_PUBLIC int acc_wait_any_device(int count, int queues[], int device) {
  return waitAny(OFFRAMP_ROUTINE, count, queues, device);
}

OFFRAMP_PUBLIC int acc_get_default_async(void) {
  return enterRuntime(OFFRAMP_ROUTINE, [](ThreadState &thread) { return thread.defaultAsync; });
}
OFFRAMP_PUBLIC void acc_set_default_async(int async) {
  enterRuntime(OFFRAMP_ROUTINE, [&](ThreadState &thread) { setDefaultAsync(thread, async); });
}

} // namespace offramp
