// Checks the markers of a module, so that the passes can read them without checks of their own.
#pragma once

#include "contract/reader.h"

namespace llvm {
class Module;
} // namespace llvm

namespace offramp {

/// Reports an error for each marker whose operands or description break docs/markers.md, and
/// returns whether there was none.
[[nodiscard]] bool verifyMarkers(llvm::Module &module, Provenance provenance);

} // namespace offramp
