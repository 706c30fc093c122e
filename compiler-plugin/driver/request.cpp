#include "driver/request.h"

#include "driver/usage_error.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <optional>

namespace offramp::driver {

namespace {

constexpr const char *flagSummary = R"(OpenACC flags, besides those of the compiler underneath:
  -fopenacc                  accepted; OpenACC is on by default
  -fno-openacc, -noacc       ignore the directives
  -acc[=TYPE], -ta=TYPE      also follow the habits of NVIDIA's compilers. TYPE is gpu, or the
                             default device: multicore, host, nvidia, opencl or emulated
  -gpu=ccNN,lineinfo,nofma   embed machine code; keep line tables; do not fuse multiply-adds
  -gpu=managed, mem:unified  the host and the device share the heap, or all memory; not offramp-fc
  -Minfo[=accel]             report each region's data moves and each loop's schedule
  -Msafeptr                  promise that different pointers do not overlap
  -fast, -mp, -tp=CPU        the same as -O3, -fopenmp and -march=CPU
  -stdpar                    with offramp-flang, run `do concurrent` on the device
  -cuda, -cudalib=LIST       use the CUDA runtime, and libraries such as cublas
  --offramp-cuda=DIR         use this CUDA toolkit, not that of CUDA_HOME or PATH
  --offramp-database=FILE    print this compile_commands.json as clangd and clang-tidy can read it
  --offramp-keep[=DIR]       write the generated kernels to DIR, or to the current folder
  --offramp-keep-waits       wait after every synchronous construct, and replay no launches
  --offramp-private-bytes=N  the room for a private array whose size a launch cannot foresee
  --offramp-schedule=STEPS   force a schedule where it is legal; `all` compiles every candidate
  --offramp-stages           print the IR of each region after each stage
  --offramp-targets=LIST     generate only these of nvidia, opencl and cpu; cpu is always in
  --offramp-flags            print what each flag of NVIDIA's compilers means here
  --offramp-help             print this text
)";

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
  explicit Parser(Compiler compiler) : compiler(compiler) {}

  Request parse(const Arguments &arguments) {
    for (size_t at = 0; at < arguments.size(); ++at) {
      const std::string &argument = arguments[at];
      bool hasNext = at + 1 < arguments.size();
      if (takesSeparateValue(argument) && hasNext)
        append(request.rest, {argument, arguments[++at]});
      else if (isOneOf(argument, {"-tp", "-module", "-soname", "--preinclude", "--diag_suppress",
                                  "--diag_remark", "--diag_warning", "--diag_error", "--pch_dir",
                                  "--create_pch", "--use_pch"}) &&
               hasNext)
        take(argument + "=" + arguments[++at]);
      else
        take(argument);
    }
    if (std::find(request.rest.begin(), request.rest.end(), "-w") != request.rest.end())
      request.warnings.clear();
    if (std::ranges::count(request.rest, "--version") > 0)
      request.postscript = "Offramp " OFFRAMP_VERSION "\n";
    if (std::ranges::count(request.rest, "--help") > 0)
      request.postscript = std::string("\nOfframp's ") + flagSummary;
    request.memory = memory.value_or(request.offloadsConcurrent ? Request::Memory::Managed
                                                                : Request::Memory::Separate);
    return std::move(request);
  }

private:
  void take(const std::string &argument) {
    size_t equals = argument.find_first_of("=:");
    if (!isOneOf(argument.substr(0, equals), {"-ta", "-acc", "-gpu", "-tp", "-Minfo", "-mp"}))
      equals = argument.find('=');
    flag = argument.substr(0, equals);
    value = equals == argument.npos ? "" : argument.substr(equals + 1);
    if (!takeOwn() && !takeOpenAcc() && !takeVendorGeneral()) request.rest.push_back(argument);
  }

  bool takeOwn() {
    if (!flag.starts_with("--offramp-")) return false;
    if (flag == "--offramp-help") {
      request.help = flagSummary;
    } else if (flag == "--offramp-flags") {
      request.help = vendorFlagsAsMarkdown();
    } else if (flag == "--offramp-cuda") {
      request.toolkit = value;
    } else if (flag == "--offramp-database" && compiler == Clang) {
      request.database = value.empty() ? "compile_commands.json" : value;
    } else if (flag == "--offramp-keep") {
      request.keepDirectory = value.empty() ? "." : value;
    } else if (flag == "--offramp-keep-waits") {
      request.keepsWaits = true;
    } else if (flag == "--offramp-private-bytes") {
      const char *end = value.data() + value.size();
      uint64_t &bytes = request.privateBytes.emplace();
      if (std::from_chars(value.data(), end, bytes).ptr != end || bytes == 0 || bytes > 1U << 30)
        unknown(value, "from 1 to 1073741824");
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
    } else if (flag == "-fopenacc-fake-async-wait") {
      request.vendorHabits = true;
    } else if (isOneOf(flag, {"-fno-openacc", "-noacc"})) {
      request.openAcc = false;
    } else if (isOneOf(flag, {"-foffload", "-foffload-options", "-fopenacc-dim"})) {
      request.gccFlags.push_back(flag + "=" + value);
      if (flag == "-foffload" && value == "disable") request.defaultDevice = "host";
    } else if (flag == "-acc" || flag == "-ta" ||
               (flag == "-target" && isOneOf(value, {"gpu", "multicore"}))) {
      takeTargets();
    } else if (flag == "-gpu") {
      for (const std::string &option : splitList(value)) takeGpuOption(option);
    } else if (flag == "-Minfo") {
      takeReportKinds();
    } else if (flag == "-Msafeptr") {
      takeSafePointers();
    } else if (flag == "-lnvToolsExt") {
      request.needsNvtx = true;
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
      else if (!takeFromTable("-acc=" + item, item))
        unknown(item, "gpu, multicore, host, nvidia, opencl, emulated");
    }
    // Several types mean the best that the machine has, which is the runtime's own order.
    if (types.size() == 2 && std::count(types.begin(), types.end(), "multicore") == 1 &&
        std::count(types.begin(), types.end(), "host") == 1)
      types = {"multicore"};
    if (!types.empty()) request.defaultDevice = types.size() == 1 ? types[0] : "";
  }

  void takeGpuOption(const std::string &option) {
    using enum Request::Memory;
    const std::string kind = option.starts_with("mem:") ? option.substr(4, option.find(':', 4) - 4)
                                                        : option.substr(0, option.find(':'));
    if (compiler != Gfortran && isOneOf(kind, {"managed", "unified", "nomanaged", "separate"})) {
      memory = kind == "managed" ? Managed : kind == "unified" ? Unified : Separate;
      return;
    }
    if (compiler == Flang && option == "deepcopy") {
      request.copiesDeeply = true;
      return;
    }
    if (takeFromTable("-gpu=" + option, option)) return;
    if (option.starts_with("cc") || option.starts_with("sm_")) {
      takeArchitecture(option);
    } else if (isOneOf(option, {"lineinfo", "debug"})) {
      request.lineTables = true;
    } else if (isOneOf(option, {"keep", "keepptx", "keepgpu", "keepbin"})) {
      if (request.keepDirectory.empty()) request.keepDirectory = ".";
    } else if (flag != "-ta" || !isVersion(option)) {
      unknown(option, "in `offramp-cc --offramp-flags`");
    }
  }

  void takeArchitecture(const std::string &option) {
    // The code of an architecture runs on its special forms, such as 90a.
    const char *end =
        option.data() + option.size() - (option.ends_with('a') || option.ends_with('f'));
    unsigned number = 0;
    auto parsed = std::from_chars(option.data() + (option[0] == 'c' ? 2 : 3), end, number);
    if (parsed.ptr != end || number < 10 || number > 999) unknown(option, "such as cc80 and cc90");
    request.architectures.insert(number);
  }

  void takeReportKinds() {
    request.report |= splitList(value).empty();
    for (const std::string &kind : splitList(value))
      if (isOneOf(kind, {"accel", "acc", "all"}))
        request.report = true;
      else if (!isOneOf(kind,
                        {"ccff", "ftn", "hpf", "inline", "intensity", "ipa", "loop", "lre", "mp",
                         "opt", "par", "pfo", "stat", "stdpar", "time", "unroll", "vect"}))
        ignore(kind, "; did you mean -Minfo=accel?");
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
    const Arguments options = splitList(value);
    if (flag == "-tp") {
      request.rest.push_back("-march=" + processorName(options.empty() ? "native" : options[0]));
    } else if (flag.starts_with("--c++") && isVersion(flag.substr(5))) {
      request.rest.push_back("-std=gnu++" + flag.substr(5));
    } else if (flag == "-mp" && std::ranges::count(options, "gpu") > 0) {
      request.refusesOmpTarget = compiler == Flang;
      takeFromTable(compiler == Flang ? "-mp" : "-mp=gpu", "gpu");
    } else if (flag == "-stdpar" && compiler == Flang) {
      request.offloadsConcurrent = true;
      takeTargets();
    } else {
      return takeFromTable(value.empty() ? flag : flag + "=" + value, value);
    }
    return true;
  }

  /// `option` is the part of the flag's value that `key` stands for.
  bool takeFromTable(const std::string &key, const std::string &option) {
    const VendorFlag *row = findVendorFlag(key, compiler);
    if (!row) return false;
    const std::string text(row->text);
    if (row->treatment == VendorFlag::Refused) refuse(option, text);
    if (row->treatment == VendorFlag::Hint) ignore(option, text.empty() ? "" : "; " + text);
    if (row->treatment == VendorFlag::Becomes)
      for (const std::string &each : splitResponseFile(text))
        request.rest.push_back(each.ends_with('$') ? each.substr(0, each.size() - 1) + option
                                                   : each);
    return true;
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

  Compiler compiler;
  Request request;
  std::optional<Request::Memory> memory;
  std::string flag, value;
};

} // namespace

Request parseRequest(const Arguments &arguments, Compiler compiler) {
  return Parser(compiler).parse(arguments);
}

} // namespace offramp::driver
