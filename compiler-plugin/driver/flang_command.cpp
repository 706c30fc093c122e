#include "driver/flang_command.h"

#include "driver/llvm_command.h"
#include "driver/usage_error.h"

#include <algorithm>
#include <filesystem>
#include <map>

namespace offramp::driver {

const char *const flangFlagSummary = R"(For Fortran there are also:
  -stdpar[=gpu|multicore]    run `do concurrent` on the device
  -Mfree, -Mfixed, -Mextend, -Mbackslash, -Mnobackslash, -Mrecursive, -Msave, -Mstack_arrays,
  -Mallocatable=03|95, -Mdclchk, -byteswapio, -module DIR, -r4, -r8, -i4, -i8
                             the same as Flang's flags of the same meaning
)";

namespace {

const std::map<std::string, Arguments> &vendorFlags() {
  static const std::map<std::string, Arguments> flags = {
      {"-Mfree", {"-ffree-form"}},
      {"-Mfreeform", {"-ffree-form"}},
      {"-Mfixed", {"-ffixed-form"}},
      {"-Mnofree", {"-ffixed-form"}},
      {"-Mnofreeform", {"-ffixed-form"}},
      {"-Mextend", {"-ffixed-line-length=132"}},
      // The two compilers mean the opposite by this word.
      {"-Mbackslash", {"-fno-backslash"}},
      {"-Mnobackslash", {"-fbackslash"}},
      {"-Mrecursive", {}},
      {"-Mreentrant", {}},
      {"-Mnosave", {}},
      {"-Msave", {"-fno-automatic"}},
      {"-Mstack_arrays", {"-fstack-arrays"}},
      {"-Mnostack_arrays", {"-fno-stack-arrays"}},
      {"-Mallocatable=03", {"-frealloc-lhs"}},
      {"-Mallocatable=95", {"-fno-realloc-lhs"}},
      {"-Mdclchk", {"-fimplicit-none"}},
      {"-Mstandard", {"-pedantic"}},
      {"-Mlist", {}},
      {"-Mnomain", {}},
      {"-byteswapio", {"-fconvert=swap"}},
      {"-Mbyteswapio", {"-fconvert=swap"}},
      {"-r4", {}},
      {"-i4", {}},
      {"-r8", {"-fdefault-real-8", "-fdefault-double-8"}},
      {"-Mr8", {"-fdefault-real-8", "-fdefault-double-8"}},
      {"-i8", {"-fdefault-integer-8"}},
      {"-Mcray=pointer", {}},
      {"-Mnoopenmp", {"-fno-openmp"}},
      {"-Mnodclchk", {}},
      {"-Mnoframe", {"-fomit-frame-pointer"}},
      {"-Mframe", {"-fno-omit-frame-pointer"}},
      {"-Mnor8", {}},
      {"-Mi4", {}},
      // The wrappers of an MPI library add the flags of the gfortran that built it.
      {"-fallow-argument-mismatch", {}},
      {"-fallow-invalid-boz", {}},
      {"-fstack-protector-strong", {}},
      {"-s", {"-Wl,-s"}},
      {"-module", {"-J"}}};
  return flags;
}

bool hasAny(const Arguments &arguments, std::initializer_list<std::string_view> flags) {
  return std::ranges::any_of(arguments, [&](auto &argument) { return isOneOf(argument, flags); });
}

/// Flang warns of each flag for compiling on a line that only links.
bool hasSource(const Arguments &arguments) {
  for (size_t at = 0; at < arguments.size(); ++at) {
    const std::string extension = std::filesystem::path(arguments[at]).extension();
    if (arguments[at] == "-x") return true;
    if (takesSeparateValue(arguments[at]))
      ++at;
    else if (!arguments[at].starts_with('-') &&
             (extension.starts_with(".f") || extension.starts_with(".F") || extension == ".i"))
      return true;
  }
  return false;
}

/// The plugin takes the place of Flang's action, so it has one for each kind of output.
std::string actionFor(const Arguments &arguments) {
  const bool isText = hasAny(arguments, {"-S"});
  const bool isIr = std::ranges::any_of(arguments, [](auto &argument) {
    return argument == "-emit-llvm" || argument == "-flto" || argument.starts_with("-flto=");
  });
  return isIr ? isText ? "offramp-ll" : "offramp-bc" : isText ? "offramp-asm" : "offramp-obj";
}

Arguments compileFlags(const FlangRequest &request, const std::string &prefix) {
  Arguments flags = {"-I" + prefix + "/lib/offramp-flang"};
  if (request.lineTables) flags.emplace_back("-gline-tables-only");
  if (!request.openAcc) return flags;
  flags.emplace_back("-D_OPENACC=202506");
  if (hasAny(request.rest, {"-E"})) append(flags, {"-Xflang", "-fopenacc"});
  if (hasAny(request.rest, {"-E", "-fsyntax-only"})) return flags;

  const std::string plugin = prefix + "/lib/offramp-flang.so";
  for (const std::string &each :
       Arguments{"-load", plugin, "-plugin", actionFor(request.rest), "-fpass-plugin=" + plugin})
    append(flags, {"-Xflang", each});
  Arguments options = pluginOptions(request);
  if (request.offloadsConcurrent) options.emplace_back("stdpar");
  if (request.refusesOmpTarget) options.emplace_back("no-omp-target");
  for (const std::string &option : options)
    append(flags, {"-Xflang", "-mllvm", "-Xflang", "-offramp=" + option});
  return flags;
}

} // namespace

FlangRequest parseFlangRequest(const Arguments &arguments) {
  Arguments shared;
  bool offloadsConcurrent = false, refusesOmpTarget = false;
  for (size_t at = 0; at < arguments.size(); ++at) {
    const std::string &argument = arguments[at];
    const std::string flag = argument.substr(0, argument.find('='));
    const auto known = vendorFlags().find(argument);
    if (at > 0 && (takesSeparateValue(arguments[at - 1]) || arguments[at - 1] == "-module")) {
      shared.push_back(argument);
    } else if (known != vendorFlags().end()) {
      append(shared, known->second);
    } else if (flag == "-ffile-prefix-map") {
      continue;
    } else if (argument.starts_with("-mp=gpu")) {
      refusesOmpTarget = true;
      shared.emplace_back("-mp");
    } else if (flag == "-stdpar") {
      offloadsConcurrent = true;
      shared.push_back("-acc" + argument.substr(flag.size()));
    } else if (isOneOf(flag, {"-save-temps", "--save-temps"})) {
      throw UsageError("'" + flag +
                       "' is not supported; --offramp-keep writes the kernels to files");
    } else if (argument.ends_with(".cuf") || argument.ends_with(".CUF")) {
      throw UsageError("'" + argument + "' is CUDA Fortran, which Offramp does not compile");
    } else {
      shared.push_back(argument);
    }
  }
  return {parseRequest(shared), offloadsConcurrent, refusesOmpTarget};
}

Arguments flangArguments(const FlangRequest &request, const std::string &prefix) {
  // The user's own folders are searched first.
  Arguments arguments = request.rest;
  if (hasSource(request.rest)) append(arguments, compileFlags(request, prefix));
  if (linksProgram(request.rest)) append(arguments, linkFlags(request, prefix, "-fuse-ld="));
  return arguments;
}

} // namespace offramp::driver
