// Counting into a small array: each gang counts into a copy, and adds that on when it ends.
#pragma once

#include "passes/kernel/threads.h"

namespace offramp {

inline constexpr uint64_t windowBytes = 16 << 10;

/// A parameter that aliases nothing, and that the kernel only adds to atomically without looking.
llvm::Argument *findCounters(llvm::Function &kernel, NestTable &nests);

struct Window {
  /// The counters, in a kernel whose nests have been inlined.
  llvm::Argument *counters = nullptr;
  /// The bytes that the copy covers, at most windowBytes. Updates elsewhere stay as they are.
  llvm::Value *begin = nullptr;
  llvm::Value *size = nullptr;
};

/// `start` is an instruction that comes before all of the kernel's own.
void countInWindow(const Window &window, Threads &threads, llvm::Instruction *start);

} // namespace offramp
