#include "frontend/clang/site.h"

#include <clang/AST/ExprCXX.h>

#include <map>

using namespace clang;

namespace offramp::frontend {

Site::Site(Unit &unit, const FunctionFacts *facts, offramp_construct construct, SourceRange range,
           ArrayRef<const OpenACCClause *> written)
    : clauses(written, unit.filter), unit(unit), builder(unit.builder), facts(facts),
      construct(construct) {
  const SourceManager &sources = builder.context.getSourceManager();
  const PresumedLoc begin = sources.getPresumedLoc(range.getBegin());
  const PresumedLoc end = sources.getPresumedLoc(range.getEnd());

  if (facts) {
    const FunctionDecl *named = builder.function;
    while (isLambdaCallOperator(named))
      if (const auto *outer = dyn_cast<FunctionDecl>(named->getParent()->getParent()))
        named = outer;
      else
        break;
    description.function = named->getNameAsString();
  }
  description.construct = construct;
  if (clauses.find<OpenACCFinalizeClause>()) description.flags |= OFFRAMP_SITE_FINALIZE;
  if (clauses.find<OpenACCIfPresentClause>()) description.flags |= OFFRAMP_SITE_IF_PRESENT;
  description.file = begin.getFilename();
  description.line = begin.getLine();
  description.column = begin.getColumn();
  description.endLine = end.isValid() ? end.getLine() : begin.getLine();
}

Expr *Site::hoistCondition(Statements &statements) {
  const auto *clause = clauses.find<OpenACCIfClause>();
  if (!clause) return nullptr;
  Expr *truth = builder.select(mutableExpression(clause->getConditionExpr()),
                               builder.integer(1, builder.context.BoolTy), builder.integer(0));
  return builder.hoist(statements, "if", truth);
}

static std::optional<offramp_action> actionOf(const OpenACCClause *clause) {
  if (isa<OpenACCCopyClause>(clause)) return OFFRAMP_COPY;
  if (isa<OpenACCCopyInClause>(clause)) return OFFRAMP_COPYIN;
  if (isa<OpenACCCopyOutClause>(clause)) return OFFRAMP_COPYOUT;
  if (isa<OpenACCCreateClause>(clause)) return OFFRAMP_CREATE;
  if (isa<OpenACCPresentClause>(clause)) return OFFRAMP_PRESENT;
  if (isa<OpenACCNoCreateClause>(clause)) return OFFRAMP_NO_CREATE;
  if (isa<OpenACCDeleteClause>(clause)) return OFFRAMP_DELETE;
  if (isa<OpenACCAttachClause>(clause)) return OFFRAMP_ATTACH;
  if (isa<OpenACCDetachClause>(clause)) return OFFRAMP_DETACH;
  if (isa<OpenACCHostClause>(clause)) return OFFRAMP_UPDATE_SELF;
  if (isa<OpenACCDeviceClause>(clause)) return OFFRAMP_UPDATE_DEVICE;
  if (isa<OpenACCDeviceResidentClause>(clause)) return OFFRAMP_DEVICE_RESIDENT;
  if (isa<OpenACCLinkClause>(clause)) return OFFRAMP_LINK;
  const auto *self = dyn_cast<OpenACCSelfClause>(clause);
  if (self && self->isVarListClause()) return OFFRAMP_UPDATE_SELF;
  return std::nullopt;
}

static unsigned modifiersOf(const OpenACCClause *clause) {
  using Modifier = OpenACCModifierKind;
  Modifier list = Modifier::Invalid;
  if (const auto *c = dyn_cast<OpenACCCopyClause>(clause)) list = c->getModifierList();
  if (const auto *c = dyn_cast<OpenACCCopyInClause>(clause)) list = c->getModifierList();
  if (const auto *c = dyn_cast<OpenACCCopyOutClause>(clause)) list = c->getModifierList();
  if (const auto *c = dyn_cast<OpenACCCreateClause>(clause)) list = c->getModifierList();
  const auto flag = [&](Modifier modifiers, unsigned value) {
    return isOpenACCModifierBitSet(list, modifiers) ? value : 0;
  };
  unsigned flags = flag(Modifier::Zero, OFFRAMP_ITEM_ZERO) |
                   flag(Modifier::Readonly, OFFRAMP_ITEM_READONLY) |
                   flag(Modifier::Capture, OFFRAMP_ITEM_CAPTURE);
  if (!isa<OpenACCCopyOutClause>(clause))
    flags |= flag(Modifier::Always | Modifier::AlwaysIn, OFFRAMP_ITEM_ALWAYS_IN);
  if (!isa<OpenACCCopyInClause>(clause))
    flags |= flag(Modifier::Always | Modifier::AlwaysOut, OFFRAMP_ITEM_ALWAYS_OUT);
  return flags;
}

/// NVIDIA's compiler reads `a[n]` as n elements, and the specification as one.
Section Site::sectionOf(Expr *written) {
  auto *element = dyn_cast<ArraySubscriptExpr>(written->IgnoreParenImpCasts());
  Section section = Section::of(builder, written);
  if (!element || !section.dimensions.empty() || section.isPointer() ||
      builder.constant(element->getIdx()) == 0)
    return section;
  if (unit.settings.options.vendorHabits)
    return Section::of(builder, written, Section::Subscripts::Length);
  const std::string index = builder.text(element->getIdx());
  builder.warn(written->getBeginLoc(),
               "'" + section.text + "' names one element; write '[0:" + index + "]' for " + index +
                   " elements, as -acc reads it, or '[" + index + ":1]' for this one")
      << FixItHint::CreateInsertion(element->getIdx()->getBeginLoc(), "0:");
  return section;
}

/// Two clauses of a construct that name one variable act as one, such as copyin and copyout.
void Site::addItem(Item item) {
  const auto same = llvm::find_if(items, [&](const Item &other) {
    return movesData(other.action) && other.section.text == item.section.text;
  });
  if (construct > OFFRAMP_DATA || !movesData(item.action) || same == items.end()) {
    items.push_back(std::move(item));
    return;
  }
  same->flags |= item.flags;
  same->action = combinedAction(same->action, item.action);
}

void Site::addDataClauses() {
  for (const OpenACCClause *clause : clauses.all()) {
    const std::optional<offramp_action> action = actionOf(clause);
    if (!action) continue;
    const bool namesPointer = action == OFFRAMP_ATTACH || action == OFFRAMP_DETACH;
    for (const auto [written, brackets] : variablesOf(*clause)) {
      Item item{brackets       ? containerSection(builder, {written, brackets})
                : namesPointer ? Section::of(builder, written)
                               : sectionOf(written),
                *action, modifiersOf(clause)};
      // A vector outside functions has no elements yet when its directive runs.
      if (facts) item.section = withElements(builder, item.section);
      if (item.section.place->refersToBitField()) {
        builder.error(written->getBeginLoc(), "a data clause cannot name a bit-field");
        continue;
      }
      if (item.section.dimensions.empty() && typeOf(item.section.place)->isIncompleteType()) {
        // The file that defines an extern array maps it.
        if (construct != OFFRAMP_DECLARE)
          builder.error(written->getBeginLoc(),
                        "the size of '" + item.section.text + "' is unknown; name a section of it");
        continue;
      }
      if (namesPointer) item.section.dimensions.clear();
      const bool creates = *action <= OFFRAMP_CREATE && construct != OFFRAMP_EXIT_DATA;
      if (item.isBarePointer() && !namesPointer && !creates && *action < OFFRAMP_DEVICE_RESIDENT)
        item.flags |=
            OFFRAMP_ITEM_TARGET |
            (isa<DeclRefExpr>(item.section.place->IgnoreParenImpCasts()) ? 0 : OFFRAMP_ITEM_MEMBER);
      addItem(std::move(item));
    }
  }
}

std::vector<VisibleClause> Site::visibleClauses() const {
  using Kind = VisibleClause::Kind;
  std::vector<VisibleClause> visible;
  visible.reserve(items.size());
  for (const Item &item : items)
    visible.push_back({item.section,
                       item.action == OFFRAMP_NO_CREATE ? Kind::NoCreate : Kind::Mapped,
                       item.action != OFFRAMP_NO_CREATE && item.action != OFFRAMP_PRESENT});
  for (const auto *clause : clauses.findAll<OpenACCDevicePtrClause>())
    for (Expr *written : clause->getVarList())
      visible.push_back({Section::of(builder, written), Kind::DevicePointer});
  return visible;
}

void Site::addOrder(OpenACCWaitConstruct *directive) {
  if (!directive && !clauses.hasAnywhere<OpenACCAsyncClause>() &&
      !clauses.hasAnywhere<OpenACCWaitClause>())
    return;
  order = clauses.select(builder, [&](StringRef deviceType) {
    Expr *async = builder.integer(acc_async_sync);
    if (const auto *clause = clauses.find<OpenACCAsyncClause>(deviceType))
      async = clause->hasIntExpr() ? mutableExpression(clause->getIntExpr())
                                   : builder.integer(acc_async_noval);
    Expr *device = builder.integer(OFFRAMP_NO_DEVICE_NUM);
    Expressions queues;
    bool waitsForAll = false;
    const auto addWait = [&](const auto *wait) {
      if (wait->hasDevNumExpr()) device = wait->getDevNumExpr();
      waitsForAll |= wait->getQueueIdExprs().empty();
      llvm::append_range(queues, wait->getQueueIdExprs());
    };
    if (directive) addWait(directive);
    llvm::for_each(clauses.findAll<OpenACCWaitClause>(deviceType), addWait);
    const auto count = waitsForAll ? OFFRAMP_WAIT_ALL : static_cast<int64_t>(queues.size());
    Expressions values{async, builder.integer(count), device};
    values.append(queues);
    for (Expr *&value : values) value = builder.convert(value, builder.int64);
    return values;
  });
  description.orderOperands = order.size();
}

void Site::sortItems() {
  const auto rank = [](const Item &item) -> int {
    const bool followsPointer = item.action == OFFRAMP_ATTACH || item.action == OFFRAMP_DETACH ||
                                (item.flags & OFFRAMP_ITEM_TARGET);
    // Within one level, an attach needs the data that the other items make present.
    return 2 * (item.section.depth() + followsPointer) + followsPointer;
  };
  if (construct == OFFRAMP_UPDATE) return;
  std::multimap<int, Item> sorted;
  for (const Item &item : std::exchange(items, {}))
    sorted.emplace(construct == OFFRAMP_EXIT_DATA ? -rank(item) : rank(item), item);
  llvm::append_range(items, llvm::make_second_range(sorted));
}

/// Whether the data of `section` is part of an object that was defined as const.
static bool isConstObject(const ASTContext &context, const Section &section) {
  const ValueDecl *variable = variableOf(rootOf(section.place));
  return variable && section.depth() == 0 && !section.indirect() &&
         !variable->getType()->isReferenceType() &&
         variable->getType().isConstantStorage(context, true, true);
}

void Site::appendValues(const Item &item, Expressions &values, Expr *condition) {
  const Section &section = item.section;
  const bool isTarget = item.flags & OFFRAMP_ITEM_TARGET;
  const bool onlyPointer = item.action == OFFRAMP_ATTACH || item.action == OFFRAMP_DETACH;
  const bool mayAttach = section.isPointer() && !section.dimensions.empty() &&
                         item.action != OFFRAMP_FIRSTPRIVATE &&
                         !(facts && facts->isConfined(variableOf(section.place)));
  Expressions own{
      isTarget ? builder.convert(section.place, builder.voidPointer) : section.base(builder),
      builder.sizeOf(isTarget ? section.elementType()->getPointeeType() : section.elementType()),
      isTarget || onlyPointer || mayAttach ? builder.address(section.place) : builder.null()};
  for (const Dimension &dimension : section.dimensions)
    own.append({dimension.lower, dimension.length, builder.sizeOf(dimension.element)});
  for (Expr *value : own)
    values.push_back(item.action == OFFRAMP_FIRSTPRIVATE ? value : builder.guard(condition, value));
}

Expr *Site::marker(StringRef name, ArrayRef<Expr *> extra, Expr *condition) {
  Expressions values;
  description.items.clear();
  for (const Item &item : items) {
    const Section &section = item.section;
    QualType type = section.elementType();
    if (item.flags & OFFRAMP_ITEM_TARGET) type = type->getPointeeType();
    const bool isConst =
        !(item.flags & OFFRAMP_ITEM_TARGET) && isConstObject(builder.context, section);
    const CXXRecordDecl *record = type->getAsCXXRecordDecl();
    const bool mayBeBase = record && record->hasDefinition() && record->isPolymorphic() &&
                           !record->isEffectivelyFinal() && !(item.flags & OFFRAMP_ITEM_TARGET) &&
                           item.action != OFFRAMP_FIRSTPRIVATE;
    description.items.push_back(
        {section.text, item.action, scalarTypeOf(builder.context, type),
         static_cast<uint16_t>(item.flags | (isConst ? OFFRAMP_ITEM_CONST : 0) |
                               (mayBeBase ? OFFRAMP_ITEM_POLYMORPHIC : 0) |
                               (section.vector ? OFFRAMP_ITEM_VECTOR : 0) |
                               (section.hasVectorRows ? OFFRAMP_ITEM_VECTOR_ROWS : 0)),
         static_cast<uint16_t>(section.dimensions.size()),
         static_cast<uint16_t>(section.indirect()), item.isQuiet});
    if (construct != OFFRAMP_HOST_DATA) appendValues(item, values, condition);
  }
  values.append(order);
  llvm::append_range(values, extra);
  return builder.call(name, builder.voidPointer, {builder.describe(description)}, values);
}

} // namespace offramp::frontend
