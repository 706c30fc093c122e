// The functions that routine directives apply to.
#pragma once

#include "frontend/clang/ast_builder.h"
#include "frontend/clang/pragma_filter.h"

#include <clang/AST/DeclOpenACC.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringSet.h>

namespace offramp::frontend {

class RoutineTable {
public:
  RoutineTable(AstBuilder &builder, const PragmaFilter &filter)
      : builder(builder), filter(filter) {}

  void add(clang::OpenACCRoutineDecl &directive);
  /// Adds `function` if an unnamed directive applies to it.
  void add(clang::FunctionDecl &function);
  std::optional<Level> levelOf(clang::FunctionDecl &function);

  /// Describes every routine by its symbol. `referenced` gets the arguments of the module's marker:
  /// internal routines, and what bind clauses name, which no host code may call.
  std::vector<RoutineDescription>
  describe(llvm::SmallVectorImpl<clang::FunctionDecl *> &referenced);

  /// At -O0 CodeGen leaves out the bodies of C99 inline functions and of extern templates. Makes it
  /// emit those that `regions` and the routines can reach.
  void keepInlineBodies(llvm::ArrayRef<clang::Stmt *> regions);

private:
  struct Routine {
    Level level = Level::Seq;
    const clang::OpenACCBindClause *bind = nullptr;
  };

  void add(clang::FunctionDecl &function, llvm::ArrayRef<const clang::OpenACCClause *> clauses);
  clang::ValueDecl *findBound(const clang::FunctionDecl &function, llvm::StringRef name);
  clang::FunctionDecl *makeAdapter(const clang::FunctionDecl &function, clang::ValueDecl &target);
  std::string boundSymbol(const clang::FunctionDecl &function, const clang::OpenACCBindClause &bind,
                          llvm::SmallVectorImpl<clang::FunctionDecl *> &referenced);

  AstBuilder &builder;
  const PragmaFilter &filter;
  llvm::MapVector<clang::FunctionDecl *, Routine> routines;
  /// Marked as used, so that Clang does not warn of them.
  llvm::StringSet<> boundNames;
  unsigned adapterCount = 0;
};

} // namespace offramp::frontend
