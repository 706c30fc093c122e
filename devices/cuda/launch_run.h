// Sends a run of launches to the driver as one graph, once the same kernels have come before in
// the same order. A graph costs the host less for each kernel, and leaves smaller gaps between
// them.
#pragma once

#include "cuda/cuda_module.h"

#include <array>
#include <map>

namespace gpucontext::cuda {

/// A launch as the driver takes it.
struct RawLaunch {
  const CudaFunction *function;
  std::array<unsigned, 3> grid, block;
  unsigned sharedBytes;
  bool ahead;

  CUresult start(CUstream stream, void **parameters) const;
  bool operator==(const RawLaunch &) const = default;
};

/// The launches that one stream holds back. Any thread may release them.
class LaunchRun {
public:
  explicit LaunchRun(CudaEngine &engine) : engine(engine) {}
  ~LaunchRun();

  /// Each argument is one word.
  void hold(CUstream stream, const RawLaunch &launch, std::span<const uint64_t> arguments);
  void release(CUstream stream) {
    if (isHolding.load(std::memory_order_acquire)) releaseHeld(stream);
  }

private:
  struct Launches {
    std::vector<RawLaunch> launches;
    std::vector<uint64_t> words;
    std::vector<size_t> ends; // of each launch's words

    std::span<uint64_t> wordsOf(size_t index);
  };
  /// The serial number of each kernel, and whether it starts ahead.
  using Key = std::vector<uint64_t>;
  struct Replay;

  void releaseHeld(CUstream stream);
  void send(CUstream stream);
  Replay *findReplay();
  void capture(Replay &replay);
  void update(Replay &replay);
  void startEach(CUstream stream, FunctionRef<void()> afterEach);
  void **parametersOf(size_t index);

  CudaEngine &engine;
  std::mutex mutex;
  std::atomic<bool> isHolding = false;
  Launches held;
  Key key;
  std::vector<void *> parameters;
  std::map<Key, std::shared_ptr<Replay>> replays;
  size_t keptLaunches = 0;
  uint64_t clock = 0;
  bool capturesFail = false;
};

} // namespace gpucontext::cuda
