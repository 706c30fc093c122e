// A file as a list of statements, and the `do` loops among them.
#pragma once

#include "frontend/flang/source/directive.h"
#include "frontend/flang/translation.h"

namespace offramp::flang {

struct Statement {
  Place place;
  std::string label;
  std::string text;
  /// The text without blanks.
  std::string compact;
};

/// `i = first, last, step`, or an index of `do concurrent`.
struct LoopControl {
  std::string variable, first, last, step;
};

struct DoLoop {
  /// The `do` statement and the last one.
  size_t begin = 0;
  size_t end = 0;
  std::string name{};
  std::string endLabel{};
  /// None for `do while`, and for a loop with no control.
  std::vector<LoopControl> controls{};

  /// Only `do concurrent` has these. Its locality is in the form of clauses.
  bool isConcurrent = false;
  std::string indexType{};
  std::string mask{};
  std::vector<Clause> locality{};
};

std::vector<Statement> splitStatements(const std::vector<SourceLine> &lines);

/// Gives each labelled loop an `end do` of its own, so that calls can stand between the ends of
/// loops that shared a label.
std::vector<Statement> withoutLabelledLoops(std::vector<Statement> statements);

/// In the order of their `do` statements. One that never ends is left for Flang to report.
std::vector<DoLoop> findLoops(const std::vector<Statement> &statements);

} // namespace offramp::flang
