#include "frontend/clang/tree_rewriter.h"

#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>
#include <llvm/Support/SaveAndRestore.h>

using namespace clang;

namespace offramp::frontend {

void forEachVariableArray(QualType type, bool spelledOnly,
                          llvm::function_ref<void(const VariableArrayType *)> visit) {
  while (!type.isNull() && type->isVariablyModifiedType()) {
    const Type *node = type.getTypePtr();
    if (spelledOnly && isa<TypedefType, TypeOfExprType, DecltypeType, DeducedType>(node)) return;
    if (const auto *array = dyn_cast<ArrayType>(node)) {
      const auto *variable = dyn_cast<VariableArrayType>(array);
      if (variable && variable->getSizeExpr()) visit(variable);
      type = array->getElementType();
    } else if (isa<PointerType, ReferenceType>(node)) {
      type = node->getPointeeType();
    } else {
      const QualType plainer = node->getLocallyUnqualifiedSingleStepDesugaredType();
      if (plainer.getTypePtr() == node) return;
      type = plainer;
    }
  }
}

/// The parts that lie in no child slot of `statement`.
static void forEachHiddenPart(Stmt *statement, llvm::function_ref<void(Stmt *)> visit) {
  const auto visitSizes = [&](QualType type) {
    forEachVariableArray(type, true, [&](auto *array) { visit(array->getSizeExpr()); });
  };
  if (auto *declarations = dyn_cast<DeclStmt>(statement)) {
    for (Decl *declaration : declarations->decls()) {
      if (auto *variable = dyn_cast<VarDecl>(declaration)) visitSizes(variable->getType());
      if (auto *name = dyn_cast<TypedefNameDecl>(declaration))
        visitSizes(name->getUnderlyingType());
    }
  } else if (auto *cast = dyn_cast<ExplicitCastExpr>(statement)) {
    visitSizes(cast->getTypeAsWritten());
  } else if (auto *size = dyn_cast<UnaryExprOrTypeTraitExpr>(statement)) {
    if (size->isArgumentType()) visitSizes(size->getArgumentType());
  }
}

static SmallVector<Stmt **, 4> childSlots(Stmt *statement) {
  SmallVector<Stmt **, 4> slots;
  if (isa<ConstantExpr>(statement)) return slots;
  for (Stmt *&child : statement->children())
    if (child) slots.push_back(&child);
  if (isa<LambdaExpr>(statement)) slots.pop_back();
  return slots;
}

void forEachPart(Stmt *statement, llvm::function_ref<void(Stmt *)> visit) {
  forEachHiddenPart(statement, visit);
  if (auto *copy = dyn_cast<ArrayInitLoopExpr>(statement))
    visit(copy->getCommonExpr()->getSourceExpr());
  for (Stmt **slot : childSlots(statement)) visit(*slot);
}

void forEachNode(Stmt *statement, llvm::function_ref<void(Stmt *)> visit) {
  if (!statement) return;
  visit(statement);
  forEachPart(statement, [&](Stmt *part) { forEachNode(part, visit); });
}

llvm::DenseSet<const Decl *> declaredIn(Stmt *statement) {
  llvm::DenseSet<const Decl *> declared;
  forEachNode(statement, [&](Stmt *node) {
    if (auto *handler = dyn_cast<CXXCatchStmt>(node)) declared.insert(handler->getExceptionDecl());
    auto *declarations = dyn_cast<DeclStmt>(node);
    if (!declarations) return;
    for (Decl *declaration : declarations->decls()) {
      auto *variable = dyn_cast<VarDecl>(declaration);
      if (!variable || variable->hasExternalStorage()) continue;
      declared.insert(variable);
      if (auto *decomposition = dyn_cast<DecompositionDecl>(variable))
        declared.insert_range(decomposition->flat_bindings());
    }
  });
  return declared;
}

ValueDecl *variableOf(Expr *expression) {
  auto *reference = dyn_cast_or_null<DeclRefExpr>(expression);
  if (!reference || !isa<VarDecl, BindingDecl>(reference->getDecl())) return nullptr;
  return cast<ValueDecl>(reference->getDecl()->getCanonicalDecl());
}

Expr *parentOf(Expr *place) {
  if (auto *member = dyn_cast<MemberExpr>(place)) return member->getBase()->IgnoreParenImpCasts();
  if (auto *element = dyn_cast<ArraySubscriptExpr>(place))
    return element->getBase()->IgnoreParenImpCasts();
  auto *unary = dyn_cast<UnaryOperator>(place);
  if (unary && unary->getOpcode() == UO_Deref) return unary->getSubExpr()->IgnoreParenImpCasts();
  return nullptr;
}

Expr *rootOf(Expr *place) {
  while (Expr *parent = parentOf(place)) place = parent;
  return place;
}

QualType typeOf(const Expr *place) {
  return isa<CXXThisExpr>(place) ? place->getType()->getPointeeType() : place->getType();
}

bool samePlace(const ASTContext &context, const Expr *left, const Expr *right) {
  if (left == right) return true;
  if (left->getStmtClass() != right->getStmtClass()) return false;
  if (isa<CXXThisExpr>(left)) return true;
  if (const auto *reference = dyn_cast<DeclRefExpr>(left))
    return declaresSameEntity(reference->getDecl(), cast<DeclRefExpr>(right)->getDecl());
  if (const auto *member = dyn_cast<MemberExpr>(left)) {
    const auto *other = cast<MemberExpr>(right);
    return declaresSameEntity(member->getMemberDecl(), other->getMemberDecl()) &&
           samePlace(context, member->getBase()->IgnoreParenImpCasts(),
                     other->getBase()->IgnoreParenImpCasts());
  }
  if (!left->isGLValue()) return false;
  llvm::FoldingSetNodeID leftId, rightId;
  left->Profile(leftId, context, true);
  right->Profile(rightId, context, true);
  return leftId == rightId;
}

static Stmt *copyOperator(ASTContext &context, Stmt *node) {
  if (auto *e = dyn_cast<UnaryOperator>(node))
    return UnaryOperator::Create(context, e->getSubExpr(), e->getOpcode(), e->getType(),
                                 e->getValueKind(), e->getObjectKind(), e->getOperatorLoc(),
                                 e->canOverflow(), e->getFPOptionsOverride());
  if (auto *e = dyn_cast<CompoundAssignOperator>(node))
    return CompoundAssignOperator::Create(
        context, e->getLHS(), e->getRHS(), e->getOpcode(), e->getType(), e->getValueKind(),
        e->getObjectKind(), e->getOperatorLoc(), e->getFPFeatures(), e->getComputationLHSType(),
        e->getComputationResultType());
  if (auto *e = dyn_cast<BinaryOperator>(node))
    return BinaryOperator::Create(context, e->getLHS(), e->getRHS(), e->getOpcode(), e->getType(),
                                  e->getValueKind(), e->getObjectKind(), e->getOperatorLoc(),
                                  e->getFPFeatures());
  if (auto *e = dyn_cast<ConditionalOperator>(node))
    return new (context)
        ConditionalOperator(e->getCond(), e->getQuestionLoc(), e->getLHS(), e->getColonLoc(),
                            e->getRHS(), e->getType(), e->getValueKind(), e->getObjectKind());
  if (auto *e = dyn_cast<ArraySubscriptExpr>(node))
    return new (context)
        ArraySubscriptExpr(e->getLHS(), e->getRHS(), e->getType(), e->getValueKind(),
                           e->getObjectKind(), e->getRBracketLoc());
  if (auto *e = dyn_cast<MemberExpr>(node))
    return MemberExpr::Create(context, e->getBase(), e->isArrow(), e->getOperatorLoc(),
                              e->getQualifierLoc(), {}, e->getMemberDecl(), e->getFoundDecl(),
                              e->getMemberNameInfo(), nullptr, e->getType(), e->getValueKind(),
                              e->getObjectKind(), e->isNonOdrUse());
  return nullptr;
}

static Stmt *copyCall(ASTContext &context, Stmt *node) {
  if (auto *e = dyn_cast<CXXMemberCallExpr>(node))
    return CXXMemberCallExpr::Create(context, e->getCallee(), {e->getArgs(), e->getNumArgs()},
                                     e->getType(), e->getValueKind(), e->getRParenLoc(),
                                     e->getFPFeatures());
  if (node->getStmtClass() != Stmt::CXXConstructExprClass) return nullptr;
  auto *e = cast<CXXConstructExpr>(node);
  return CXXConstructExpr::Create(context, e->getType(), e->getLocation(), e->getConstructor(),
                                  e->isElidable(), {e->getArgs(), e->getNumArgs()},
                                  e->hadMultipleCandidates(), e->isListInitialization(),
                                  e->isStdInitListInitialization(), e->requiresZeroInitialization(),
                                  e->getConstructionKind(), e->getParenOrBraceRange());
}

/// A copy with the same children, for the kinds of node that templates share. Others hold an
/// implicit cast or a local variable, which makes Clang rebuild them for each instantiation.
static Stmt *shallowCopy(ASTContext &context, Stmt *node) {
  if (auto *e = dyn_cast<ParenExpr>(node))
    return new (context) ParenExpr(e->getLParen(), e->getRParen(), e->getSubExpr());
  if (auto *e = dyn_cast<CastExpr>(node); e && isa<ImplicitCastExpr, CStyleCastExpr>(e)) {
    const CXXCastPath path(e->path_begin(), e->path_end());
    if (auto *written = dyn_cast<CStyleCastExpr>(e))
      return CStyleCastExpr::Create(context, e->getType(), e->getValueKind(), e->getCastKind(),
                                    e->getSubExpr(), &path, e->getFPFeatures(),
                                    written->getTypeInfoAsWritten(), written->getLParenLoc(),
                                    written->getRParenLoc());
    return ImplicitCastExpr::Create(context, e->getType(), e->getCastKind(), e->getSubExpr(), &path,
                                    e->getValueKind(), e->getFPFeatures());
  }
  if (auto *s = dyn_cast<CompoundStmt>(node))
    return CompoundStmt::Create(context, {s->body_begin(), s->body_end()},
                                s->getStoredFPFeaturesOrDefault(), s->getLBracLoc(),
                                s->getRBracLoc());
  if (Stmt *copy = copyOperator(context, node)) return copy;
  return copyCall(context, node);
}

TreeRewriter::TreeRewriter(AstBuilder &builder, const FunctionDecl &function) : builder(builder) {
  SmallVector<Stmt *> pending;
  for (const DeclContext *scope = &function; scope; scope = scope->getParent())
    if (const auto *enclosing = dyn_cast<FunctionDecl>(scope))
      if (const FunctionDecl *pattern = enclosing->getTemplateInstantiationPattern())
        pending.push_back(pattern->getBody());
  while (!pending.empty())
    if (Stmt *node = pending.pop_back_val(); node && shared.insert(node).second)
      llvm::append_range(pending, node->children());
}

Stmt *TreeRewriter::rewrite(Stmt *statement, llvm::function_ref<Expr *(Expr *)> replacement) {
  if (!statement) return nullptr;
  if (auto *expression = dyn_cast<Expr>(statement))
    if (Expr *replaced = replacement(expression)) return replaced;

  // A type refers to its size, and CodeGen knows the size by its address, so it changes in place.
  llvm::SmallPtrSet<Stmt *, 2> sizes;
  forEachHiddenPart(statement, [&](Stmt *size) {
    if (!sizes.insert(size).second) return;
    for (Stmt **slot : childSlots(size)) *slot = rewrite(*slot, replacement);
  });
  if (auto *copy = dyn_cast<ArrayInitLoopExpr>(statement)) {
    OpaqueValueExpr *array = copy->getCommonExpr();
    auto *source = cast<Expr>(rewrite(array->getSourceExpr(), replacement));
    // The node has no setter, and the loop's body refers to it by address.
    if (source != array->getSourceExpr())
      ::new (static_cast<void *>(array))
          OpaqueValueExpr(source->getExprLoc(), source->getType(), VK_LValue, OK_Ordinary, source);
  }

  SmallVector<Stmt **, 4> slots = childSlots(statement);
  SmallVector<Stmt *, 4> children;
  bool changed = false;
  for (Stmt **slot : slots) {
    children.push_back(sizes.contains(*slot) ? *slot : rewrite(*slot, replacement));
    changed |= children.back() != *slot;
  }
  if (!changed) return statement;
  if (Stmt *copy = shallowCopy(builder.context, statement)) {
    statement = copy;
    slots = childSlots(copy);
  } else if (shared.contains(statement)) {
    builder.error(statement->getBeginLoc(),
                  "this use of a non-local variable is not supported in an OpenACC construct of a "
                  "template; bind the variable to a local reference first");
    return statement;
  }
  for (auto [slot, child] : llvm::zip_equal(slots, children)) *slot = child;
  return statement;
}

Expr *TreeRewriter::standIn(const Expr *original, Expr *address) {
  const llvm::SaveAndRestore location(builder.location, original->getExprLoc());
  if (isa<CXXThisExpr>(original)) return builder.convert(address, original->getType());
  return builder.dereference(address, original->getType());
}

Stmt *TreeRewriter::bind(Stmt *statement, ArrayRef<Binding> bindings) {
  if (bindings.empty()) return statement;
  return rewrite(statement, [&](Expr *expression) -> Expr * {
    if (!expression->isGLValue() && !isa<CXXThisExpr>(expression)) return nullptr;
    for (const Binding &binding : bindings) {
      if (!samePlace(builder.context, expression, binding.place)) continue;
      // A local stands in by name, so that later analyses still see a plain variable.
      auto *address = dyn_cast<UnaryOperator>(binding.address->IgnoreImpCasts());
      ValueDecl *local = address && address->getOpcode() == UO_AddrOf
                             ? variableOf(address->getSubExpr())
                             : nullptr;
      if (!local ||
          !builder.context.hasSameUnqualifiedType(local->getType(), expression->getType()))
        return standIn(expression, binding.address);
      return DeclRefExpr::Create(builder.context, {}, {}, local, false, expression->getExprLoc(),
                                 expression->getType(), VK_LValue);
    }
    return nullptr;
  });
}

} // namespace offramp::frontend
