// The iteration space of one nest, and calls of its body at points in it.
#pragma once

#include "passes/ir/emitter.h"
#include "passes/plan/nest.h"

namespace offramp {

class Iterations {
public:
  /// An iteration number for each loop of the nest, outermost first.
  using Point = llvm::SmallVector<llvm::Value *, 3>;

  /// `call` stands for the nest, and `copies` are its reductions' private copies.
  Iterations(Emitter &emit, const Nest &nest, llvm::CallInst &call,
             llvm::ArrayRef<llvm::Value *> copies);

  const Nest &nest;
  const llvm::CallInst &call;
  /// What is called for an iteration: a copy of the nest's body.
  llvm::Function *body;

  llvm::Value *count(unsigned loop) const { return operands[loop]; }
  /// The operands of the first iteration.
  llvm::SmallVector<llvm::Value *> firstOperands() const;
  llvm::Value *total(llvm::ArrayRef<unsigned> loops) const;
  /// The iterations of a nest that the body calls, in this nest's first iteration. Null if only the
  /// body can tell.
  llvm::Value *totalInside(const llvm::CallInst &inner, unsigned depth) const;
  Point origin() const { return Point(nest.depth, emit.getInt64(0)); }
  /// Sets the `loops` of `point`, fastest first, from a position in their product.
  void decode(llvm::Value *position, llvm::ArrayRef<unsigned> loops, Point &point) const;
  /// The same for the sum of two positions that have been decoded, with no division.
  Point sum(const Point &a, const Point &b, llvm::ArrayRef<unsigned> loops) const;

  void visit(const Point &point);
  /// Visits `length` iterations of `loop` from `point` on, as a loop like the user's own.
  void visitRun(const Point &point, unsigned loop, llvm::Value *length,
                Emitter::Properties properties = {});
  /// Calls a function that takes the operands of `point` and then `more`.
  void visitWith(llvm::Function &callee, const Point &point, llvm::ArrayRef<llvm::Value *> more);

  /// Ends the work on the nest.
  void inlineCalls();

private:
  llvm::SmallVector<llvm::Value *> operandsAt(const Point &point) const;

  Emitter &emit;
  llvm::SmallVector<llvm::Value *> operands;
  llvm::SmallVector<llvm::CallInst *> made;
};

} // namespace offramp
