// The arithmetic of reductions.
#pragma once

#include "contract/markers.h"
#include "passes/ir/emitter.h"
#include "passes/plan/nest.h"

#include <llvm/ADT/SmallVectorExtras.h>

namespace offramp {

/// The scalars of a reduction's element that combine as one: a number, the parts of a complex
/// product, or a last value and its key.
class Cell {
public:
  using Parts = llvm::SmallVector<llvm::Value *, 2>;

  static llvm::SmallVector<Cell, 0> of(const Reduction &reduction, llvm::LLVMContext &context);

  Parts identity() const;
  llvm::Value *differsFromIdentity(Emitter &emit, const Parts &parts) const;
  Parts combine(Emitter &emit, const Parts &a, const Parts &b) const;

  Parts load(Emitter &emit, llvm::Value *element) const;
  /// Sees what another gang stored before it signalled.
  Parts loadFromOtherGang(Emitter &emit, llvm::Value *element) const;
  void store(Emitter &emit, llvm::Value *element, const Parts &parts) const;
  void accumulate(Emitter &emit, llvm::Value *element, const Parts &parts) const {
    store(emit, element, combine(emit, load(emit, element), parts));
  }

  bool canAccumulateAtomically() const { return slots.size() == 1; }
  void accumulateAtomically(Emitter &emit, llvm::Value *element, const Parts &parts) const;

  /// Where the cell starts in its element, and the same cell at the element's start.
  uint64_t offset() const { return slots.front().offset; }
  Cell atStart() const;
  bool operator==(const Cell &) const = default;

private:
  struct Slot {
    uint64_t offset;
    llvm::Type *type;
    bool operator==(const Slot &) const = default;
  };

  llvm::Value *combineScalars(Emitter &emit, llvm::Value *a, llvm::Value *b) const;

  Operator op = Operator::Add;
  bool isSigned = false;
  llvm::SmallVector<Slot, 2> slots;
};

/// Cells that differ only in their offsets. One loop serves them all, so the code for a struct does
/// not grow with the number of its scalars.
struct CellGroup {
  Cell cell;
  /// What is added to the cell's own offset for each member of the group.
  llvm::SmallVector<uint32_t, 1> offsets;
  /// Made on first use, if the offsets are not evenly spaced.
  mutable llvm::GlobalVariable *table = nullptr;

  static llvm::SmallVector<CellGroup, 0> of(const Reduction &reduction, llvm::LLVMContext &context);
  llvm::Value *offsetOf(Emitter &emit, llvm::Value *member) const;
};

/// A cell's parts while control flow passes.
class Held {
public:
  Held(Emitter &emit, const Cell::Parts &parts) {
    for (llvm::Value *part : parts) variables.emplace_back(emit, part);
  }
  Cell::Parts get() const {
    return llvm::map_to_vector<2>(variables,
                                  [](const Emitter::Variable &each) { return each.get(); });
  }
  void set(const Cell::Parts &parts) const {
    for (const auto [variable, part] : llvm::zip(variables, parts)) variable.set(part);
  }

private:
  llvm::SmallVector<Emitter::Variable, 2> variables;
};

} // namespace offramp
