// From offramp-flang's command line to Flang's.
#pragma once

#include "driver/request.h"

namespace offramp::driver {

/// Flang's arguments, for Offramp installed in `prefix`.
Arguments flangArguments(const Request &request, const std::string &prefix);

} // namespace offramp::driver
