#include "frontend/clang/standalone_directives.h"

#include "frontend/clang/tree_rewriter.h"
#include "frontend/clang/variable_uses.h"

#include <clang/AST/StmtCXX.h>
#include <clang/AST/StmtOpenACC.h>

using namespace clang;

namespace offramp::frontend {
namespace {

bool isStandalone(Stmt *statement) {
  auto *directive = dyn_cast<OpenACCConstructStmt>(statement);
  return directive && !associatedStatement(*directive);
}

/// The slot of the standalone directive with which `statement` ends, or null. An executable
/// directive after `if` is commonly meant to be the conditional statement, so it stays that.
Stmt **trailingDirective(Stmt *statement) {
  const bool isConstruct = isa<OpenACCConstructStmt>(statement);
  if (!isConstruct && !isa<ForStmt, CXXForRangeStmt, WhileStmt, IfStmt>(statement)) return nullptr;
  Stmt **last = nullptr;
  for (Stmt *&child : statement->children())
    if (child) last = &child;
  if (!last) return nullptr;
  if (!isStandalone(*last)) return trailingDirective(*last);
  return isConstruct || isa<OpenACCCacheConstruct>(*last) ? last : nullptr;
}

} // namespace

void joinStandaloneDirectives(ASTContext &context, Stmt *body) {
  forEachNode(body, [&](Stmt *node) {
    auto *block = dyn_cast<CompoundStmt>(node);
    if (!block) return;
    for (Stmt **owner = block->body_end(); owner != block->body_begin();) {
      Stmt **slot = trailingDirective(*--owner);
      if (!slot) continue;
      Stmt **meant = std::find_if_not(owner + 1, block->body_end(), isStandalone);
      if (meant == block->body_end() || isa<DeclStmt>(*meant)) continue;
      Statements joined{*slot};
      for (Stmt *&next : llvm::make_range(owner + 1, meant + 1))
        joined.push_back(std::exchange(next, new (context) NullStmt(next->getBeginLoc())));
      *slot = CompoundStmt::Create(context, joined, {}, joined.front()->getBeginLoc(),
                                   joined.back()->getEndLoc());
    }
  });
}

} // namespace offramp::frontend
