#pragma once

#include "core/context.h"
#include "core/queue/command.h"
#include "core/queue/progress.h"
#include "core/support/polling.h"
#include "core/support/thread.h"

#include <condition_variable>
#include <deque>
#include <list>
#include <thread>

/// A stream, and in front of it a backlog on the host.
///
/// Work goes straight to the stream when that cannot block. Otherwise (pageable transfers, host
/// calls, everything on a CPU back end) it joins the backlog, and so does all later work until the
/// backlog is empty again. The queue's own thread works the backlog off, and so does any thread
/// that waits for it. The lock is never held while waiting for the device.
struct gpuctx_queue final : gpucontext::Counted {
  using Effect = gpucontext::Effect;
  using Stream = gpucontext::Stream;
  template <class Signature> using FunctionRef = gpucontext::FunctionRef<Signature>;

  gpuctx_queue(gpuctx_context &context, std::unique_ptr<Stream> stream);

  /// Calls either `run`, now, or `save`, to fill in a command for later.
  void submit(const gpuctx_order *order, Effect effect, FunctionRef<void(Stream &)> run,
              FunctionRef<void(gpucontext::Command &)> save);
  /// `work` is copied if it has to wait, so it captures by value.
  template <class Work> void submit(const gpuctx_order *order, Effect effect, const Work &work) {
    submit(order, effect, work, [&](gpucontext::Command &command) { command.work = work; });
  }
  gpucontext::Ref<gpuctx_event> mark();
  void await(gpuctx_event &event);
  void awaitQueue(gpuctx_queue &other);

  /// Like the context's, and a recording in progress keeps the buffer.
  gpucontext::Address resolve(gpuctx_place place, uint64_t size);
  /// Keeps `object`, of about `size` bytes, until the work so far is complete.
  void keep(std::shared_ptr<const void> object, uint64_t size);

  /// Returns once the stream has been given `ticket`.
  void issueThrough(uint64_t ticket);
  /// Makes a queue that puts its work off (EngineTraits::exposesMistakes) start it now.
  void startEarly();
  /// `drain` and `poll` are `finish` and `query` without the report of an earlier failure.
  void drain();
  bool poll();
  void finish();
  bool query();
  void finishOnFlag(const volatile uint32_t &flag);

  void beginRecording();
  gpucontext::Ref<gpuctx_recording> endRecording();
  bool isRecording() const { return recordingFlag.load(std::memory_order_relaxed); }
  void holdInRecording(gpuctx_buffer &buffer);

  void *share(gpuctx_ownership ownership);
  bool inOrder() const { return !(stream->flags & GPUCTX_QUEUE_OUT_OF_ORDER); }
  bool profiles() const { return stream->flags & GPUCTX_QUEUE_PROFILING; }

  /// The application's references. Events and waiters hold the object itself, but the last of these
  /// finishes the work and stops the thread.
  void addHandle() { handles.fetch_add(1, std::memory_order_relaxed); }
  void dropHandle();

  const gpucontext::Ref<gpuctx_context> context;
  const std::shared_ptr<gpucontext::Progress> progress = std::make_shared<gpucontext::Progress>();

private:
  using Lock = std::unique_lock<std::mutex>;
  struct Kept {
    uint64_t ticket;
    uint64_t size;
    std::shared_ptr<const void> object;
  };

  ~gpuctx_queue() override;

  bool mayBlock(Effect effect, std::span<gpuctx_event *const> waits) const;
  std::exception_ptr issue(Effect effect, FunctionRef<void(Stream &)> run, gpuctx_event *done,
                           bool flush) noexcept;
  std::exception_ptr takeTurn(Lock &lock, Effect effect, FunctionRef<std::exception_ptr()> body);
  void advance(bool complete);
  void issueOldest(Lock &lock);
  void issueThrough(Lock &lock, uint64_t ticket);
  void defer(const gpuctx_order &order, Effect effect,
             FunctionRef<void(gpucontext::Command &)> save,
             const gpucontext::Ref<gpuctx_event> &done);
  void serve();
  uint64_t lastTicket();
  void refuseIfRecording() const;
  /// Frees what was kept for work that has completed, and throws any failure not yet reported.
  void retireCompleted();
  void reportFailure();

  const std::unique_ptr<Stream> stream;
  const gpucontext::EngineTraits traits;
  std::atomic<uint32_t> handles{1};

  std::mutex mutex;
  std::list<gpucontext::Command> backlog, spare;
  std::thread::id runner; // who has the turn: giving work to the stream, without the lock
  uint32_t turnWaiters = 0;
  std::condition_variable turnEnded, workArrived;
  std::unique_ptr<gpucontext::Thread> worker;
  bool workerAsleep = false, closing = false;
  gpucontext::Clock::time_point due; // when a late queue starts unasked

  std::atomic<bool> needsRetiring{false}; // there is a failure, or something is kept
  std::exception_ptr failure;             // not yet reported
  std::exception_ptr lastFailure;
  uint64_t droppedThrough = 0;
  std::deque<Kept> kept;
  uint64_t keptBytes = 0;

  std::atomic<bool> recordingFlag{false};
  gpucontext::Ref<gpuctx_recording> recording;
};
