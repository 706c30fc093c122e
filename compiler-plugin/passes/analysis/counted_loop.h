// Loops whose number of iterations is known when they start.
#pragma once

#include <llvm/ADT/SmallVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/IRBuilder.h>

#include <optional>

namespace offramp {

/// A header phi that is `start + k * step` in iteration k. A pointer's step is in bytes.
struct Induction {
  llvm::PHINode *phi = nullptr;
  llvm::Value *start = nullptr;
  llvm::Value *step = nullptr;
  bool noSignedWrap = false;
  bool noUnsignedWrap = false;
};

/// Its header tests and has no effect. Every other way out ends the kernel, as a failed assert
/// does.
struct CountedLoop {
  const llvm::Loop *loop = nullptr;
  /// An i64 that is available in the preheader.
  llvm::Value *count = nullptr;
  llvm::SmallVector<Induction, 2> inductions;
  llvm::BasicBlock *exit = nullptr;
  /// The blocks outside the loop through which it ends the kernel.
  llvm::SmallVector<llvm::BasicBlock *> deadEnds;

  std::optional<uint64_t> constantCount() const;
  const Induction *induction(const llvm::Value *phi) const;
  /// Whether the instruction runs as part of an iteration, as those of the dead ends do too.
  bool holds(const llvm::User *instruction) const;
};

/// The loop marker of `loop`, or null if it has no directive.
llvm::CallInst *loopMarker(const llvm::Loop &loop);

/// May add the count's instructions to the preheader.
std::optional<CountedLoop> analyseCountedLoop(llvm::Loop &loop);

/// `start + iteration * step`, for an i64 iteration.
llvm::Value *inductionValue(llvm::IRBuilderBase &builder, llvm::Value *start, llvm::Value *step,
                            llvm::Value *iteration);

} // namespace offramp
