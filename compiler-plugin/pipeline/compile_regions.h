// The region compiler: from marked IR to kernels, and to the host code that launches them.
#pragma once

#include "contract/options.h"
#include "contract/region.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/FunctionExtras.h>

namespace llvm {
class Module;
} // namespace llvm

namespace offramp {

/// Waits for the targets and puts their code into the image. The module may be optimised before
/// that.
using ImageCompletion = llvm::unique_function<void()>;

/// Defines each region's `code` in `module`, with one image for all. Every function that the
/// regions call must be defined in `module`, or be known to the targets. Returns null after
/// reporting an error.
[[nodiscard]] ImageCompletion compileRegions(llvm::Module &module, llvm::ArrayRef<Region> regions,
                                             const Options &options);

} // namespace offramp
