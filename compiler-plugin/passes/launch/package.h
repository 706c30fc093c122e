// Gives a scheduled kernel the signature that its targets and the runtime expect.
#pragma once

#include "passes/launch/launch.h"

namespace offramp {

/// Makes the kernel `name` out of the variant's function, which is of no use afterwards. Returns
/// where each of its parameters comes from.
llvm::SmallVector<offramp_parameter> packageKernel(const Variant &variant, llvm::StringRef name,
                                                   const VersionRequest &request);

} // namespace offramp
