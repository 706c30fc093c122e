// Private, firstprivate and reduction variables, as locals that stand in for the originals.
#pragma once

#include "frontend/clang/lowering.h"

namespace offramp::frontend {

/// Declarations that go before a body, and what the body's names mean after them.
struct Copies {
  Statements declarations;
  llvm::SmallVector<Binding> bindings;

  /// The declarations and then `body`, in one block.
  clang::Stmt *around(Lowering &lowering, clang::Stmt *body) const;
};

/// Declares a copy of `section`, whose bounds must have been hoisted. It is initialised from the
/// object at `source`, which stands for Section::base, if that is given.
void addPrivateCopy(Lowering &lowering, Copies &copies, const Section &section,
                    clang::Expr *source = nullptr);

enum class ReductionScope { Loop, Region };
/// Declares the result of a reduction marker, and returns it.
clang::Expr *addReduction(Lowering &lowering, Copies &copies, const ReductionClause &reduction,
                          ReductionScope scope);

/// The variables of the private and reduction clauses, with their bounds hoisted.
struct PrivateClauses {
  PrivateClauses(Lowering &lowering, const ClauseList &clauses, Statements &before);

  /// Makes `Lowering::reductions` what the construct's body sees.
  void enter(Lowering &lowering) const;

  std::vector<Section> privates;
  std::vector<ReductionClause> reductions;
};

/// A variable of a private or firstprivate clause, where an array parameter is only a pointer.
Section privateSection(Lowering &lowering, clang::Expr *written, Statements &before);

} // namespace offramp::frontend
