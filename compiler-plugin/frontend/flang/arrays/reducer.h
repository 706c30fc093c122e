// The intrinsics that reduce or search an array, as loops that are plain reductions. Flang's own
// loops treat the first element apart, which makes them serial.
//
//   top = maxval(a, mask)   ->   top = -infinity; found = .false.
//                                do i: if (mask(i)) top = max(top, a(i)); found = found .or.
//                                mask(i) if (.not. found) top = -huge(top)
//
// A location is the least index of the elements that equal the extremum. NaNs are passed over.
#pragma once

#include "frontend/flang/hlfir/emitter.h"

namespace offramp::flang {

class Reducer {
public:
  /// Works on the whole array. `mask` may be null.
  Reducer(Emitter &emit, mlir::Value array, mlir::Value mask);

  /// The same for one line along a dimension, counted from 0, at these indices in the others.
  Reducer line(size_t dimension, mlir::ValueRange others) const;

  mlir::Value extremum(bool isMax);
  mlir::Value norm();
  /// `kind` is andi, ori or xori.
  mlir::Value bits(mlir::arith::AtomicRMWKind kind);

  /// Each gives one index for each dimension, or zeros if no element fits. `back` is a condition.
  Values locateExtremum(bool isMax, mlir::Value back);
  Values locate(mlir::Value wanted, mlir::Value back);

  Values extents;

private:
  using Test = llvm::function_ref<mlir::Value(mlir::Value)>;

  mlir::Value reduce(mlir::Value initial,
                     llvm::function_ref<mlir::Value(mlir::ValueRange, mlir::Value)> step);
  Values locateIf(Test fits, mlir::Value back);
  mlir::Value load(mlir::Value from, mlir::ValueRange at);
  mlir::Value isWanted(mlir::ValueRange at);
  mlir::Value worst(bool isMax);
  mlir::Value best(bool isMax, Test measure);
  mlir::Value equal(mlir::Value a, mlir::Value b);

  Emitter &emit;
  mlir::Value array, mask;
  mlir::Type type;
  /// For a line: all the indices, of which its own is null.
  Values fixed;
};

} // namespace offramp::flang
