#pragma once

#include "driver/request.h"

namespace offramp::driver {

/// Makes the toolkit of --offramp-cuda that of this process and of the compiler.
void chooseToolkit(const Request &request);

/// Prints the request's warnings, runs the command and prints the postscript.
int runCompiler(const Request &request, const Arguments &command);

} // namespace offramp::driver
