// How each variable that a compute construct names reaches the device (OpenACC 2.6.2).
#pragma once

#include "frontend/flang/lowering/constructs.h"

namespace offramp::flang {

/// A variable from outside a region.
struct Capture {
  /// What the region's code names: the variable, or a declaration that stands for a component.
  hlfir::DeclareOp declaration;
  Variable variable;
  RegionArgument argument{};
  Layout layout{};
  /// It could be reached under another name.
  bool mayAlias = false;
  /// The region passes it on as a whole, so its components may be used out of sight.
  bool isPassedOn = false;
  /// For a component of an element, such as `x(k)%u`: the outermost array.
  std::optional<Variable> array{};
};

/// Such a variable becomes part of the device code.
bool isConstant(hlfir::DeclareOp declaration);

/// Gives the components that the host can find a declaration each, ahead of the region. Returns
/// them and the other variables. No region of the procedure may have been outlined yet.
std::vector<Capture> findCaptures(Procedure &procedure, ComputeRegion &region);

/// Evaluates the variable's layout, and adds the implicit item that it needs.
void addImplicitItems(Procedure &procedure, ComputeRegion &region, Capture &capture);

} // namespace offramp::flang
