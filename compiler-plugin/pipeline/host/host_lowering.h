// Turns the markers outside regions into descriptors and calls of the runtime.
#pragma once

#include "contract/options.h"
#include "contract/region.h"

#include <optional>

namespace llvm {
class Module;
} // namespace llvm

namespace offramp {

struct LoweredModule {
  Options options;
  std::vector<Region> regions;
};

/// Returns nothing for a module that no OpenACC front end has marked.
std::optional<LoweredModule> lowerHostMarkers(llvm::Module &module);

} // namespace offramp
