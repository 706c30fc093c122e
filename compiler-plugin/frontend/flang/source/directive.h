// An `!$acc` line as data. Its expressions and variables stay text, which Flang analyses later.
#pragma once

#include "frontend/flang/source/diagnostics.h"

#include <llvm/ADT/SmallVector.h>

#include <optional>
#include <string>
#include <vector>

namespace offramp::flang {

/// One variable or expression in the parentheses of a clause.
struct Operand {
  std::string text;
  /// As in `dim:2` and `devnum:0`.
  std::string keyword{};
  /// The number of the call that evaluates it in the rewritten source, or 0.
  unsigned id = 0;
};

struct Clause {
  /// The specification's current name: `pcopy` is "copy", and `host` is "self".
  std::string name;
  std::vector<Operand> operands{};
  /// Words such as `zero` and `force`, the operator of a reduction, and `none` or `present`.
  std::vector<std::string> modifiers{};
  bool namesVariables = false;
  /// Those of the `device_type` clause before it; empty if it holds for all.
  std::vector<std::string> deviceTypes{};

  bool has(llvm::StringRef modifier) const { return llvm::is_contained(modifiers, modifier); }
};

struct Directive {
  /// Such as "enter data". A combined construct is a "parallel", "serial" or "kernels".
  std::string name;
  bool isCombined = false;
  bool isEnd = false;
  /// The parentheses after `wait`, `cache` and `routine` are a clause of the same name.
  std::vector<Clause> clauses{};
  Place place{};
  unsigned endLine = 0;

  bool isCompute() const { return name == "parallel" || name == "serial" || name == "kernels"; }
  /// The clauses of this name that hold on a device type, or on all others if it is empty.
  llvm::SmallVector<const Clause *, 2> findAll(llvm::StringRef clause,
                                               llvm::StringRef deviceType = "") const;
  const Clause *find(llvm::StringRef clause, llvm::StringRef deviceType = "") const;
  /// The device types that have clauses of their own.
  std::vector<std::string> deviceTypes() const;
};

/// `text` follows the sentinel, and has no blanks.
std::optional<Directive> parseDirective(llvm::StringRef text, const Place &place,
                                        Diagnostics &diagnostics);

/// Moves the loop's clauses out of a combined construct.
Directive takeLoop(Directive &combined);

} // namespace offramp::flang
