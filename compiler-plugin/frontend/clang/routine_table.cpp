#include "frontend/clang/routine_table.h"

#include "frontend/clang/clause_list.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/Mangle.h>
#include <llvm/Support/SaveAndRestore.h>

using namespace clang;

namespace offramp::frontend {

static StringRef nameOf(const OpenACCBindClause &bind) {
  return bind.isStringArgument() ? bind.getStringArgument()->getString()
                                 : bind.getIdentifierArgument()->getName();
}

void RoutineTable::add(FunctionDecl &function, ArrayRef<const OpenACCClause *> written) {
  if (function.isDependentContext()) return;
  const ClauseList clauses(written, filter);
  Routine &routine = routines[function.getCanonicalDecl()];
  // One body serves every device type, so it gets the highest level that any of them asks for.
  if (clauses.hasAnywhere<OpenACCGangClause>())
    routine.level = Level::Gang;
  else if (clauses.hasAnywhere<OpenACCWorkerClause>())
    routine.level = Level::Worker;
  else if (clauses.hasAnywhere<OpenACCVectorClause>())
    routine.level = Level::Vector;
  const OpenACCBindClause *common = clauses.find<OpenACCBindClause>();
  for (const std::string &type : clauses.deviceTypes()) {
    const OpenACCBindClause *own = clauses.find<OpenACCBindClause>(type);
    if (own != common && own != routine.bind && type != "radeon") {
      builder.error(own->getBeginLoc(), "'bind' for one device type is not supported; call "
                                        "acc_on_device in the routine to choose");
      routine.bind = own;
    }
  }
  if (common && !routine.bind) routine.bind = common;
  if (!routine.bind) return;
  boundNames.insert(nameOf(*routine.bind));
  if (ValueDecl *target = findBound(function, nameOf(*routine.bind))) target->setIsUsed();
}

/// What `name` means at namespace or class scope, seen from `scope`.
static SmallVector<NamedDecl *> lookUp(const DeclContext *scope, StringRef name) {
  const IdentifierInfo &identifier = scope->getParentASTContext().Idents.get(name);
  SmallVector<NamedDecl *> found;
  for (; scope && found.empty(); scope = scope->getParent())
    if (!scope->isFunctionOrMethod() && !scope->isTransparentContext())
      for (NamedDecl *declaration : scope->lookup(&identifier))
        found.push_back(declaration->getUnderlyingDecl());
  return found;
}

void RoutineTable::add(OpenACCRoutineDecl &directive) {
  if (auto *name = dyn_cast_or_null<DeclRefExpr>(directive.getFunctionReference())) {
    auto *function = dyn_cast<FunctionDecl>(name->getDecl());
    if (const CXXRecordDecl *closure = name->getType()->getAsCXXRecordDecl())
      function = closure->getLambdaCallOperator();
    if (function) add(*function, directive.clauses());
    return;
  }
  // Sema drops the name of a set of overloads. Templates among them are routines implicitly.
  const auto overloads =
      lookUp(directive.getDeclContext(), filter.routineName(directive.getDirectiveLoc()));
  for (NamedDecl *overload : overloads)
    if (auto *function = dyn_cast<FunctionDecl>(overload)) add(*function, directive.clauses());
  if (overloads.empty() && !directive.isFromASTFile())
    builder.error(directive.getLParenLoc(),
                  "put an unnamed 'routine' directive before each of these overloads");
}

void RoutineTable::add(FunctionDecl &function) {
  if (function.getIdentifier() && boundNames.contains(function.getName())) function.setIsUsed();
  for (const auto *attribute : function.specific_attrs<OpenACCRoutineDeclAttr>())
    add(function, attribute->Clauses);
}

std::optional<Level> RoutineTable::levelOf(FunctionDecl &function) {
  add(function);
  auto *const found = routines.find(function.getCanonicalDecl());
  if (found == routines.end()) return std::nullopt;
  return found->second.level;
}

static bool hasThis(const FunctionDecl &function) {
  const auto *method = dyn_cast<CXXMethodDecl>(&function);
  return method && method->isImplicitObjectMemberFunction();
}

ValueDecl *RoutineTable::findBound(const FunctionDecl &function, StringRef name) {
  for (NamedDecl *found : lookUp(function.getDeclContext(), name)) {
    if (auto *closure = dyn_cast<VarDecl>(found); closure && closure->getType()->isRecordType())
      return closure;
    auto *candidate = dyn_cast<FunctionDecl>(found);
    if (candidate && llvm::equal(candidate->parameters(), function.parameters(),
                                 [&](const ParmVarDecl *left, const ParmVarDecl *right) {
                                   return builder.context.typesAreCompatible(
                                       left->getType().getUnqualifiedType(),
                                       right->getType().getUnqualifiedType());
                                 }))
      return candidate;
  }
  return nullptr;
}

/// A function that is called as `function` is, and calls `target`. One of the two is a lambda, or
/// a member, and so has a hidden parameter that the other lacks.
FunctionDecl *RoutineTable::makeAdapter(const FunctionDecl &function, ValueDecl &target) {
  SmallVector<QualType> types;
  if (hasThis(function)) types.push_back(builder.voidPointer);
  for (const ParmVarDecl *parameter : function.parameters()) types.push_back(parameter->getType());
  FunctionDecl *adapter = builder.define("offramp_bound_" + std::to_string(adapterCount++),
                                         function.getReturnType(), types);
  const llvm::SaveAndRestore owner(builder.function, adapter);
  Expressions arguments;
  for (ParmVarDecl *parameter : adapter->parameters().drop_front(hasThis(function)))
    arguments.push_back(builder.reference(parameter));
  Stmt *result = nullptr;
  builder.withSema([&] {
    const ExprResult call = builder.sema.BuildCallExpr(
        nullptr, builder.reference(&target), builder.location, arguments, builder.location);
    if (call.isUsable()) result = builder.sema.BuildReturnStmt(builder.location, call.get()).get();
  });
  adapter->setBody(builder.block({result}));
  return adapter;
}

std::string RoutineTable::boundSymbol(const FunctionDecl &function, const OpenACCBindClause &bind,
                                      SmallVectorImpl<FunctionDecl *> &referenced) {
  const llvm::SaveAndRestore location(builder.location, bind.getBeginLoc());
  const StringRef name = nameOf(bind);
  ValueDecl *found = findBound(function, name);
  if (!found) {
    if (builder.context.getLangOpts().CPlusPlus && (!bind.isStringArgument() || hasThis(function)))
      builder.error(bind.getBeginLoc(), "no function '" + name + "' has the parameters of '" +
                                            function.getNameAsString() + "'");
    return name.str();
  }
  auto *target = dyn_cast<FunctionDecl>(found);
  if (!target || hasThis(*target) != hasThis(function)) target = makeAdapter(function, *found);
  builder.sema.MarkFunctionReferenced(bind.getBeginLoc(), target);
  referenced.push_back(target);
  return ASTNameGenerator(builder.context).getName(target);
}

std::vector<RoutineDescription>
RoutineTable::describe(SmallVectorImpl<FunctionDecl *> &referenced) {
  ASTNameGenerator names(builder.context);
  std::vector<RoutineDescription> described;
  for (const auto &[function, routine] : routines) {
    RoutineDescription description;
    description.level = routine.level;
    if (routine.bind) description.bind = boundSymbol(*function, *routine.bind, referenced);
    const bool hasVariants = isa<CXXConstructorDecl, CXXDestructorDecl>(function);
    // CodeGen numbers unnamed types in its own order, so an internal symbol cannot be foretold.
    if (!hasVariants && !function->isExternallyVisible()) {
      if (!function->isUsed()) continue;
      referenced.push_back(function->getMostRecentDecl());
      description.operand = referenced.size();
    }
    for (const std::string &symbol :
         hasVariants ? names.getAllManglings(function) : std::vector{names.getName(function)}) {
      description.symbol = symbol;
      described.push_back(description);
    }
  }
  return described;
}

namespace {

class CalleeFinder : public DynamicRecursiveASTVisitor {
public:
  CalleeFinder() { ShouldVisitImplicitCode = true; }

  void reach(Decl *declaration) {
    auto *function = dyn_cast_or_null<FunctionDecl>(declaration);
    if (function && function->getDefinition()) found.insert(function->getDefinition());
  }
  bool VisitDeclRefExpr(DeclRefExpr *reference) override {
    return reach(reference->getDecl()), true;
  }
  bool VisitMemberExpr(MemberExpr *member) override { return reach(member->getMemberDecl()), true; }
  bool VisitCXXConstructExpr(CXXConstructExpr *construction) override {
    reach(construction->getConstructor());
    reach(construction->getConstructor()->getParent()->getDestructor());
    return true;
  }

  llvm::SetVector<FunctionDecl *> found;
};

} // namespace

void RoutineTable::keepInlineBodies(ArrayRef<Stmt *> regions) {
  CalleeFinder finder;
  for (Stmt *region : regions) finder.TraverseStmt(region);
  for (const auto &[function, routine] : routines) finder.reach(function);
  for (size_t next = 0; next < finder.found.size(); ++next) {
    FunctionDecl *function = finder.found[next];
    if (function->isDependentContext()) continue;
    if (builder.context.GetGVALinkageForFunction(function) == GVA_AvailableExternally)
      for (FunctionDecl *declaration : function->redecls())
        declaration->addAttr(AlwaysInlineAttr::CreateImplicit(builder.context));
    finder.TraverseDecl(function);
  }
}

} // namespace offramp::frontend
