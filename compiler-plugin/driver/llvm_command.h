// What the command lines of Clang and Flang share.
#pragma once

#include "driver/request.h"

namespace offramp::driver {

/// `name` is "Clang" or "Flang". A plugin fits only the major version that it was built for.
std::string findCompiler(const std::string &name, const std::string &builtWith,
                         const std::string &version);

/// The words that the plugins' Settings take.
Arguments pluginOptions(const Request &request);

/// `linkerOption` is the compiler's flag for the path of a linker, with its equals sign.
Arguments linkFlags(const Request &request, const std::string &prefix,
                    const std::string &linkerOption);

/// Adds a warning if no GPU that -gpu=ccNN names will get code.
void warnOfMissingGpuCode(Request &request);

} // namespace offramp::driver
