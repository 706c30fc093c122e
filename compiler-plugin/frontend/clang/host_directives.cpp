// The directives that only call the runtime: data, host_data, declare and the executable ones.
#include "frontend/clang/lowering.h"
#include "frontend/clang/site.h"

#include <clang/AST/Attr.h>
#include <llvm/Support/SaveAndRestore.h>

using namespace clang;

namespace offramp::frontend {

static Site siteOf(Lowering &lowering, offramp_construct kind, OpenACCConstructStmt &construct) {
  const Stmt *body = associatedStatement(construct);
  const SourceRange range(construct.getBeginLoc(), (body ? body : &construct)->getEndLoc());
  return {lowering.unit, &lowering.facts, kind, range, construct.clauses()};
}

void refuseJumpsInto(Lowering &lowering, Stmt *block) {
  llvm::SmallPtrSet<const Stmt *, 8> targets, inside;
  forEachNode(block, [&](Stmt *node) {
    if (isa<LabelStmt, SwitchCase>(node)) targets.insert(node);
    if (isa<GotoStmt, SwitchStmt>(node)) inside.insert(node);
  });
  if (targets.empty()) return;
  forEachNode(lowering.function.getBody(), [&](Stmt *node) {
    if (inside.contains(node)) return;
    auto *jump = dyn_cast<GotoStmt>(node);
    bool enters = jump && targets.contains(jump->getLabel()->getStmt());
    if (auto *choice = dyn_cast<SwitchStmt>(node))
      for (SwitchCase *label = choice->getSwitchCaseList(); label;
           label = label->getNextSwitchCase())
        enters |= targets.contains(label);
    if (enters)
      lowering.builder.error(node->getBeginLoc(), "cannot jump into an OpenACC construct");
  });
}

/// A variable whose cleanup ends the data region on every way out of its block.
static VarDecl *scopeVariable(AstBuilder &builder, Expr *begin) {
  VarDecl *scope = builder.variable("data", builder.voidPointer);
  scope->setInit(begin);
  scope->addAttr(NoDebugAttr::CreateImplicit(builder.context));
  scope->addAttr(CleanupAttr::CreateImplicit(
      builder.context, builder.external(marker::dataEnd, builder.context.VoidTy,
                                        {builder.context.getPointerType(builder.voidPointer)})));
  return scope;
}

/// Enclosed regions find a section's mapping by its first element, as it was on entry.
static void makeVisible(Lowering &lowering, Site &site, Statements &statements, Expr *condition) {
  for (Item &item : site.items)
    if (!item.section.dimensions.empty()) {
      Expr *&lower = item.section.dimensions.front().lower;
      lower = lowering.builder.hoist(statements, "lower", lowering.builder.guard(condition, lower));
    }
  llvm::append_range(lowering.visible, site.visibleClauses());
}

Stmt *lowerData(Lowering &lowering, OpenACCDataConstruct &construct) {
  AstBuilder &builder = lowering.builder;
  refuseJumpsInto(lowering, construct.getStructuredBlock());
  Site site = siteOf(lowering, OFFRAMP_DATA, construct);
  Statements statements;
  Expr *condition = site.hoistCondition(statements);
  site.addDataClauses();
  site.addOrder();
  site.sortItems();

  const llvm::SaveAndRestore visible(lowering.visible);
  const llvm::SaveAndRestore visibleDefault(lowering.visibleDefault);
  makeVisible(lowering, site, statements, condition);
  if (const auto *clause = site.clauses.find<OpenACCDefaultClause>())
    lowering.visibleDefault = clause->getDefaultClauseKind();
  Expr *begin = builder.guard(condition, site.marker(marker::dataBegin));
  statements.push_back(builder.declare(scopeVariable(builder, begin)));
  statements.push_back(lowering.lower(construct.getStructuredBlock()));
  return builder.block(statements);
}

Stmt *lowerHostData(Lowering &lowering, OpenACCConstructStmt &construct) {
  AstBuilder &builder = lowering.builder;
  Stmt *body = associatedStatement(construct);
  refuseJumpsInto(lowering, body);
  Site site = siteOf(lowering, OFFRAMP_HOST_DATA, construct);
  Statements statements;
  Expr *condition = site.hoistCondition(statements);
  // The pragma filter may have turned use_device into present, and if_present into no_create.
  const bool ifPresent =
      site.clauses.find<OpenACCIfPresentClause>() || site.clauses.find<OpenACCNoCreateClause>();
  if (ifPresent) site.description.flags |= OFFRAMP_SITE_IF_PRESENT;
  for (const OpenACCClause *clause : site.clauses.all())
    if (isa<OpenACCUseDeviceClause, OpenACCPresentClause, OpenACCNoCreateClause>(clause))
      for (const ListedVariable &each : variablesOf(*clause))
        site.items.push_back(
            {withElements(builder, each.brackets ? containerSection(builder, each)
                                                 : Section::of(builder, each.written)),
             OFFRAMP_PRESENT});

  const llvm::SaveAndRestore visible(lowering.visible);
  SmallVector<Binding> bindings;
  for (auto [index, item] : llvm::enumerate(site.items)) {
    const Section &section = item.section;
    Expr *host = section.isPointer() ? builder.convert(section.place, builder.voidPointer)
                                     : builder.address(section.place);
    Expr *offset =
        builder.hoist(statements, "offset", builder.guard(condition, section.offset(builder)));
    Expr *device = builder.offset(
        site.marker(marker::useDevice, {builder.integer(index), builder.offset(host, offset)}),
        builder.negate(offset));
    if (condition) device = builder.select(condition, device, host);
    if (section.vector) {
      bindings.push_back({section.vector, declareVector(builder, statements, device,
                                                        vectorBytes(builder, section.vector))});
      continue;
    }
    const QualType type =
        section.isPointer() ? section.place->getType().getUnqualifiedType() : builder.voidPointer;
    Expr *local = builder.temporary(statements, "device", type, device);
    bindings.push_back(
        {section.place, section.isPointer() ? builder.address(local) : builder.value(local)});
    if (!condition && !ifPresent)
      lowering.visible.push_back({section, VisibleClause::Kind::DevicePointer});
  }
  statements.push_back(lowering.rewriter.bind(lowering.lower(body), bindings));
  return builder.block(statements);
}

Stmt *lowerExecutable(Lowering &lowering, OpenACCConstructStmt &construct) {
  const offramp_construct kind = isa<OpenACCEnterDataConstruct>(construct)  ? OFFRAMP_ENTER_DATA
                                 : isa<OpenACCExitDataConstruct>(construct) ? OFFRAMP_EXIT_DATA
                                 : isa<OpenACCUpdateConstruct>(construct)   ? OFFRAMP_UPDATE
                                                                            : OFFRAMP_WAIT;
  Site site = siteOf(lowering, kind, construct);
  Statements statements;
  Expr *condition = site.hoistCondition(statements);
  site.addDataClauses();
  site.addOrder(dyn_cast<OpenACCWaitConstruct>(&construct));
  site.sortItems();
  statements.push_back(lowering.builder.branch(condition, site.marker(marker::directive)));
  return lowering.builder.block(statements);
}

Stmt *lowerDeviceDirective(Lowering &lowering, OpenACCConstructStmt &construct) {
  AstBuilder &builder = lowering.builder;
  const offramp_construct kind = isa<OpenACCInitConstruct>(construct)  ? OFFRAMP_INIT
                                 : isa<OpenACCSetConstruct>(construct) ? OFFRAMP_SET
                                                                       : OFFRAMP_SHUTDOWN;
  // Here device_type is an operand, which does not start a group of clauses.
  SmallVector<const OpenACCClause *> others;
  SmallVector<acc_device_t> types;
  for (const OpenACCClause *clause : construct.clauses()) {
    if (const auto *list = dyn_cast<OpenACCDeviceTypeClause>(clause))
      for (const DeviceTypeArgument &argument : list->getArchitectures())
        types.push_back(deviceTypeNamed(lowering.unit.filter.deviceTypeName(argument)));
    else
      others.push_back(clause);
  }
  if (types.empty()) types.push_back(acc_device_none);

  Site site(lowering.unit, &lowering.facts, kind, construct.getSourceRange(), others);
  Statements statements, calls;
  Expr *condition = site.hoistCondition(statements);
  const auto operand = [&](const OpenACCClauseWithSingleIntExpr *clause) {
    return builder.hoist(calls, "operand",
                         builder.convert(mutableExpression(clause->getIntExpr()), builder.int64));
  };
  const auto *number = site.clauses.find<OpenACCDeviceNumClause>();
  Expressions values{nullptr, number ? operand(number) : builder.integer(OFFRAMP_NO_DEVICE_NUM)};
  if (const auto *queue = site.clauses.find<OpenACCDefaultAsyncClause>())
    values.push_back(operand(queue));
  for (const acc_device_t type : types) {
    values.front() = builder.integer(type);
    calls.push_back(site.marker(marker::deviceDirective, values));
  }
  statements.push_back(builder.branch(condition, builder.block(calls)));
  return builder.block(statements);
}

static Site declareSite(Unit &unit, const FunctionFacts *facts, OpenACCDeclareDecl &directive) {
  Site site(unit, facts, OFFRAMP_DECLARE, directive.getSourceRange(), directive.clauses());
  site.addDataClauses();
  site.sortItems();
  return site;
}

/// Whether the item lasts as long as the program.
static bool isLasting(const Item &item) {
  const auto *variable = dyn_cast_or_null<VarDecl>(variableOf(item.section.place));
  const bool lasts = llvm::is_contained(
      {OFFRAMP_CREATE, OFFRAMP_COPYIN, OFFRAMP_DEVICE_RESIDENT, OFFRAMP_LINK}, item.action);
  return lasts && variable && variable->hasGlobalStorage() && item.section.depth() == 0;
}

Stmt *lowerLocalDeclare(Lowering &lowering, OpenACCDeclareDecl &directive) {
  AstBuilder &builder = lowering.builder;
  if (lowering.region) {
    builder.error(directive.getLocation(), "'declare' cannot be used inside a compute construct");
    return builder.block({});
  }
  Site site = declareSite(lowering.unit, &lowering.facts, directive);
  Statements statements;
  makeVisible(lowering, site, statements, nullptr);
  Site lasting = site;
  llvm::erase_if(site.items, isLasting);
  llvm::erase_if(lasting.items, std::not_fn(isLasting));
  if (!lasting.items.empty())
    builder.temporary(statements, "declare", builder.voidPointer, lasting.marker(marker::declare));

  // One declaration statement keeps the variables in the scope of the enclosing block.
  SmallVector<Decl *> variables;
  for (Stmt *statement : statements)
    variables.push_back(cast<DeclStmt>(statement)->getSingleDecl());
  if (!site.items.empty())
    variables.push_back(scopeVariable(builder, site.marker(marker::dataBegin)));
  if (variables.empty()) return builder.block({});
  return new (builder.context)
      DeclStmt(DeclGroupRef::Create(builder.context, variables.data(), variables.size()),
               builder.location, builder.location);
}

void noteGlobalDeclare(Unit &unit, OpenACCDeclareDecl &directive) {
  llvm::append_range(unit.declared, declareSite(unit, nullptr, directive).visibleClauses());
}

Stmt *lowerGlobalDeclare(Unit &unit, OpenACCDeclareDecl &directive) {
  const llvm::SaveAndRestore location(unit.builder.location, directive.getLocation());
  Site site = declareSite(unit, nullptr, directive);
  return site.items.empty() ? nullptr : site.marker(marker::declare);
}

} // namespace offramp::frontend
