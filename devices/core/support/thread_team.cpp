#include "core/support/thread_team.h"

#include "core/support/race_detector.h"

#include <climits>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <utility>

namespace gpucontext {

using namespace std::chrono_literals;

ThreadTeam::ThreadTeam(uint32_t size, Clock::duration patience)
    : members(size), patience(patience) {}

ThreadTeam::~ThreadTeam() {
  announce((round.load() / roundStep + 1) * roundStep);
  for (Member &member : members) member.thread.reset();
}

void ThreadTeam::announce(uint64_t next) {
  round.store(next);
  if (sleepers.load() == 0) return;
  bell.fetch_add(1);
  syscall(SYS_futex, &bell, FUTEX_WAKE_PRIVATE, INT_MAX, nullptr, nullptr, 0);
}

// `job` is read only after a claim, since the round cannot end while a share is unfinished.
void ThreadTeam::runIfUnclaimed(uint32_t share, uint64_t current) {
  Member &member = members[share];
  uint64_t last = member.claimed.load(std::memory_order_relaxed);
  if (last >= current || !member.claimed.compare_exchange_strong(last, current)) return;
  noteAcquire(&round);
  try {
    job(share);
  } catch (...) {
    const std::lock_guard lock(failureMutex);
    if (!failure) failure = std::current_exception();
  }
  noteRelease(&busy);
  member.finished.store(current, std::memory_order_release);
}

void ThreadTeam::serve(uint32_t share, uint64_t seen) {
  const auto changed = [&] { return round.load() != seen; };
  for (;;) {
    if (!pollFor(patience, GPUCTX_WAIT_ADAPTIVE, changed)) {
      sleepers.fetch_add(1);
      for (uint32_t rung = bell.load(); !changed(); rung = bell.load())
        syscall(SYS_futex, &bell, FUTEX_WAIT_PRIVATE, rung, nullptr, nullptr, 0);
      sleepers.fetch_sub(1);
    }
    seen = round.load(std::memory_order_acquire);
    const uint64_t shares = seen % roundStep;
    if (shares == 0) return;
    if (share < shares) runIfUnclaimed(share, seen);
  }
}

bool ThreadTeam::tryRun(uint32_t shares, FunctionRef<void(uint32_t)> work) {
  if (busy.exchange(true, std::memory_order_acquire)) return false;
  const auto leave = [](std::atomic<bool> *flag) { flag->store(false, std::memory_order_release); };
  const std::unique_ptr<std::atomic<bool>, decltype(leave)> turn(&busy, leave);

  const uint64_t previous = round.load(std::memory_order_relaxed);
  for (; started < shares; ++started)
    members[started].thread = std::make_unique<Thread>(
        "gpuctx-team", [this, share = started, previous] { serve(share, previous); });

  job = work;
  const uint64_t current = (previous / roundStep + 1) * roundStep + shares;
  noteRelease(&round);
  announce(current);
  runIfUnclaimed(0, current);

  uint32_t next = 1;
  const auto joined = [&] {
    while (next < shares && members[next].finished.load(std::memory_order_acquire) == current)
      ++next;
    return next >= shares;
  };
  if (!pollFor(30us, GPUCTX_WAIT_SPIN, joined)) {
    // A worker that has not begun by now is asleep or has lost its core, maybe for milliseconds.
    // A race detector, though, can see only what different threads do.
    for (uint32_t share = next; share < shares && !detectsRaces(); ++share)
      runIfUnclaimed(share, current);
    pollUntil(GPUCTX_WAIT_ADAPTIVE, joined);
  }
  noteAcquire(&busy);
  if (failure) std::rethrow_exception(std::exchange(failure, nullptr));
  return true;
}

} // namespace gpucontext
