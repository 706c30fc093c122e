// In a program built with ThreadSanitizer this library is usually not, so the order that its
// atomics give to the program's kernels has to be spelt out.
#pragma once

extern "C" {
[[gnu::weak]] void __tsan_acquire(void *address);
[[gnu::weak]] void __tsan_release(void *address);
}

namespace gpucontext {

inline bool detectsRaces() { return __tsan_acquire != nullptr; }

inline void noteRelease(const void *tag) {
  if (__tsan_release) __tsan_release(const_cast<void *>(tag));
}

inline void noteAcquire(const void *tag) {
  if (__tsan_acquire) __tsan_acquire(const_cast<void *>(tag));
}

} // namespace gpucontext
