#pragma once

#include "core/backend.h"
#include "cuda/driver.h"
#include "cuda/event_pool.h"
#include "cuda/thread_stacks.h"

#include <atomic>
#include <set>

namespace gpucontext::cuda {

class CudaEngine final : public Engine {
public:
  CudaEngine(const gpuctx_device_info &info, CUdevice device, const EngineOptions &options);
  ~CudaEngine() override;

  std::unique_ptr<Stream> createStream(uint32_t flags) override;
  std::unique_ptr<Stream> adoptStream(void *native) override;
  Address allocate(uint64_t size) override;
  void free(Range range) noexcept override;
  std::optional<uint64_t> freeBytes() override;
  void reserveStack(uint64_t bytes) override { stacks.reserve(bytes); }
  void returnStack() override { stacks.giveBack(); }
  std::optional<CoherentMemory> allocateManaged(size_t size) override;
  void reserveOutput(uint64_t bytes) override;
  void requireAlive() override;
  void makeCurrent() override;
  void finishForeignWork() override;
  std::optional<Range> findForeign(Address address) override;
  Range wrap(void *native, uint64_t size) override;
  void *allocatePinned(size_t size) override;
  void freePinned(void *host) noexcept override;
  bool isPinned(Range range) override;
  std::optional<CoherentMemory> allocateCoherent(size_t size) override;
  bool buffersOutput() override { return prints.load(std::memory_order_relaxed); }
  std::unique_ptr<Module> build(const Source &source) override;
  std::string compilerVersion(gpuctx_format format) override;
  std::unique_ptr<Graph> capture(FunctionRef<void(Stream &)> work) override;
  bool reaches(Engine &other) override;
  void *native(gpuctx_ownership ownership) override;
  void *nativeMemory(Address address, gpuctx_ownership ownership, uint64_t &offset) override;

  /// Whether cudaDeviceReset has destroyed the context, after which its handles would crash.
  bool wasReset() noexcept;
  /// For destructors: calls the driver with the context current if that can be done, and ignores
  /// failure.
  template <class Release> void cleanUp(const Release &release) noexcept {
    if (wasReset()) return;
    std::optional<Scope> scope;
    quietly([&] { scope.emplace(context); });
    release();
  }

  const gpuctx_device_info &info;
  const CUdevice device;
  const gpuctx_wait_mode waitMode;
  CUcontext context = nullptr;
  std::atomic<bool> prints{false}; // some module calls printf
  std::atomic<bool> isKnownReset{false};
  /// The streams that have launched a kernel.
  std::atomic<unsigned> launchingStreams{0};
  EventPool events{waitMode};
  ThreadStacks stacks{context};

private:
  const bool primary;
  /// The primary context was current before this engine took it, and so stays current after.
  bool wasCurrent = false;
  std::mutex managedMutex;
  std::set<void *> managed;
  /// Tells this life of the context from a later one. Empty before CUDA 12.
  std::optional<unsigned long long> identity;
};

/// CUDA has no reference count for `what`, so only borrowing is possible.
void refuseToRetain(gpuctx_ownership ownership, const char *what);

} // namespace gpucontext::cuda
