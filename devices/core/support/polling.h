#pragma once

#include <gpucontext.h>

#include <algorithm>
#include <chrono>
#include <thread>

namespace gpucontext {

using Clock = std::chrono::steady_clock;

inline void relaxProcessor() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("yield");
#endif
}

/// Spins, then yields, then sleeps for a small share of the time waited so far, so that a wait of
/// any length overshoots by about a hundredth at most. Returns false once `limit` has passed.
template <class Ready>
bool pollFor(Clock::duration limit, gpuctx_wait_mode mode, const Ready &ready) {
  using namespace std::chrono_literals;
  constexpr int pollsPerClockRead = 16;
  if (ready()) return true;
  const Clock::time_point start = Clock::now();
  for (Clock::duration waited{}; waited < limit; waited = Clock::now() - start) {
    if (mode == GPUCTX_WAIT_SPIN || (mode == GPUCTX_WAIT_ADAPTIVE && waited < 50us)) {
      for (int poll = 1; poll < pollsPerClockRead; ++poll) {
        relaxProcessor();
        if (ready()) return true;
      }
    } else if (mode == GPUCTX_WAIT_ADAPTIVE && waited < 20ms) {
      std::this_thread::yield();
    } else {
      std::this_thread::sleep_for(std::clamp<Clock::duration>(waited / 256, 20us, 1ms));
    }
    if (ready()) return true;
  }
  return false;
}

template <class Ready> void pollUntil(gpuctx_wait_mode mode, const Ready &ready) {
  pollFor(Clock::duration::max(), mode, ready);
}

} // namespace gpucontext
