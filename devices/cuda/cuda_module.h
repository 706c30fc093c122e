#pragma once

#include "cuda/cuda_engine.h"

#include <mutex>

namespace gpucontext::cuda {

class CudaFunction final : public Function {
public:
  CudaFunction(CudaEngine &engine, CUfunction handle);

  uint32_t residentBlocks(uint32_t threads, uint32_t localBytes) override;

  /// Gets ready for a launch. Calls the driver only for arguments unlike the last ones, of which
  /// `signature` is a hash, or for more shared memory than before.
  void prepare(std::span<const gpuctx_argument> arguments, uint64_t signature,
               uint32_t localBytes) {
    if (signature != checkedSignature.load(std::memory_order_relaxed)) check(arguments, signature);
    if (localBytes > allowedLocalBytes.load(std::memory_order_acquire)) allowLocal(localBytes);
  }

  const CUfunction handle;
  /// Unlike the handle, no later function has the same.
  const uint64_t serial = ++made;

private:
  void check(std::span<const gpuctx_argument> arguments, uint64_t signature);
  void allowLocal(uint32_t bytes);

  static inline std::atomic<uint64_t> made{0};
  CudaEngine &engine;
  std::mutex mutex;
  std::atomic<uint64_t> checkedSignature{0};
  std::atomic<uint32_t> allowedLocalBytes{0};
};

/// CUDA C, compiled by NVRTC to a cubin.
std::string compileCudaC(const Source &source, uint32_t computeCapability);
std::string nvrtcVersionText();

} // namespace gpucontext::cuda
