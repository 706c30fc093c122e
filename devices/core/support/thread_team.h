#pragma once

#include "core/support/function_ref.h"
#include "core/support/polling.h"
#include "core/support/thread.h"

#include <atomic>
#include <exception>
#include <memory>
#include <mutex>
#include <vector>

namespace gpucontext {

/// Fork and join, with share 0 on the calling thread and share s on worker s.
///
/// This is not the OpenMP runtime because programs bring their own, libomp or libgomp: two in a
/// process clash, and a launch from inside a parallel region would get one thread. oneTBB has no
/// fixed placement of work, which is what keeps data near its core from one launch to the next.
class ThreadTeam {
public:
  static constexpr uint32_t maxSize = 4096;

  /// Workers start when first needed, and sleep once they have been idle for `patience`.
  ThreadTeam(uint32_t size, Clock::duration patience);
  ThreadTeam(const ThreadTeam &) = delete;
  ThreadTeam &operator=(const ThreadTeam &) = delete;
  ~ThreadTeam();

  uint32_t size() const { return static_cast<uint32_t>(members.size()); }

  /// Runs work(0) to work(shares - 1), and rethrows the first failure. Does nothing and returns
  /// false if the team is busy.
  bool tryRun(uint32_t shares, FunctionRef<void(uint32_t)> work);

private:
  // Neighbouring cache lines are fetched in pairs.
  static constexpr size_t separation = 128;
  static constexpr uint64_t roundStep = 2 * uint64_t{maxSize};

  struct Member {
    alignas(separation) std::atomic<uint64_t> claimed{0}; // the last round that somebody took
    alignas(separation) std::atomic<uint64_t> finished{0};
    std::unique_ptr<Thread> thread;
  };

  void serve(uint32_t share, uint64_t seen);
  void announce(uint64_t next);
  void runIfUnclaimed(uint32_t share, uint64_t current);

  // A multiple of roundStep, plus the number of shares; no shares means stop.
  alignas(separation) std::atomic<uint64_t> round{0};
  FunctionRef<void(uint32_t)> job;

  alignas(separation) std::atomic<bool> busy{false};
  std::atomic<uint32_t> sleepers{0};
  std::atomic<uint32_t> bell{0};
  uint32_t started = 1;
  std::mutex failureMutex;
  std::exception_ptr failure;

  alignas(separation) std::vector<Member> members;
  Clock::duration patience;
};

} // namespace gpucontext
