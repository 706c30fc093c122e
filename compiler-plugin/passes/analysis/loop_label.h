// A loop as the user knows it.
#pragma once

#include "contract/report.h"
#include "passes/analysis/loops.h"

namespace offramp {

struct LoopLabel {
  /// Empty if it has no name.
  std::string variable;
  Place place;

  std::string subject() const { return variable.empty() ? "loop" : "loop over '" + variable + "'"; }
};

/// `variable` is the name that the loop's directive gives, if it has one.
LoopLabel labelOf(llvm::Loop &loop, std::string variable, Loops &loops);

} // namespace offramp
