// Which values and blocks of a function differ between calls that differ only in some arguments.
#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/Dominators.h>

namespace offramp {

/// Metadata on an effect that happens once for all the calls, although it is atomic.
inline constexpr llvm::StringLiteral onceMetadata = "offramp.once";

/// Locals and atomic operations always vary, as each call must have its own. LLVM's uniformity
/// analysis takes its sources from a target, and does not give the regions.
class Variation {
public:
  /// Blocks that the calls may pass through in different ways. They are entered only from `entry`
  /// and left only for `exit`, neither of which is among them.
  struct Region {
    llvm::BasicBlock *entry = nullptr;
    llvm::BasicBlock *exit = nullptr;
    llvm::SetVector<llvm::BasicBlock *> blocks;
  };

  Variation(llvm::Function &function, llvm::ArrayRef<llvm::Value *> seeds);

  bool varies(const llvm::Value *value) const { return !structured || varying.contains(value); }
  bool isDivergent(const llvm::BasicBlock *block) const {
    return !structured || divergent.contains(block);
  }
  /// False if some branch has no such region, as before a failed assert. Then everything varies.
  bool isStructured() const { return structured; }
  /// No two of them overlap.
  llvm::ArrayRef<Region> regions() const { return outermost; }

private:
  void add(llvm::Value *value);
  std::optional<Region> regionAround(llvm::BasicBlock &branch) const;
  void diverge(llvm::BasicBlock &branch);

  llvm::DominatorTree dominators;
  llvm::PostDominatorTree postDominators;
  llvm::LoopInfo loops;
  llvm::SmallPtrSet<const llvm::Value *, 32> varying;
  llvm::SmallPtrSet<const llvm::BasicBlock *, 8> divergent;
  llvm::SmallVector<llvm::Value *> pending;
  std::vector<Region> outermost;
  bool structured = true;
};

} // namespace offramp
