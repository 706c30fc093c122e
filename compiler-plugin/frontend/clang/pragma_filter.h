// Adapts the tokens of `#pragma acc` so that Sema accepts what real programs write.
//
// What a rewritten token meant is read back from its source location, which also survives template
// instantiation and precompiled headers.
#pragma once

#include "contract/descriptions.h"

#include <clang/AST/OpenACCClause.h>
#include <clang/Lex/Pragma.h>
#include <clang/Lex/Preprocessor.h>

namespace offramp::frontend {

/// A gang, worker or vector clause as written. Sema drops some of them, or their argument.
struct WrittenLevel {
  std::string name;
  clang::SourceLocation location;
  bool hasArgument = false;
  std::optional<int64_t> constant;
};

class PragmaFilter : public clang::PragmaHandler {
public:
  explicit PragmaFilter(clang::Preprocessor &preprocessor);

  /// Takes the place of the parser's handler, so the parser must exist.
  void install();
  void useSema(clang::Sema &current) { sema = &current; }
  bool sawDirective() const { return seen; }

  /// The operator if `clause` was written as a reduction.
  std::optional<Operator> reductionOperator(const clang::OpenACCClause &clause) const;
  /// Whether the directive whose name is at `directive` was written as host_data.
  bool isHostData(clang::SourceLocation directive) const {
    return spelling(directive) == "host_data";
  }
  /// The device type as written, in lower case; "*" for the asterisk.
  std::string deviceTypeName(const clang::DeviceTypeArgument &argument) const;
  llvm::ArrayRef<WrittenLevel> writtenLevels(clang::SourceLocation directive) const;

  /// The unqualified name in `routine(name)`; otherwise empty.
  llvm::StringRef routineName(clang::SourceLocation directive) const {
    return routineNames.lookup(directive);
  }

  /// The arrays of a `cache` directive. Under a combined construct Sema drops them all.
  std::vector<std::string> cachedNames(clang::SourceLocation directive) const {
    return cached.lookup(directive);
  }

  void HandlePragma(clang::Preprocessor &, clang::PragmaIntroducer introducer,
                    clang::Token &first) override;

private:
  using Tokens = llvm::SmallVector<clang::Token, 32>;

  std::string spelling(clang::SourceLocation location) const;
  clang::Token word(llvm::StringRef name, clang::SourceLocation location);
  void adaptClauses(Tokens &tokens);
  void noteLevel(llvm::ArrayRef<clang::Token> clause, clang::SourceLocation directive);
  void appendWithStandIns(llvm::ArrayRef<clang::Token> clause, Tokens &adapted);
  clang::NamedDecl *lookUp(const clang::Token &name) const;
  void dropVariableTileSizes(Tokens &tokens);
  void qualifyUsedNames(Tokens &tokens);
  void disguiseHostData(Tokens &tokens);
  void moveLinkageAhead(Tokens &tokens);

  clang::Preprocessor &preprocessor;
  llvm::DenseMap<clang::SourceLocation, std::vector<WrittenLevel>> levels;
  llvm::DenseMap<clang::SourceLocation, llvm::StringRef> routineNames;
  llvm::DenseMap<clang::SourceLocation, std::vector<std::string>> cached;
  clang::Sema *sema = nullptr;
  bool seen = false;
};

} // namespace offramp::frontend
