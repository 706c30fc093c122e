#include "frontend/clang/lowering.h"

#include "frontend/clang/containers.h"
#include "frontend/clang/routine_table.h"
#include "frontend/clang/standalone_directives.h"

#include <clang/AST/Attr.h>
#include <clang/AST/StmtCXX.h>
#include <clang/AST/StmtOpenMP.h>
#include <llvm/Support/SaveAndRestore.h>

using namespace clang;

namespace offramp::frontend {

static OpenACCDeclareDecl *declareDirectiveIn(Stmt *statement) {
  auto *declarations = dyn_cast<DeclStmt>(statement);
  if (!declarations || !declarations->isSingleDecl()) return nullptr;
  return dyn_cast<OpenACCDeclareDecl>(declarations->getSingleDecl());
}

static bool hasDirective(Stmt *statement) {
  bool found = false;
  forEachNode(statement, [&](Stmt *node) {
    auto *captured = dyn_cast<CapturedStmt>(node);
    found |= isa<OpenACCConstructStmt>(node) || declareDirectiveIn(node) ||
             (captured && hasDirective(captured->getCapturedStmt()));
  });
  return found;
}

/// Annotates the locals that need `__offramp_fresh`, which CodeGen marks before their initialisers.
static void markFreshObjects(ASTContext &context, Stmt *statement) {
  forEachNode(statement, [&](Stmt *node) {
    auto *declarations = dyn_cast<DeclStmt>(node);
    if (!declarations) return;
    for (Decl *declaration : declarations->decls()) {
      auto *variable = dyn_cast<VarDecl>(declaration);
      if (!variable || !variable->hasLocalStorage()) continue;
      const QualType type = variable->getType();
      if (!variable->hasInit() || type->isArrayType() || type->isRecordType())
        variable->addAttr(
            AnnotateAttr::CreateImplicit(context, marker::freshAnnotation, nullptr, 0));
    }
  });
}

Lowering::Lowering(Unit &unit, FunctionDecl &function)
    : unit(unit), builder(unit.builder), function(function), rewriter(builder, function),
      facts(function), visible(unit.declared) {
  if (const auto found = unit.aroundLambdas.find(function.getParent());
      found != unit.aroundLambdas.end())
    visible = found->second;
  forEachNode(function.getBody(), [&](Stmt *node) {
    if (!isa<OpenACCComputeConstruct, OpenACCCombinedConstruct>(node)) return;
    Stmt *body = associatedStatement(*cast<OpenACCConstructStmt>(node));
    const llvm::DenseSet<const Decl *> locals = declaredIn(body);
    forEachUse(body, [&](Expr *place, Access access) {
      auto *member = dyn_cast<MemberExpr>(place);
      if (member && member->getType()->isPointerType() && access != Access::Read &&
          access != Access::ConstEscape && !locals.contains(variableOf(rootOf(member))))
        membersSetOnDevice.insert(member->getMemberDecl());
    });
  });
}

Stmt *Lowering::note(SourceLocation location, const Twine &message) {
  const llvm::SaveAndRestore here(builder.location, location);
  return builder.call(marker::note, builder.context.VoidTy,
                      {builder.describe(NoteDescription{message.str()})});
}

static Stmt *lowerCache(Lowering &lowering, OpenACCCacheConstruct &construct) {
  AstBuilder &builder = lowering.builder;
  const CacheDescription cache{lowering.unit.filter.cachedNames(construct.getDirectiveLoc())};
  return builder.call(marker::cache, builder.context.VoidTy, {builder.describe(cache)});
}

static Stmt *lowerConstruct(Lowering &lowering, OpenACCConstructStmt &construct) {
  if (isa<OpenACCLoopConstruct>(construct)) return lowerLoop(lowering, construct);
  if (auto *s = dyn_cast<OpenACCAtomicConstruct>(&construct)) return lowerAtomic(lowering, *s);
  if (auto *s = dyn_cast<OpenACCCacheConstruct>(&construct)) return lowerCache(lowering, *s);
  if (lowering.region) {
    std::string name;
    llvm::raw_string_ostream(name) << construct.getDirectiveKind();
    lowering.builder.error(construct.getBeginLoc(),
                           "'" + name + "' cannot be used inside a compute construct");
    return lowering.builder.block({});
  }
  if (isa<OpenACCComputeConstruct, OpenACCCombinedConstruct>(construct))
    return lowerCompute(lowering, construct);
  if (isa<OpenACCHostDataConstruct>(construct) ||
      lowering.unit.filter.isHostData(construct.getDirectiveLoc()))
    return lowerHostData(lowering, construct);
  if (auto *s = dyn_cast<OpenACCDataConstruct>(&construct)) return lowerData(lowering, *s);
  if (isa<OpenACCInitConstruct, OpenACCShutdownConstruct, OpenACCSetConstruct>(construct))
    return lowerDeviceDirective(lowering, construct);
  return lowerExecutable(lowering, construct);
}

/// The visible clauses for the body of a lambda or of an OpenMP construct. That is another
/// function, which cannot see saved bounds.
static std::vector<VisibleClause> visibleInside(Lowering &lowering) {
  std::vector<VisibleClause> clauses = lowering.visible;
  for (VisibleClause &clause : clauses)
    for (Dimension &dimension : clause.section.dimensions)
      if (!lowering.builder.constant(dimension.lower))
        dimension.lower = lowering.builder.integer(0);
  return clauses;
}

static void noteLambda(Unit &unit, LambdaExpr &lambda, std::vector<VisibleClause> clauses) {
  std::erase_if(clauses, [&](const VisibleClause &clause) {
    Expr *root = rootOf(clause.section.named());
    return llvm::any_of(lambda.captures(), [&](const LambdaCapture &capture) {
      return capture.getCaptureKind() == LCK_StarThis
                 ? isa<CXXThisExpr>(root)
                 : capture.getCaptureKind() == LCK_ByCopy &&
                       capture.getCapturedVar() == variableOf(root);
    });
  });
  forEachNode(lambda.getBody(), [&](Stmt *node) {
    if (auto *inner = dyn_cast<LambdaExpr>(node)) noteLambda(unit, *inner, clauses);
  });
  unit.aroundLambdas[lambda.getLambdaClass()] = std::move(clauses);
}

static void lowerCapturedBody(Lowering &lowering, CapturedStmt &captured) {
  const llvm::SaveAndRestore visible(lowering.visible, visibleInside(lowering));
  Stmt *body = lowering.lower(captured.getCapturedStmt());
  // The body is stored after the captures' initialisers, and has no public setter.
  *reinterpret_cast<Stmt **>(captured.capture_init_end()) = body;
  captured.getCapturedDecl()->setBody(body);
}

Stmt *Lowering::lower(Stmt *statement) {
  if (auto *lambda = dyn_cast_or_null<LambdaExpr>(statement); lambda && !region)
    noteLambda(unit, *lambda, visibleInside(*this));
  if (!statement || isa<LambdaExpr>(statement)) return statement;
  if (auto *construct = dyn_cast<OpenACCConstructStmt>(statement)) {
    const llvm::SaveAndRestore location(builder.location, construct->getBeginLoc());
    return lowerConstruct(*this, *construct);
  }
  if (OpenACCDeclareDecl *directive = declareDirectiveIn(statement)) {
    const llvm::SaveAndRestore location(builder.location, directive->getLocation());
    return lowerLocalDeclare(*this, *directive);
  }
  if (region &&
      isa<OMPExecutableDirective, CapturedStmt, BlockExpr, CoroutineSuspendExpr>(statement)) {
    builder.error(statement->getBeginLoc(), "this cannot be used inside a compute construct");
    return statement;
  }
  if (auto *captured = dyn_cast<CapturedStmt>(statement)) lowerCapturedBody(*this, *captured);
  if (auto *block = dyn_cast<CompoundStmt>(statement))
    for (auto *next = block->body_begin(); next != block->body_end(); ++next)
      if (declareDirectiveIn(*next))
        refuseJumpsInto(*this, builder.block({next, block->body_end()}));
  const size_t visibleCount = visible.size();
  for (Stmt *&child : statement->children())
    if (Stmt *lowered = lower(child); lowered != child) child = lowered;
  if (isa<CompoundStmt>(statement)) visible.resize(visibleCount);
  return statement;
}

void lowerFunction(Unit &unit, FunctionDecl &function) {
  Stmt *body = function.getBody();
  // Each instance of a generic lambda has lambdas of its own.
  if (const auto around = unit.aroundLambdas.lookup(function.getParent()); !around.empty())
    forEachNode(body, [&](Stmt *node) {
      if (auto *inner = dyn_cast<LambdaExpr>(node)) noteLambda(unit, *inner, around);
    });
  if (!hasDirective(body)) return;
  const llvm::SaveAndRestore owner(unit.builder.function, &function);
  const size_t regionCount = unit.regions.size();
  rejoinSections(unit.builder, body);
  joinStandaloneDirectives(unit.builder.context, body);
  Lowering lowering(unit, function);
  lowering.lower(body);
  for (Stmt *region : llvm::drop_begin(unit.regions, regionCount))
    markFreshObjects(unit.builder.context, region);
  if (lowering.hasOrphanedLoop) markFreshObjects(unit.builder.context, body);
}

} // namespace offramp::frontend
