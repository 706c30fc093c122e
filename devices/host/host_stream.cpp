#include "host/host_stream.h"

#include <array>
#include <cstring>

namespace gpucontext {
namespace {

class HostSignal final : public Signal {
public:
  bool reached() override { return true; }
  void wait() override {}
  int64_t nanosecondsSince(Signal &start) override {
    return std::chrono::nanoseconds(time - static_cast<HostSignal &>(start).time).count();
  }

private:
  Clock::time_point time = Clock::now();
};

/// All that a worker reads, in neighbouring cache lines, so that it has few misses to wait for.
struct alignas(128) Work {
  /// Blocks [first, first + count) in linear order.
  void run(uint64_t first, uint64_t count) const {
    std::array<uint64_t, 3> block = {first, 0, 0};
    if (first >= grid[0])
      block = {first % grid[0], first / grid[0] % grid[1], first / grid[0] / grid[1]};
    for (; count > 0; --count) {
      const std::array<uint64_t, 3> shifted = {block[0] + offset[0], block[1] + offset[1],
                                               block[2] + offset[2]};
      entry(parameters.data(), shifted.data(), grid.data());
      for (size_t axis = 0; axis < 3 && ++block[axis] == grid[axis]; ++axis) block[axis] = 0;
    }
  }

  /// Runs the pieces of a thread's blocks that no other thread has taken.
  void runPieces(uint32_t share) const {
    const uint64_t first = start + share * perShare + std::min<uint64_t>(share, longerShares);
    const uint64_t count = perShare + (share < longerShares ? 1 : 0);
    const uint64_t length = (count + mostPieces - 1) / mostPieces, before = round * mostPieces;
    std::atomic<uint64_t> &taken = claims[share].taken;
    for (uint64_t seen = taken.load(std::memory_order_relaxed);;) {
      const uint64_t next = std::max(seen, before), done = (next - before) * length;
      if (done >= count) return;
      if (!taken.compare_exchange_weak(seen, next + 1, std::memory_order_relaxed)) continue;
      run(first + done, std::min(length, count - done));
      seen = next + 1;
    }
  }

  void operator()(uint32_t share) const {
    if (perShare == 1 && longerShares == 0) return run(start + share, 1);
    const Clock::time_point began = Clock::now();
    runPieces(share);
    if (Clock::now() - began < worthHelping) return;
    for (uint32_t other = 1; other < shares; ++other) runPieces((share + other) % shares);
  }

  static constexpr uint64_t mostPieces = 8;
  /// To look at the others' claims costs a cache miss for each.
  static constexpr std::chrono::microseconds worthHelping{20};

  gpuctx_host_function *entry;
  HostStream::Claims *claims;
  uint64_t start, perShare, longerShares, round;
  uint32_t shares;
  std::array<uint64_t, 3> grid, offset;
  // Padding can add up to 7 bytes to each argument.
  std::array<uint64_t, HostStream::maxArgumentBytes / 8 + maxArguments> parameters;
};

void pack(std::span<const gpuctx_argument> arguments, uint64_t *word) {
  for (const gpuctx_argument &argument : arguments) {
    if (argument.kind == GPUCTX_ARGUMENT_BYTES) {
      std::memcpy(word, pointerTo(argument.value), argument.size);
      word += (argument.size + 7) / 8;
    } else {
      *word++ = argument.value + (argument.kind == GPUCTX_ARGUMENT_ADDRESS ? argument.offset : 0);
    }
  }
}

template <class Word> void fillWith(Address to, uint64_t pattern, uint64_t size) {
  std::fill_n(reinterpret_cast<Word *>(pointerTo(to)), size / sizeof(Word),
              static_cast<Word>(pattern));
}

} // namespace

void HostStream::launch(const CheckedLaunch &launch) {
  Work work; // NOLINT(cppcoreguidelines-pro-type-member-init): clearing 16 KiB would be costly
  work.entry = static_cast<HostFunction &>(launch.function).entry;
  std::ranges::copy(launch.config.grid, work.grid.begin());
  std::ranges::copy(launch.config.offset, work.offset.begin());
  pack(launch.arguments, work.parameters.data());

  const uint64_t blocks = work.grid[0] * work.grid[1] * work.grid[2];
  if (team.size() == 1) return work.run(0, blocks);
  // While another queue has the team, this thread gets on with its own blocks.
  for (work.start = 0; work.start < blocks; ++work.start) {
    const uint64_t left = blocks - work.start;
    if (left > 1) {
      const auto shares = static_cast<uint32_t>(std::min<uint64_t>(left, team.size()));
      work.shares = shares;
      work.claims = claims.data();
      work.round = ++rounds;
      work.perShare = left / shares;
      work.longerShares = left % shares;
      if (team.tryRun(shares, work)) return;
    }
    work.run(work.start, 1);
  }
}

void HostStream::copy(Direction, Address to, Address from, uint64_t size) {
  std::memmove(pointerTo(to), pointerTo(from), size);
}

void HostStream::copyBox(Direction direction, Address to, Address from, const gpuctx_box &box) {
  copyRows(direction, to, from, box);
}

void HostStream::fill(Address to, uint64_t pattern, uint32_t patternSize, uint64_t size) {
  switch (patternSize) {
  case 1: return fillWith<uint8_t>(to, pattern, size);
  case 2: return fillWith<uint16_t>(to, pattern, size);
  case 4: return fillWith<uint32_t>(to, pattern, size);
  default: return fillWith<uint64_t>(to, pattern, size);
  }
}

std::unique_ptr<Signal> HostStream::signal() { return std::make_unique<HostSignal>(); }

void *HostStream::native(gpuctx_ownership) {
  fail(GPUCTX_ERROR_UNSUPPORTED, "the CPU back ends have no native handles");
}

} // namespace gpucontext
