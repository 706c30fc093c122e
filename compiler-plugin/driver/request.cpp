#include "driver/request.h"

#include "driver/usage_error.h"

#include <algorithm>
#include <cctype>
#include <charconv>

namespace offramp::driver {

const char *const flagSummary = R"(OpenACC flags, besides those of the compiler underneath:
  -fopenacc                  accepted; OpenACC is on by default
  -fno-openacc, -noacc       ignore the directives
  -acc[=TYPE], -ta=TYPE      also follow the habits of NVIDIA's compilers. TYPE is gpu, or the
                             default device: multicore, host, nvidia, opencl or emulated
  -gpu=ccNN,lineinfo,nofma   embed machine code; keep line tables; do not fuse multiply-adds
  -Minfo[=accel]             report each region's data moves and each loop's schedule
  -Msafeptr                  promise that different pointers do not overlap
  -fast, -mp, -tp=CPU        the same as -O3, -fopenmp and -march=CPU
  -cuda, -cudalib=LIST       use the CUDA runtime, and libraries such as cublas
  --offramp-keep[=DIR]       write the generated kernels to DIR, or to the current folder
  --offramp-schedule=STEPS   force a schedule where it is legal; `all` compiles every candidate
  --offramp-stages           print the IR of each region after each stage
  --offramp-targets=LIST     generate only these of nvidia, opencl and cpu; cpu is always in
  --offramp-help             print this text
)";

namespace {

/// The items of a list such as "tesla:cc80,managed", in lower case and without spaces.
Arguments splitList(std::string_view list, std::string_view separators = ",") {
  Arguments items(1);
  for (char next : list) {
    auto byte = static_cast<unsigned char>(next);
    if (separators.find(next) != separators.npos)
      items.emplace_back();
    else if (!std::isspace(byte))
      items.back() += static_cast<char>(std::tolower(byte));
  }
  std::erase(items, "");
  return items;
}

bool isVersion(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789.") == text.npos;
}

class Parser {
public:
  Request parse(const Arguments &arguments) {
    for (size_t at = 0; at < arguments.size(); ++at) {
      const std::string &argument = arguments[at];
      bool hasNext = at + 1 < arguments.size();
      if (takesSeparateValue(argument) && hasNext)
        append(request.rest, {argument, arguments[++at]});
      else if (isOneOf(argument, {"-tp", "--diag_suppress"}) && hasNext)
        take(argument + "=" + arguments[++at]);
      else
        take(argument);
    }
    if (std::find(request.rest.begin(), request.rest.end(), "-w") != request.rest.end())
      request.warnings.clear();
    return std::move(request);
  }

private:
  void take(const std::string &argument) {
    size_t equals = argument.find('=');
    flag = argument.substr(0, equals);
    value = equals == argument.npos ? "" : argument.substr(equals + 1);
    if (!takeOwn() && !takeOpenAcc() && !takeVendorGeneral()) request.rest.push_back(argument);
  }

  bool takeOwn() {
    if (!flag.starts_with("--offramp-")) return false;
    if (flag == "--offramp-help") {
      request.help = true;
    } else if (flag == "--offramp-keep") {
      request.keepDirectory = value.empty() ? "." : value;
    } else if (flag == "--offramp-stages") {
      request.printsStages = true;
    } else if (flag == "--offramp-schedule") {
      request.schedule = value;
    } else if (flag == "--offramp-targets") {
      request.emitPtx = request.emitOpenCl = false;
      for (const std::string &target : splitList(value)) {
        if (!isOneOf(target, {"nvidia", "opencl", "cpu"})) unknown(target, "nvidia, opencl, cpu");
        request.emitPtx |= target == "nvidia";
        request.emitOpenCl |= target == "opencl";
      }
    } else {
      throw UsageError("unknown flag '" + flag + "'; --offramp-help lists the flags");
    }
    return true;
  }

  bool takeOpenAcc() {
    if (flag == "-fopenacc") {
      request.openAcc = true;
    } else if (isOneOf(flag, {"-fno-openacc", "-noacc"})) {
      request.openAcc = false;
    } else if (isOneOf(flag, {"-foffload", "-foffload-options", "-fopenacc-dim"})) {
      request.gccFlags.push_back(flag + "=" + value);
      if (flag == "-foffload" && value == "disable") request.defaultDevice = "host";
    } else if (flag == "-acc" || flag == "-ta") {
      takeTargets();
    } else if (flag == "-gpu") {
      for (const std::string &option : splitList(value)) takeGpuOption(option);
    } else if (flag == "-Minfo") {
      Arguments kinds = splitList(value);
      request.report |= kinds.empty() || std::any_of(kinds.begin(), kinds.end(), [](auto &kind) {
                          return isOneOf(kind, {"accel", "acc", "all"});
                        });
    } else if (flag == "-Msafeptr") {
      takeSafePointers();
    } else if (isOneOf(flag, {"-cuda", "-Mcuda", "-cudalib", "-Mcudalib"})) {
      takeCudaLibraries();
    } else {
      return false;
    }
    return true;
  }

  void takeTargets() {
    request.openAcc = request.vendorHabits = true;
    Arguments types;
    for (const std::string &item : splitList(value, flag == "-ta" ? ",:" : ",")) {
      if (item == "gpu" || (flag == "-ta" && isOneOf(item, {"tesla", "nvidia", "radeon"})))
        types.emplace_back();
      else if (isOneOf(item, {"multicore", "host", "nvidia", "opencl", "emulated"}))
        types.push_back(item);
      else if (flag == "-ta")
        takeGpuOption(item);
      else if (item == "sync")
        refuse(item, "async clauses are always obeyed");
      else if (isOneOf(item, {"noautopar", "noroutineseq", "strict", "verystrict", "nowait"}))
        ignore(item);
      else if (!isOneOf(item, {"autopar", "routineseq", "legacy", "wait"}))
        unknown(item, "gpu, multicore, host, nvidia, opencl, emulated");
    }
    // Several types mean the best that the machine has, which is the runtime's own order.
    if (types.size() == 2 && std::count(types.begin(), types.end(), "multicore") == 1 &&
        std::count(types.begin(), types.end(), "host") == 1)
      types = {"multicore"};
    if (!types.empty()) request.defaultDevice = types.size() == 1 ? types[0] : "";
  }

  void takeGpuOption(const std::string &option) {
    std::string name = option.substr(0, option.find(':'));
    if (option.starts_with("cc") || option.starts_with("sm_")) {
      takeArchitecture(option);
    } else if (isOneOf(option, {"lineinfo", "debug"})) {
      request.lineTables = true;
    } else if (option == "nofma") {
      request.rest.emplace_back("-ffp-contract=off");
    } else if (isOneOf(option, {"keep", "keepptx", "keepgpu", "keepbin"})) {
      if (request.keepDirectory.empty()) request.keepDirectory = ".";
    } else if (isOneOf(name, {"managed", "unified"}) || option.starts_with("mem:managed") ||
               option.starts_with("mem:unified")) {
      refuse(option, "there is no managed memory. Leave the flag out; a pointer whose section "
                     "cannot be inferred is then reported, and needs a data clause");
    } else if (isOneOf(name, {"deepcopy", "zeroinit", "implicitsections"})) {
      refuse(option, "data moves only as its clauses say");
    } else if (isOneOf(name, {"autocompare", "redundant"})) {
      refuse(option, "run the program with OFFRAMP_CHECK=compare instead");
    } else if (name == "time") {
      ignore(option, "; run the program with OFFRAMP_PROFILE=1");
    } else if (name == "fastmath") {
      ignore(option, "; -ffast-math relaxes the arithmetic of host and device");
    } else if (isOneOf(name, {"pinned", "maxregcount", "loadcache", "l1", "l2", "ptxinfo", "unroll",
                              "nounroll", "flushz", "lto", "safecache", "stacklimit", "tripcount",
                              "autocollapse", "noautocollapse", "o0", "o1", "o2", "o3"}) ||
               (flag == "-ta" && isVersion(option))) {
      ignore(option);
    } else if (!isOneOf(name, {"nomanaged", "nounified", "fma", "rdc", "nordc", "nolineinfo",
                               "nodebug", "noflushz", "llvm", "fermi", "kepler", "maxwell",
                               "pascal", "volta", "ampere", "hopper"}) &&
               !option.starts_with("mem:separate") &&
               !(option.starts_with("cuda") && isVersion(option.substr(4)))) {
      unknown(option, "ccNN, lineinfo, nofma, keep");
    }
  }

  void takeArchitecture(const std::string &option) {
    // The PTX of every object already serves all architectures.
    if (isOneOf(option, {"ccall", "ccall-major", "ccnative", "cc2+", "cc2x", "cc3+", "cc3x"}))
      return;
    const char *end = option.data() + option.size();
    unsigned number = 0;
    auto parsed = std::from_chars(option.data() + (option[0] == 'c' ? 2 : 3), end, number);
    if (parsed.ptr != end || number < 10 || number > 999) unknown(option, "such as cc80 and cc90");
    request.architecture = std::max(request.architecture, number);
  }

  void takeSafePointers() {
    // A promise about only some kinds of pointer says too little to use.
    Arguments kinds = splitList(value);
    if (kinds.empty() || std::find(kinds.begin(), kinds.end(), "all") != kinds.end())
      request.safePointers = true;
    else
      ignore(value);
  }

  void takeCudaLibraries() {
    if (flag.ends_with("lib")) {
      Arguments libraries = splitList(value);
      if (libraries.empty()) throw UsageError("name the libraries, as in " + flag + "=cublas");
      for (const std::string &library : libraries) {
        if (!isOneOf(library, {"cublas", "cufft", "cufftw", "curand", "cusolver", "cusparse",
                               "cutensor", "cupti", "nccl", "nvblas", "nvtx3"}))
          unknown(library, "cublas, cufft, cufftw, curand, cusolver, cusparse, cutensor, cupti, "
                           "nccl, nvblas, nvtx3");
        if (library != "nvtx3") request.cudaLibraries.push_back(library); // only headers
      }
    }
    request.cudaLibraries.emplace_back("cudart");
  }

  /// The flags of NVIDIA's compilers that are not about OpenACC.
  bool takeVendorGeneral() {
    Arguments &rest = request.rest;
    if (isOneOf(flag, {"-fast", "-fastsse", "-O4"})) {
      rest.emplace_back("-O3");
    } else if (flag == "-mp") {
      for (const std::string &option : splitList(value))
        if (option == "gpu") refuse(option, "OpenMP runs on the host only");
      rest.emplace_back("-fopenmp");
    } else if (flag == "-nomp") {
      rest.emplace_back("-fno-openmp");
    } else if (flag == "-tp") {
      rest.push_back("-march=" + cpuName());
    } else if (flag == "-gopt") {
      rest.emplace_back("-g");
    } else if (flag == "-Mnofma") {
      rest.emplace_back("-ffp-contract=off");
    } else if (flag == "-Mpreprocess") {
      rest.emplace_back("-cpp");
    } else if (isOneOf(flag, {"-c89", "-c99", "-c11", "-c17"})) {
      rest.push_back("-std=gnu" + flag.substr(2));
    } else if (flag.starts_with("--c++") && isVersion(flag.substr(5))) {
      rest.push_back("-std=gnu++" + flag.substr(5));
    } else if (flag == "-stdpar") {
      refuse(value, "only OpenACC directives are offloaded");
    } else if (isOneOf(flag, {"-Minline", "-Mvect", "-Mnovect", "-Munroll", "-Mnounroll", "-Mipa",
                              "-Mfprelaxed", "-Mfpapprox", "-Mflushz", "-Mcache_align", "-Mlre",
                              "-Mprefetch", "-Mneginfo", "-Minform", "-Mprof", "-Mautoinline",
                              "-Knoieee", "--diag_suppress", "-traceback"})) {
      ignore(value);
    } else if (flag.size() > 2 && flag.starts_with("-M") && flag[2] >= 'a' && flag[2] <= 'z') {
      if (!isOneOf(flag, {"-Mlarge_arrays", "-Mfma", "-Mnoflushz", "-Mnofprelaxed", "-Mm128"}))
        refuse(value, "it is a flag of NVIDIA's compilers with no counterpart here");
    } else {
      return flag == "-Kieee"; // the default
    }
    return true;
  }

  std::string cpuName() const {
    if (value == "host") return "native";
    if (value == "px" || value == "x64") return "x86-64";
    if (value == "zen") return "znver1";
    if (value.starts_with("zen")) return "znver" + value.substr(3);
    return value == "skylake" ? "skylake-avx512" : value;
  }

  std::string spelling(const std::string &option) const {
    return "'" + flag + (option.empty() ? "" : "=" + option) + "'";
  }
  void ignore(const std::string &option, const std::string &advice = "") {
    request.warnings.push_back(spelling(option) + " has no effect" + advice);
  }
  [[noreturn]] void refuse(const std::string &option, const std::string &reason) const {
    throw UsageError(spelling(option) + " is not supported: " + reason);
  }
  [[noreturn]] void unknown(const std::string &option, const std::string &choices) const {
    throw UsageError(spelling(option) + " is unknown; the choices are " + choices);
  }

  Request request;
  std::string flag, value;
};

} // namespace

Request parseRequest(const Arguments &arguments) { return Parser().parse(arguments); }

} // namespace offramp::driver
