// What the plugin's arguments ask for.
#pragma once

#include "contract/options.h"

#include <openacc.h>

namespace offramp::frontend {

struct Settings {
  Options options;
  /// -Msafeptr: every pointer is taken as `restrict`.
  bool safePointers = false;
  acc_device_t defaultDevice = acc_device_none;
};

} // namespace offramp::frontend
