// The multicore, emulated and host back ends. They differ only in their threads and traits.
#include "core/support/thread.h"
#include "host/host_stream.h"

#include <cstdlib>
#include <fstream>
#include <sys/mman.h>
#include <unistd.h>

namespace gpucontext {
namespace {

using namespace std::chrono_literals;

constexpr uint32_t emulatedDevices = 2, emulatedThreads = 4;
// Long enough to bridge the serial code between a program's loops.
constexpr auto teamPatience = 5ms;

[[noreturn]] void noNativeHandles() {
  fail(GPUCTX_ERROR_UNSUPPORTED, "the CPU back ends have no native handles");
}

class HostEngine final : public Engine {
public:
  HostEngine(gpuctx_backend backend, uint32_t threads)
      : team(threads, backend == GPUCTX_EMULATED ? 100us : teamPatience) {
    traits.runsOnHost = true;
    traits.synchronous = backend == GPUCTX_HOST;
    traits.exposesMistakes = backend == GPUCTX_EMULATED;
    traits.takesAnyAddress = backend != GPUCTX_EMULATED;
  }

  std::unique_ptr<Stream> createStream(uint32_t flags) override {
    return std::make_unique<HostStream>(team, flags);
  }
  std::unique_ptr<Stream> adoptStream(void *) override { noNativeHandles(); }

  Address allocate(uint64_t size) override {
    void *memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return memory == MAP_FAILED ? 0 : addressOf(memory);
  }
  void free(Range range) noexcept override { munmap(pointerTo(range.base), range.size); }
  Range wrap(void *native, uint64_t size) override {
    if (size == 0) fail(GPUCTX_ERROR_INVALID, "host memory can be wrapped only with its size");
    return {addressOf(native), size};
  }

  void *allocatePinned(size_t size) override {
    void *memory = nullptr;
    if (posix_memalign(&memory, 256, size) != 0) throw std::bad_alloc();
    return memory;
  }
  void freePinned(void *host) noexcept override { std::free(host); }
  std::optional<CoherentMemory> allocateCoherent(size_t size) override {
    void *memory = allocatePinned(size);
    return CoherentMemory{memory, addressOf(memory)};
  }

  std::unique_ptr<Module> build(const Source &) override {
    fail(GPUCTX_ERROR_UNSUPPORTED,
         "the CPU back ends build no programs; use gpuctx_kernel_from_function");
  }
  void *native(gpuctx_ownership) override { noNativeHandles(); }
  void *nativeMemory(Address, gpuctx_ownership, uint64_t &) override { noNativeHandles(); }

  ThreadTeam team;
};

struct HostDevice final : gpuctx_device {
  std::unique_ptr<Engine> open(const EngineOptions &options) override {
    if (options.adopted) noNativeHandles();
    return std::make_unique<HostEngine>(info.backend, options.threads);
  }
};

std::string processorField(std::string_view field, const char *otherwise) {
  std::ifstream description("/proc/cpuinfo");
  for (std::string line; std::getline(description, line) && !line.empty();)
    if (const size_t colon = line.find(": "); line.starts_with(field) && colon != std::string::npos)
      return line.substr(colon + 2);
  return otherwise;
}

std::unique_ptr<HostDevice> describeProcessor(std::string id, uint32_t threads, uint32_t flags) {
  auto device = std::make_unique<HostDevice>();
  device->id = std::move(id);
  device->name = processorField("model name", "CPU");
  device->vendor = processorField("vendor_id", "unknown");
  device->driver = "gpucontext " GPUCONTEXT_VERSION;
  gpuctx_device_info &info = device->info;
  info.flags =
      flags | GPUCTX_DEVICE_REAL_ADDRESSES | GPUCTX_DEVICE_DOUBLE | GPUCTX_DEVICE_HOST_KERNELS;
  info.compute_units = std::min(threads, ThreadTeam::maxSize);
  info.warp_size = info.max_threads = info.max_threads_per_unit = 1;
  std::ranges::fill(info.max_block, 1);
  std::ranges::fill(info.max_grid, INT64_MAX);
  info.max_argument_bytes = HostStream::maxArgumentBytes;
  info.memory_bytes = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  info.max_allocation_bytes = info.memory_bytes;
  return device;
}

} // namespace

DeviceList findHostDevices(gpuctx_backend backend) {
  DeviceList devices;
  if (backend == GPUCTX_MULTICORE)
    devices.push_back(describeProcessor("multicore", usableCores(), GPUCTX_DEVICE_SHARED_MEMORY));
  if (backend == GPUCTX_HOST)
    devices.push_back(describeProcessor("host", 1, GPUCTX_DEVICE_SHARED_MEMORY));
  for (uint32_t index = 0; backend == GPUCTX_EMULATED && index < emulatedDevices; ++index) {
    devices.push_back(describeProcessor(format("emulated%u", index),
                                        std::min(usableCores(), emulatedThreads), 0));
    devices.back()->name = format("Emulated device %u", index);
  }
  return devices;
}

std::unique_ptr<Function> makeHostFunction(Engine &engine, gpuctx_host_function *function) {
  return std::make_unique<HostFunction>(function, static_cast<HostEngine &>(engine).team.size());
}

} // namespace gpucontext
