// The iteration space of one nest, and calls of its body at points in it.
#pragma once

#include "passes/ir/emitter.h"
#include "passes/kernel/lockstep.h"

namespace offramp {

/// A rough count of the instructions in one call; nothing if it has loops or calls.
std::optional<unsigned> costOf(const llvm::Function &function);

class Iterations {
public:
  /// An iteration number for each loop of the nest, outermost first.
  using Point = llvm::SmallVector<llvm::Value *, 3>;

  /// `call` stands for the nest, and `copies` are its reductions' private copies.
  Iterations(Emitter &emit, const Nest &nest, llvm::CallInst &call,
             llvm::ArrayRef<llvm::Value *> copies);

  const Nest &nest;
  /// What is called for an iteration: the nest's body, or a variant of it.
  llvm::Function *body;

  llvm::Value *count(unsigned loop) const { return operands[loop]; }
  /// The operands of the first iteration.
  llvm::SmallVector<llvm::Value *> firstOperands() const;
  llvm::Value *total(llvm::ArrayRef<unsigned> loops) const;
  Point origin() const { return Point(nest.depth, emit.getInt64(0)); }
  /// Sets the `loops` of `point`, fastest first, from a position in their product.
  void decode(llvm::Value *position, llvm::ArrayRef<unsigned> loops, Point &point) const;

  void visit(const Point &point);
  /// Visits `length` iterations of `loop` from `point` on, as a loop like the user's own.
  void visitRun(const Point &point, unsigned loop, llvm::Value *length,
                Emitter::Properties properties = {});
  /// The same, in lockstep for as long as enough iterations are left.
  void visitRun(Point point, const Lockstep &lockstep, llvm::Value *length);
  /// The same without a loop, calling `first` in place of the body for the first one.
  void visitGroup(const Point &point, unsigned loop, unsigned length, llvm::Function &first);

  /// The calls made so far, which are yet to be inlined.
  llvm::ArrayRef<llvm::CallInst *> calls() const { return made; }

private:
  llvm::SmallVector<llvm::Value *> operandsAt(const Point &point) const;

  Emitter &emit;
  llvm::SmallVector<llvm::Value *> operands;
  llvm::SmallVector<llvm::CallInst *> made;
};

} // namespace offramp
