#include "driver/clang_command.h"

#include "driver/installation.h"
#include "driver/process.h"
#include "driver/usage_error.h"

#include <algorithm>
#include <array>

namespace offramp::driver {
namespace {

/// The oldest architecture for which every supported toolkit writes machine code.
constexpr unsigned oldestMachineCode = 75;

/// Clang makes errors of these warnings, but code that NVIDIA's compilers build is full of them.
constexpr std::array toleratedByVendor = {"implicit-function-declaration",
                                          "implicit-int",
                                          "incompatible-pointer-types",
                                          "incompatible-function-pointer-types",
                                          "int-conversion",
                                          "return-mismatch",
                                          "c++11-narrowing",
                                          "register",
                                          "missing-template-arg-list-after-template-kw"};

Arguments pluginOptions(const Request &request) {
  Arguments options;
  if (request.report) options.emplace_back("report");
  if (request.vendorHabits) options.emplace_back("vendor-habits");
  if (request.safePointers) options.emplace_back("safe-pointers");
  if (!request.emitPtx) options.emplace_back("no-ptx");
  if (!request.emitOpenCl) options.emplace_back("no-opencl");
  if (request.emitPtx && request.architecture >= oldestMachineCode)
    options.push_back("cubin=" + std::to_string(request.architecture));
  if (!request.keepDirectory.empty()) options.push_back("keep=" + request.keepDirectory);
  if (request.printsStages) options.emplace_back("stages");
  if (!request.schedule.empty()) options.push_back("schedule=" + request.schedule);
  if (!request.defaultDevice.empty()) options.push_back("default-device=" + request.defaultDevice);
  return options;
}

/// Clang leaves the macros in a directive unexpanded, so preprocessed output needs their
/// definitions if it is to be compiled, or hashed by ccache.
bool keepsMacros(const Arguments &arguments) {
  bool preprocesses = false;
  for (const std::string &argument : arguments) {
    if (isOneOf(argument, {"-dM", "-dD", "-P", "-M", "-MM"})) return false;
    preprocesses |= argument == "-E" || argument.starts_with("-save-temps") ||
                    argument.starts_with("--save-temps");
  }
  return preprocesses;
}

Arguments compileFlags(const Request &request, const std::string &prefix) {
  Arguments flags = includeFlags(prefix);
  if (!request.cudaLibraries.empty()) append(flags, {"-isystem", cudaRoot() + "/include"});
  if (request.lineTables) flags.emplace_back("-gline-tables-only");
  if (!request.openAcc) return flags;

  if (request.vendorHabits)
    for (const char *warning : toleratedByVendor)
      flags.push_back(std::string("-Wno-error=") + warning);
  // -Xclang keeps the plugin from the linker under -flto.
  std::string plugin = prefix + "/lib/offramp-plugin.so";
  append(flags, {"-fplugin=" + plugin, "-Xclang", "-fpass-plugin=" + plugin,
                 "-fno-discard-value-names", "-D_OPENACC=202506"});
  if (keepsMacros(request.rest)) append(flags, {"-Xclang", "-dD"});
  for (const std::string &option : pluginOptions(request))
    flags.push_back("-fplugin-arg-offramp-" + option);
  return flags;
}

/// offramp-link stands in for the linker, and finishes kernels that call into other files.
Arguments deviceLinkFlags(const Arguments &arguments, const std::string &prefix) {
  std::string wrapper = findProgram(prefix + "/bin/offramp-link");
  if (wrapper.empty()) return {};
  std::string path, flavour = "ld";
  for (const std::string &argument : arguments) {
    std::string value = argument.substr(argument.find('=') + 1);
    if (argument.starts_with("--ld-path=")) path = value;
    if (argument.starts_with("-fuse-ld="))
      flavour = value == "ld" || value.find('/') != value.npos ? value : "ld." + value;
  }
  return {"--ld-path=" + wrapper, "-Xlinker",
          "--offramp-linker=" + (path.empty() ? flavour : path)};
}

Arguments linkFlags(const Request &request, const std::string &prefix) {
  bool isStatic = std::any_of(request.rest.begin(), request.rest.end(), [](auto &argument) {
    return isOneOf(argument, {"-static", "--static", "-static-pie"});
  });
  if (isStatic && !request.openAcc) return {};
  if (isStatic)
    throw UsageError("a static program cannot open a device's driver; leave out -static");
  Arguments flags = libraryFlags(prefix + "/lib", {"offramp", "m"});
  if (!request.cudaLibraries.empty())
    append(flags, libraryFlags(cudaRoot() + "/lib64", request.cudaLibraries));
  append(flags, deviceLinkFlags(request.rest, prefix));
  return flags;
}

} // namespace

Arguments clangArguments(Request &request, const std::string &prefix) {
  for (const std::string &flag : request.gccFlags)
    if (flag.starts_with("-fopenacc-dim"))
      request.warnings.push_back("'" + flag + "' has no effect; each launch chooses its shape");

  // Ours come first, so that the user's own flags prevail, but libraries must follow their users.
  Arguments arguments = {"--start-no-unused-arguments"};
  append(arguments, compileFlags(request, prefix));
  arguments.emplace_back("--end-no-unused-arguments");
  append(arguments, request.rest);
  if (linksProgram(request.rest)) append(arguments, linkFlags(request, prefix));
  return arguments;
}

} // namespace offramp::driver
