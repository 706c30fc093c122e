#pragma once

#include "base/error.h"
#include "base/handles.h"
#include "table/mapping.h"

#include <array>
#include <mutex>
#include <vector>

namespace offramp {

class Context;

/// A queue's share of a mailbox: what its kernels hand to the host.
struct Mail {
  offramp_status status;
  std::array<uint32_t, 14> done;
  alignas(16) std::array<char, 960> results;
};

struct MailSlot {
  const gpuctx_mailbox *mailbox = nullptr;
  uint64_t offset = 0;

  Mail &mail() const { return *static_cast<Mail *>(pointerTo(addressOf(mailbox->host) + offset)); }
  /// The device address of a part of mail().
  gpuctx_address deviceAddress(const void *part) const {
    return mailbox->address + (addressOf(part) - addressOf(mailbox->host));
  }
};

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

  Queue(Context &context, int number, uint32_t index, QueueHandle handle, MailSlot slot);
  ~Queue() { close(); }

  Context &context;
  const int number; // acc_async_sync for a thread's own
  const uint32_t index;
  const QueueSet bit;
  const MailSlot slot;
  Queue *next = nullptr; // in the context's list

  bool synchronous() const { return number == acc_async_sync; }
  gpuctx_queue *handle() const { return native.load(std::memory_order_acquire); }
  /// The handle, for queueing work that settle() must wait for.
  gpuctx_queue *submit() {
    if (synchronous()) {
      unsettled = true;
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
  /// Ends a construct: a synchronous queue is left empty.
  void settle() {
    if (unsettled) finish();
  }
  bool idle();

  /// Records that this queue is about to use a mapping, and orders it after the mapping's creation.
  void use(Mapping &mapping) {
    if ((mapping.users.load(std::memory_order_relaxed) & bit & ~overflowBit) == 0)
      firstUse(mapping);
    if (recording.load(std::memory_order_relaxed)) noteRecordedUse(mapping);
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
  bool isDownloading(uintptr_t host, uint64_t size);

  /// Held while a region's kernels are queued on an async queue, since they share the work areas.
  std::mutex launchMutex;
  WorkArea scratch;
  WorkArea carry;
  void releaseWorkArea(WorkArea &area);

  /// Work goes to `replacement` from now on, after what is queued already.
  void replaceHandle(QueueHandle replacement);
  void close();

  std::atomic<bool> recording = false;
  /// What the work that has been recorded depends on and does.
  struct Recorded {
    struct Use {
      Mapping *mapping;
      uint32_t generation;
      const Label *label;
    };
    std::vector<Use> mappings;
    std::vector<const Label *> kernels;
    uintptr_t downloadBegin = UINTPTR_MAX;
    uintptr_t downloadEnd = 0;
    bool reportsStatus = false;
  };
  Recorded takeRecorded();
  /// Work here reports its failures in the mail of `source`, on which it was recorded.
  void watchStatusOf(Queue &source);

private:
  struct Download {
    uintptr_t begin, end;
    uint64_t serial;
  };

  void firstUse(Mapping &mapping);
  void noteRecordedUse(Mapping &mapping);
  void checkStatus(Queue &of);
  void completed(uint64_t downloadsBefore);

  std::atomic<gpuctx_queue *> native;
  bool unsettled = false;
  const volatile uint32_t *doneFlag = nullptr;
  std::atomic<uint32_t> mailBytes = 0;
  std::atomic<uint32_t> launches = 0;
  std::array<std::atomic<const Label *>, 8> recent{};

  std::atomic<Queue *> watched = nullptr;

  std::mutex downloadMutex; // also guards `recorded`
  Recorded recorded;
  std::vector<Download> downloads;
  std::atomic<uint64_t> downloadSerial = 0;
};

} // namespace offramp
