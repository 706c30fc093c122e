// The operations that lie between the two calls around a construct.
#pragma once

#include <llvm/ADT/SetVector.h>
#include <mlir/IR/Operation.h>

namespace offramp::flang {

class Span {
public:
  /// Both lie in one region. `end` is null if it cannot be reached.
  Span(mlir::Operation *begin, mlir::Operation *end);

  bool contains(mlir::Operation *operation) const;
  /// Visits each operation after those inside it, so the visitor may erase it.
  void walk(llvm::function_ref<void(mlir::Operation *)> visit) const;

  /// The branches that leave other than by the end.
  llvm::SmallVector<mlir::BlockOperand *> exits;
  /// And the procedure's return, if only the span leads to it.
  mlir::Operation *finalReturn = nullptr;

  /// Appends the operations to the last block of `target`, and adds the other blocks. Returns the
  /// block in which control arrives at the end, or null.
  mlir::Block *moveInto(mlir::Region &target) const;

private:
  mlir::Operation *begin, *end;

  /// Those between the blocks of `begin` and `end`.
  llvm::SetVector<mlir::Block *> blocks;
};

} // namespace offramp::flang
