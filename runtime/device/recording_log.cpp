#include "device/recording_log.h"

#include "table/present_table.h"

#include <algorithm>
#include <utility>

namespace offramp {

void RecordingLog::addUse(Mapping &mapping) {
  std::lock_guard lock(mutex);
  effects.mappings.push_back({&mapping, PresentTable::generationOf(mapping.state), mapping.label});
}

void RecordingLog::addDownload(uintptr_t host, uint64_t size) {
  std::lock_guard lock(mutex);
  effects.downloadBegin = std::min(effects.downloadBegin, host);
  effects.downloadEnd = std::max(effects.downloadEnd, host + size);
}

void RecordingLog::addStatusReport() {
  std::lock_guard lock(mutex);
  effects.reportsStatus = true;
}

RecordedEffects RecordingLog::take() {
  std::lock_guard lock(mutex);
  auto &uses = effects.mappings;
  auto key = [](const RecordedEffects::Use &use) { return std::pair(use.mapping, use.generation); };
  std::ranges::sort(uses, {}, key);
  uses.erase(std::ranges::unique(uses, {}, key).begin(), uses.end());
  return std::exchange(effects, {});
}

} // namespace offramp
