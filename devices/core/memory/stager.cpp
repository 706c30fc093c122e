#include "core/memory/stager.h"

#include "core/support/thread_team.h"

#include <algorithm>
#include <cstring>
#if defined(__x86_64__)
#include <emmintrin.h>
#endif

namespace gpucontext {
namespace staging {

using namespace std::chrono_literals;

constexpr uint32_t maxLanes = 8;
constexpr uint64_t blockBytes = 2 * miB;
constexpr uint64_t leastChunk = 256 * kiB;
// A transfer this long would only sweep the caches.
constexpr uint64_t uncachedBytes = 32 * miB;

// Non-temporal stores save reading the destination first. memcpy uses them only for a single call
// that is larger than the cache, which a chunk never is.
void copyPastCache(std::byte *to, const std::byte *from, size_t size) {
#if defined(__x86_64__)
  constexpr size_t line = 64;
  const size_t head = std::min<size_t>(size, -addressOf(to) % line);
  std::memcpy(to, from, head);
  for (to += head, from += head, size -= head; size >= line; to += line, from += line, size -= line)
    for (size_t part = 0; part < line; part += sizeof(__m128i))
      _mm_stream_si128(reinterpret_cast<__m128i *>(to + part),
                       _mm_loadu_si128(reinterpret_cast<const __m128i *>(from + part)));
  _mm_sfence();
#endif
  std::memcpy(to, from, size);
}

struct Job {
  Address to, from;
  uint64_t size, chunk;
  std::atomic<uint64_t> next{0};

  /// The next chunk, as an offset and a size; empty at the end.
  Range take() {
    const uint64_t offset = next.fetch_add(chunk, std::memory_order_relaxed);
    return offset < size ? Range{offset, std::min(chunk, size - offset)} : Range{};
  }
};

/// One thread's stream and two blocks: the device works on one while the thread works on the other.
class Lane {
public:
  explicit Lane(Engine &engine)
      : engine(engine), stream(engine.createStream(0)),
        memory(static_cast<std::byte *>(engine.allocatePinned(2 * blockBytes))) {}
  Lane(const Lane &) = delete;
  Lane &operator=(const Lane &) = delete;
  ~Lane() { engine.freePinned(memory); }

  void run(Direction direction, Job &job, Range first) {
    try {
      if (direction == Direction::ToDevice)
        upload(job, first);
      else
        download(job, first);
    } catch (...) {
      job.next = job.size;
      quietly([&] { stream->finish(); });
      throw;
    }
  }

private:
  std::byte *block(size_t turn) { return memory + turn % 2 * blockBytes; }

  void upload(Job &job, Range chunk) {
    for (size_t turn = 0; chunk.size != 0; ++turn, chunk = job.take()) {
      std::memcpy(block(turn), pointerTo(job.from + chunk.base), chunk.size);
      if (turn > 0) stream->finish();
      stream->copy(Direction::ToDevice, job.to + chunk.base, addressOf(block(turn)), chunk.size);
      stream->flush();
    }
    stream->finish();
  }

  void download(Job &job, Range chunk) {
    const auto request = [&](size_t turn, Range part) {
      if (part.size == 0) return;
      stream->copy(Direction::ToHost, addressOf(block(turn)), job.from + part.base, part.size);
      stream->flush();
    };
    request(0, chunk);
    for (size_t turn = 0; chunk.size != 0; ++turn) {
      stream->finish();
      const Range arrived = std::exchange(chunk, job.take());
      request(turn + 1, chunk);
      std::byte *to = pointerTo(job.to + arrived.base);
      if (job.size >= uncachedBytes)
        copyPastCache(to, block(turn), arrived.size);
      else
        std::memcpy(to, block(turn), arrived.size);
    }
  }

  Engine &engine;
  std::unique_ptr<Stream> stream;
  std::byte *memory;
};

} // namespace staging

using namespace staging;

class Stager::Copiers {
public:
  explicit Copiers(Engine &engine) : engine(engine), lanes(team.size()) {}

  void copy(Direction direction, Address to, Address from, uint64_t size) {
    const auto shares =
        static_cast<uint32_t>(std::clamp<uint64_t>(size / (2 * leastChunk), 1, team.size()));
    const uint64_t chunk = roundUp(size / (uint64_t{4} * shares), 4 * kiB);
    Job job{to, from, size, std::clamp(chunk, leastChunk, blockBytes)};
    team.tryRun(shares, [&](uint32_t share) {
      const Range first = job.take();
      if (first.size == 0) return;
      if (!lanes[share]) lanes[share] = std::make_unique<Lane>(engine);
      lanes[share]->run(direction, job, first);
    });
  }

private:
  Engine &engine;
  ThreadTeam team{std::min(usableCores(), maxLanes), 500us};
  std::vector<std::unique_ptr<Lane>> lanes;
};

Stager::Stager(Engine &engine) : engine(engine) {}
Stager::~Stager() {
  if (bounceBlock) engine.freePinned(bounceBlock);
}

// Returns false if another thread has the block.
bool Stager::bounceRead(Stream &stream, Address to, Address from, uint64_t size) {
  const std::unique_lock lock(bounceMutex, std::try_to_lock);
  if (!lock) return false;
  if (!bounceBlock) bounceBlock = engine.allocatePinned(threshold);
  stream.copy(Direction::ToHost, addressOf(bounceBlock), from, size);
  try {
    stream.finish();
  } catch (...) {
    quietly([&] { stream.finish(); });
    throw;
  }
  std::memcpy(pointerTo(to), bounceBlock, size);
  return true;
}

void Stager::copy(Stream &stream, Direction direction, Address to, Address from, uint64_t size) {
  if (size < threshold && direction == Direction::ToHost && engine.traits.bouncesSmallReads &&
      bounceRead(stream, to, from, size))
    return;
  if (size < threshold || !engine.traits.wantsPinnedMemory)
    return stream.copy(direction, to, from, size);
  stream.finish();
  Slot *slot = &slots[0];
  if (!slot->mutex.try_lock()) {
    slot = &slots[1];
    slot->mutex.lock();
  }
  const std::lock_guard lock(slot->mutex, std::adopt_lock);
  if (!slot->copiers) slot->copiers = std::make_unique<Copiers>(engine);
  slot->copiers->copy(direction, to, from, size);
}

} // namespace gpucontext
