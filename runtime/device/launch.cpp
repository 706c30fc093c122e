#include "device/launch.h"

#include "base/settings.h"
#include "device/context.h"
#include "device/emulated_gang.h"
#include "device/events.h"

#include <cstring>

namespace offramp {
namespace {

__thread acc_device_t executing __attribute__((tls_model("initial-exec"))) = acc_device_host;

template <acc_device_t type>
void runOnCpu(const void *parameters, const uint64_t gang[3], const uint64_t gangs[3]) {
  const auto *words = static_cast<const uint64_t *>(parameters);
  std::optional<EmulatedGang> watched;
  if constexpr (type == acc_device_emulated) {
    watched.emplace(*static_cast<Context *>(pointerTo(words[0])),
                    *static_cast<const Label *>(pointerTo(words[1])), __builtin_frame_address(0));
    words += 2;
  }
  executing = type;
  reinterpret_cast<offramp_cpu_kernel *>(pointerTo(words[0]))(words + 1, gang, gangs);
  executing = acc_device_host;
}

/// Gangs that happen to run in order hide a dependence between them from OFFRAMP_CHECK=compare.
template <acc_device_t type>
void runBackwards(const void *parameters, const uint64_t gang[3], const uint64_t gangs[3]) {
  const uint64_t mirrored[3] = {gangs[0] - 1 - gang[0], gangs[1] - 1 - gang[1],
                                gangs[2] - 1 - gang[2]};
  runOnCpu<type>(parameters, mirrored, gangs);
}

template <acc_device_t type> gpuctx_host_function *trampoline() {
  return settings().checks & CheckCompare ? runBackwards<type> : runOnCpu<type>;
}

} // namespace

gpuctx_host_function *cpuTrampoline(acc_device_t type) {
  return type == acc_device_emulated ? trampoline<acc_device_emulated>()
                                     : trampoline<acc_device_multicore>();
}

acc_device_t executingDeviceType() { return executing; }

void launch(Queue &queue, const KernelLaunch &launch) {
  Context &context = queue.context;
  EventPair events(acc_ev_enqueue_launch_start, queue, launch);
  queue.noteLaunch(*launch.label);
  if ((launch.config.flags & GPUCTX_LAUNCH_LOADS_POINTERS) && !queue.synchronous() &&
      !(context.indirectUsers.load(std::memory_order_relaxed) & queue.bit))
    context.indirectUsers |= queue.bit;
  std::span<const gpuctx_argument> arguments = launch.arguments;
  std::vector<gpuctx_argument> extended;
  if (context.info.backend == GPUCTX_EMULATED) {
    // For the EmulatedGang of runOnCpu.
    for (uintptr_t word : {addressOf(&context), addressOf(launch.label)})
      extended.push_back({GPUCTX_ARGUMENT_VALUE, sizeof word, word, 0});
    extended.insert(extended.end(), arguments.begin(), arguments.end());
    arguments = extended;
  }
  // On the CPU, a launch that blocks starts on this thread and needs no hand-off.
  gpuctx_status status = gpuctx_launch(
      queue.submit(), launch.kernel, &launch.config, arguments.data(),
      static_cast<uint32_t>(arguments.size()),
      context.hostKernels && !launch.outlivesConstruct ? queue.blockingIfSynchronous() : nullptr);
  if (status != GPUCTX_OK) [[unlikely]]
    failDevice(status, "launch kernel " + launch.label->name + " on " + context.device.name());
  events.end();
}

} // namespace offramp
