#include "frontend/clang/consumer.h"

#include "frontend/clang/lowering.h"
#include "frontend/clang/routine_table.h"
#include "frontend/clang/undeclared_routines.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Sema/SemaConsumer.h>

using namespace clang;

namespace offramp::frontend {
namespace {

/// Finds what a declaration holds, in the order of the source.
class DeclarationFinder : public DynamicRecursiveASTVisitor {
public:
  DeclarationFinder() {
    ShouldVisitTemplateInstantiations = true;
    ShouldWalkTypesOfTypeLocs = false;
  }

  bool VisitDecl(Decl *declaration) override {
    if (isa<FunctionDecl, OpenACCConstructDecl>(declaration)) found.push_back(declaration);
    return true;
  }
  bool VisitLambdaExpr(LambdaExpr *lambda) override {
    FunctionTemplateDecl *generic = lambda->getDependentCallOperator();
    if (!generic)
      found.push_back(lambda->getCallOperator());
    else
      for (FunctionDecl *instance : generic->specializations()) TraverseDecl(instance);
    return true;
  }
  bool VisitCXXDefaultInitExpr(CXXDefaultInitExpr *use) override {
    return visitOnce(use->getExpr());
  }
  bool VisitCXXDefaultArgExpr(CXXDefaultArgExpr *use) override { return visitOnce(use->getExpr()); }

  std::vector<Decl *> found;

private:
  bool visitOnce(Expr *expression) {
    return !seen.insert(expression).second || TraverseStmt(expression);
  }

  llvm::DenseSet<Expr *> seen;
};

class FirstFileWatcher : public PPCallbacks {
public:
  explicit FirstFileWatcher(PragmaFilter &filter) : filter(filter) {}
  void FileChanged(SourceLocation, FileChangeReason, SrcMgr::CharacteristicKind, FileID) override {
    if (!std::exchange(installed, true)) filter.install();
  }

private:
  PragmaFilter &filter;
  bool installed = false;
};

class Consumer : public SemaConsumer {
public:
  Consumer(CompilerInstance &compiler, Settings settings)
      : compiler(compiler), settings(std::move(settings)), filter(compiler.getPreprocessor()) {
    compiler.getPreprocessor().addPPCallbacks(std::make_unique<FirstFileWatcher>(filter));
    lendSectionType(compiler.getASTContext());
  }

  void InitializeSema(Sema &sema) override {
    if (settings.options.vendorHabits && !sema.getLangOpts().CPlusPlus)
      declareRoutinesOnDemand(sema);
    builder.emplace(sema);
    filter.useSema(builder->sema);
    routines.emplace(*builder, filter);
    unit.emplace(Unit{*builder, settings, filter, *routines, {}, {}});
  }

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    for (Decl *declaration : group)
      if (awaitsEnclosingFunction(*declaration))
        postponed.push_back(declaration);
      else
        lowerAll(declaration);
    return true;
  }
  void HandleInlineFunctionDefinition(FunctionDecl *function) override {
    if (function->hasAttr<UsedAttr>()) lowerAll(function);
  }

  void HandleTranslationUnit(ASTContext &context) override {
    // Lambdas in initialisers, and whatever a precompiled header holds, come by no other way.
    lowerAll(context.getTranslationUnitDecl());
    for (Decl *declaration : std::exchange(postponed, {})) lowerAll(declaration);
    if (!isLowering()) return;
    if (mayHaveDirectives() || settings.concernEveryFile()) emitModuleFunction();
    // The lowering may have called operators and constructors that nothing else uses.
    builder->sema.PerformPendingInstantiations();
    if (!settings.options.hostOptimises) routines->keepInlineBodies(unit->regions);
  }

private:
  /// The context was made before OpenACC was turned on, so it lacks the type of array sections.
  /// Only a context can make a built-in type, but any other may use it.
  void lendSectionType(ASTContext &context) {
    if (!context.ArraySectionTy.isNull()) return;
    lender = llvm::makeIntrusiveRefCnt<ASTContext>(
        compiler.getLangOpts(), context.getSourceManager(), context.Idents, context.Selectors,
        context.BuiltinInfo, TU_Complete);
    lender->InitBuiltinTypes(context.getTargetInfo());
    context.ArraySectionTy = lender->ArraySectionTy;
  }

  bool usesPrecompiledCode() const { return compiler.getASTContext().getExternalSource(); }
  bool mayHaveDirectives() const { return filter.sawDirective() || usesPrecompiledCode(); }

  /// A precompiled header keeps its directives, which are lowered where it is used.
  bool isLowering() const {
    return builder && !builder->clangFailed() &&
           !llvm::is_contained({clang::frontend::GeneratePCH, clang::frontend::GenerateModule,
                                clang::frontend::GenerateHeaderUnit,
                                clang::frontend::GenerateModuleInterface},
                               compiler.getFrontendOpts().ProgramAction);
  }

  /// A generic lambda may be instantiated before the data constructs around it are complete. It is
  /// inline, so CodeGen leaves it to the end of the file.
  bool awaitsEnclosingFunction(Decl &declaration) const {
    const auto *function = dyn_cast<FunctionDecl>(&declaration);
    if (!function || !isLambdaCallOperator(function)) return false;
    const auto *enclosing = dyn_cast<FunctionDecl>(function->getParent()->getParent());
    return enclosing && !done.contains(enclosing);
  }

  void lowerAll(Decl *declaration) {
    if (!mayHaveDirectives() || !isLowering() || declaration == moduleFunction) return;
    // The header's routine and declare directives come before those of this file.
    if (usesPrecompiledCode() && !std::exchange(readHeader, true))
      for (Decl *earlier : compiler.getASTContext().getTranslationUnitDecl()->decls())
        if (earlier->isFromASTFile() && isa<OpenACCConstructDecl>(earlier)) lower(earlier);
    DeclarationFinder finder;
    finder.TraverseDecl(declaration);
    for (Decl *found : finder.found)
      if (isa<OpenACCRoutineDecl>(found)) lower(found);
    for (Decl *found : finder.found) lower(found);
  }

  void lower(Decl *declaration) {
    if (declaration->isInvalidDecl() || declaration->isTemplated()) return;
    auto *function = dyn_cast<FunctionDecl>(declaration);
    if (function) routines->add(*function);
    if (function && !function->doesThisDeclarationHaveABody()) return;
    if (!done.insert(declaration).second) return;
    if (function) {
      if (function->getBody()) lowerFunction(*unit, *function);
    } else if (auto *routine = dyn_cast<OpenACCRoutineDecl>(declaration)) {
      routines->add(*routine);
    } else if (!declaration->getDeclContext()->isFunctionOrMethod()) {
      declares.push_back(cast<OpenACCDeclareDecl>(declaration));
      noteGlobalDeclare(*unit, *declares.back());
    }
  }

  /// A constructor that describes the file to the passes and runs its declare directives.
  void emitModuleFunction() {
    ASTContext &context = builder->context;
    const SourceManager &sources = context.getSourceManager();
    builder->location = sources.getLocForStartOfFile(sources.getMainFileID());
    builder->function = moduleFunction = builder->define("offramp_start_file", context.VoidTy, {});

    SmallVector<FunctionDecl *> referenced;
    Expr *description =
        builder->describe(ModuleDescription{settings.options, routines->describe(referenced)});
    Expressions kept;
    for (FunctionDecl *function : referenced) {
      if (function->isImplicit())
        compiler.getASTConsumer().HandleTopLevelDecl(DeclGroupRef(function));
      kept.push_back(builder->reference(function));
    }
    Statements statements{builder->call(marker::module, context.VoidTy, {description}, kept)};
    if (settings.defaultDevice != acc_device_none)
      statements.push_back(
          builder->call("offramp_prefer_device_type", context.VoidTy,
                        {builder->integer(settings.defaultDevice, context.IntTy)}));
    if (settings.options.vendorHabits && filter.sawDirective())
      statements.push_back(builder->call("offramp_read_uploads_early", context.VoidTy, {}));
    for (OpenACCDeclareDecl *directive : declares)
      statements.push_back(lowerGlobalDeclare(*unit, *directive));

    moduleFunction->setBody(builder->block(statements));
    // Ahead of the program's own constructors, which may already run regions.
    moduleFunction->addAttr(
        ConstructorAttr::CreateImplicit(context, builder->integer(101, context.IntTy)));
    moduleFunction->addAttr(NoDebugAttr::CreateImplicit(context));
    moduleFunction->addAttr(NoThrowAttr::CreateImplicit(context));
    compiler.getASTConsumer().HandleTopLevelDecl(DeclGroupRef(moduleFunction));
  }

  CompilerInstance &compiler;
  const Settings settings;
  PragmaFilter filter;
  llvm::IntrusiveRefCntPtr<ASTContext> lender;
  std::optional<AstBuilder> builder;
  std::optional<RoutineTable> routines;
  std::optional<Unit> unit;
  llvm::DenseSet<const Decl *> done;
  std::vector<OpenACCDeclareDecl *> declares;
  std::vector<Decl *> postponed;
  FunctionDecl *moduleFunction = nullptr;
  bool readHeader = false;
};

} // namespace

std::unique_ptr<ASTConsumer> makeConsumer(CompilerInstance &compiler, Settings settings) {
  return std::make_unique<Consumer>(compiler, std::move(settings));
}

} // namespace offramp::frontend
