// The scalars that one element of a reduction variable is made of.
#pragma once

#include "frontend/clang/section.h"

namespace offramp::frontend {

struct ReductionLeaves {
  llvm::SmallVector<Leaf, 2> leaves;
  /// Why the variable cannot be reduced; empty if it can.
  std::string problem;
};

ReductionLeaves leavesOf(const clang::ASTContext &context, const Section &section,
                         Operator operation);

} // namespace offramp::frontend
