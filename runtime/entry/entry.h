#pragma once

#include "base/abi_version.h"
#include "device/process_life.h"
#include "device/thread_state.h"

#include <utility>

namespace offramp {

/// The C boundary. Runs `work(ThreadState &)` on behalf of `origin`; any failure ends the program.
template <class Work> inline decltype(auto) enterRuntime(const Origin &origin, Work &&work) {
  struct Current {
    ThreadState &thread;
    const Origin *outer;
    ~Current() { thread.origin = outer; }
  };
  try {
    ThreadState &thread = thisThread();
    Current current{thread, std::exchange(thread.origin, &origin)};
    return work(thread);
  } catch (const std::exception &error) {
    stopProgram(error, origin);
  }
}

/// The origin of a directive.
inline Origin originOf(const offramp_site &site) {
  static constexpr std::array constructs = {
      acc_construct_parallel, acc_construct_serial,     acc_construct_kernels,
      acc_construct_data,     acc_construct_enter_data, acc_construct_exit_data,
      acc_construct_update,   acc_construct_host_data,  acc_construct_declare,
      acc_construct_wait,     acc_construct_init,       acc_construct_shutdown,
      acc_construct_set};
  if (!knowsAbiVersion(site.abi_version) || site.construct >= constructs.size()) [[unlikely]]
    stopProgram(unknownAbiVersion("this code", site.abi_version),
                {nullptr, acc_construct_runtime_api, "a directive"});
  return {&site.source, constructs[site.construct]};
}

} // namespace offramp
