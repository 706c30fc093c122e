#include "cuda/launch_run.h"

#include "cuda/cuda_stream.h"

#include <algorithm>

namespace gpucontext::cuda {
namespace {

/// Many periods divide this, so that a loop's runs start at few points of its body.
constexpr size_t longestRun = 60;
/// A shorter run is launched faster than a graph is.
constexpr size_t shortestGraph = 4;
/// Making a graph costs about as much as it saves in several replays.
constexpr unsigned sightingsBeforeCapture = 3;
/// Bounds a stream's memory, in the driver and here.
constexpr size_t mostKeptLaunches = 4096;

} // namespace

CUresult RawLaunch::start(CUstream stream, void **parameters) const {
  CUlaunchAttribute early{};
  early.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION;
  early.value.programmaticStreamSerializationAllowed = 1;
  const CUlaunchConfig config{grid[0],  grid[1],     grid[2], block[0], block[1],
                              block[2], sharedBytes, stream,  &early,   ahead ? 1U : 0U};
  return cu.launchKernelEx.unchecked(&config, function->handle, parameters, nullptr);
}

struct LaunchRun::Replay : Resource {
  explicit Replay(CudaEngine &engine) : engine(engine) {}
  ~Replay() override {
    engine.cleanUp([&] {
      if (executable) cu.graphExecDestroy.unchecked(executable);
      if (graph) cu.graphDestroy.unchecked(graph);
    });
  }

  CudaEngine &engine;
  unsigned sightings = 0;
  uint64_t lastSeen = 0;
  CUgraph graph = nullptr; // owns the nodes
  CUgraphExec executable = nullptr;
  std::vector<CUgraphNode> nodes;
  Launches current; // what the executable does now
};

LaunchRun::~LaunchRun() = default;

std::span<uint64_t> LaunchRun::Launches::wordsOf(size_t index) {
  const size_t begin = index == 0 ? 0 : ends[index - 1];
  return std::span(words).subspan(begin, ends[index] - begin);
}

void LaunchRun::hold(CUstream stream, const RawLaunch &launch,
                     std::span<const uint64_t> arguments) {
  const std::lock_guard lock(mutex);
  held.launches.push_back(launch);
  held.words.insert(held.words.end(), arguments.begin(), arguments.end());
  held.ends.push_back(held.words.size());
  key.push_back(launch.function->serial * 2 + launch.ahead);
  isHolding.store(true, std::memory_order_release);
  if (key.size() == longestRun) send(stream);
}

void LaunchRun::releaseHeld(CUstream stream) {
  const std::lock_guard lock(mutex);
  send(stream);
}

void LaunchRun::send(CUstream stream) {
  // No launch is tried twice, and no waiter passes before all have been sent.
  const auto forget = [](LaunchRun *run) {
    run->held.launches.clear();
    run->held.words.clear();
    run->held.ends.clear();
    run->key.clear();
    run->isHolding.store(false, std::memory_order_release);
  };
  const std::unique_ptr<LaunchRun, decltype(forget)> atEnd(this, forget);
  const Scope scope(engine.context);
  if (Replay *replay = findReplay())
    cu.graphLaunch(replay->executable, stream);
  else
    startEach(stream, [] {});
}

LaunchRun::Replay *LaunchRun::findReplay() {
  if (key.size() < shortestGraph || capturesFail) return nullptr;
  auto found = replays.find(key);
  if (found == replays.end()) {
    for (keptLaunches += key.size(); keptLaunches > mostKeptLaunches;) {
      const auto oldest =
          std::ranges::min_element(replays, {}, [](auto &each) { return each.second->lastSeen; });
      keptLaunches -= oldest->first.size();
      replays.erase(oldest);
    }
    found = replays.emplace(key, std::make_shared<Replay>(engine)).first;
  }
  Replay &replay = *found->second;
  replay.lastSeen = ++clock;
  if (!replay.executable && ++replay.sightings < sightingsBeforeCapture) return nullptr;
  // Plain launches do the same work, and report a fault of their own if there is one.
  capturesFail = !quietly([&] { replay.executable ? update(replay) : capture(replay); });
  return capturesFail ? nullptr : &replay;
}

void LaunchRun::capture(Replay &replay) {
  const CudaStream recorder(engine, 0, CudaStream::Purpose::Capture);
  cu.streamBeginCapture(recorder.handle, CU_STREAM_CAPTURE_MODE_RELAXED);
  const bool isWhole = quietly([&] {
    startEach(recorder.handle, [&] {
      CUstreamCaptureStatus status{};
      const CUgraphNode *last = nullptr;
      size_t count = 0;
      cu.streamGetCaptureInfo(recorder.handle, &status, nullptr, nullptr, &last, &count);
      if (count != 1) fail(GPUCTX_ERROR_DRIVER, "a captured launch has no node");
      replay.nodes.push_back(*last);
    });
  });
  cu.streamEndCapture(recorder.handle, &replay.graph);
  if (!isWhole) fail(GPUCTX_ERROR_DRIVER, "the capture is not whole");
  cu.graphInstantiate(&replay.executable, replay.graph, 0ULL);
  replay.current = held;
}

void LaunchRun::update(Replay &replay) {
  for (size_t index = 0; index < held.launches.size(); ++index) {
    const RawLaunch &launch = held.launches[index];
    if (launch == replay.current.launches[index] &&
        std::ranges::equal(held.wordsOf(index), replay.current.wordsOf(index)))
      continue;
    const KernelNodeParameters node{launch.function->handle, launch.grid,         launch.block,
                                    launch.sharedBytes,      parametersOf(index), nullptr};
    cu.graphSetKernel(replay.executable, replay.nodes[index], &node);
  }
  std::swap(replay.current, held);
}

void LaunchRun::startEach(CUstream stream, FunctionRef<void()> afterEach) {
  for (size_t index = 0; index < held.launches.size(); ++index) {
    const RawLaunch &launch = held.launches[index];
    if (const CUresult result = launch.start(stream, parametersOf(index)); result != CUDA_SUCCESS)
      failCall(result, format("cuLaunchKernelEx of %s", launch.function->info.name).c_str());
    afterEach();
  }
}

void **LaunchRun::parametersOf(size_t index) {
  parameters.clear();
  for (uint64_t &word : held.wordsOf(index)) parameters.push_back(&word);
  parameters.push_back(nullptr);
  return parameters.data();
}

} // namespace gpucontext::cuda
