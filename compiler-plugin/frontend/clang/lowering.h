// The state of lowering one function, and the entry point for each kind of construct.
#pragma once

#include "contract/rules.h"
#include "frontend/clang/ast_builder.h"
#include "frontend/clang/clause_list.h"
#include "frontend/clang/function_facts.h"
#include "frontend/clang/pragma_filter.h"
#include "frontend/clang/section.h"
#include "frontend/clang/tree_rewriter.h"
#include "frontend/clang/variable_uses.h"

#include <clang/AST/DeclOpenACC.h>
#include <clang/AST/StmtOpenACC.h>

namespace offramp::frontend {

class RoutineTable;

/// What a data clause of an enclosing construct, or a declare directive, says of a place.
struct VisibleClause {
  enum class Kind { Mapped, NoCreate, DevicePointer };
  Section section;
  Kind kind = Kind::Mapped;
  /// It maps the section if that is absent.
  bool mayCreate = false;
};

/// What lasts for a translation unit.
struct Unit {
  AstBuilder &builder;
  const Settings &settings;
  const PragmaFilter &filter;
  RoutineTable &routines;
  /// The declare directives outside functions.
  std::vector<VisibleClause> declared;
  /// The bodies of compute constructs.
  std::vector<clang::Stmt *> regions;
  /// For each closure type, the clauses around it that also speak of its body's variables.
  llvm::DenseMap<const clang::DeclContext *, std::vector<VisibleClause>> aroundLambdas =
      decltype(aroundLambdas)();
};

/// One variable of a reduction clause.
struct ReductionClause {
  Section section;
  Operator operation;
  clang::Expr *written;
};

/// What the loops and atomics of a compute construct tell the construct.
struct RegionFacts {
  offramp_construct construct = OFFRAMP_PARALLEL;
  const clang::Stmt *statement = nullptr;
  /// Runs on the host before the region.
  Statements before;
  /// The reductions of the construct and of its outermost loops, whose results the host gets.
  std::vector<ReductionClause> results;
  /// Those of outermost loops that are not gang loops: the variable may be a gang's own.
  std::vector<ReductionClause> gangLocalResults;
  Expressions atomicTargets;
  /// The run-time arguments of gang, worker and vector clauses under `kernels`.
  std::array<Expressions, 3> levelArguments;
  /// The variables that the region declares or may change.
  llvm::DenseSet<const clang::Decl *> varying;

  /// Whether the host can evaluate an expression of the region beforehand.
  bool isInvariant(const clang::ASTContext &context, clang::Expr *expression) const;
};

struct Lowering {
  Lowering(Unit &unit, clang::FunctionDecl &function);

  /// Lowers every directive in `statement`, and returns what takes its place.
  clang::Stmt *lower(clang::Stmt *statement);
  /// Adds a line to the compiler's report.
  clang::Stmt *note(clang::SourceLocation location, const llvm::Twine &message);

  Unit &unit;
  AstBuilder &builder;
  clang::FunctionDecl &function;
  TreeRewriter rewriter;
  const FunctionFacts facts;
  /// The pointer members that a compute construct of the function assigns.
  llvm::DenseSet<const clang::Decl *> membersSetOnDevice;

  /// Innermost last.
  std::vector<VisibleClause> visible;
  std::optional<clang::OpenACCDefaultClauseKind> visibleDefault;
  /// Null outside compute constructs.
  RegionFacts *region = nullptr;
  /// The reductions of the enclosing constructs.
  std::vector<ReductionClause> reductions;
  unsigned parallelLoopDepth = 0;
  bool hasOrphanedLoop = false;
};

/// Lowers the directives of a function that has a body, if there are any.
void lowerFunction(Unit &unit, clang::FunctionDecl &function);

/// A jump into the block of a directive would skip the directive's own variables.
void refuseJumpsInto(Lowering &lowering, clang::Stmt *block);

clang::Stmt *lowerCompute(Lowering &lowering, clang::OpenACCConstructStmt &construct);
/// A loop construct, or the loop of a combined one.
clang::Stmt *lowerLoop(Lowering &lowering, clang::OpenACCConstructStmt &construct);
clang::Stmt *lowerAtomic(Lowering &lowering, clang::OpenACCAtomicConstruct &construct);
clang::Stmt *lowerData(Lowering &lowering, clang::OpenACCDataConstruct &construct);
clang::Stmt *lowerHostData(Lowering &lowering, clang::OpenACCConstructStmt &construct);
/// enter data, exit data, update and wait.
clang::Stmt *lowerExecutable(Lowering &lowering, clang::OpenACCConstructStmt &construct);
/// init, shutdown and set.
clang::Stmt *lowerDeviceDirective(Lowering &lowering, clang::OpenACCConstructStmt &construct);
/// A declare directive in a function. The result lasts to the end of the enclosing block.
clang::Stmt *lowerLocalDeclare(Lowering &lowering, clang::OpenACCDeclareDecl &directive);
/// Makes the clauses of a declare directive outside functions visible to later constructs.
void noteGlobalDeclare(Unit &unit, clang::OpenACCDeclareDecl &directive);
clang::Stmt *lowerGlobalDeclare(Unit &unit, clang::OpenACCDeclareDecl &directive);

} // namespace offramp::frontend
