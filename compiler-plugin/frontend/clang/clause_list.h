// The clauses of one directive, as each device type sees them.
#pragma once

#include "contract/rules.h"
#include "frontend/clang/ast_builder.h"
#include "frontend/clang/pragma_filter.h"

#include <openacc.h>

namespace offramp::frontend {

class ClauseList {
public:
  ClauseList(llvm::ArrayRef<const clang::OpenACCClause *> clauses, const PragmaFilter &filter);

  llvm::ArrayRef<const clang::OpenACCClause *> all() const { return clauses; }
  /// The device types with clauses of their own.
  llvm::ArrayRef<std::string> deviceTypes() const { return names; }

  /// The clause that applies to `deviceType`, which is empty for a type that is not named.
  template <class Clause> const Clause *find(llvm::StringRef deviceType = "") const {
    const auto found = findAll<Clause>(deviceType);
    return found.empty() ? nullptr : found.front();
  }

  template <class Clause>
  llvm::SmallVector<const Clause *, 2> findAll(llvm::StringRef deviceType = "") const {
    llvm::SmallVector<const Clause *, 2> found;
    for (const llvm::StringRef group : {groups.contains(deviceType) ? deviceType : "*", {"all"}}) {
      for (const clang::OpenACCClause *clause : groups.lookup(group))
        if (const auto *wanted = llvm::dyn_cast<Clause>(clause)) found.push_back(wanted);
      if (!found.empty()) break;
    }
    return found;
  }

  template <class Clause> bool hasAnywhere() const {
    return llvm::any_of(clauses, llvm::IsaPred<Clause>);
  }

  /// Picks, at run time, the values that `valuesFor` gives for the current device type. A shorter
  /// list is padded with zeros.
  Expressions select(AstBuilder &builder,
                     llvm::function_ref<Expressions(llvm::StringRef)> valuesFor) const;

private:
  llvm::SmallVector<const clang::OpenACCClause *> clauses;
  llvm::SmallVector<std::string, 2> names;
  llvm::StringMap<llvm::SmallVector<const clang::OpenACCClause *>> groups;
};

/// Clauses hand out their expressions as const, and the lowering builds them into new trees.
inline clang::Expr *mutableExpression(const clang::Expr *expression) {
  return const_cast<clang::Expr *>(expression);
}

} // namespace offramp::frontend
