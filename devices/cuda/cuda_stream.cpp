#include "cuda/cuda_stream.h"

#include "core/support/polling.h"
#include "cuda/cuda_module.h"

#include <array>

namespace gpucontext::cuda {
namespace {

template <class Query> bool isReady(const Query &query, CUresult result) {
  if (result != CUDA_ERROR_NOT_READY) query.check(result);
  return result == CUDA_SUCCESS;
}

class CudaSignal final : public Signal {
public:
  CudaSignal(CudaEngine &engine, bool timed)
      : handle(engine.events.take(timed)), engine(engine), timed(timed) {}
  ~CudaSignal() override {
    if (!engine.events.keep(handle, timed))
      engine.cleanUp([&] { cu.eventDestroy.unchecked(handle); });
  }

  bool reached() override {
    if (engine.isKnownReset) return true;
    const Scope scope(engine.context);
    return isReady(cu.eventQuery, cu.eventQuery.unchecked(handle));
  }
  void wait() override {
    if (engine.isKnownReset) return;
    const Scope scope(engine.context);
    if (engine.waitMode != GPUCTX_WAIT_BLOCK)
      pollUntil(engine.waitMode,
                [&] { return isReady(cu.eventQuery, cu.eventQuery.unchecked(handle)); });
    if (engine.waitMode == GPUCTX_WAIT_BLOCK || engine.buffersOutput()) cu.eventSynchronize(handle);
  }
  int64_t nanosecondsSince(Signal &start) override {
    const Scope scope(engine.context);
    float milliseconds = 0;
    CUevent first = static_cast<CudaSignal &>(start).handle;
    if (!isReady(cu.eventElapsedTime,
                 cu.eventElapsedTime.unchecked(&milliseconds, first, handle))) {
      start.wait();
      wait();
      cu.eventElapsedTime(&milliseconds, first, handle);
    }
    return static_cast<int64_t>(milliseconds * 1e6);
  }

  CUevent handle;

private:
  CudaEngine &engine;
  const bool timed;
};

class CudaGraph final : public Graph {
public:
  CudaGraph(CudaEngine &engine, CUgraph graph) : engine(engine) {
    cu.graphInstantiate(&handle, graph, 0ULL);
  }
  ~CudaGraph() override {
    engine.cleanUp([&] { cu.graphExecDestroy.unchecked(handle); });
  }

  void launch(Stream &stream) override {
    stream.startHeld();
    const std::lock_guard lock(mutex); // graph objects are not thread safe
    const Scope scope(engine.context);
    cu.graphLaunch(handle, static_cast<CudaStream &>(stream).handle);
  }

private:
  CudaEngine &engine;
  std::mutex mutex;
  CUgraphExec handle = nullptr;
};

// These handles mean a stream of whichever context is current.
bool isDefaultStream(CUstream stream) { return addressOf(stream) <= 2; }

} // namespace

// Work streams are ordered with the legacy default stream, where most libraries and plain CUDA
// code run unless told otherwise.
CudaStream::CudaStream(CudaEngine &engine, uint32_t queueFlags, Purpose purpose) : engine(engine) {
  flags = queueFlags;
  // Graphs have taken programmatic dependencies since CUDA 12.3.
  launchesAhead = engine.info.flags & GPUCTX_DEVICE_LAUNCH_AHEAD &&
                  (purpose == Purpose::Work || cu.version >= 12030);
  isCapturing = purpose == Purpose::Capture;
  mayHold = purpose == Purpose::Work && cu.version >= 12030;
  const Scope scope(engine.context);
  cu.streamCreate(&handle, purpose == Purpose::Work ? CU_STREAM_DEFAULT : CU_STREAM_NON_BLOCKING);
}

CudaStream::CudaStream(CudaEngine &engine, CUstream adopted)
    : engine(engine), handle(adopted), owned(false),
      launchesAhead(engine.info.flags & GPUCTX_DEVICE_LAUNCH_AHEAD) {
  flags = GPUCTX_QUEUE_PROFILING;
  if (adopted == CU_STREAM_PER_THREAD)
    fail(GPUCTX_ERROR_UNSUPPORTED, "the per-thread default stream is not one stream, so it cannot "
                                   "be a queue");
  const Scope scope(engine.context);
  CUcontext actual = nullptr;
  cu.streamGetCtx(adopted, &actual);
  if (actual != engine.context)
    fail(GPUCTX_ERROR_WRONG_CONTEXT, "the CUstream belongs to another context");
}

CudaStream::~CudaStream() {
  engine.cleanUp([&] {
    blasState.reset();
    if (owned) cu.streamDestroy.unchecked(handle);
  });
}

// The hot calls do not ask which context is current. If the application has changed it since we
// last looked, the driver either takes the context from the stream or refuses, harmlessly.
template <class Call> CUresult CudaStream::inContext(const Call &call) const {
  if (Scope::likelyCurrent(engine.context) && !isDefaultStream(handle)) {
    const CUresult result = call();
    if (result != CUDA_ERROR_INVALID_CONTEXT && result != CUDA_ERROR_INVALID_HANDLE &&
        result != CUDA_ERROR_CONTEXT_IS_DESTROYED)
      return result;
  }
  const Scope scope(engine.context);
  return call();
}

void CudaStream::launch(const CheckedLaunch &launch) {
  auto &function = static_cast<CudaFunction &>(launch.function);
  const gpuctx_launch_config &shape = launch.config;
  if ((shape.offset[0] | shape.offset[1] | shape.offset[2]) != 0)
    fail(GPUCTX_ERROR_UNSUPPORTED, "kernel %s: CUDA has no global offset; pass it as an argument",
         function.info.name);
  if (!std::exchange(hasLaunched, true) && !isCapturing) ++engine.launchingStreams;

  std::array<uint64_t, maxArguments> values;
  std::array<void *, maxArguments + 1> parameters;
  size_t count = 0;
  uint32_t localBytes = 0;
  uint64_t signature = 1;
  bool holds = mayHold && (shape.flags & GPUCTX_LAUNCH_MAY_HOLD);
  for (const gpuctx_argument &argument : launch.arguments) {
    if (argument.kind == GPUCTX_ARGUMENT_LOCAL) {
      localBytes += argument.size;
      continue;
    }
    const bool isAddress = argument.kind == GPUCTX_ARGUMENT_ADDRESS;
    values[count] = argument.value + (isAddress ? argument.offset : 0);
    parameters[count] = &values[count];
    if (argument.kind == GPUCTX_ARGUMENT_BYTES) parameters[count] = pointerTo(argument.value);
    holds &= argument.kind != GPUCTX_ARGUMENT_BYTES;
    signature = signature * 65599 + (isAddress ? sizeof(Address) : argument.size);
    ++count;
  }
  parameters[count] = nullptr; // which the driver refuses, if the kernel wants more
  function.prepare(launch.arguments, signature, localBytes);

  const RawLaunch raw{&function,
                      {static_cast<unsigned>(shape.grid[0]), static_cast<unsigned>(shape.grid[1]),
                       static_cast<unsigned>(shape.grid[2])},
                      std::to_array(shape.block),
                      localBytes,
                      launchesAhead && shape.flags & GPUCTX_LAUNCH_AHEAD};
  const uint64_t stackBytes = function.stackBytes.load(std::memory_order_relaxed);
  if (holds && stackBytes == 0) return run.hold(handle, raw, {values.data(), count});
  startHeld();
  std::unique_lock<std::mutex> stack;
  if (stackBytes != 0 && isCapturing)
    engine.stacks.reserve(stackBytes); // The graph may run at any time.
  else if (stackBytes != 0)
    stack = engine.stacks.borrow(stackBytes);
  const CUresult result = inContext([&] { return raw.start(handle, parameters.data()); });
  if (result == CUDA_ERROR_INVALID_VALUE)
    fail(GPUCTX_ERROR_INVALID,
         "kernel %s: the driver refused the launch; are %zu arguments enough?", function.info.name,
         count);
  if (result != CUDA_SUCCESS)
    failCall(result, format("cuLaunchKernelEx of %s", function.info.name).c_str());
}

void CudaStream::copy(Direction direction, Address to, Address from, uint64_t size) {
  startHeld();
  const Scope scope(engine.context);
  switch (direction) {
  case Direction::ToDevice: return cu.memcpyHtoD(to, pointerTo(from), size, handle);
  case Direction::ToHost: return cu.memcpyDtoH(pointerTo(to), from, size, handle);
  case Direction::OnDevice: return cu.memcpyDtoD(to, from, size, handle);
  }
}

void CudaStream::copyBox(Direction direction, Address to, Address from, const gpuctx_box &box) {
  startHeld();
  // CU_DEVICE_ATTRIBUTE_MAX_PITCH
  if (std::max(box.to_pitch[0], box.from_pitch[0]) > INT32_MAX)
    return copyRows(direction, to, from, box);
  const auto typeOf = [](bool host) { return host ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE; };
  // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): both types are set below
  CUDA_MEMCPY3D request{};
  request.srcMemoryType = typeOf(direction == Direction::ToDevice);
  request.srcHost = pointerTo(from);
  request.srcDevice = from;
  request.srcPitch = box.from_pitch[0];
  request.srcHeight = box.from_pitch[1] / box.from_pitch[0];
  request.dstMemoryType = typeOf(direction == Direction::ToHost);
  request.dstHost = pointerTo(to);
  request.dstDevice = to;
  request.dstPitch = box.to_pitch[0];
  request.dstHeight = box.to_pitch[1] / box.to_pitch[0];
  request.WidthInBytes = box.row_bytes;
  request.Height = box.rows;
  request.Depth = box.slices;
  const Scope scope(engine.context);
  cu.memcpy3D(&request, handle);
}

void CudaStream::copyFromPeer(Address to, Engine &peer, Address from, uint64_t size) {
  startHeld();
  const Scope scope(engine.context);
  cu.memcpyPeer(to, engine.context, from, static_cast<CudaEngine &>(peer).context, size, handle);
}

void CudaStream::fill(Address to, uint64_t pattern, uint32_t patternSize, uint64_t size) {
  startHeld();
  const Scope scope(engine.context);
  const auto low = static_cast<uint32_t>(pattern), high = static_cast<uint32_t>(pattern >> 32);
  if (patternSize == 1) return cu.memsetD8(to, static_cast<uint8_t>(low), size, handle);
  if (patternSize == 2) return cu.memsetD16(to, static_cast<uint16_t>(low), size / 2, handle);
  cu.memsetD32(to, low, size / 4, handle);
  if (patternSize == 8 && high != low)
    cu.memsetD2D32(to + 4, size_t{8}, high, size_t{1}, size / 8, handle);
}

// It is only a hint, which some systems refuse, and which no graph can hold.
void CudaStream::prefetch(Range range, Direction direction) {
  if (isCapturing) return;
  startHeld();
  const Scope scope(engine.context);
  cu.memPrefetch.unchecked(range.base, size_t{range.size},
                           direction == Direction::ToHost ? CU_DEVICE_CPU : engine.device, handle);
}

std::unique_ptr<Signal> CudaStream::signal() {
  startHeld();
  const Scope scope(engine.context);
  auto result = std::make_unique<CudaSignal>(engine, flags & GPUCTX_QUEUE_PROFILING);
  cu.eventRecord(result->handle, handle);
  return result;
}

void CudaStream::await(Signal &signal) {
  startHeld();
  const Scope scope(engine.context);
  cu.streamWaitEvent(handle, static_cast<CudaSignal &>(signal).handle, 0U);
}

bool CudaStream::idle() {
  startHeld();
  if (!isReady(cu.streamQuery, inContext([&] { return cu.streamQuery.unchecked(handle); })))
    return false;
  // A query does not flush what kernels have printed.
  if (engine.buffersOutput())
    cu.streamSynchronize.check(inContext([&] { return cu.streamSynchronize.unchecked(handle); }));
  return true;
}

void CudaStream::finish() {
  engine.requireAlive();
  if (engine.waitMode == GPUCTX_WAIT_BLOCK)
    signal()->wait();
  else
    pollUntil(engine.waitMode, [&] { return idle(); });
}

void *CudaStream::native(gpuctx_ownership ownership) {
  startHeld();
  refuseToRetain(ownership, "a stream");
  return handle;
}

std::unique_ptr<Stream> CudaEngine::createStream(uint32_t flags) {
  return std::make_unique<CudaStream>(*this, flags, CudaStream::Purpose::Work);
}

std::unique_ptr<Stream> CudaEngine::adoptStream(void *native) {
  return std::make_unique<CudaStream>(*this, static_cast<CUstream>(native));
}

std::unique_ptr<Graph> CudaEngine::capture(FunctionRef<void(Stream &)> work) {
  const Scope scope(context);
  CudaStream stream(*this, 0, CudaStream::Purpose::Capture);
  // In any other mode, the capture would make calls on other threads fail.
  cu.streamBeginCapture(stream.handle, CU_STREAM_CAPTURE_MODE_RELAXED);
  std::exception_ptr failure;
  try {
    work(stream);
  } catch (...) {
    failure = std::current_exception();
  }
  CUgraph graph = nullptr;
  const CUresult result = cu.streamEndCapture.unchecked(stream.handle, &graph);
  const std::unique_ptr<CUgraph_st, decltype(cu.graphDestroy.function)> owner(
      graph, cu.graphDestroy.function);
  if (failure) std::rethrow_exception(failure);
  cu.streamEndCapture.check(result);
  return std::make_unique<CudaGraph>(*this, graph);
}

} // namespace gpucontext::cuda
