#pragma once

#include "core/queue/queue.h"

/// A command's completion. Until its queue has issued the ticket there is nothing native behind it.
struct gpuctx_event final : gpucontext::Counted {
  gpuctx_event(gpuctx_queue &queue, uint64_t ticket) : queue(queue), ticket(ticket) {}

  /// Whether delay would occupy the calling thread.
  bool blocks(const gpuctx_context &waiter) const;
  /// Keeps later work of `stream`, which belongs to `waiter`, behind this event.
  void delay(const gpuctx_context &waiter, gpucontext::Stream &stream);
  void wait();
  bool query();

  const gpucontext::Ref<gpuctx_queue> queue;
  const uint64_t ticket;
  // Written before the ticket is issued, and read only after.
  std::unique_ptr<gpucontext::Signal> signal;
  std::exception_ptr failure;

private:
  void awaitIssue();
};
