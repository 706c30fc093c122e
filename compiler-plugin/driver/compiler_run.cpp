#include "driver/compiler_run.h"

#include "driver/process.h"
#include "driver/usage_error.h"

#include <cstdio>
#include <cstdlib>
#include <filesystem>

namespace offramp::driver {

void chooseToolkit(const Request &request) {
  if (request.toolkit.empty()) return;
  if (!std::filesystem::exists(request.toolkit + "/nvvm/libdevice"))
    throw UsageError("'" + request.toolkit + "' is no CUDA toolkit: it lacks nvvm/libdevice");
  setenv("CUDA_HOME", request.toolkit.c_str(), 1);
}

int runCompiler(const Request &request, const Arguments &command) {
  for (const std::string &warning : request.warnings) warn(warning);
  if (request.postscript.empty()) execute(command);
  const int status = run(command);
  std::fputs(request.postscript.c_str(), stdout);
  return status;
}

} // namespace offramp::driver
