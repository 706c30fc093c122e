#pragma once

#include "core/backend.h"

#include <list>
#include <map>
#include <mutex>

namespace gpucontext {

struct Mailbox : gpuctx_mailbox {
  gpuctx_context *context;
};

/// The pinned memory and mailboxes that a context has handed out.
class HostMemory {
public:
  explicit HostMemory(Engine &engine) : engine(engine) {}
  HostMemory(const HostMemory &) = delete;
  HostMemory &operator=(const HostMemory &) = delete;
  ~HostMemory();

  void *allocate(size_t size);
  void free(void *host);
  /// Whether a stream can copy `range` as fast as it likes, without blocking.
  bool isPinned(Range range);

  const Mailbox &createMailbox(gpuctx_context &context, uint64_t size);
  /// Takes over memory that the engine has allocated.
  const Mailbox &adopt(gpuctx_context &context, CoherentMemory memory, uint64_t size);
  void destroyMailbox(const Mailbox &mailbox);

private:
  Engine &engine;
  std::mutex mutex;
  std::map<Address, uint64_t> blocks;
  std::list<Mailbox> mailboxes;
};

} // namespace gpucontext
