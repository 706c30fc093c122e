#include "core/program/build_log.h"
#include "core/support/shared_library.h"
#include "cuda/cuda_module.h"

#include <iomanip>
#include <nvrtc.h>
#include <sstream>

namespace gpucontext::cuda {
namespace {

#define GPUCONTEXT_NVRTC_FUNCTIONS(X)                                                              \
  X(nvrtcVersion)                                                                                  \
  X(nvrtcGetErrorString)                                                                           \
  X(nvrtcCreateProgram)                                                                            \
  X(nvrtcDestroyProgram)                                                                           \
  X(nvrtcCompileProgram)                                                                           \
  X(nvrtcGetProgramLogSize)                                                                        \
  X(nvrtcGetProgramLog)                                                                            \
  X(nvrtcGetCUBINSize)                                                                             \
  X(nvrtcGetCUBIN)

struct Nvrtc {
  Nvrtc() {
    const SharedLibrary library({cu.version >= 13000 ? "libnvrtc.so.13" : "libnvrtc.so.12",
                                 "libnvrtc.so.12", "libnvrtc.so"},
                                "CUDA C needs NVRTC, from the CUDA toolkit's cuda-nvrtc package");
    GPUCONTEXT_NVRTC_FUNCTIONS(GPUCONTEXT_BIND_FUNCTION)
  }
  void check(nvrtcResult result) const {
    if (result != NVRTC_SUCCESS)
      fail(GPUCTX_ERROR_DRIVER, "NVRTC failed: %s", nvrtcGetErrorString(result));
  }
  GPUCONTEXT_NVRTC_FUNCTIONS(GPUCONTEXT_DECLARE_FUNCTION)
};

} // namespace

std::string nvrtcVersionText() {
  const Nvrtc &api = loaded<Nvrtc>();
  int major = 0, minor = 0;
  api.check(api.nvrtcVersion(&major, &minor));
  return format("%d.%d", major, minor);
}

std::string compileCudaC(const Source &source, uint32_t computeCapability) {
  const Nvrtc &api = loaded<Nvrtc>();
  std::vector<std::string> words = {format("--gpu-architecture=sm_%u", computeCapability)};
  std::istringstream given(source.options);
  for (std::string word; given >> std::quoted(word);) {
    if (word.starts_with("--gpu-architecture=") || word.starts_with("-arch="))
      words[0] = word;
    else
      words.push_back(word);
  }
  std::vector<const char *> options;
  options.reserve(words.size());
  for (const std::string &word : words) options.push_back(word.c_str());

  nvrtcProgram program = nullptr;
  api.check(api.nvrtcCreateProgram(&program, std::string(source.code).c_str(), "program.cu", 0,
                                   nullptr, nullptr));
  const std::unique_ptr<nvrtcProgram, decltype(api.nvrtcDestroyProgram)> owner(
      &program, api.nvrtcDestroyProgram);
  const auto fetch = [&](auto getSize, auto get) {
    size_t size = 0;
    api.check(getSize(program, &size));
    std::string result(size, '\0');
    api.check(get(program, result.data()));
    return result;
  };
  if (api.nvrtcCompileProgram(program, static_cast<int>(options.size()), options.data()) !=
      NVRTC_SUCCESS)
    failBuild(fetch(api.nvrtcGetProgramLogSize, api.nvrtcGetProgramLog), source.code);
  return fetch(api.nvrtcGetCUBINSize, api.nvrtcGetCUBIN);
}

} // namespace gpucontext::cuda
