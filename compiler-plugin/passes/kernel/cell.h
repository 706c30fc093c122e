// The arithmetic of reductions.
#pragma once

#include "contract/markers.h"
#include "passes/ir/emitter.h"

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

private:
  struct Slot {
    uint64_t offset;
    llvm::Type *type;
  };

  llvm::Value *combineScalars(Emitter &emit, llvm::Value *a, llvm::Value *b) const;

  Operator op = Operator::Add;
  bool isSigned = false;
  llvm::SmallVector<Slot, 2> slots;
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
