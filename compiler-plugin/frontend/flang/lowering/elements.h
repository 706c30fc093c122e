// Elements such as `x(k)` that stay the same throughout a region, so that the host can find them.
#pragma once

#include "frontend/flang/lowering/constructs.h"

namespace offramp::flang {

class FixedElements {
public:
  /// `isFixed` tells whether a scalar has the host's value throughout `span`.
  FixedElements(mlir::Operation *begin, const Span &span,
                std::function<bool(const Variable &)> isFixed)
      : emit(begin), span(span), isFixed(std::move(isFixed)) {}

  /// Declares, ahead of the region, the element that `selection` takes from `array`. One that does
  /// not exist reads as zeros, since the region may never reach it. Null if only the device can
  /// tell which it is.
  hlfir::DeclareOp declare(const Variable &array, hlfir::DesignateOp selection);

private:
  /// A constant, or a variable plus a constant.
  struct Subscript {
    std::optional<Variable> variable;
    int64_t offset = 0;

    bool operator==(const Subscript &) const = default;
    std::string text() const;
  };

  struct Element {
    Variable array;
    llvm::SmallVector<Subscript> subscripts;
    hlfir::DeclareOp declaration{};
  };

  std::optional<Subscript> read(mlir::Value subscript) const;
  mlir::Value addressOf(const Element &element, const Layout &layout, hlfir::DesignateOp selection);

  Emitter emit;
  const Span &span;
  std::function<bool(const Variable &)> isFixed;
  std::vector<Element> elements;
};

} // namespace offramp::flang
