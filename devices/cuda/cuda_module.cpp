#include "cuda/cuda_module.h"

#include "core/program/build_log.h"
#include "core/support/thread.h"

#include <array>
#include <cstring>
#include <elf.h>

namespace gpucontext::cuda {
namespace {

constexpr std::string_view elfMagic = ELFMAG, fatMagic = "\x50\xed\x55\xba";

// The driver is given no size, so it would read past the end of a truncated binary.
void checkWhole(std::string_view binary) {
  uint64_t needed = UINT64_MAX;
  if (Elf64_Ehdr header; binary.starts_with(elfMagic) && binary.size() >= sizeof header) {
    std::memcpy(&header, binary.data(), sizeof header);
    needed = std::max(header.e_shoff + uint64_t{header.e_shnum} * header.e_shentsize,
                      header.e_phoff + uint64_t{header.e_phnum} * header.e_phentsize);
  } else if (std::array<uint64_t, 2> words;
             binary.starts_with(fatMagic) && binary.size() >= sizeof words) {
    std::memcpy(&words, binary.data(), sizeof words);
    needed = (words[0] >> 48) + words[1]; // the sizes of the header and of the contents
  }
  if (needed > binary.size())
    fail(GPUCTX_ERROR_BUILD, "the binary is not a whole cubin or fat binary");
}

// Through the linker, because cuModuleLoadData would not hand the machine code back.
std::string assemble(std::string_view ptx) {
  std::string log(16 * kiB, '\0');
  // CU_JIT_SPLIT_COMPILE, which shares the kernels out among threads. CUDA 13 brought it.
  constexpr auto splitCompile = static_cast<CUjit_option>(34);
  constexpr uint32_t mostThreads = 16;
  std::array options = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, splitCompile};
  std::array<void *, options.size()> values = {log.data(), pointerTo(log.size()),
                                               pointerTo(std::min(usableCores(), mostThreads))};
  CUlinkState state = nullptr;
  cu.linkCreate(cu.version >= 13000 ? 3U : 2U, options.data(), values.data(), &state);
  const std::unique_ptr<CUlinkState_st, decltype(cu.linkDestroy.function)> owner(
      state, cu.linkDestroy.function);

  std::string texts(ptx);
  const char *text = "";
  void *cubin = nullptr;
  size_t size = 0;
  try {
    for (size_t at = 0; at < texts.size(); at += std::strlen(text) + 1) {
      text = &texts[at];
      cu.linkAddData(state, CU_JIT_INPUT_PTX, &texts[at], std::strlen(text) + 1, "program", 0U,
                     nullptr, nullptr);
    }
    text = "";
    cu.linkComplete(state, &cubin, &size);
  } catch (const Error &error) {
    if (log[0] == '\0' && error.status != GPUCTX_ERROR_BUILD) throw;
    failBuild(log[0] == '\0' ? error.what() : log.c_str(), text);
  }
  return {static_cast<const char *>(cubin), size};
}

class CudaModule final : public Module {
public:
  CudaModule(CudaEngine &engine, std::string machineCode)
      : engine(engine), code(std::move(machineCode)) {
    // A fat binary may be compressed, so it may print for all we can see.
    if (!code.starts_with(elfMagic) || code.find("vprintf") != std::string::npos)
      engine.prints = true;
    cu.moduleLoadData(&handle, code.data());
  }
  ~CudaModule() override {
    engine.cleanUp([&] {
      cu.ctxSynchronize.unchecked();
      cu.moduleUnload.unchecked(handle);
    });
  }

  std::unique_ptr<Function> function(const std::string &name) override {
    const Scope scope(engine.context);
    if (engine.launchingStreams > 1 && !isLoadedWhole.exchange(true)) loadAllFunctions();
    CUfunction found = nullptr;
    const CUresult result = cu.moduleGetFunction.unchecked(&found, handle, name.c_str());
    if (result == CUDA_ERROR_NOT_FOUND) return nullptr;
    cu.moduleGetFunction.check(result);
    return std::make_unique<CudaFunction>(engine, found);
  }
  std::string binary() override { return code; }
  Range global(const char *name) override {
    const Scope scope(engine.context);
    CUdeviceptr address = 0;
    size_t size = 0;
    const CUresult result = cu.moduleGetGlobal.unchecked(&address, &size, handle, name);
    if (result == CUDA_ERROR_NOT_FOUND)
      fail(GPUCTX_ERROR_NOT_FOUND, "the program has no variable '%s'", name);
    cu.moduleGetGlobal.check(result);
    return {address, size};
  }

private:
  /// The driver loads a function at its first use, and waits for all streams to do so. That would
  /// keep streams from overlapping for as long as they start new kernels.
  void loadAllFunctions() {
    if (!cu.funcLoad.function) return;
    unsigned count = 0;
    cu.moduleGetFunctionCount(&count, handle);
    std::vector<CUfunction> functions(count);
    if (count != 0) cu.moduleEnumerateFunctions(functions.data(), count, handle);
    // One that cannot be loaded says so if it is used.
    for (CUfunction each : functions) cu.funcLoad.unchecked(each);
  }

  CudaEngine &engine;
  std::string code;
  std::atomic<bool> isLoadedWhole{false};
  CUmodule handle = nullptr;
};

} // namespace

CudaFunction::CudaFunction(CudaEngine &engine, CUfunction handle) : handle(handle), engine(engine) {
  const auto attribute = [&](CUfunction_attribute which) {
    int value = 0;
    cu.funcGetAttribute(&value, which, handle);
    return static_cast<uint32_t>(value);
  };
  info.max_threads = attribute(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
  info.registers = attribute(CU_FUNC_ATTRIBUTE_NUM_REGS);
  info.local_memory_bytes = attribute(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
  info.private_memory_bytes = attribute(CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES);
  allowedLocalBytes = attribute(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES);
}

uint32_t CudaFunction::residentBlocks(uint32_t threads, uint32_t localBytes) {
  allowLocal(localBytes);
  const Scope scope(engine.context);
  int blocks = 0;
  cu.occupancy(&blocks, handle, static_cast<int>(threads), size_t{localBytes});
  return blocks * engine.info.compute_units;
}

void CudaFunction::allowLocal(uint32_t bytes) {
  const std::lock_guard lock(mutex);
  if (bytes <= allowedLocalBytes) return;
  const Scope scope(engine.context);
  cu.funcSetAttribute(handle, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                      static_cast<int>(bytes));
  allowedLocalBytes = bytes;
}

// This never asks past the last argument: tools such as compute-sanitizer report each failed call.
// The launch itself fails if there are too few.
void CudaFunction::check(std::span<const gpuctx_argument> arguments, uint64_t signature) {
  const Scope scope(engine.context);
  size_t index = 0;
  for (const gpuctx_argument &argument : arguments) {
    if (argument.kind == GPUCTX_ARGUMENT_LOCAL || !cu.funcGetParamInfo.function) continue;
    size_t offset = 0, size = 0;
    const CUresult result = cu.funcGetParamInfo.unchecked(handle, index, &offset, &size);
    if (result == CUDA_ERROR_INVALID_VALUE)
      fail(GPUCTX_ERROR_INVALID, "kernel %s takes only %zu arguments", info.name, index);
    cu.funcGetParamInfo.check(result);
    const size_t given = argument.kind == GPUCTX_ARGUMENT_ADDRESS ? sizeof(Address) : argument.size;
    if (given != size)
      fail(GPUCTX_ERROR_INVALID, "kernel %s: argument %zu has %zu bytes, but its parameter has %zu",
           info.name, index, given, size);
    ++index;
  }
  checkedSignature = signature;
}

std::unique_ptr<Module> CudaEngine::build(const Source &source) {
  const Scope scope(context);
  switch (source.format) {
  case GPUCTX_PTX:
  case GPUCTX_PTX_OBJECTS: return std::make_unique<CudaModule>(*this, assemble(source.code));
  case GPUCTX_CUDA_C:
    return std::make_unique<CudaModule>(*this, compileCudaC(source, info.compute_capability));
  case GPUCTX_BINARY:
    checkWhole(source.code);
    return std::make_unique<CudaModule>(*this, std::string(source.code));
  default: fail(GPUCTX_ERROR_UNSUPPORTED, "%s takes PTX, CUDA C or a cubin, not OpenCL C", info.id);
  }
}

std::string CudaEngine::compilerVersion(gpuctx_format format) {
  return format == GPUCTX_CUDA_C ? nvrtcVersionText() : "";
}

} // namespace gpucontext::cuda
