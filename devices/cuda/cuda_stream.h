#pragma once

#include "cuda/launch_run.h"

namespace gpucontext::cuda {

class CudaStream final : public Stream {
public:
  enum class Purpose : uint8_t { Work, Capture };

  CudaStream(CudaEngine &engine, uint32_t queueFlags, Purpose purpose);
  CudaStream(CudaEngine &engine, CUstream adopted);
  ~CudaStream() override;

  void launch(const CheckedLaunch &launch) override;
  void copy(Direction direction, Address to, Address from, uint64_t size) override;
  void copyBox(Direction direction, Address to, Address from, const gpuctx_box &box) override;
  void copyFromPeer(Address to, Engine &peer, Address from, uint64_t size) override;
  void fill(Address to, uint64_t pattern, uint32_t patternSize, uint64_t size) override;
  void prefetch(Range range, Direction direction) override;
  std::unique_ptr<Signal> signal() override;
  void await(Signal &signal) override;
  void startHeld() override { run.release(handle); }
  bool reached(uint64_t) override { return idle(); }
  void finish() override;
  void *native(gpuctx_ownership ownership) override;

  CudaEngine &engine;
  CUstream handle = nullptr;

private:
  bool idle();
  template <class Call> CUresult inContext(const Call &call) const;

  LaunchRun run{engine};
  bool owned = true;
  bool isCapturing = false;
  bool mayHold = false;
  bool launchesAhead = false;
  bool hasLaunched = false;
};

} // namespace gpucontext::cuda
