#pragma once

#include "base/error.h"
#include "base/handles.h"
#include "device/mail_slot.h"
#include "device/pending_downloads.h"
#include "device/recording_log.h"

#include <array>
#include <mutex>
#include <vector>

namespace offramp {

class Context;

/// Device memory that a queue keeps from one launch to the next.
struct WorkArea {
  gpuctx_address address = 0;
  uint64_t size = 0;
};

/// An activity queue, or the synchronous queue of one host thread. It lives as long as its context.
class OFFRAMP_SHARED Queue {
public:
  /// The bit of the queues beyond the first 63.
  static constexpr QueueSet overflowBit = QueueSet{1} << 63;

  Queue(Context &context, int number, uint32_t index, QueueHandle handle,
        const gpuctx_mailbox *mailbox, uint64_t mailOffset);
  ~Queue() { close(); }

  Context &context;
  const int number; // acc_async_sync for a thread's own
  const uint32_t index;
  const QueueSet bit;
  MailSlot slot;
  PendingDownloads downloads;
  Queue *next = nullptr; // in the context's list

  bool synchronous() const { return number == acc_async_sync; }
  gpuctx_queue *handle() const { return native.load(std::memory_order_acquire); }
  /// The handle, for queueing work that finishIfSynchronous() must wait for.
  gpuctx_queue *submit() {
    if (synchronous()) {
      mustFinish = true;
      doneFlag = nullptr;
    }
    return handle();
  }
  /// Work that blocks if the queue is synchronous, which is cheaper than a later wait.
  const gpuctx_order *blockingIfSynchronous() const {
    return synchronous() ? &blockingOrder : nullptr;
  }

  /// Later work waits, on the device, for what `other` holds now.
  void waitFor(const Queue &other);
  void waitFor(QueueSet others);
  std::atomic<uint32_t> deviceWaits = 0; // so far
  /// The host waits. Throws if a kernel failed.
  void finish();
  /// Ends a construct. It waits for a synchronous queue, and does nothing on an async one.
  void finishIfSynchronous() {
    if (mustFinish) finish();
  }
  bool idle();
  /// Whether a synchronous queue has work that the end of this construct must wait for.
  bool needsFinish() const { return mustFinish; }
  /// Leaves that wait to settle(), or to the next construct that has one.
  void putOffFinish() {
    owesFinish = true;
    mustFinish = false;
  }
  /// Counts a launch that may be held back, and returns whether it should be. The first of a run
  /// starts at once, so that the device is busy while the rest are gathered.
  bool joinRun() { return runLength.fetch_add(1, std::memory_order_relaxed) != 0; }
  /// Follows such a launch, as another thread may have ended the run since it was counted.
  void noteHeld() { runLength.fetch_or(2, std::memory_order_relaxed); }
  void startHeld();
  void settle() { owesFinish ? finish() : startHeld(); }

  /// Records that this queue is about to use a mapping, and orders it after the mapping's creation.
  void use(Mapping &mapping) {
    if ((mapping.users.load(std::memory_order_relaxed) & bit & ~overflowBit) == 0)
      firstUse(mapping);
    if (recording.load(std::memory_order_relaxed)) recordingLog.addUse(mapping);
  }

  /// Unless more is submitted, the next finish() of a synchronous queue may return as soon as this
  /// word is set.
  void finishOn(const volatile uint32_t *flag) { doneFlag = flag; }
  /// The next finish() must bring the first bytes of the mail to the host.
  void expectMail(uint32_t bytes);
  void noteLaunch(const Label &kernel) {
    uint32_t count = launches.load(std::memory_order_relaxed);
    if (count && recent[(count - 1) % recent.size()].load(std::memory_order_relaxed) == &kernel)
      return;
    recent[count % recent.size()].store(&kernel, std::memory_order_release);
    launches.store(count + 1, std::memory_order_release);
  }
  /// The last few kernels since the last wait, which are the suspects after a fault.
  std::vector<const Label *> unfinishedKernels() const;

  /// An async download that the host has not waited for leaves host memory out of date.
  void noteDownload(uintptr_t host, uint64_t size);

  /// Held while a region's kernels are queued on an async queue, since they share the work areas.
  std::mutex launchMutex;
  WorkArea scratch;
  WorkArea carry;
  void releaseWorkArea(WorkArea &area);

  /// Work goes to `replacement` from now on, after what is queued already.
  void replaceHandle(QueueHandle replacement);
  void close();

  std::atomic<bool> recording = false;
  RecordingLog recordingLog;
  /// Work here reports its failures in the mail of `source`, on which it was recorded.
  void watchStatusOf(Queue &source);

private:
  void firstUse(Mapping &mapping);
  void checkWatchedStatus(const Queue &source);
  void completed(uint64_t downloadsBefore, gpuctx_status status);

  std::atomic<gpuctx_queue *> native;
  bool mustFinish = false; // a synchronous queue has work that nothing has waited for
  bool owesFinish = false;
  std::atomic<uint64_t> runLength = 0;
  const volatile uint32_t *doneFlag = nullptr;
  std::atomic<uint32_t> launches = 0;
  std::array<std::atomic<const Label *>, 16> recent{};

  std::atomic<Queue *> watched = nullptr;
};

} // namespace offramp
