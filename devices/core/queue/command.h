#pragma once

#include "core/backend.h"
#include "core/support/counted.h"

#include <functional>

namespace gpucontext {

/// What giving a piece of work to a stream involves.
enum class Effect : uint8_t {
  Device,  // it returns at once, and a graph can hold it
  Native,  // it returns at once
  Blocking // it occupies the thread until the stream is idle
};

/// Work that was put aside, in a queue's backlog or a recording. Launches have fields of their own
/// so that a recycled command takes one with no allocation.
struct Command {
  Command();
  Command(const Command &) = delete;
  Command &operator=(const Command &) = delete;
  ~Command();

  void setLaunch(gpuctx_kernel &launched, const CheckedLaunch &launch);
  void run(Stream &stream) const;
  void clear();

  Effect effect = Effect::Device;
  std::function<void(Stream &)> work;
  std::vector<Ref<gpuctx_event>> waits;
  Ref<gpuctx_event> done;

private:
  Ref<gpuctx_kernel> kernel;
  gpuctx_launch_config config{};
  std::vector<gpuctx_argument> arguments;
  std::vector<std::byte> bytes;
};

} // namespace gpucontext
