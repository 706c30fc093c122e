// Replaces directives by calls to the module `offramp_directives`, so that Flang analyses and
// lowers their operands as ordinary Fortran, and its own OpenACC lowering is not needed:
//
//   !$acc loop private(t)        call offramp_variable(1, t)
//   do i = 2, n                  call offramp_variable(2, i)
//     ...                   ->   call offramp_value(3, 2), and likewise n and 1
//   end do                       call offramp_begin(0)
//                                do
//                                  if (offramp_done(0)) exit
//                                  call offramp_step(0)
//                                  ...
//                                end do
//                                call offramp_end(0)
#pragma once

#include "frontend/flang/source/statements.h"

#include <deque>

namespace offramp::flang {

/// A directive, or one loop of a directive's nest. The calls name it by its index.
struct Construct : Directive {
  /// For a loop with an index: the variable, the first and last values, and the step.
  std::vector<Operand> control{};
  /// Its depth in a `collapse` or `tile` nest, whose outermost loop has the clauses.
  unsigned level = 0;
  /// Whether each iteration of this loop starts the life of the nest's private variables.
  bool holdsPrivates = false;
  bool isConcurrent = false;
  /// For a compute construct: the variables of all its `do` loops, which are private.
  std::set<std::string> loopVariables{};
  /// The indices of its first and last statements.
  size_t first = 0;
  size_t last = 0;
  /// For the outermost loop of a nest: how many loops the nest has.
  unsigned nestSize = 1;
};

struct RoutineDirective : Directive {
  /// Its index among the statements.
  size_t statement = 0;
};

struct RewrittenSource {
  std::string text;
  std::deque<Construct> constructs;
  std::vector<RoutineDirective> routines;
  /// The place of each statement, by which a routine directive finds its procedure.
  std::vector<Place> statements;
};

/// With `offloadsConcurrent`, each outermost `do concurrent` is a compute construct too.
RewrittenSource rewriteSource(const std::vector<SourceLine> &lines, bool offloadsConcurrent,
                              Diagnostics &diagnostics);

/// The loops that a directive covers on a device type. `namedDepth` stands for a number in
/// `collapse` that is not written as digits.
unsigned nestDepth(const Directive &loop, llvm::StringRef deviceType, unsigned namedDepth);

} // namespace offramp::flang
