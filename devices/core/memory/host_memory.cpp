#include "core/memory/host_memory.h"

#include "core/memory/transfer.h"
#include "core/queue/queue.h"

#include <cinttypes>
#include <cstring>

namespace gpucontext {

HostMemory::~HostMemory() {
  for (const auto &block : blocks) engine.freePinned(pointerTo(block.first));
}

void *HostMemory::allocate(size_t size) {
  if (size == 0) fail(GPUCTX_ERROR_INVALID, "cannot allocate 0 bytes");
  void *host = engine.allocatePinned(size);
  const std::lock_guard lock(mutex);
  blocks.emplace(addressOf(host), size);
  return host;
}

void HostMemory::free(void *host) {
  std::unique_lock lock(mutex);
  if (blocks.erase(addressOf(host)) == 0)
    fail(GPUCTX_ERROR_NOT_FOUND, "%p is not pinned memory of this context", host);
  lock.unlock();
  engine.freePinned(host);
}

bool HostMemory::isPinned(Range range) {
  {
    const std::lock_guard lock(mutex);
    const auto after = blocks.upper_bound(range.base);
    if (after != blocks.begin()) {
      const auto [base, size] = *std::prev(after);
      if (range.base - base < size) return range.size <= base + size - range.base;
    }
  }
  return engine.isPinned(range);
}

const Mailbox &HostMemory::createMailbox(gpuctx_context &context, uint64_t size) {
  if (size == 0) fail(GPUCTX_ERROR_INVALID, "cannot allocate 0 bytes");
  Mailbox mailbox{{nullptr, 0, size, 0}, &context};
  if (const std::optional<CoherentMemory> memory = engine.allocateCoherent(size)) {
    mailbox = {{memory->host, memory->address, size, 1}, &context};
    std::memset(mailbox.host, 0, size);
    context.pool.addExternal({mailbox.address, size});
    const std::lock_guard lock(mutex);
    blocks.emplace(addressOf(mailbox.host), size);
  } else {
    mailbox.host = allocate(size);
    std::memset(mailbox.host, 0, size);
    try {
      mailbox.address = context.allocate(nullptr, size);
      const std::unique_ptr<Stream> stream = engine.createStream(0);
      stream->fill(mailbox.address, 0, 1, size);
      stream->finish();
    } catch (...) {
      if (mailbox.address) context.pool.free(mailbox.address, nullptr);
      free(mailbox.host);
      throw;
    }
  }
  const std::lock_guard lock(mutex);
  return mailboxes.emplace_back(mailbox);
}

const Mailbox &HostMemory::adopt(gpuctx_context &context, CoherentMemory memory, uint64_t size) {
  context.pool.addExternal({memory.address, size});
  const std::lock_guard lock(mutex);
  blocks.emplace(addressOf(memory.host), size);
  return mailboxes.emplace_back(Mailbox{{memory.host, memory.address, size, 1}, &context});
}

void HostMemory::destroyMailbox(const Mailbox &mailbox) {
  if (mailbox.coherent)
    mailbox.context->pool.removeExternal({mailbox.address, mailbox.size});
  else
    mailbox.context->pool.free(mailbox.address, nullptr);
  free(mailbox.host);
  const std::lock_guard lock(mutex);
  mailboxes.remove_if([target = &mailbox](const Mailbox &each) { return &each == target; });
}

} // namespace gpucontext

using namespace gpucontext;

gpuctx_status gpuctx_pinned_allocate(gpuctx_context *context, size_t size, void **host) {
  return guarded([&] {
    auto &result = output(host);
    result = usable(context, "the context").hostMemory.allocate(size);
  });
}

gpuctx_status gpuctx_pinned_free(gpuctx_context *context, void *host) {
  return guarded([&] {
    usable(context, "the context");
    if (!host) return;
    context->updateProgress(MemoryPool::Urgency::Wait);
    context->hostMemory.free(host);
  });
}

int gpuctx_is_pinned(gpuctx_context *context, const void *host, size_t size) {
  bool pinned = false;
  quietly([&] {
    pinned = usable(context, "the context").hostMemory.isPinned({addressOf(host), size});
  });
  return pinned;
}

gpuctx_status gpuctx_mailbox_create(gpuctx_context *context, uint64_t size,
                                    const gpuctx_mailbox **mailbox) {
  return guarded([&] {
    auto &result = output(mailbox);
    usable(context, "the context");
    result = &context->hostMemory.createMailbox(*context, size);
  });
}

gpuctx_status gpuctx_managed_create(gpuctx_context *context, uint64_t size, int pinned,
                                    const gpuctx_mailbox **mailbox) {
  return guarded([&] {
    auto &result = output(mailbox);
    Engine &engine = *usable(context, "the context").engine;
    if (size == 0) fail(GPUCTX_ERROR_INVALID, "the size is 0");
    const auto memory = pinned ? engine.allocateCoherent(size) : engine.allocateManaged(size);
    if (!memory)
      fail(GPUCTX_ERROR_UNSUPPORTED, "%s has no fine-grained shared virtual memory",
           context->info.id);
    result = &context->hostMemory.adopt(*context, *memory, size);
  });
}

gpuctx_status gpuctx_prefetch(gpuctx_queue *queue, gpuctx_address address, uint64_t size,
                              int toDevice) {
  return guarded([&] {
    usable(queue, "the queue").submit(nullptr, Effect::Device, [=](Stream &stream) {
      stream.prefetch({address, size}, toDevice ? Direction::ToDevice : Direction::ToHost);
    });
  });
}

void gpuctx_mailbox_destroy(const gpuctx_mailbox *mailbox) {
  quietly([&] {
    const auto &whole = static_cast<const Mailbox &>(required(mailbox, "the mailbox"));
    usable(whole.context, "the context").updateProgress(MemoryPool::Urgency::Wait);
    whole.context->hostMemory.destroyMailbox(whole);
  });
}

gpuctx_status gpuctx_mailbox_collect(gpuctx_queue *queue, const gpuctx_mailbox *mailbox,
                                     uint64_t offset, uint64_t size, const gpuctx_order *order) {
  return guarded([&] {
    const auto &whole = static_cast<const Mailbox &>(required(mailbox, "the mailbox"));
    usable(queue, "the queue").context->checkOwns(*whole.context, "the mailbox");
    if (offset > whole.size || size > whole.size - offset)
      fail(GPUCTX_ERROR_OUT_OF_RANGE,
           "%" PRIu64 " bytes at offset %" PRIu64 " are out of range of a mailbox of %" PRIu64
           " bytes",
           size, offset, whole.size);
    read(*queue, static_cast<std::byte *>(whole.host) + offset,
         {whole.address + offset, whole.coherent ? 0 : size}, order);
  });
}
