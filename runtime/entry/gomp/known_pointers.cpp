#include "entry/gomp/known_pointers.h"

#include "base/linkage.h"

#include <mutex>
#include <unordered_map>

namespace offramp::gomp {
namespace {

/// The keys are the addresses of named variables, so there are few and none need be forgotten.
struct KnownPointers {
  std::mutex mutex;
  std::unordered_map<uintptr_t, uintptr_t> values;
};

} // namespace

void rememberPointer(uintptr_t address, uintptr_t value) {
  KnownPointers &known = immortal<KnownPointers>();
  std::lock_guard lock(known.mutex);
  known.values[address] = value;
}

bool isKnownPointer(uintptr_t address, uintptr_t value) {
  KnownPointers &known = immortal<KnownPointers>();
  std::lock_guard lock(known.mutex);
  auto found = known.values.find(address);
  return found != known.values.end() && found->second == value;
}

} // namespace offramp::gomp
