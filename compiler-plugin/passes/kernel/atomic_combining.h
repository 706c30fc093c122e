// Emits the steps of Schedule::Atomics that combine operands before they reach memory.
#pragma once

#include "passes/kernel/threads.h"

namespace offramp {

/// Metadata on the additions for combineRuns.
inline constexpr llvm::StringLiteral runMetadata = "offramp.run";

/// The runs of neighbouring lanes that have the same address. Only for a device with warps.
struct WarpRuns {
  WarpRuns(Emitter &emit, llvm::Value *address, const Threads &threads);

  /// Of the thread's own run, as an i32.
  llvm::Value *lanesAfter(Emitter &emit) const;
  llvm::Value *lanesBefore(Emitter &emit) const;

  llvm::Value *lane, *present;
  /// Whether the thread is not the first of its run, and a bit for each such lane.
  llvm::Value *follows = nullptr, *followers = nullptr;
};

/// Adds up the operands of neighbouring additions to one address, so that the last of a thread's
/// own, or the first lane of a run, makes them all:
///
///     lanes:  a += 1   a += 2   b += 3   b += 4      ->      a += 3   -   b += 7   -
///
/// `threadRun` is the number of neighbouring iterations that a thread has jammed.
void combineRuns(llvm::Function &kernel, Threads &threads, unsigned threadRun);

/// Makes one of a thread's additions to the same pointer, where no other access lies between them.
void mergeAdditions(llvm::Function &body);

} // namespace offramp
