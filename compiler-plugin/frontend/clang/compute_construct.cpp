// The parallel, serial and kernels constructs, alone or combined with a loop.
#include "frontend/clang/data_attributes.h"
#include "frontend/clang/private_copies.h"

#include <llvm/Support/SaveAndRestore.h>

using namespace clang;

namespace offramp::frontend {
namespace {

offramp_construct kindOf(OpenACCDirectiveKind kind) {
  using Kind = OpenACCDirectiveKind;
  if (kind == Kind::Parallel || kind == Kind::ParallelLoop) return OFFRAMP_PARALLEL;
  return kind == Kind::Serial || kind == Kind::SerialLoop ? OFFRAMP_SERIAL : OFFRAMP_KERNELS;
}

class ComputeLowering {
public:
  ComputeLowering(Lowering &lowering, OpenACCConstructStmt &construct)
      : lowering(lowering), builder(lowering.builder), construct(construct),
        body(associatedStatement(construct)),
        site(lowering.unit, &lowering.facts, kindOf(construct.getDirectiveKind()),
             {construct.getBeginLoc(), body->getEndLoc()}, construct.clauses()),
        arguments(lowering, site) {
    region.construct = kindOf(construct.getDirectiveKind());
    region.statement = &construct;
    region.varying = declaredIn(body);
    forEachUse(body, [&](Expr *place, Access access) {
      if (access != Access::Read) region.varying.insert(variableOf(place));
    });
  }

  Stmt *run() {
    const llvm::SaveAndRestore current(lowering.region, &region);
    const llvm::SaveAndRestore reductions(lowering.reductions, {});
    const llvm::SaveAndRestore nesting(lowering.parallelLoopDepth, 0U);
    const llvm::SaveAndRestore visibleDefault(lowering.visibleDefault);
    if (const auto *clause = site.clauses.find<OpenACCDefaultClause>())
      lowering.visibleDefault = clause->getDefaultClauseKind();

    if (lowering.visibleDefault == OpenACCDefaultClauseKind::Present)
      site.description.flags |= OFFRAMP_SITE_DEFAULT_PRESENT;

    Expr *onDevice = hoistDeviceCondition();
    site.addDataClauses();
    for (const Item &item : std::exchange(site.items, {})) arguments.addItem(item);
    site.addOrder();
    // The host cannot follow a device pointer.
    for (const auto &clauses : {site.visibleClauses(), lowering.visible})
      for (const VisibleClause &clause : clauses)
        if (clause.kind == VisibleClause::Kind::DevicePointer)
          region.varying.insert(variableOf(rootOf(clause.section.place)));

    Copies copies;
    const Expressions values = addFirstprivates(copies);
    if (isa<OpenACCCombinedConstruct>(construct)) {
      body = lowerLoop(lowering, construct);
    } else {
      const PrivateClauses variables(lowering, site.clauses, region.before);
      variables.enter(lowering);
      llvm::append_range(region.results, variables.reductions);
      for (const Section &section : variables.privates) addPrivateCopy(lowering, copies, section);
      if (region.construct == OFFRAMP_PARALLEL)
        for (const ReductionClause &reduction : variables.reductions)
          addReduction(lowering, copies, reduction, ReductionScope::Region);
      body = lowering.lower(body);
    }
    body = captureVariables(lowering, site, arguments, copies.around(lowering, body), values);
    const Expressions options = optionsOf(onDevice);
    site.description.hasOptions = !options.empty();
    site.description.hasNumGangs = site.clauses.hasAnywhere<OpenACCNumGangsClause>();
    region.before.push_back(arguments.outline(
        body, [&] { return site.marker(marker::capturedCompute, options, onDevice); }));
    return builder.block(region.before);
  }

private:
  /// Null if the region always runs on the current device.
  Expr *hoistDeviceCondition() {
    Expr *onDevice = site.hoistCondition(region.before);
    const auto *self = site.clauses.find<OpenACCSelfClause>();
    if (!self) return onDevice;
    Expr *no = builder.integer(0, builder.context.BoolTy);
    if (!self->hasConditionExpr()) return no;
    return builder.hoist(region.before, "self",
                         builder.select(mutableExpression(self->getConditionExpr()), no,
                                        onDevice ? onDevice : builder.integer(1)));
  }

  /// Returns the variables that travel as values. The others are copied from a snapshot.
  Expressions addFirstprivates(Copies &copies) {
    Expressions values;
    for (const auto *clause : site.clauses.findAll<OpenACCFirstPrivateClause>())
      for (Expr *written : clause->getVarList()) {
        const Section section = privateSection(lowering, written, region.before);
        const QualType type = section.elementType();
        if (section.dimensions.empty() && !section.place->refersToBitField() &&
            (ArgumentList::isPlainClosure(builder.context, type) ||
             (!type->isArrayType() && fitsInValue(builder.context, type)))) {
          values.push_back(section.place);
          continue;
        }
        if (!vectorElement(builder.sema, type).isNull() && section.dimensions.empty()) {
          addPrivateCopy(
              lowering, copies, section,
              arguments.addVector(section.text,
                                  builder.dereference(section.base(builder), type.withConst()),
                                  OFFRAMP_NO_ITEM, false, &copies.declarations));
          continue;
        }
        const int item = arguments.addItem({section, OFFRAMP_FIRSTPRIVATE});
        addPrivateCopy(lowering, copies, section,
                       arguments.add({section.text, OFFRAMP_ARGUMENT_OBJECT, builder.context.VoidTy,
                                      section.base(builder), item}));
      }
    return values;
  }

  /// The first argument of a loop's gang, worker or vector clause that the host can evaluate.
  Expr *levelArgument(size_t level) {
    Expr *chosen = nullptr;
    for (Expr *argument : region.levelArguments[level]) {
      const bool isKnown = region.isInvariant(builder.context, argument);
      if (isKnown && !chosen)
        chosen = argument;
      else if (!isKnown || builder.text(argument) != builder.text(chosen))
        region.before.push_back(
            lowering.note(argument->getBeginLoc(), "the size '" + builder.text(argument) +
                                                       "' is only a hint, and is not used"));
    }
    return chosen;
  }

  /// The fields of offramp_compute_options, or none if no clause asks for them.
  Expressions optionsOf(Expr *onDevice) {
    const std::array<Expr *, 3> fromLoops{levelArgument(0), levelArgument(1), levelArgument(2)};
    bool isNeeded = onDevice;
    Expressions options = site.clauses.select(builder, [&](StringRef type) {
      Expressions values(5, builder.integer(1));
      int64_t flags = 0;
      const auto set = [&](size_t index, const Expr *value, offramp_compute_flag flag) {
        if (!value) return;
        values[index] = builder.convert(mutableExpression(value), builder.int64);
        flags |= flag;
      };
      set(0, fromLoops[0], OFFRAMP_COMPUTE_NUM_GANGS);
      if (const auto *gangs = site.clauses.find<OpenACCNumGangsClause>(type))
        for (auto [dimension, count] : llvm::enumerate(gangs->getIntExprs()))
          set(dimension, count, OFFRAMP_COMPUTE_NUM_GANGS);
      const auto *workers = site.clauses.find<OpenACCNumWorkersClause>(type);
      set(3, workers ? workers->getIntExpr() : fromLoops[1], OFFRAMP_COMPUTE_NUM_WORKERS);
      const auto *lanes = site.clauses.find<OpenACCVectorLengthClause>(type);
      set(4, lanes ? lanes->getIntExpr() : fromLoops[2], OFFRAMP_COMPUTE_VECTOR_LENGTH);
      isNeeded |= flags != 0;
      values.push_back(builder.integer(flags));
      return values;
    });
    if (onDevice)
      options.back() =
          builder.select(onDevice, options.back(), builder.integer(OFFRAMP_COMPUTE_ON_HOST));
    return isNeeded ? options : Expressions();
  }

  Lowering &lowering;
  AstBuilder &builder;
  OpenACCConstructStmt &construct;
  Stmt *body;
  Site site;
  ArgumentList arguments;
  RegionFacts region;
};

} // namespace

bool RegionFacts::isInvariant(const ASTContext &context, Expr *expression) const {
  bool invariant = !expression->HasSideEffects(context);
  forEachUse(expression, [&](Expr *place, Access) {
    invariant &= !isa<ArraySubscriptExpr>(place) &&
                 !(variableOf(place) && varying.contains(variableOf(place)));
  });
  return invariant;
}

Stmt *lowerCompute(Lowering &lowering, OpenACCConstructStmt &construct) {
  return ComputeLowering(lowering, construct).run();
}

} // namespace offramp::frontend
