#pragma once

#include "core/backend.h"
#include "core/support/thread_team.h"

namespace gpucontext {

class HostFunction final : public Function {
public:
  HostFunction(gpuctx_host_function *entry, uint32_t threads) : entry(entry), threads(threads) {
    info.max_threads = 1;
  }
  uint32_t residentBlocks(uint32_t, uint32_t) override { return threads; }

  gpuctx_host_function *const entry;

private:
  uint32_t threads;
};

/// Does its work during the call. The queue in front of it is what makes that asynchronous.
class HostStream final : public Stream {
public:
  static constexpr uint32_t maxArgumentBytes = 8 * maxArguments;

  HostStream(ThreadTeam &team, uint32_t queueFlags) : team(team), claims(team.size()) {
    flags = queueFlags;
  }

  void launch(const CheckedLaunch &launch) override;
  void copy(Direction direction, Address to, Address from, uint64_t size) override;
  void copyBox(Direction direction, Address to, Address from, const gpuctx_box &box) override;
  void fill(Address to, uint64_t pattern, uint32_t patternSize, uint64_t size) override;
  std::unique_ptr<Signal> signal() override;
  void await(Signal &) override {}
  bool reached(uint64_t) override { return true; }
  void finish() override {}
  void *native(gpuctx_ownership) override;

  /// The pieces of one thread's run of blocks that have been taken, after those of earlier
  /// launches.
  struct alignas(128) Claims {
    std::atomic<uint64_t> taken = 0;
  };

private:
  ThreadTeam &team;
  std::vector<Claims> claims;
  uint64_t rounds = 0;
};

} // namespace gpucontext
