// offramp-fc: stock gfortran with its NVIDIA back end set up and this runtime linked.
#include "driver/compiler_run.h"
#include "driver/gfortran_command.h"
#include "driver/installation.h"
#include "driver/process.h"
#include "driver/usage_error.h"

#include <cstdio>

using namespace offramp::driver;

namespace {

std::string findGfortran() {
  std::string chosen = setting("OFFRAMP_GFORTRAN");
  if (std::string path = findProgram(chosen.empty() ? "gfortran" : chosen); !path.empty())
    return path;
  throw UsageError(chosen.empty() ? "offramp-fc needs gfortran 12 or later: install gfortran, or "
                                    "set OFFRAMP_GFORTRAN to its path"
                                  : "OFFRAMP_GFORTRAN is '" + chosen + "', which is no program");
}

std::string askFor(const std::string &gfortran, const char *flag) {
  std::string answer;
  run({gfortran, flag}, &answer);
  return answer.substr(0, answer.find('\n'));
}

/// Only the link needs it, where GCC's own complaint would be about a missing "mkoffload".
void requireOffloadCompiler(const std::string &gfortran) {
  // A program that GCC does not find is printed as it was asked for.
  if (askFor(gfortran, "-print-prog-name=accel/nvptx-none/mkoffload").starts_with('/')) return;
  std::string version = askFor(gfortran, "-dumpversion");
  throw UsageError("GCC's compiler for NVIDIA GPUs is missing: install gcc-" +
                   version.substr(0, version.find('.')) +
                   "-offload-nvptx (Debian, Ubuntu) or gcc-offload-nvptx (Fedora), or build for "
                   "the CPU only with --offramp-targets=cpu");
}

int compile(const Arguments &arguments) {
  FortranRequest request = parseFortranRequest(arguments);
  if (!request.help.empty())
    return std::printf("%s%s", request.help.c_str(), fortranFlagSummary) < 0;
  chooseToolkit(request);
  Arguments command = {findGfortran()};
  append(command, gfortranArguments(request, installationPrefix()));
  if (request.offloads() && linksProgram(request.rest)) requireOffloadCompiler(command[0]);
  return runCompiler(request, command);
}

} // namespace

int main(int argc, char **argv) { return runDriver(argc, argv, compile); }
