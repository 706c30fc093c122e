// The data moves of a directive, for the compiler's report.
#pragma once

#include "contract/host_marker.h"
#include "contract/options.h"

namespace offramp {

void reportData(const llvm::Function &function, const Description &site, const Options &options);

} // namespace offramp
