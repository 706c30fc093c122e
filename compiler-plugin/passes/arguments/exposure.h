// Which of a region's scalars it may also reach under another name.
#pragma once

#include "contract/region.h"

#include <llvm/IR/PassManager.h>

namespace offramp {

/// The flags of enum offramp_access that say so, for each argument. In `entry`, every scalar is
/// still accessed through its address.
std::vector<uint8_t> findExposure(llvm::Function &entry, llvm::ArrayRef<RegionArgument> arguments,
                                  llvm::FunctionAnalysisManager &analyses);

} // namespace offramp
