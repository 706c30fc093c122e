#pragma once

#include "base/handles.h"
#include "base/linkage.h"

#include <offramp/abi.h>

#include <array>
#include <atomic>

namespace offramp {

struct Device;

/// What the kernels of one queue hand to the host: a failure, their completion, and scalar results.
struct Mail {
  offramp_status status;
  std::array<uint32_t, 14> done;
  alignas(16) std::array<char, 960> results;
};

/// A queue's share of a gpucontext mailbox. If the mailbox is coherent, kernels write straight into
/// the host's memory. Otherwise the next wait must first copy what they wrote.
class OFFRAMP_SHARED MailSlot {
public:
  MailSlot(const gpuctx_mailbox *mailbox, uint64_t offset) : mailbox(mailbox), offset(offset) {}

  const gpuctx_mailbox *const mailbox;

  Mail &mail() const { return *static_cast<Mail *>(pointerTo(addressOf(mailbox->host) + offset)); }
  /// The device address of a part of mail().
  gpuctx_address deviceAddress(const void *part) const {
    return mailbox->address + (addressOf(part) - addressOf(mailbox->host));
  }

  /// Queued kernels may write the first `bytes` of the mail.
  void expect(uint32_t bytes) {
    if (!mailbox->coherent && bytes > expectedBytes.load(std::memory_order_relaxed))
      expectedBytes = bytes;
  }
  bool needsCollecting() const { return expectedBytes.load(std::memory_order_relaxed) != 0; }
  /// Waits for `queue`, and copies the status and whatever else is expected to the host.
  gpuctx_status collect(gpuctx_queue *queue);
  /// The same for the status alone, which leaves the rest expected.
  gpuctx_status collectStatus(gpuctx_queue *queue) const;

  bool hasFailure() const {
    return std::atomic_ref(mail().status.failure).load(std::memory_order_acquire) !=
           OFFRAMP_NO_FAILURE;
  }
  [[noreturn]] void throwFailure(const Device &device) const;

private:
  const uint64_t offset;
  std::atomic<uint32_t> expectedBytes = 0;
};

} // namespace offramp
