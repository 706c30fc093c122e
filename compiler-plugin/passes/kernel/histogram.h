// Privatises a small array of counters. Each gang counts into a copy, and adds that on when it
// ends:
//
//     atomic bin[b]++;   ->   copy[] = 0;  ...  atomic copy[b]++;  ...  atomic bin[] += copy[];
#pragma once

#include "passes/kernel/threads.h"

namespace offramp {

struct Histogram {
  /// The counters, in a kernel whose nests have been inlined.
  llvm::Argument *counters = nullptr;
  /// The bytes that the copy covers. Updates elsewhere stay as they are.
  llvm::Value *begin = nullptr;
  llvm::Value *size = nullptr;
  /// Shared memory of that size. A CPU has none, and takes at most tuning::histogramBytes.
  llvm::Value *shared = nullptr;
};

/// `start` is an instruction that comes before all of the kernel's own.
void privatiseHistogram(const Histogram &histogram, Threads &threads, llvm::Instruction *start);

} // namespace offramp
