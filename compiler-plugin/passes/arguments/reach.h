// How far a region's subscripts reach from each of its pointers.
#pragma once

#include "passes/analysis/subscripts.h"
#include "passes/arguments/arguments.h"

namespace offramp {

struct Reaches {
  /// offramp_region_code::measure, or null if no reach is known.
  llvm::Function *measure = nullptr;
  /// offramp_region_code::exact_reach.
  std::vector<uint8_t> exact;
};

/// `subscripts` describes `entry`. The function goes into `host`.
Reaches measureReaches(llvm::Function &entry, const Arguments &arguments, Subscripts &subscripts,
                       llvm::Module &host);

} // namespace offramp
