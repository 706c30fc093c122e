// What the transformations that run before the planner have in common.
#pragma once

#include "passes/analysis/legality.h"
#include "passes/analysis/loop_label.h"

namespace offramp {

/// A change that has been made. The function's analyses no longer hold.
struct Restructuring {
  /// What must hold at launch for it to be right.
  Assumptions assumptions;
  Place place;
  std::string remark;
};

/// The directive of a loop, or nothing if it differs between device types.
std::optional<LoopDirective> directiveOf(const llvm::Loop &loop);
/// Whether a loop just inside belongs to its `collapse` or `tile` nest, or may on some device.
bool hasCollapsedChild(const llvm::Loop &loop);
/// Whether any thread may take any iteration, and the loop has no other way out.
bool isFreelyParallel(llvm::Loop &loop, Subscripts &subscripts, Prover::Mode proofs);
/// The blocks from `first` to just before `end`, if each has the next for its only successor and is
/// its only predecessor.
std::optional<llvm::SmallVector<llvm::BasicBlock *>> straightLine(llvm::BasicBlock *first,
                                                                  llvm::BasicBlock *end);
/// The successor of the loop's header that lies in the loop.
llvm::BasicBlock *bodyOf(const llvm::Loop &loop);

/// The blocks of a loop that a transformation is putting together. `header` has no terminator yet.
struct LoopBlocks {
  llvm::BasicBlock *from, *header, *body, *latch, *exit;
};

/// Adds a phi to the header that counts the iterations from 0.
llvm::PHINode *addCounter(const LoopBlocks &blocks, llvm::Type *type);
/// Ends the header with the test of a directive's loop, and returns its iteration number.
/// `operands` are the count and the reductions.
llvm::PHINode *addDirective(const LoopBlocks &blocks, const LoopDirective &directive,
                            llvm::ArrayRef<llvm::Value *> operands, const llvm::DebugLoc &location);
/// The outermost loops whose iterations no other code can tell apart by their gangs. `isSplit` says
/// that each nest will be a kernel.
llvm::SmallVector<llvm::Loop *> loopsWithFreeGangs(Loops &loops, bool isSplit);

} // namespace offramp
