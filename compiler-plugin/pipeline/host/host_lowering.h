// Turns the markers outside regions into descriptors and calls of the runtime.
//
//   before:  __offramp_directive("{...}", a, 8, null, 0, n, 8)
//   after:   offramp_item_value values[] = {{a, 8, bounds, null}};
//            offramp_directive(&site, values, null)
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

/// Returns nothing for a module that no OpenACC front end has marked, and after reporting a bad
/// marker.
std::optional<LoweredModule> lowerHostMarkers(llvm::Module &module);

} // namespace offramp
