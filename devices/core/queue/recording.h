#pragma once

#include "core/context.h"
#include "core/queue/command.h"

#include <deque>
#include <map>

struct gpuctx_recording final : gpucontext::Counted {
  explicit gpuctx_recording(gpuctx_context &context);

  void add(gpucontext::Effect effect, gpucontext::FunctionRef<void(gpucontext::Command &)> save);
  void hold(gpuctx_buffer &buffer);
  /// Ends the recording, and turns each run of device work into a graph where there are graphs.
  void seal();
  void replay(gpucontext::Stream &stream) const;

  const gpucontext::Ref<gpuctx_context> context;
  gpucontext::Effect effect = gpucontext::Effect::Native; // of a replay

private:
  struct Run {
    size_t begin, end; // in `commands`
    std::unique_ptr<gpucontext::Graph> graph;
  };

  ~gpuctx_recording() override;
  void runPlainly(const Run &run, gpucontext::Stream &stream) const;

  std::map<gpuctx_buffer *, gpucontext::Ref<gpuctx_buffer>> buffers;
  std::deque<gpucontext::Command> commands;
  std::vector<Run> runs;
};
