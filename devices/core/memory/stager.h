#pragma once

#include "core/backend.h"

#include <array>
#include <mutex>

namespace gpucontext {

/// Copies pageable memory at the speed of the bus. A driver stages it with one thread, whose memcpy
/// is the bottleneck; here several threads each pass chunks through pinned blocks of their own.
class Stager {
public:
  /// Below this, waking threads costs more than it saves.
  static constexpr uint64_t threshold = miB;

  explicit Stager(Engine &engine);
  Stager(const Stager &) = delete;
  Stager &operator=(const Stager &) = delete;
  ~Stager();

  /// Copies in the order of `stream`, which may still be busy on return if the copy is small.
  void copy(Stream &stream, Direction direction, Address to, Address from, uint64_t size);

private:
  class Copiers;
  struct Slot {
    std::mutex mutex;
    std::unique_ptr<Copiers> copiers;
  };

  bool bounceRead(Stream &stream, Address to, Address from, uint64_t size);

  Engine &engine;
  std::mutex bounceMutex;
  void *bounceBlock = nullptr; // pinned, of `threshold` bytes
  std::array<Slot, 2> slots;   // so that an upload and a download can run at once
};

} // namespace gpucontext
