// Privatises small arrays of counters. Each gang counts into a copy, and adds that on when it
// ends:
//
//     atomic bin[b]++;   ->   copy[] = 0;  ...  atomic copy[b]++;  ...  atomic bin[] += copy[];
#pragma once

#include "passes/kernel/threads.h"

namespace offramp {

struct Histogram {
  /// The counters, in a kernel whose nests have been inlined.
  llvm::Argument *counters = nullptr;
  /// The bytes that a copy would cover. Updates elsewhere stay as they are.
  llvm::Value *begin = nullptr;
  llvm::Value *size = nullptr;
};

struct HistogramRoom {
  /// Shared memory that is sized at launch. A CPU has none, and uses its stack.
  llvm::Value *shared = nullptr;
  /// For each multiprocessor. A gang clears and adds up all its counters, so a large array needs
  /// many iterations to repay that.
  llvm::Value *iterations = nullptr;
};

/// Otherwise an atomic addition there is a loop, which lanes that meet must repeat.
inline bool isNativeInSharedMemory(const llvm::Type &type) { return type.isIntegerTy(32); }

/// Each launch gives copies to the arrays that fit, small ones first. Returns the bytes of those.
/// `start` is an instruction that comes before all of the kernel's own.
llvm::Value *privatiseHistograms(llvm::ArrayRef<Histogram> histograms, const HistogramRoom &room,
                                 Threads &threads, llvm::Instruction *start);

} // namespace offramp
