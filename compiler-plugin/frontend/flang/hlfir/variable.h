// Variables and their components: which one a value is, and how to put another in its place.
#pragma once

#include "frontend/flang/hlfir/emitter.h"
#include "frontend/flang/hlfir/span.h"

namespace offramp::flang {

using VariableFlag = fir::FortranVariableFlagsEnum;

/// Whether the variable has any of these attributes.
inline bool has(hlfir::DeclareOp variable, VariableFlag flags) {
  return bitEnumContainsAny(variable.getFortranAttrs().value_or(VariableFlag::None), flags);
}

/// A named variable, or a component such as `s%t%u` that is reached from one with no subscripts.
struct Variable {
  mutable hlfir::DeclareOp root;
  llvm::SmallVector<mlir::StringAttr, 2> components = {};

  bool operator==(const Variable &) const = default;
  Variable parent() const { return {root, llvm::to_vector<2>(llvm::drop_end(components))}; }
  std::string text() const;

  /// The type of what stands for it: an address, a descriptor, or the address of a descriptor.
  mlir::Type type() const;
  bool isPointer() const;
  /// The symbol of the module variable, common block or saved variable that holds the root.
  llvm::StringRef global() const;
};

/// From a pointer's target or an allocatable's value back to the variable.
mlir::Value holderOf(mlir::Value value);

/// The variable that `value` is, or that it is an element or section of.
std::optional<Variable> variableOf(mlir::Value value);

/// The operations in `span` that select a component variable from its parent.
llvm::SmallVector<hlfir::DesignateOp> selectionsOf(const Variable &variable, const Span &span);

/// The operands in `span` that name the variable itself.
llvm::SmallVector<mlir::OpOperand *> usesOf(const Variable &variable, const Span &span);

/// Whether the variable's value may change in `span`.
bool mayChange(const Variable &variable, const Span &span);

/// Declares `storage`, which has the variable's type, with the variable's bounds and attributes.
/// A component takes its bounds from its uses in `span`.
hlfir::DeclareOp declareLike(Emitter &emit, const Variable &variable, mlir::Value storage,
                             const Span &span);

/// Whether an optional argument is present, worked out at its declaration; null for any other.
mlir::Value presenceOf(hlfir::DeclareOp variable);

/// `use` names what stands for an optional argument, and is always there. This lets `present` and
/// any callee still see whether the argument is.
void keepPresence(mlir::OpOperand &use, mlir::Value isPresent);

/// Makes the code in `span` use `other` in place of the variable.
void rebind(const Variable &variable, hlfir::DeclareOp other, const Span &span);

} // namespace offramp::flang
