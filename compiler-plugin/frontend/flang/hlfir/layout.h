// Where a variable's elements lie, as run-time values, and the same variable at another address.
#pragma once

#include "frontend/flang/hlfir/variable.h"

namespace offramp::flang {

struct Layout {
  /// Of the first element. It is null for a variable that is absent, unallocated or disassociated.
  mlir::Value address;
  bool mayBeNull = false;
  mlir::Type element;
  mlir::Value elementBytes;
  /// For each dimension, the first one first. Strides are in bytes.
  Values lower, extents, strides;
  bool isContiguous = true;
  bool isAssumedSize = false;
  /// The address of an allocatable's or a pointer's descriptor, or null.
  mlir::Value descriptor;

  /// 0 if the address is null.
  mlir::Value count(Emitter &emit) const;
  mlir::Value testContiguous(Emitter &emit) const;
  void makeContiguous(Emitter &emit);
};

/// It is safe to evaluate if the variable, or any object around it, is missing.
Layout layoutOf(Emitter &emit, const Variable &variable);

/// For any designator, such as a section.
Layout layoutOf(Emitter &emit, mlir::Value designator);

/// What stands for the variable, of its type. A missing object around it reads as zeros.
mlir::Value storageOf(Emitter &emit, const Variable &variable);

/// A value of a variable's type that has this layout.
mlir::Value storageAt(Emitter &emit, mlir::Type type, const Layout &layout);

/// The descriptor of an optional dummy argument, or an empty one if it is absent.
mlir::Value presentOrEmpty(Emitter &emit, mlir::Value optional);

} // namespace offramp::flang
