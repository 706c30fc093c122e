#pragma once

#include "device/queue.h"

#include <span>

namespace offramp {

/// One kernel launch. Every compiler's interface decodes into this.
struct KernelLaunch {
  gpuctx_kernel *kernel = nullptr;
  const Label *label = nullptr;  // the kernel's name and line
  gpuctx_launch_config config{}; // the block is (vector, workers, 1) and the grid the gangs
  std::span<const gpuctx_argument> arguments;
  // For the profile's advice.
  bool serialLoop = false;        // it holds a loop that could not be run in parallel
  uint64_t fillingThreads = 0;    // that the device runs at once; 0 if unknown
  bool outlivesConstruct = false; // although its queue is synchronous
};

/// Queues the launch. The caller ends its construct with Queue::finishIfSynchronous().
OFFRAMP_SHARED void launch(Queue &queue, const KernelLaunch &launch);

/// Kernels for `multicore` and `emulated` are made from this function. Its first parameter is an
/// offramp_cpu_kernel, which gets the others and for which acc_on_device answers.
OFFRAMP_SHARED gpuctx_host_function *cpuTrampoline(acc_device_t type);

/// The type of device whose code the calling thread is running.
acc_device_t executingDeviceType();

} // namespace offramp
