#include "frontend/clang/object_checks.h"

#include "frontend/clang/containers.h"

#include <clang/AST/ExprCXX.h>

using namespace clang;

namespace offramp::frontend {

void refuseResizing(AstBuilder &builder, Stmt *body, Expr *vector, const std::string &text) {
  const auto isVectorOrRow = [&](const Expr *place) {
    place = place->IgnoreParenImpCasts();
    if (vectorElement(builder.sema, place->getType()).isNull()) return false;
    while (const auto *row = dyn_cast<CXXOperatorCallExpr>(place)) {
      if (row->getOperator() != OO_Subscript) break;
      place = row->getArg(0)->IgnoreParenImpCasts();
    }
    return samePlace(builder.context, place, vector);
  };
  forEachNode(body, [&](Stmt *node) {
    auto *call = dyn_cast<CallExpr>(node);
    const FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
    if (callee && callee->isInStdNamespace() && callee->getIdentifier() &&
        llvm::is_contained({"swap", "exchange", "move"}, callee->getName()) &&
        llvm::any_of(call->arguments(), isVectorOrRow))
      builder.error(call->getExprLoc(),
                    "a region cannot swap or move the host's vector '" + text +
                        "'; do that on the host, or swap pointers to its elements");
    const auto *method = dyn_cast_or_null<CXXMethodDecl>(callee);
    if (!method || !isa<CXXMemberCallExpr, CXXOperatorCallExpr>(call)) return;
    const Expr *object = isa<CXXMemberCallExpr>(call)
                             ? cast<CXXMemberCallExpr>(call)->getImplicitObjectArgument()
                             : call->getArg(0);
    if (object &&
        (method->getNameAsString() == "swap"
             ? isVectorOrRow(object)
             : samePlace(builder.context, object->IgnoreParenImpCasts(), vector)) &&
        llvm::is_contained({"push_back", "emplace_back", "pop_back", "insert", "emplace", "erase",
                            "clear", "resize", "reserve", "shrink_to_fit", "assign", "swap",
                            "operator="},
                           StringRef(method->getNameAsString())))
      builder.error(call->getExprLoc(), "a region cannot change the size of the host's vector '" +
                                            text + "'; give it its size before the region");
  });
}

} // namespace offramp::frontend
