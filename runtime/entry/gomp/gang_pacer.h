#pragma once

#include <chrono>
#include <cstdint>
#include <mutex>

namespace offramp::gomp {

/// GCC passes no trip count, and starting thousands of gangs is most of a short kernel's time. So a
/// kernel whose synchronous launches keep being short gets few gangs, for as long as that pays.
class GangPacer {
public:
  bool wantsFew() {
    std::lock_guard lock(mutex);
    return shortRuns >= patience;
  }

  void note(bool few, std::chrono::nanoseconds time) {
    using namespace std::chrono_literals;
    std::lock_guard lock(mutex);
    if (!few) {
      if (shortRuns == 0 || time < withMany) withMany = time;
      shortRuns = time < 50us ? shortRuns + 1 : 0;
    } else if (time <= withMany) {
      // Slowly enough that a few long launches among many short ones still add up.
      doubt -= doubt > 0;
    } else if (doubt += time > 8 *withMany ? 512 : 4; doubt >= 1024) {
      // Its size may vary, so each mistake makes the next attempt rarer.
      patience *= 4;
      shortRuns = doubt = 0;
    }
  }

private:
  std::mutex mutex;
  uint64_t patience = 8;
  uint64_t shortRuns = 0;
  uint32_t doubt = 0;
  std::chrono::nanoseconds withMany{};
};

} // namespace offramp::gomp
