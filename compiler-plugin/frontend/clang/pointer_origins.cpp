#include "frontend/clang/pointer_origins.h"

#include "frontend/clang/tree_rewriter.h"

#include <clang/AST/StmtOpenACC.h>
#include <llvm/ADT/SetVector.h>

using namespace clang;

namespace offramp::frontend {
namespace {

/// The variables and members in `expression` that can hold an address.
SmallVector<const ValueDecl *> holdersIn(Expr *expression) {
  SmallVector<const ValueDecl *> holders;
  forEachNode(expression, [&](Stmt *node) {
    const ValueDecl *named = nullptr;
    if (auto *reference = dyn_cast<DeclRefExpr>(node)) named = reference->getDecl();
    if (auto *member = dyn_cast<MemberExpr>(node)) named = member->getMemberDecl();
    if (isa_and_nonnull<VarDecl, FieldDecl>(named) && !named->getType()->isArithmeticType())
      holders.push_back(named);
  });
  return holders;
}

} // namespace

void PointerOrigins::addFlow(Expr *from, ArrayRef<const ValueDecl *> to) {
  for (const ValueDecl *source : holdersIn(from)) llvm::append_range(flows[source], to);
}

void PointerOrigins::gather(Stmt *statement) {
  if (!statement || isa<OpenACCComputeConstruct, OpenACCCombinedConstruct>(statement)) return;
  if (auto *assignment = dyn_cast<BinaryOperator>(statement);
      assignment && assignment->getOpcode() == BO_Assign &&
      !assignment->getType()->isArithmeticType())
    addFlow(assignment->getRHS(), holdersIn(assignment->getLHS()));
  if (auto *declarations = dyn_cast<DeclStmt>(statement))
    for (Decl *declaration : declarations->decls())
      if (auto *variable = dyn_cast<VarDecl>(declaration);
          variable && variable->getInit() && !variable->getType()->isArithmeticType())
        addFlow(variable->getInit(), variable);
  forEachPart(statement, [&](Stmt *part) { gather(part); });
}

bool PointerOrigins::mayBeBasedOn(Expr *place, Expr *pointer) const {
  const auto names = holdersIn(pointer);
  if (names.empty()) return false;
  // Of `s.p`, only `p` is the pointer.
  const auto *member = dyn_cast<MemberExpr>(pointer->IgnoreParenImpCasts());
  llvm::SetVector<const ValueDecl *> reached;
  reached.insert_range(flows.lookup(member ? member->getMemberDecl() : names.front()));
  for (size_t next = 0; next < reached.size(); ++next)
    reached.insert_range(flows.lookup(reached[next]));
  return llvm::any_of(holdersIn(place),
                      [&](const ValueDecl *holder) { return reached.contains(holder); });
}

} // namespace offramp::frontend
