// What the lowering of one file's constructs shares, and of one procedure's.
#pragma once

#include "contract/rules.h"
#include "frontend/flang/hlfir/layout.h"
#include "frontend/flang/hlfir/liveness.h"
#include "frontend/flang/source/rewriting.h"

#include <map>

namespace offramp::flang {

/// The calls that stand for a construct. Flang has removed those that cannot be reached.
struct Calls {
  fir::CallOp begin, done, step, end;

  Span span() const { return {begin, end}; }
};

/// A variable or a part of one, as a clause names it.
struct Designator {
  std::string text;
  /// The variable that it is, or is a section of. There is none for such as `x(k)%u`.
  std::optional<Variable> variable;
  /// Null for a whole variable.
  mlir::Value part;
  /// For a common block as a whole: its symbol.
  std::string block{};
};

/// A clause that a construct inside its own can see.
struct VisibleClause {
  enum Kind : uint8_t { Mapped, NoCreate, DevicePointer };
  Designator designator;
  Kind kind = Mapped;

  bool names(const Variable &variable) const {
    return designator.variable == variable ||
           (!designator.block.empty() && variable.components.empty() &&
            variable.global() == designator.block);
  }
};

struct Unit {
  mlir::ModuleOp module;
  const RewrittenSource &source;
  const Settings &settings;
  const Context &context;
  Diagnostics &diagnostics;
  /// The procedures with a routine directive.
  llvm::MapVector<mlir::Operation *, RoutineDescription> routines{};
  /// The outlined bodies of the compute constructs.
  llvm::SmallVector<mlir::func::FuncOp> regions{};
  /// The clauses of each procedure's `declare` directives.
  std::map<mlir::Operation *, std::vector<VisibleClause>> declared{};
  unsigned functionCount = 0;
};

class Procedure {
public:
  Procedure(Unit &unit, mlir::func::FuncOp function);
  /// Erases the calls that stood for directives.
  ~Procedure();

  mlir::Value valueOf(const Operand &operand) const;
  /// What the operand names, as the code would see it.
  mlir::Value entityOf(const Operand &operand) const;
  /// Reports an error, or finds a named constant, if it returns nothing.
  std::optional<Designator> designatorOf(const Operand &operand, const Place &place);
  /// Removes the construct's operands, so that they do not count as uses of their variables.
  void dropOperands(const Construct &construct);

  /// A line of the report.
  void note(Emitter &emit, const std::string &message) const;

  Unit &unit;
  mlir::func::FuncOp function;
  /// By the index of the construct, which is the order of the source.
  std::map<size_t, Calls> calls;
  /// The clauses of the `declare` directives of the procedure and of its host.
  std::vector<VisibleClause> declared;
  PassingWrites passingWrites;

private:
  llvm::DenseMap<unsigned, fir::CallOp> operands;
};

/// The name that the user knows a procedure by.
std::string nameOf(mlir::func::FuncOp function);

Place placeOf(mlir::Location location);

} // namespace offramp::flang
