// A piece of a region in each of the forms that Schedule::Inner can ask for, with its loop trees.
#pragma once

#include "passes/extract/optimiser.h"
#include "passes/schedule/loop_tree.h"
#include "passes/schedule/schedule.h"

namespace offramp {

struct PieceForm {
  struct Entry {
    llvm::CallInst *call = nullptr;
    const Nest *nest = nullptr;
    /// Null if it holds other nests.
    std::unique_ptr<LoopTree> tree;
  };

  llvm::Function *piece = nullptr;
  /// The nests that have loops, outer ones first.
  std::vector<Entry> nests;
  /// The first of them holds the others, runs once, and may give any iteration to any gang.
  bool hasFreeRoot = false;

  /// The tree of the only nest, if the gangs and all their threads are free to share it in any way.
  const LoopTree *soleTree() const;
};

struct PieceForms {
  PieceForm lanes;
  /// The inner nests have become sequential loops.
  std::optional<PieceForm> thread;
  /// The same before short loops were unrolled, to estimate what lanes along those would cost.
  std::unique_ptr<LoopTree> rolled;
  /// The outermost nest runs in threads, and still calls the one inner nest, which only sums.
  std::optional<PieceForm> split;
  /// The only nest of `thread` or `lanes`, narrowed to its interior.
  std::optional<PieceForm> interior;
  /// The same nest, with the test of a diagonal taken out of its body.
  std::optional<PieceForm> triangle;

  /// Null if the piece has no such form.
  const PieceForm *find(Schedule::Inner inner) const;
};

/// `piece` itself becomes the form `lanes`. Only a piece that `isHot` gets forms beyond the one
/// that the plan prefers.
PieceForms buildForms(llvm::Function &piece, NestTable &nests, Optimiser &optimiser, bool isHot);

/// Adds the interior and the triangle. They inherit what `markSharing` has settled, as the interior
/// hides the boundary's accesses.
void addFormsWithoutTests(PieceForms &forms, NestTable &nests, Optimiser &optimiser);

} // namespace offramp
