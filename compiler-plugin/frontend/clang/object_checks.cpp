#include "frontend/clang/object_checks.h"

#include <clang/AST/ExprCXX.h>

#include <llvm/ADT/SetVector.h>

using namespace clang;

namespace offramp::frontend {

void refuseResizing(AstBuilder &builder, Stmt *body, Expr *vector, const std::string &text) {
  forEachNode(body, [&](Stmt *node) {
    auto *call = dyn_cast<CallExpr>(node);
    const auto *method = call ? dyn_cast_or_null<CXXMethodDecl>(call->getDirectCallee()) : nullptr;
    if (!method || !isa<CXXMemberCallExpr, CXXOperatorCallExpr>(call)) return;
    const Expr *object = isa<CXXMemberCallExpr>(call)
                             ? cast<CXXMemberCallExpr>(call)->getImplicitObjectArgument()
                             : call->getArg(0);
    if (object && samePlace(builder.context, object->IgnoreParenImpCasts(), vector) &&
        llvm::is_contained({"push_back", "emplace_back", "pop_back", "insert", "emplace", "erase",
                            "clear", "resize", "reserve", "shrink_to_fit", "assign", "swap",
                            "operator="},
                           StringRef(method->getNameAsString())))
      builder.error(call->getExprLoc(), "a region cannot change the size of the host's vector '" +
                                            text + "'; give it its size before the region");
  });
}

/// Looks through the functions that the region calls, as far as they have bodies.
static bool hasVirtualCall(Stmt *body) {
  llvm::SetVector<Stmt *> bodies;
  bodies.insert(body);
  bool found = false;
  for (size_t next = 0; next < bodies.size() && !found; ++next)
    forEachNode(bodies[next], [&](Stmt *node) {
      const auto *call = dyn_cast<CallExpr>(node);
      const FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
      const auto *method = dyn_cast_or_null<CXXMethodDecl>(callee);
      found |= method && method->isVirtual();
      if (callee && callee->getBody()) bodies.insert(callee->getBody());
    });
  return found;
}

void warnOfBaseCopy(AstBuilder &builder, Stmt *body, Expr *object, const CXXRecordDecl &record,
                    const std::string &text) {
  if (record.isPolymorphic() && !record.isEffectivelyFinal() && hasVirtualCall(body))
    builder.warn(object->getBeginLoc(),
                 "unless '" + text + "' is present, only its '" + record.getNameAsString() +
                     "' part is copied; map an object of a derived class as that class first");
}

} // namespace offramp::frontend
