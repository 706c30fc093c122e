#pragma once

#include "base/origin.h"

namespace offramp {

class Queue;

/// A launch or a transfer that has run.
struct TimedWork {
  acc_event_t kind; // its start event
  acc_construct_t construct;
  const Label *label; // the kernel or the variable, and its line
  const Queue *queue;
  uint64_t bytes;
  const void *host;
  uint64_t gangs;
  uint32_t workers;
  uint32_t vector;
  uint64_t fillingThreads;
  bool serialLoop;
  int64_t start; // by hostTime()
  int64_t duration;
};

/// Nanoseconds on a clock that the ranks of one machine share.
int64_t hostTime();

enum class Timing {
  Exact, // an event before and after all work
  /// Work that is queued in rapid succession has only the one after, and is taken to start when it
  /// was queued or when the work before it ended.
  Light
};

/// Times all launches and transfers with device events. `sink` hears of each some time after it has
/// run, from one thread at a time, and of the last before its device's shutdown event ends.
void timeDeviceWork(void (*sink)(const TimedWork &), Timing timing);

} // namespace offramp
