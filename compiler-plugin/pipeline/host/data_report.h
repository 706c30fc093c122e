// The data moves of a directive, for the compiler's report.
#pragma once

#include "contract/descriptions.h"

namespace offramp {

void reportData(const llvm::Function &function, const SiteDescription &site,
                const Options &options);

} // namespace offramp
