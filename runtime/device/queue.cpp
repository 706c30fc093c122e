#include "device/queue.h"

#include "device/context.h"
#include "device/events.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace offramp {

Queue::Queue(Context &context, int number, uint32_t index, QueueHandle handle, MailSlot slot)
    : context(context), number(number), index(index), bit(QueueSet{1} << std::min(index, 63U)),
      slot(slot), native(handle.release()) {}

void Queue::close() { gpuctx_queue_release(native.exchange(nullptr)); }

void Queue::replaceHandle(QueueHandle replacement) {
  std::lock_guard lock(launchMutex);
  // The pool and the work areas know the old handle, so nothing of it may be left in flight.
  releaseWorkArea(scratch);
  releaseWorkArea(carry);
  finish();
  gpuctx_queue_release(native.exchange(replacement.release()));
}

void Queue::releaseWorkArea(WorkArea &area) {
  if (gpuctx_address address = std::exchange(area, {}).address)
    checkUnlessGone(gpuctx_free(context.handle(), handle(), address), "free a work area");
}

void Queue::waitFor(const Queue &other) {
  if (&other == this) return;
  deviceWaits.fetch_add(1, std::memory_order_relaxed);
  checkUnlessGone(gpuctx_queue_wait_queue(submit(), other.handle()), "order two queues");
}

void Queue::waitFor(QueueSet others) {
  if ((others & ~bit) == 0 && (others & overflowBit) == 0) return;
  // A recording holds no waits, and a queue that is recording has run nothing since it was drained.
  if (recording) return;
  for (Queue *other = context.firstQueue(); other; other = other->next)
    if ((others & other->bit) && !other->recording) waitFor(*other);
}

void Queue::firstUse(Mapping &mapping) {
  Queue *creator = mapping.creator.load(std::memory_order_acquire);
  if (creator && creator != this && !creator->recording) {
    if (recording)
      checkUnlessGone(gpuctx_queue_finish(creator->handle()), "wait for a queue");
    else
      waitFor(*creator);
  }
  mapping.users.fetch_or(bit, std::memory_order_relaxed);
}

void Queue::noteRecordedUse(Mapping &mapping) {
  std::lock_guard lock(downloadMutex);
  recorded.mappings.push_back({&mapping, PresentTable::generationOf(mapping.state), mapping.label});
}

Queue::Recorded Queue::takeRecorded() {
  std::lock_guard lock(downloadMutex);
  auto &uses = recorded.mappings;
  auto key = [](const Recorded::Use &use) { return std::pair(use.mapping, use.generation); };
  std::ranges::sort(uses, {}, key);
  uses.erase(std::ranges::unique(uses, {}, key).begin(), uses.end());
  recorded.kernels = unfinishedKernels();
  return std::exchange(recorded, {});
}

void Queue::watchStatusOf(Queue &source) {
  if (&source == this) return expectMail(sizeof(offramp_status));
  if (Queue *earlier = watched.exchange(&source); earlier && earlier != &source) {
    finish();
    checkStatus(*earlier);
  }
}

void Queue::expectMail(uint32_t bytes) {
  if (recording) {
    std::lock_guard lock(downloadMutex);
    recorded.reportsStatus = true;
  }
  if (!slot.mailbox->coherent && bytes > mailBytes.load(std::memory_order_relaxed))
    mailBytes = bytes;
}

void Queue::finish() {
  if (recording)
    throw Error(acc_error_invalid_async,
                format("cannot wait for queue %d while it is being recorded\n"
                       "call offramp_record_end first",
                       number));
  EventPair events(acc_ev_wait_start, *this);
  uint64_t downloadsBefore = downloadSerial.load(std::memory_order_acquire);
  const volatile uint32_t *flag = nullptr;
  if (synchronous()) {
    unsettled = false;
    flag = std::exchange(doneFlag, nullptr);
  }
  gpuctx_status status = GPUCTX_OK;
  if (mailBytes.load(std::memory_order_relaxed) != 0)
    status = gpuctx_mailbox_collect(
        handle(), slot.mailbox, slot.offset,
        std::max<uint64_t>(mailBytes.exchange(0), sizeof(offramp_status)), &blockingOrder);
  else
    status = flag ? gpuctx_queue_finish_on_flag(handle(), flag) : gpuctx_queue_finish(handle());
  checkUnlessGone(status, "finish the queued work");
  completed(downloadsBefore);
  events.end();
}

bool Queue::idle() {
  uint64_t downloadsBefore = downloadSerial.load(std::memory_order_acquire);
  int empty = 1;
  checkUnlessGone(gpuctx_queue_query(handle(), &empty), "test a queue");
  if (!empty) return false;
  if (mailBytes.load(std::memory_order_relaxed) != 0)
    finish();
  else
    completed(downloadsBefore);
  return true;
}

void Queue::completed(uint64_t downloadsBefore) {
  checkStatus(*this);
  if (watched.load(std::memory_order_relaxed))
    if (Queue *source = watched.exchange(nullptr)) checkStatus(*source);
  launches.store(0, std::memory_order_relaxed);
  if (synchronous()) return;
  context.indirectUsers.fetch_and(~bit | overflowBit, std::memory_order_relaxed);
  std::lock_guard lock(downloadMutex);
  if (std::erase_if(downloads, [&](const Download &d) { return d.serial <= downloadsBefore; }) &&
      downloads.empty())
    --context.downloadingQueues;
}

void Queue::checkStatus(Queue &of) {
  if (&of != this && !of.slot.mailbox->coherent)
    checkUnlessGone(gpuctx_mailbox_collect(handle(), of.slot.mailbox, of.slot.offset,
                                           sizeof(offramp_status), &blockingOrder),
                    "finish the queued work");
  if (std::atomic_ref(of.slot.mail().status.failure).load(std::memory_order_acquire) ==
      OFFRAMP_NO_FAILURE)
    return;
  offramp_status status = of.slot.mail().status;
  std::string text =
      status.failure == OFFRAMP_FAILED_ASSERT ? "an assertion failed" : "abort was called";
  text += " on " + context.device.name();
  if (status.line) text += format(", at line %u", status.line);
  throw Error(acc_error_execution, text);
}

std::vector<const Label *> Queue::unfinishedKernels() const {
  std::vector<const Label *> kernels;
  size_t count = std::min<size_t>(launches.load(std::memory_order_acquire), recent.size());
  for (size_t i = 0; i < count; ++i)
    if (const Label *kernel = recent[i].load(std::memory_order_acquire);
        std::find(kernels.begin(), kernels.end(), kernel) == kernels.end())
      kernels.push_back(kernel);
  return kernels;
}

void Queue::noteDownload(uintptr_t host, uint64_t size) {
  constexpr size_t mostRanges = 32;
  std::lock_guard lock(downloadMutex);
  if (recording) {
    recorded.downloadBegin = std::min(recorded.downloadBegin, host);
    recorded.downloadEnd = std::max(recorded.downloadEnd, host + size);
    return;
  }
  if (downloads.empty()) ++context.downloadingQueues;
  Download added{host, host + size, ++downloadSerial};
  auto same = std::find_if(downloads.begin(), downloads.end(), [&](const Download &d) {
    return d.begin <= added.end && added.begin <= d.end;
  });
  if (same == downloads.end() && downloads.size() < mostRanges) return downloads.push_back(added);
  // Too wide a range costs only a needless wait.
  Download &grown = same == downloads.end() ? downloads.back() : *same;
  grown = {std::min(grown.begin, added.begin), std::max(grown.end, added.end), added.serial};
}

bool Queue::isDownloading(uintptr_t host, uint64_t size) {
  std::lock_guard lock(downloadMutex);
  return std::any_of(downloads.begin(), downloads.end(),
                     [&](const Download &d) { return d.begin < host + size && host < d.end; });
}

} // namespace offramp
