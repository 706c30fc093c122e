#include "core/queue/command.h"

#include "core/program/program.h"
#include "core/queue/event.h"

#include <cstring>

namespace gpucontext {

Command::Command() = default;
Command::~Command() = default;

void Command::setLaunch(gpuctx_kernel &launched, const CheckedLaunch &launch) {
  config = launch.config;
  arguments.assign(launch.arguments.begin(), launch.arguments.end());
  size_t total = 0;
  for (const gpuctx_argument &argument : arguments)
    if (argument.kind == GPUCTX_ARGUMENT_BYTES) total += argument.size;
  bytes.resize(total);
  std::byte *next = bytes.data();
  for (gpuctx_argument &argument : arguments) {
    if (argument.kind != GPUCTX_ARGUMENT_BYTES) continue;
    std::memcpy(next, pointerTo(argument.value), argument.size);
    argument.value = addressOf(next);
    next += argument.size;
  }
  kernel = Ref(launched);
}

void Command::run(Stream &stream) const {
  if (kernel)
    stream.launch({*kernel->function, config, arguments});
  else
    work(stream);
}

void Command::clear() {
  work = nullptr;
  waits.clear();
  done = {};
  kernel = {};
}

} // namespace gpucontext
