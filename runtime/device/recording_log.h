#pragma once

#include "table/mapping.h"

#include <mutex>
#include <vector>

namespace offramp {

/// What recorded work depends on and does, which each replay must check and announce again.
struct RecordedEffects {
  struct Use {
    Mapping *mapping;
    uint32_t generation;
    const Label *label;
  };
  std::vector<Use> mappings;
  std::vector<const Label *> kernels;
  uintptr_t downloadBegin = UINTPTR_MAX;
  uintptr_t downloadEnd = 0;
  bool reportsStatus = false;
};

/// Gathers the effects while a queue is being recorded. Any thread may add to it.
class OFFRAMP_SHARED RecordingLog {
public:
  void addUse(Mapping &mapping);
  void addDownload(uintptr_t host, uint64_t size);
  void addStatusReport();
  /// Leaves the log empty.
  RecordedEffects take();

private:
  std::mutex mutex;
  RecordedEffects effects;
};

} // namespace offramp
