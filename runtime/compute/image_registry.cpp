#include "compute/image_registry.h"

#include "device/launch.h"
#include "device/process_life.h"

#include <algorithm>
#include <cstring>
#include <dlfcn.h>
#include <list>

namespace offramp {
namespace {

constexpr std::string_view hopperPrefix = "//@sm_90 ";

struct Program {
  ProgramHandle handle;
  bool selfOrdering = false;
};

/// What is loaded from one image. A CPU kernel may have no image, so those of one executable or
/// library share a record.
struct ImageRecord {
  offramp_image *image = nullptr;
  const void *object = nullptr; // its executable or library
  std::mutex mutex;             // held while building
  std::map<const Device *, Program> programs;
  std::list<std::pair<offramp_kernel *, LoadedKernel>> kernels;
};

struct Registry {
  std::mutex mutex;
  std::list<std::shared_ptr<ImageRecord>> records;
};

const void *objectHolding(const void *address) {
  Dl_info found;
  return dladdr(address, &found) ? found.dli_fbase : nullptr;
}

std::shared_ptr<ImageRecord> recordFor(offramp_kernel &kernel) {
  offramp_image *image = kernel.image;
  if (image && image->abi_version != OFFRAMP_ABI_VERSION)
    throw Error(acc_error_other,
                format("the image of kernel %s is for version %u of Offramp's ABI, "
                       "but the runtime knows only version %d",
                       kernel.name, image->abi_version, OFFRAMP_ABI_VERSION));
  const void *object = objectHolding(&kernel);
  Registry &registry = immortal<Registry>();
  std::lock_guard lock(registry.mutex);
  for (const std::shared_ptr<ImageRecord> &record : registry.records)
    if (record->image == image && record->object == object) return record;
  auto record = registry.records.emplace_back(std::make_shared<ImageRecord>());
  record->image = image;
  record->object = object;
  return record;
}

[[noreturn]] void failMissing(const Context &context, const offramp_kernel &kernel,
                              const char *why) {
  throw Error(acc_error_wrong_device_type, format("the kernel at line %u cannot run on %s: %s\n"
                                                  "ACC_DEVICE_TYPE selects another type of device",
                                                  kernel.line, context.device.name().c_str(), why));
}

/// Machine code runs on later devices of the same major version only.
bool cubinFits(const offramp_image &image, uint32_t capability) {
  return image.cubin && image.cubin_architecture / 10 == capability / 10 &&
         image.cubin_architecture <= capability;
}

/// NVIDIA's own OpenCL takes inline PTX, and with it the kernels use warps.
bool isNvidiasOpencl(const Context &context) {
  return context.info.backend == GPUCTX_OPENCL && context.info.compute_capability != 0 &&
         std::strstr(context.info.driver, "NVIDIA");
}

Program buildProgram(Context &context, const offramp_kernel &kernel) {
  const offramp_image &image = *kernel.image;
  Program program;
  gpuctx_program *built = nullptr;
  auto build = [&](gpuctx_format form, const void *code, size_t size) {
    return gpuctx_program_create(context.handle(), form, code, size,
                                 isNvidiasOpencl(context) ? "-DOFFRAMP_NVIDIA" : nullptr, &built);
  };
  gpuctx_status status = GPUCTX_OK;
  uint32_t capability = context.info.compute_capability;
  const char *text = context.info.backend == GPUCTX_OPENCL ? image.opencl : image.ptx;
  if (context.info.backend == GPUCTX_OPENCL) {
    if (!text) failMissing(context, kernel, "it was compiled without OpenCL C");
    status = build(GPUCTX_OPENCL_C, text, 0);
  } else if (cubinFits(image, capability)) {
    status = build(GPUCTX_BINARY, image.cubin, image.cubin_size);
    program.selfOrdering = image.cubin_architecture >= 90;
  } else if (!text) {
    failMissing(context, kernel, "it was compiled without PTX");
  } else if (capability >= 90 &&
             std::string_view(text).find(hopperPrefix) != std::string_view::npos) {
    status = build(GPUCTX_PTX, ptxForHopper(text).c_str(), 0);
    program.selfOrdering = true;
  } else {
    status = build(GPUCTX_PTX, text, 0);
  }
  if (status != GPUCTX_OK) failDevice(status, "build the kernels for " + context.device.name());
  program.handle.reset(built);
  // A driver's default stack suits only code whose frames it can add up.
  if (context.info.backend == GPUCTX_CUDA && text && std::strstr(text, "// offramp: recursive"))
    check(gpuctx_context_reserve_stack(context.handle(), 16384), "reserve a stack for recursion");
  return program;
}

bool cpuHasLevel3() {
#ifdef __x86_64__
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
         __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
#else
  return false;
#endif
}

void loadForCpu(Context &context, const offramp_kernel &kernel, LoadedKernel &loaded) {
  loaded.cpu = kernel.cpu_v3 && cpuHasLevel3() ? kernel.cpu_v3 : kernel.cpu;
  if (!loaded.cpu) failMissing(context, kernel, "it was compiled without CPU code");
  gpuctx_kernel *handle = nullptr;
  check(gpuctx_kernel_from_function(context.handle(), cpuTrampoline(context.device.kind.type),
                                    kernel.name, &handle),
        "load a kernel");
  loaded.handle.reset(handle);
  loaded.traits.emulated = context.info.backend == GPUCTX_EMULATED;
}

void loadFromImage(Context &context, const offramp_kernel &kernel, ImageRecord &record,
                   LoadedKernel &loaded) {
  bool cuda = context.info.backend == GPUCTX_CUDA;
  if (const char *limit = cuda ? kernel.ptx_limit : kernel.opencl_limit)
    failMissing(context, kernel, limit);
  if (!kernel.image) failMissing(context, kernel, "it was compiled for the CPU only");
  if ((kernel.flags & OFFRAMP_KERNEL_LOADS_POINTERS) &&
      !(context.info.flags & GPUCTX_DEVICE_REAL_ADDRESSES))
    failMissing(context, kernel,
                "it follows pointers, and the device has no shared virtual memory");
  Program &program = record.programs[&context.device];
  if (!program.handle) program = buildProgram(context, kernel);
  gpuctx_kernel *handle = nullptr;
  gpuctx_status status = gpuctx_kernel_create(program.handle.get(), kernel.name, &handle);
  // The OpenCL C leaves out a kernel whose extensions the device does not have.
  if (status == GPUCTX_ERROR_NOT_FOUND && !cuda)
    failMissing(context, kernel, "the device lacks double precision or 64-bit atomics");
  check(status, "load a kernel");
  loaded.handle.reset(handle);

  loaded.launchesAhead = program.selfOrdering && (kernel.flags & OFFRAMP_KERNEL_SELF_ORDERING);

  ShapeTraits &traits = loaded.traits;
  traits.kind = context.info.flags & GPUCTX_DEVICE_GPU ? ShapeTraits::Kind::Gpu
                                                       : ShapeTraits::Kind::OpenclCpu;
  traits.warps = cuda || isNvidiasOpencl(context);
  traits.fixedBlock = (kernel.flags & OFFRAMP_KERNEL_FIXED_BLOCK) && !cuda && traits.warps;
  traits.maxThreads = std::clamp(gpuctx_kernel_describe(handle)->max_threads, 1U, 1024U);
  uint32_t blocks = 1;
  for (uint32_t k = 0; k < traits.residentBlocks.size(); ++k) {
    // A block takes up at least a warp, so the smaller sizes are all alike.
    if (uint32_t threads = 1U << k;
        threads <= traits.maxThreads && (k == 0 || threads > context.info.warp_size))
      check(gpuctx_kernel_resident_blocks(handle, threads, 0, &blocks), "size a kernel");
    traits.residentBlocks[k] = std::max(blocks, 1U);
  }
}

} // namespace

std::string ptxForHopper(std::string_view ptx) {
  std::string result;
  result.reserve(ptx.size());
  while (!ptx.empty()) {
    std::string_view line = ptx.substr(0, std::min(ptx.find('\n'), ptx.size() - 1) + 1);
    ptx.remove_prefix(line.size());
    if (line.starts_with(hopperPrefix)) line.remove_prefix(hopperPrefix.size());
    constexpr std::string_view target = ".target sm_";
    size_t digits = line.find_first_not_of("0123456789", target.size());
    if (line.starts_with(target) && digits == target.size() + 2) {
      result += ".target sm_90";
      line.remove_prefix(digits);
    }
    result += line;
  }
  return result;
}

const LoadedKernel &loadKernel(Context &context, offramp_kernel &kernel,
                               const offramp_source &region) {
  std::shared_ptr<ImageRecord> record = recordFor(kernel);
  std::lock_guard lock(record->mutex);
  std::atomic_ref first(kernel.runtime);
  auto *loaded = static_cast<LoadedKernel *>(first.load());
  while (loaded && loaded->device != &context.device) loaded = loaded->next;
  if (!loaded) {
    loaded = &record->kernels.emplace_back().second;
    record->kernels.back().first = &kernel;
    loaded->device = &context.device;
    loaded->next = static_cast<LoadedKernel *>(first.load());
    first.store(loaded);
  }
  if (loaded->contextSerial == context.serial) return *loaded;

  offramp_source source = region;
  if (kernel.line) source.line = kernel.line;
  loaded->label = &internLabel(kernel.name, {&source});
  loaded->traits.computeUnits = std::max(context.info.compute_units, 1U);
  std::copy_n(context.info.max_grid, 3, loaded->traits.maxGrid.begin());
  loaded->launchFlags = GPUCTX_LAUNCH_SPLIT_ADDRESSES;
  if (kernel.flags & OFFRAMP_KERNEL_LOADS_POINTERS)
    loaded->launchFlags |= GPUCTX_LAUNCH_LOADS_POINTERS;
  if (context.info.backend >= GPUCTX_MULTICORE)
    loadForCpu(context, kernel, *loaded);
  else
    loadFromImage(context, kernel, *record, *loaded);
  loaded->contextSerial = context.serial;
  return *loaded;
}

void unloadImages(const Device &device) {
  Registry &registry = immortal<Registry>();
  std::lock_guard lock(registry.mutex);
  for (const std::shared_ptr<ImageRecord> &record : registry.records) {
    std::lock_guard building(record->mutex);
    for (auto &[descriptor, loaded] : record->kernels)
      if (loaded.device == &device) {
        loaded.contextSerial = 0;
        loaded.handle.reset();
      }
    record->programs.erase(&device);
  }
}

void unregisterImage(offramp_image &image) {
  // At exit the code stays mapped, and later destructors or other threads may still launch it.
  if (!devicesUsable() || processExiting()) return;
  const void *object = objectHolding(&image);
  std::list<std::shared_ptr<ImageRecord>> ending;
  {
    Registry &registry = immortal<Registry>();
    std::lock_guard lock(registry.mutex);
    std::erase_if(registry.records, [&](const std::shared_ptr<ImageRecord> &record) {
      bool ends = record->image ? record->image == &image : record->object == object;
      if (ends) ending.push_back(record);
      return ends;
    });
  }
  if (ending.empty()) return;
  // Queued work may call into the code that is about to be unmapped.
  for (const std::shared_ptr<Context> &context : runningContexts()) context->finishAsyncQueues();
  for (const std::shared_ptr<ImageRecord> &record : ending)
    for (auto &[descriptor, loaded] : record->kernels) descriptor->runtime = nullptr;
}

} // namespace offramp
