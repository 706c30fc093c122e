#pragma once

#include "core/support/race_detector.h"

#include <atomic>
#include <cstdint>
#include <utility>

namespace gpucontext {

/// How many times this process's ancestors have forked since the library was loaded.
extern std::atomic<uint32_t> forkGeneration;

/// The base of every handle. It starts with one reference.
class Counted {
public:
  Counted() = default;
  Counted(const Counted &) = delete;
  Counted &operator=(const Counted &) = delete;

  void retain() { references.fetch_add(1, std::memory_order_relaxed); }

  /// For a list that does not own its members: fails if the object is already dying.
  bool tryRetain() {
    uint32_t seen = references.load(std::memory_order_relaxed);
    while (seen != 0)
      if (references.compare_exchange_weak(seen, seen + 1, std::memory_order_acquire)) return true;
    return false;
  }

  /// A child process leaks what it inherited: the threads and locks behind it are gone.
  void release() {
    noteRelease(this);
    if (references.fetch_sub(1, std::memory_order_acq_rel) != 1 || inherited()) return;
    noteAcquire(this);
    delete this;
  }

  bool inherited() const { return generation != forkGeneration.load(std::memory_order_relaxed); }

protected:
  virtual ~Counted() = default;

private:
  std::atomic<uint32_t> references{1};
  uint32_t generation = forkGeneration.load(std::memory_order_relaxed);
};

template <class T> class Ref {
public:
  Ref() = default;
  explicit Ref(T &shared) : object(&shared) { shared.retain(); }
  Ref(const Ref &other) : object(other.object) {
    if (object) object->retain();
  }
  Ref(Ref &&other) noexcept : object(other.detach()) {}
  Ref &operator=(Ref other) noexcept {
    std::swap(object, other.object);
    return *this;
  }
  ~Ref() {
    if (object) object->release();
  }

  static Ref adopt(T *owned) {
    Ref result;
    result.object = owned;
    return result;
  }
  T *detach() { return std::exchange(object, nullptr); }
  T *get() const { return object; }
  T *operator->() const { return object; }
  T &operator*() const { return *object; }
  explicit operator bool() const { return object != nullptr; }

private:
  T *object = nullptr;
};

template <class T, class... Arguments> Ref<T> makeRef(Arguments &&...arguments) {
  return Ref<T>::adopt(new T(std::forward<Arguments>(arguments)...));
}

} // namespace gpucontext
