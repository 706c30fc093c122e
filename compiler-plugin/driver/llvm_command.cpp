#include "driver/llvm_command.h"

#include "driver/installation.h"
#include "driver/process.h"
#include "driver/usage_error.h"

#include <algorithm>
#include <cctype>
#include <dlfcn.h>
#include <filesystem>

namespace offramp::driver {
namespace {

/// That of the PTX, and the oldest for which every supported toolkit writes machine code.
constexpr unsigned oldestArchitecture = 70, oldestMachineCode = 75;

/// NVIDIA's management library answers in a fraction of the time that CUDA takes to start.
std::set<unsigned> architecturesOfThisMachine() {
  std::set<unsigned> found;
  void *library = dlopen("libnvidia-ml.so.1", RTLD_LAZY);
  const auto call = [&](const char *name, auto... arguments) {
    auto *function = reinterpret_cast<int (*)(decltype(arguments)...)>(dlsym(library, name));
    return function && function(arguments...) == 0;
  };
  if (!library || !call("nvmlInit_v2")) return found;
  void *device = nullptr;
  for (unsigned index = 0; call("nvmlDeviceGetHandleByIndex_v2", index, &device); ++index)
    if (int major = 0, minor = 0;
        call("nvmlDeviceGetCudaComputeCapability", device, &major, &minor))
      found.insert(major * 10 + minor);
  call("nvmlShutdown");
  return found;
}

/// offramp-link stands in for the linker, and finishes kernels that call into other files.
Arguments deviceLinkFlags(const Arguments &arguments, const std::string &prefix,
                          const std::string &linkerOption) {
  std::string wrapper = findProgram(prefix + "/bin/offramp-ld");
  if (wrapper.empty()) return {};
  std::string path, flavour = "ld";
  for (const std::string &argument : arguments) {
    std::string value = argument.substr(argument.find('=') + 1);
    if (argument.starts_with("--ld-path=")) path = value;
    if (argument.starts_with("-fuse-ld="))
      flavour = value == "ld" || value.find('/') != value.npos ? value : "ld." + value;
  }
  return {linkerOption + wrapper, "-Xlinker",
          "--offramp-linker=" + (path.empty() ? flavour : path)};
}

/// CMake identifies a compiler by the strings in a program that it links. One of them may name a
/// wrapper around that compiler, whose settings CMake then reads from Modules/Compiler/NAME-LANG.
/// So the name is the way from there to Offramp's own folder.
Arguments cmakeWrapperFlags(const Arguments &arguments, const std::string &prefix) {
  constexpr int deepestModules = 32;
  if (std::ranges::none_of(arguments, [](const std::string &argument) {
        return isOneOf(std::filesystem::path(argument).stem().string(),
                       {"CMakeCCompilerId", "CMakeCXXCompilerId", "CMakeFortranCompilerId"});
      }))
    return {};
  std::string name = "..";
  for (int level = 1; level < deepestModules; ++level) name += "/..";
  return {"-Xlinker", "-soname", "-Xlinker",
          "INFO:compiler_wrapper[" + name + prefix + "/lib/cmake/Offramp/wrapper]"};
}

} // namespace

std::string findCompiler(const std::string &name, const std::string &builtWith,
                         const std::string &version) {
  std::string program = name, variable = "OFFRAMP_" + name;
  std::ranges::transform(program, program.begin(), ::tolower);
  std::ranges::transform(variable, variable.begin(), ::toupper);
  program += "-" + version;
  const std::string needs = "Offramp needs " + name + " " + version;
  std::string chosen = setting(variable.c_str());
  if (chosen.empty()) {
    for (const std::string &each : {builtWith, program})
      if (std::string path = findProgram(each); !path.empty()) return path;
    throw UsageError(needs + ": install " + program + ", or set " + variable + " to its path");
  }
  std::string found;
  if (!findProgram(chosen).empty()) run({chosen, "-dumpversion"}, &found);
  if (found.starts_with(version + ".")) return chosen;
  throw UsageError(
      variable + " is '" + chosen + "', which " +
      (found.empty() ? "is no compiler" : "has version " + found.substr(0, found.find('\n'))) +
      "; " + needs);
}

void warnOfMissingGpuCode(Request &request) {
  if (request.architectures.empty() || !request.emitPtx || !request.openAcc ||
      std::ranges::count(request.rest, "-w") > 0)
    return;
  if (!OFFRAMP_BUILT_WITH_CUDA && !std::filesystem::exists(cudaRoot() + "/nvvm/libdevice"))
    request.warnings.emplace_back("no CUDA toolkit was found, so there will be no code for NVIDIA "
                                  "GPUs; set CUDA_HOME");
  else if (*request.architectures.rbegin() < oldestArchitecture)
    request.warnings.emplace_back("the code needs a GPU of compute capability 7.0 or later");
}

Arguments pluginOptions(const Request &request) {
  Arguments options;
  if (request.report) options.emplace_back("report");
  if (request.vendorHabits) options.emplace_back("vendor-habits");
  if (request.safePointers) options.emplace_back("safe-pointers");
  if (!request.emitPtx) options.emplace_back("no-ptx");
  if (!request.emitOpenCl) options.emplace_back("no-opencl");
  const bool isNamed = !request.architectures.empty();
  if (request.emitPtx)
    for (const unsigned each : isNamed ? request.architectures : architecturesOfThisMachine())
      if (each >= oldestArchitecture)
        options.push_back((isNamed && each >= oldestMachineCode ? "cubin=" : "native=") +
                          std::to_string(each));
  if (!request.keepDirectory.empty()) options.push_back("keep=" + request.keepDirectory);
  if (request.memory == Request::Memory::Managed) options.emplace_back("managed");
  if (request.memory == Request::Memory::Unified) options.emplace_back("unified");
  if (request.keepsWaits) options.emplace_back("keep-waits");
  if (request.printsStages) options.emplace_back("stages");
  if (request.privateBytes)
    options.push_back("private-bytes=" + std::to_string(*request.privateBytes));
  if (request.copiesDeeply) options.emplace_back("deep-copy");
  if (!request.schedule.empty()) options.push_back("schedule=" + request.schedule);
  if (!request.defaultDevice.empty()) options.push_back("default-device=" + request.defaultDevice);
  return options;
}

Arguments linkFlags(const Request &request, const std::string &prefix,
                    const std::string &linkerOption) {
  bool isStatic = std::any_of(request.rest.begin(), request.rest.end(), [](auto &argument) {
    return isOneOf(argument, {"-static", "--static", "-static-pie"});
  });
  if (isStatic && !request.openAcc) return {};
  if (isStatic)
    throw UsageError("a static program cannot open a device's driver; leave out -static");
  Arguments flags = libraryFlags(prefix + "/lib", {"offramp", "gpucontext", "m"});
  if (request.memory == Request::Memory::Managed && request.openAcc)
    flags.emplace_back("-lofframp-managed");
  if (!request.cudaLibraries.empty())
    append(flags, libraryFlags(cudaFolder("lib64"), request.cudaLibraries));
  if (request.needsNvtx) append(flags, nvtxFlags());
  // NVIDIA's compilers always link OpenMP's library, so programs use its clock, and Makefiles leave
  // the flags out of the link. -fopenmp=NAME chooses another library.
  const bool namesOpenMp = std::ranges::any_of(
      request.rest, [](const std::string &argument) { return argument.starts_with("-fopenmp="); });
  if (!namesOpenMp && std::filesystem::exists(OFFRAMP_LLVM_BIN_DIR "/../lib/libomp.so"))
    append(flags, libraryFlags(OFFRAMP_LLVM_BIN_DIR "/../lib", {"omp"}));
  append(flags, deviceLinkFlags(request.rest, prefix, linkerOption));
  append(flags, cmakeWrapperFlags(request.rest, prefix));
  return flags;
}

} // namespace offramp::driver
