// From offramp-flang's command line to Flang's.
#pragma once

#include "driver/request.h"

namespace offramp::driver {

struct FlangRequest : Request {
  /// -stdpar: `do concurrent` runs on the device.
  bool offloadsConcurrent = false;
  /// -mp=gpu, which is of use only to programs that have no `omp target`.
  bool refusesOmpTarget = false;
};

FlangRequest parseFlangRequest(const Arguments &arguments);

/// Flang's arguments, for Offramp installed in `prefix`.
Arguments flangArguments(const FlangRequest &request, const std::string &prefix);

extern const char *const flangFlagSummary;

} // namespace offramp::driver
