#include "compute/code_objects.h"
#include "compute/region.h"

#include "compute/image_registry.h"
#include "data/data_errors.h"
#include "device/launch.h"

#include <algorithm>
#include <bit>
#include <cinttypes>

namespace offramp {
namespace {

/// Scratch beyond this goes back to the pool after its region, where others can use it.
constexpr uint64_t largestKeptScratch = uint64_t{32} << 20;

gpuctx_status grow(Queue &queue, WorkArea &area, uint64_t size) {
  queue.releaseWorkArea(area);
  if (size <= largestKeptScratch) size = std::bit_ceil(std::max<uint64_t>(size, 4096));
  gpuctx_address address = 0;
  gpuctx_status status = gpuctx_allocate(queue.context.handle(), queue.handle(), size, &address);
  if (status == GPUCTX_OK) area = {address, size};
  return status;
}

bool takesScratch(const offramp_kernel &kernel) {
  for (uint32_t i = 0; i < kernel.parameter_count; ++i)
    if (kernel.parameters[i].kind == OFFRAMP_PARAMETER_SCRATCH) return true;
  return false;
}

/// Chooses a shape whose scratch the queue has. When memory is short, fewer gangs do the work.
LaunchShape shapeWithScratch(Queue &queue, const offramp_kernel &kernel,
                             const offramp_variant_request &request, const LoadedKernel &loaded) {
  uint64_t budget = std::min(queue.context.info.memory_bytes / 4, uint64_t{4} << 30);
  for (uint64_t failed = UINT64_MAX;;) {
    LaunchShape shape = chooseShape(kernel, request, loaded.traits, budget);
    if (shape.scratchBytes <= queue.scratch.size || !takesScratch(kernel)) [[likely]]
      return shape;
    gpuctx_status status = shape.scratchBytes < failed
                               ? grow(queue, queue.scratch, shape.scratchBytes)
                               : GPUCTX_ERROR_OUT_OF_MEMORY;
    if (status == GPUCTX_OK) {
      check(gpuctx_fill(queue.submit(), gpuctx_at(queue.scratch.address), 0, 4,
                        OFFRAMP_SCRATCH_HEADER, nullptr),
            "zero a kernel's scratch");
      return shape;
    }
    if (status != GPUCTX_ERROR_OUT_OF_MEMORY || shape.scratchBytes >= failed)
      failAllocation(queue.context, status, shape.scratchBytes,
                     format("the private and reduction copies of %" PRIu64 " gangs",
                            shape.gangs[0] * shape.gangs[1] * shape.gangs[2]));
    failed = shape.scratchBytes;
    budget = failed / 2;
  }
}

void checkGrid(const Context &context, const LaunchShape &shape) {
  for (size_t d = 0; d < 3; ++d)
    if (shape.gangs[d] > context.info.max_grid[d]) [[unlikely]]
      throw Error(acc_error_invalid_argument,
                  format("num_gangs is %" PRIu64 " in dimension %zu, but %s takes at most %" PRIu64,
                         shape.gangs[d], d + 1, context.device.name().c_str(),
                         context.info.max_grid[d]));
}

gpuctx_argument word(uint64_t value) { return {GPUCTX_ARGUMENT_VALUE, sizeof value, value, 0}; }
gpuctx_argument address(gpuctx_address anchor, gpuctx_address value) {
  return {GPUCTX_ARGUMENT_ADDRESS, 0, anchor, static_cast<int64_t>(value - anchor)};
}
gpuctx_argument address(gpuctx_address value) { return address(value, value); }
/// OpenCL takes no local array of 0 bytes.
gpuctx_argument shared(uint64_t bytes) {
  return {GPUCTX_ARGUMENT_LOCAL, std::max(static_cast<uint32_t>(bytes), 1U), 0, 0};
}

/// Each launch of a region gets a word of its own, as an earlier kernel's says nothing of a later.
uint32_t *takeDoneWord(Region &region, const LaunchShape &shape) {
  Mail &mail = region.queue->slot.mail();
  if (!region.mayPoll || region.dropsWait || !shape.worthPolling ||
      region.doneWords == mail.done.size())
    return nullptr;
  uint32_t *done = &mail.done[region.doneWords++];
  std::atomic_ref(*done).store(0, std::memory_order_relaxed);
  return done;
}

bool hasSharedMemoryFor(const offramp_variant_request &request, const LoadedKernel &loaded) {
  return request.shared_bytes == 0 || loaded.cpu ||
         request.shared_bytes <= loaded.traits.sharedLimit - loaded.traits.staticSharedBytes;
}

[[noreturn]] void failToRun(const Context &context, const offramp_kernel &kernel,
                            const offramp_variant_request &request, const LoadedKernel &loaded) {
  std::string why = loaded.obstacle;
  if (why.empty())
    why =
        format("it asks for %s of shared memory, and the device has %s left for it",
               describeBytes(request.shared_bytes).c_str(),
               describeBytes(loaded.traits.sharedLimit - loaded.traits.staticSharedBytes).c_str());
  throw Error(acc_error_wrong_device_type,
              format("the kernel at line %u cannot run on %s: %s\n"
                     "ACC_DEVICE_TYPE selects another type of device",
                     kernel.line, context.device.name().c_str(), why.c_str()));
}

/// The threads that the device runs at once, or 0 if that is not known.
uint64_t fillingThreads(const LoadedKernel &loaded) {
  const ShapeTraits &traits = loaded.traits;
  const uint64_t threads = traits.fixedVector != 0 ? traits.fixedVector * traits.fixedWorkers : 128;
  return loaded.cpu ? 0 : traits.residentBlocks[7] * threads;
}

} // namespace

bool launchKernel(Region &region, offramp_kernel &kernel, const offramp_variant &variant,
                  const offramp_variant_request &request) {
  Queue &queue = *region.queue;
  const LoadedKernel &loaded = kernelFor(queue.context, kernel, variant, region.site->site.source);
  if (!loaded.obstacle.empty() || !hasSharedMemoryFor(request, loaded)) [[unlikely]] {
    if (variant.flags & OFFRAMP_VARIANT_OPTIONAL) return false;
    failToRun(queue.context, kernel, request, loaded);
  }
  LaunchShape shape = shapeWithScratch(queue, kernel, request, loaded);
  if ((variant.flags & OFFRAMP_VARIANT_NEEDS_ALL_GANGS) &&
      shape.gangs[0] != request.wanted_gangs[0])
    return false;
  checkGrid(queue.context, shape);

  if (kernel.flags & OFFRAMP_KERNEL_LOADS_POINTERS) region.dropsWait = false;
  if (region.parameters.size() <= kernel.parameter_count)
    region.parameters.resize(kernel.parameter_count + 1);
  gpuctx_argument *next = region.parameters.data();
  if (loaded.cpu) *next++ = word(reinterpret_cast<uintptr_t>(loaded.cpu));
  uint32_t *done = nullptr;
  bool reports = false;
  for (auto [kind, index] : std::span(kernel.parameters, kernel.parameter_count)) {
    switch (kind) {
    case OFFRAMP_PARAMETER_WORD: *next++ = word(region.words[index]); break;
    case OFFRAMP_PARAMETER_ARGUMENT:
      *next++ = address(region.bindings[index].anchor, region.words[region.bindings[index].word]);
      break;
    case OFFRAMP_PARAMETER_EXTRA: *next++ = word(request.launch.extra[index]); break;
    case OFFRAMP_PARAMETER_STRIP: *next++ = word(shape.strip); break;
    case OFFRAMP_PARAMETER_SCRATCH: *next++ = address(queue.scratch.address); break;
    case OFFRAMP_PARAMETER_CARRY: *next++ = address(queue.carry.address); break;
    case OFFRAMP_PARAMETER_STATUS:
      reports = true;
      *next++ = address(queue.slot.deviceAddress(&queue.slot.mail().status));
      break;
    case OFFRAMP_PARAMETER_DONE:
      done = takeDoneWord(region, shape);
      *next++ = address(done ? queue.slot.deviceAddress(done) : 0);
      break;
    case OFFRAMP_PARAMETER_SHARED:
      *next++ = loaded.cpu ? word(0) : shared(request.shared_bytes);
      break;
    default:
      throw Error(acc_error_other,
                  format("kernel %s has a parameter of unknown kind %u", kernel.name, kind));
    }
  }

  KernelLaunch described{loaded.handle.get(),
                         loaded.label,
                         {{shape.gangs[0], shape.gangs[1], shape.gangs[2]},
                          {shape.vector, shape.workers, 1},
                          loaded.launchFlags,
                          {}},
                         {region.parameters.data(), next},
                         (kernel.flags & OFFRAMP_KERNEL_SERIAL_LOOP) != 0,
                         fillingThreads(loaded)};
  // A failed assertion stops the program at its own construct.
  if (reports) region.dropsWait = false;
  described.outlivesConstruct = region.dropsWait;
  if (region.mayHold && queue.joinRun()) described.config.flags |= GPUCTX_LAUNCH_MAY_HOLD;
  if (loaded.launchesAhead && (!queue.synchronous() || region.dropsWait))
    described.config.flags |= GPUCTX_LAUNCH_AHEAD;
  launch(queue, described);
  if ((described.config.flags & GPUCTX_LAUNCH_MAY_HOLD) && !queue.synchronous()) queue.noteHeld();
  if (loaded.borrowsStack && settings().memoryLimit != 0 && !queue.recording) [[unlikely]]
    check(gpuctx_context_return_stack(queue.context.handle()), "free the stack of a recursion");
  if (reports) queue.expectMail(sizeof(offramp_status));
  if (queue.synchronous()) queue.finishOn(done);
  return true;
}

uint64_t fetchWord(Region &region, uint64_t offset) {
  Queue &queue = *region.queue;
  if (queue.recording)
    throw Error(acc_error_invalid_async,
                "this region cannot be recorded: the host must read a result between its kernels");
  uint64_t value = 0;
  check(gpuctx_read(queue.handle(), &value, gpuctx_at(queue.carry.address + offset), sizeof value,
                    &blockingOrder),
        "read a result between two kernels");
  // A kernel that has failed may never produce the value that ends the host's loop.
  if (queue.slot.hasFailure()) queue.finish();
  return value;
}

void reserveCarry(Region &region, uint64_t size) {
  Queue &queue = *region.queue;
  if (size > queue.carry.size)
    if (gpuctx_status status = grow(queue, queue.carry, size); status != GPUCTX_OK)
      failAllocation(queue.context, status, size, "the variables that the region's kernels share");
}

bool isOutOfHostsSight(const Region &region) {
  Context &context = region.queue->context;
  const auto isOwnBlock = [&](gpuctx_address address) {
    std::lock_guard lock(context.userBlockMutex);
    auto block = context.userBlocks.upper_bound(address);
    if (block == context.userBlocks.begin()) return false;
    --block;
    return !block->second.wrapped && address - block->first < block->second.size;
  };
  return std::ranges::all_of(region.bindings, [&](const Binding &binding) {
    if (!binding.isAddress() || !binding.isUsed() || binding.host == 0) return true;
    const Mapping *mapping =
        binding.action == OFFRAMP_NO_ITEM ? nullptr : region.actions[binding.action].mapping;
    // The host can follow an emulated device's addresses, once it has them.
    if (!mapping) return !context.hostKernels && binding.result < 0 && isOwnBlock(binding.host);
    return !mapping->borrowed && !(context.hostKernels && mapping->exposed);
  });
}

void driveKernels(Region &region) {
  Queue &queue = *region.queue;
  std::unique_lock turn(queue.launchMutex, std::defer_lock);
  if (!queue.synchronous()) turn.lock();
  reserveCarry(region, region.code->carry_bytes);
  region.doneWords = 0;
  region.target = targetOf(queue.context.info);
  region.compute_units = std::max(queue.context.info.compute_units, 1U);
  region.code->drive(&region);
  if (queue.scratch.size > largestKeptScratch) queue.releaseWorkArea(queue.scratch);
}

} // namespace offramp
