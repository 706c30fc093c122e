#include "frontend/clang/data_attributes.h"

#include "frontend/clang/object_checks.h"
#include "frontend/clang/reduction_hint.h"

#include <clang/AST/ExprCXX.h>

using namespace clang;

namespace offramp::frontend {

bool fitsInValue(const ASTContext &context, QualType type) {
  return !type->isIncompleteType() && type->isConstantSizeType() &&
         type.isTriviallyCopyableType(context) &&
         context.getTypeSizeInChars(type).getQuantity() <= maxValueBytes;
}

namespace {

class Capturer {
public:
  Capturer(Lowering &lowering, Site &site, ArgumentList &arguments, Stmt *body,
           ArrayRef<Expr *> firstprivates)
      : lowering(lowering), builder(lowering.builder), context(builder.context),
        region(*lowering.region), site(site), arguments(arguments), body(body),
        firstprivates(firstprivates), inside(declaredIn(body)), own(site.visibleClauses()) {
    forEachUse(body, [&](Expr *place, Access access) {
      if (isOutside(rootOf(place))) uses.emplace_back(place, access);
    });
  }

  Stmt *run() {
    choosePromotedMembers();
    arguments.named.gather(body, [&](Expr *expression) { return isPromoted(expression); });
    return lowering.rewriter.rewrite(body, [&](Expr *expression) -> Expr * {
      if (Expr *literal = fold(expression)) return literal;
      if (!isCaptured(expression)) return nullptr;
      auto found = llvm::find_if(bindings, [&](Binding &b) { return same(b.place, expression); });
      if (found == bindings.end())
        found = bindings.insert(found, {expression, capture(expression)});
      return lowering.rewriter.standIn(expression, found->address);
    });
  }

private:
  bool same(const Expr *left, const Expr *right) const { return samePlace(context, left, right); }
  bool contains(ArrayRef<Expr *> places, const Expr *place) const {
    return llvm::any_of(places, [&](Expr *other) { return same(other, place); });
  }

  bool isVector(const Expr *place) const {
    return !vectorElement(builder.sema, typeOf(place)).isNull();
  }

  bool isOutside(Expr *root) const {
    const ValueDecl *variable = variableOf(root);
    return isa<CXXThisExpr>(root) ||
           (variable && !inside.contains(variable) && !arguments.isSlot(variable));
  }

  Uses usesOf(const Expr *place) const {
    Uses found;
    for (const auto &[used, access] : uses)
      if (same(used, place)) found.add(access);
    return found;
  }

  const VisibleClause *findIn(ArrayRef<VisibleClause> clauses, const Expr *place) const {
    for (const VisibleClause &clause : llvm::reverse(clauses))
      if (same(clause.section.named(), place)) return &clause;
    return nullptr;
  }
  const VisibleClause *clauseFor(const Expr *place) const {
    const VisibleClause *clause = findIn(own, place);
    return clause ? clause : findIn(lowering.visible, place);
  }
  const ReductionClause *findIn(ArrayRef<ReductionClause> reductions, const Expr *place) const {
    for (const ReductionClause &reduction : reductions)
      if (same(reduction.section.place, place)) return &reduction;
    return nullptr;
  }

  /// The kernel should see `int n = 64` as 64 if nothing changes it.
  Expr *fold(Expr *expression) {
    auto *load = dyn_cast<ImplicitCastExpr>(expression);
    if (!load || load->getCastKind() != CK_LValueToRValue || !load->getType()->isIntegerType() ||
        context.getTypeSize(load->getType()) > 64 ||
        !variableOf(load->getSubExpr()->IgnoreParens()))
      return nullptr;
    auto known = builder.constant(load);
    const auto *local = dyn_cast<VarDecl>(variableOf(load->getSubExpr()->IgnoreParens()));
    if (!known && local && local->hasInit() && !isa<ParmVarDecl>(local) &&
        !inside.contains(local) && lowering.facts.isNeverAssigned(local) &&
        lowering.visibleDefault != OpenACCDefaultClauseKind::None)
      known = builder.constant(local->getInit());
    return known ? builder.integer(*known, load->getType()) : nullptr;
  }

  /// Whether the host can evaluate the address of `place` in the region's stead.
  bool isInvariantPath(Expr *place) const {
    Expr *parent = parentOf(place);
    if (!parent) return isOutside(place);
    const auto *member = dyn_cast<MemberExpr>(place);
    if (!member || !isa<FieldDecl>(member->getMemberDecl()) || place->refersToBitField())
      return false;
    const VisibleClause *clause = clauseFor(parent);
    if (typeOf(parent)->isPointerType() &&
        (usesOf(parent).mayChange() ||
         (clause && clause->kind == VisibleClause::Kind::DevicePointer)))
      return false;
    return isInvariantPath(parent);
  }

  /// Whether device code may have set a pointer member of a present object to another target.
  bool mayDifferOnDevice(Expr *pointer) const {
    Expr *parent = parentOf(pointer);
    return clauseFor(parent) &&
           (lowering.membersSetOnDevice.contains(cast<MemberExpr>(pointer)->getMemberDecl()) ||
            (findIn(own, pointer) && !isa<CXXThisExpr>(parent) &&
             !typeOf(parent)->isPointerType() && escapesWhole(parent)));
  }

  /// Each use of a member counts as one of the object too.
  bool escapesWhole(Expr *object) const {
    int surplus = 0;
    for (const auto &[place, access] : uses)
      if (access == Access::Escape)
        surplus += same(place, object) - (parentOf(place) && same(parentOf(place), object));
    return surplus > 0;
  }

  /// A member that a clause names is an argument of its own. The kernel then needs no pointer from
  /// memory, nor the object around it.
  void choosePromotedMembers() {
    Expressions split;
    for (const auto &[place, access] : uses) {
      Expr *parent = parentOf(place);
      if (!parent || contains(promoted, place)) continue;
      if (findIn(region.results, place) && !clauseFor(parent) && !typeOf(place)->isPointerType() &&
          (isInvariantPath(place) || isa<ArraySubscriptExpr>(place))) {
        promoted.push_back(place);
      } else if (contains(firstprivates, place) || (isVector(place) && isInvariantPath(place))) {
        promoted.push_back(place);
      } else if (!clauseFor(place) || !isInvariantPath(place)) {
        continue;
      } else if (typeOf(place)->isPointerType()) {
        if (!usesOf(place).mayChange() && !mayDifferOnDevice(place)) promoted.push_back(place);
      } else if (!clauseFor(parent)) {
        promoted.push_back(place);
        split.push_back(parent);
      }
    }
    for (const VisibleClause &clause : lowering.visible)
      if (Expr *named = clause.section.named(), *parent = parentOf(named);
          clause.mayCreate && isa_and_nonnull<CXXThisExpr>(parent) && isa<MemberExpr>(named) &&
          !typeOf(named)->isPointerType() && !isVector(named) && !clauseFor(parent))
        split.push_back(parent);
    // Only some members of these objects are present, so the others are copied one by one.
    for (const auto &[place, access] : uses)
      if (parentOf(place) && contains(split, parentOf(place)) && isInvariantPath(place))
        promoted.push_back(place);
  }

  bool isPromoted(Expr *expression) const {
    return isa<MemberExpr, ArraySubscriptExpr>(expression) && contains(promoted, expression);
  }

  bool isCaptured(Expr *expression) const {
    if (isa<MemberExpr, ArraySubscriptExpr>(expression)) return contains(promoted, expression);
    if (!isOutside(expression)) return false;
    const auto *reference = dyn_cast<DeclRefExpr>(expression);
    if (!reference) return true;
    if (reference->isNonOdrUse() == NOUR_Unevaluated) return false;
    if (reference->isNonOdrUse() && !reference->getDecl()->getType()->isReferenceType())
      return false;
    const auto *variable = dyn_cast<VarDecl>(reference->getDecl());
    // The passes turn fprintf to these streams into the device's printf.
    if (variable && variable->isExternC() &&
        llvm::is_contained({"stdout", "stderr"}, variable->getName()))
      return false;
    // A table of constants becomes part of the device code.
    const VarDecl *definition = nullptr;
    const Expr *initial = variable ? variable->getAnyInitializer(definition) : nullptr;
    return !initial || !variable->hasGlobalStorage() || clauseFor(expression) ||
           !variable->getType().isConstQualified() ||
           !context.getBaseElementType(variable->getType())->isArithmeticType() ||
           !initial->isConstantInitializer(context, false);
  }

  bool isConfined(Expr *place) const {
    const ValueDecl *variable = variableOf(place);
    return variable && (builder.isTemporary(variable) || lowering.facts.isConfined(variable));
  }

  static bool isWholeVariable(Expr *place) {
    const auto *variable = dyn_cast_or_null<VarDecl>(variableOf(place));
    return variable && !variable->getType()->isReferenceType() && !variable->hasAttr<AliasAttr>() &&
           !variable->hasAttr<AsmLabelAttr>();
  }

  Item *ownItem(const Expr *place) {
    for (Item &item : site.items)
      if (item.action != OFFRAMP_ATTACH && item.action != OFFRAMP_FIRSTPRIVATE &&
          !(item.flags & OFFRAMP_ITEM_IMPLICIT) && same(item.section.named(), place))
        return &item;
    return nullptr;
  }
  void drop(const Item *item) { site.items.erase(site.items.begin() + (item - site.items.data())); }

  Expr *capture(Expr *place) {
    const QualType type = typeOf(place);
    Argument argument{builder.text(place), OFFRAMP_ARGUMENT_VALUE, type, builder.address(place)};
    if (isa<CXXThisExpr>(place)) argument.text = "this";
    requireClauseIfAsked(place, argument.text);
    if (isVector(place)) return captureVector(place, argument.text);
    if (passesAsClosure(place)) {
      if (const Item *item = ownItem(place)) drop(item);
      return arguments.addClosure(argument.text, type, argument.slot);
    }
    const VisibleClause *clause = clauseFor(place);
    if (clause && clause->kind == VisibleClause::Kind::DevicePointer && !type->isPointerType()) {
      // Under host_data, an array's name already stands for its device address.
      Expr *address =
          builder.temporary(region.before, "device", builder.voidPointer, argument.slot);
      Expr *slot = arguments.add({argument.text, OFFRAMP_ARGUMENT_DEVICEPTR, builder.voidPointer,
                                  builder.address(address)});
      return builder.value(builder.dereference(slot, builder.voidPointer));
    }
    if (type->isObjectPointerType())
      describePointer(place, argument);
    else if (contains(firstprivates, place) || builder.isTemporary(variableOf(place)))
      argument.kind = OFFRAMP_ARGUMENT_VALUE;
    else if (!describeScalar(place, argument))
      describeObject(place, argument);
    if (argument.kind == OFFRAMP_ARGUMENT_SCALAR) describeExposure(place, argument);
    if (hasSeveralMembers(argument.kind == OFFRAMP_ARGUMENT_POINTER ? type->getPointeeType()
                                                                    : type))
      argument.members = membersUsed(
          context, body, place, [&](Expr *each) { return !same(each, place) && isPromoted(each); });
    return arguments.add(std::move(argument));
  }

  Expr *captureVector(Expr *place, const std::string &text) {
    refuseResizing(builder, body, place, text);
    if (const Item *item = ownItem(place))
      return arguments.addVector(text, place, item->key, isWholeVariable(place));
    // The region may test a pointer on the way before it follows it.
    Expr *address = builder.address(place), *none = nullptr;
    for (Expr *part = parentOf(place); part; part = parentOf(part))
      if (typeOf(part)->isPointerType()) {
        if (!none) none = declareVector(builder, region.before, builder.null(), builder.integer(0));
        address = builder.select(
            builder.binary(BO_NE, builder.convert(part, builder.int64), builder.integer(0)),
            address, none);
      }
    Expr *vector =
        builder.dereference(builder.hoist(region.before, "vector", address), typeOf(place));
    const VisibleClause *clause = clauseFor(place);
    const int item = clause && clause->kind == VisibleClause::Kind::NoCreate
                         ? arguments.addItem({withElements(builder, {text, vector, {}}),
                                              OFFRAMP_NO_CREATE, 0, true})
                         : arguments.addImplicitItem({text, vector, {}},
                                                     !typeOf(place).isConstQualified(), clause);
    return arguments.addVector(text, vector, item, isWholeVariable(place));
  }

  /// The gangs of a `parallel` region see only their own copies of what it reduces.
  void describeExposure(Expr *place, Argument &scalar) const {
    const bool isReduced = region.construct == OFFRAMP_PARALLEL &&
                           (scalar.onlyIfReduced || findIn(region.results, place) ||
                            findIn(region.gangLocalResults, place));
    scalar.isVariable = isWholeVariable(place);
    scalar.isExposed =
        !isReduced && !isConfined(place) && !lowering.facts.isUnaliased(variableOf(place));
  }

  void requireClauseIfAsked(Expr *place, const std::string &text) {
    if (lowering.visibleDefault != OpenACCDefaultClauseKind::None || !variableOf(place) ||
        builder.isTemporary(variableOf(place)) || clauseFor(place) ||
        contains(firstprivates, place) || findIn(region.results, place))
      return;
    const auto isPart = [&](const VisibleClause &c) {
      return same(rootOf(c.section.named()), place);
    };
    if (llvm::none_of(own, isPart) && llvm::none_of(lowering.visible, isPart))
      builder.error(place->getBeginLoc(), "'" + text + "' needs a data clause under default(none)");
  }

  bool passesAsClosure(Expr *place) {
    if (!ArgumentList::isPlainClosure(context, typeOf(place))) return false;
    if (contains(firstprivates, place)) return true;
    const Uses used = usesOf(place);
    if (typeOf(place)->getAsCXXRecordDecl()->isLambda()) return !findIn(lowering.visible, place);
    // A functor that may be present can differ from the host's. One with a destructor may have
    // mapped itself.
    const CXXDestructorDecl *destructor = typeOf(place)->getAsCXXRecordDecl()->getDestructor();
    return isConfined(place) && !used.mayChange() &&
           (clauseFor(place) || !destructor || !destructor->isUserProvided() ||
            destructor->hasTrivialBody());
  }

  bool isLent(Expr *pointer) const {
    return llvm::any_of(llvm::make_first_range(uses), [&](Expr *other) {
      return isa<DeclRefExpr, MemberExpr>(other) && !other->getType().isRestrictQualified() &&
             lowering.facts.origins.mayBeBasedOn(other, pointer);
    });
  }

  void describePointer(Expr *place, Argument &argument) {
    argument.kind = OFFRAMP_ARGUMENT_POINTER;
    argument.isLent = argument.type.isRestrictQualified() && isLent(place);
    const VisibleClause *clause = clauseFor(place);
    Item *item = ownItem(place);
    const Uses used = usesOf(place);
    if (region.construct == OFFRAMP_KERNELS && (used.assigned || used.updated) &&
        !(clause && clause->section.dimensions.empty()) &&
        lowering.facts.isLiveAfter(region.statement, variableOf(place)))
      builder.warn(place->getExprLoc(),
                   "the host does not see this region's changes to the pointer '" + argument.text +
                       "'");
    if (clause && clause->kind == VisibleClause::Kind::DevicePointer) {
      argument.kind = OFFRAMP_ARGUMENT_DEVICEPTR;
    } else if (clause && clause->section.dimensions.empty() && used.mayChange() &&
               !contains(firstprivates, place) && !(item && (item->flags & OFFRAMP_ITEM_TARGET))) {
      describeObject(place, argument);
    } else if (item && item->isBarePointer() && !(item->flags & OFFRAMP_ITEM_TARGET)) {
      // `copy(p)` gives no extent, so the target is found as if there were no clause.
      drop(item);
    } else if (item) {
      argument.item = item->key;
    } else if (clause && !clause->section.dimensions.empty()) {
      Section first = clause->section;
      first.place = place;
      first.dimensions.truncate(1);
      first.dimensions.front().length = builder.integer(1);
      // A no_create that is not implicit promises that absent data is left alone.
      if (clause->kind == VisibleClause::Kind::NoCreate)
        argument.item = arguments.addItem({first, OFFRAMP_NO_CREATE, 0, true});
      else if (builder.constant(first.dimensions.front().lower) != 0)
        argument.item = arguments.addItem({first, OFFRAMP_NO_CREATE, OFFRAMP_ITEM_IMPLICIT, true});
    } else if (const ReductionClause *reduction = findIn(region.results, place)) {
      argument.item = arguments.addItem({reduction->section, OFFRAMP_COPY, OFFRAMP_ITEM_IMPLICIT});
    } else {
      arguments.attachBehind(argument.text, place, ArgumentList::Attach::AllPointers);
    }
  }

  /// Whether `place` is a local reference that may be bound to a variable of a visible clause.
  bool refersToMapped(Expr *place) const {
    const auto *reference = dyn_cast_or_null<VarDecl>(variableOf(place));
    if (!reference || !reference->getType()->isReferenceType() || isa<ParmVarDecl>(reference) ||
        !reference->hasInit())
      return false;
    bool found = false;
    forEachUse(
        const_cast<Expr *>(reference->getInit()),
        [&](Expr *bound, Access access) {
          found |= access >= Access::ConstEscape && variableOf(bound) != reference &&
                   (clauseFor(bound) || refersToMapped(bound));
        },
        Access::Escape);
    return found;
  }

  /// Returns false if the variable must be an object in device memory.
  bool describeScalar(Expr *place, Argument &argument) {
    const QualType type = argument.type;
    const Uses used = usesOf(place);
    const ReductionClause *reduction = findIn(region.results, place);
    if (!reduction && !used.assigned) reduction = findIn(region.gangLocalResults, place);
    const bool isResult = reduction && reduction->section.dimensions.empty();
    if (!(isResult ? fitsInValue(context, type) : type->isScalarType())) return false;
    if (findIn(lowering.visible, place) || refersToMapped(place)) return false;

    if (const Item *item = ownItem(place)) {
      const bool isPlain = item->flags == 0 && item->section.dimensions.empty();
      if (!isPlain || !(used.mayChange() ? isResult && item->action == OFFRAMP_COPY
                                         : item->action <= OFFRAMP_COPYIN))
        return false;
      argument.kind = OFFRAMP_ARGUMENT_SCALAR;
      argument.item = item->key;
      return true;
    }
    const bool mayChange = used.mayChange() && !type.isConstQualified();
    const bool isLiveOut =
        mayChange && lowering.facts.isLiveAfter(region.statement, variableOf(place));
    const bool isAtomic = contains(region.atomicTargets, place);
    const bool followsHabits = lowering.unit.settings.options.vendorHabits;
    const bool isCopied = region.construct == OFFRAMP_KERNELS || !variableOf(place);
    if (isAtomic && (isCopied || followsHabits)) return false;
    if (isResult && region.construct != OFFRAMP_KERNELS) {
      argument.kind = OFFRAMP_ARGUMENT_SCALAR;
    } else if (isCopied) {
      const auto *variable = variableOf(place);
      const bool isConstant = variable && variable->getType().isConstQualified();
      const bool mayBePresent = !isConfined(place) && !isConstant;
      if (isLiveOut || mayBePresent || lowering.facts.mayBeQueued(variable))
        argument.kind = OFFRAMP_ARGUMENT_SCALAR;
    } else if (isLiveOut && followsHabits) {
      argument.kind = OFFRAMP_ARGUMENT_SCALAR;
      argument.onlyIfReduced = true;
    } else if (isLiveOut) {
      warnOfLostResult(lowering, body, place, isAtomic);
    }
    return true;
  }

  void describeObject(Expr *place, Argument &argument) {
    argument.kind = OFFRAMP_ARGUMENT_OBJECT;
    argument.isVariable = isWholeVariable(place);
    if (const Item *item = ownItem(place)) {
      argument.item = item->key;
      return attachMembers(place, true);
    }
    const VisibleClause *clause = clauseFor(place);
    Section section{argument.text, place, {}};
    if (argument.type->isIncompleteType()) return;
    if (clause && clause->kind == VisibleClause::Kind::NoCreate) {
      argument.item = arguments.addItem({section, OFFRAMP_NO_CREATE, 0, true});
      return;
    }
    if (!clause && findIn(region.results, place)) {
      argument.item = arguments.addItem({section, OFFRAMP_COPY, OFFRAMP_ITEM_IMPLICIT});
      return;
    }
    const CXXRecordDecl *record = context.getBaseElementType(argument.type)->getAsCXXRecordDecl();
    const bool mayChange = usesOf(place).mayChange() || (record && record->hasMutableFields());
    argument.item = arguments.addImplicitItem(section, mayChange, clause);
    attachMembers(place, clause);
  }

  /// An implicit copy of an object would otherwise hold the host's pointers. Its methods may use
  /// any of them. With a clause the pointers are the program's business, but vectors,
  /// references and smart pointers are not.
  void attachMembers(Expr *object, bool hasClause) {
    // The item of an array of vectors has their elements already.
    if (!vectorElement(builder.sema, context.getBaseElementType(typeOf(object))).isNull() ||
        typeOf(object)->isPointerType())
      return;
    // Each use of a member counts as one of the object too.
    const auto count = [&](auto matches) {
      return llvm::count_if(uses, [&](const auto &use) { return matches(use.first); });
    };
    const bool isUsedWhole =
        count([&](Expr *place) { return same(place, object); }) > count([&](Expr *place) {
          auto *member = dyn_cast<MemberExpr>(place);
          return member && isa<FieldDecl>(member->getMemberDecl()) &&
                 same(parentOf(member), object) &&
                 (contains(promoted, member) ||
                  !context.getBaseElementType(member->getType())->isRecordType());
        });
    const CXXRecordDecl *record = typeOf(object)->getAsCXXRecordDecl();
    const bool mayChange =
        !typeOf(object).isConstQualified() || (record && record->hasMutableFields());
    arguments.addPointersIn(isa<CXXThisExpr>(object) ? "this" : builder.text(object), object,
                            mayChange, [&](Expr *member) {
                              return (isUsedWhole || isNamed(member)) &&
                                     (!hasClause || isVector(member));
                            });
  }

  /// An element of an array counts as named, and a member if the region names it in any object.
  bool isNamed(Expr *pointer) const {
    const auto *member = dyn_cast<MemberExpr>(pointer);
    return !member || llvm::any_of(uses, [&](const auto &use) {
      const auto *named = dyn_cast<MemberExpr>(use.first);
      return named && named->getMemberDecl() == member->getMemberDecl() &&
             !contains(promoted, named);
    });
  }

  Lowering &lowering;
  AstBuilder &builder;
  ASTContext &context;
  RegionFacts &region;
  Site &site;
  ArgumentList &arguments;
  Stmt *body;
  ArrayRef<Expr *> firstprivates;
  const llvm::DenseSet<const Decl *> inside;
  const std::vector<VisibleClause> own;
  std::vector<std::pair<Expr *, Access>> uses;
  Expressions promoted;
  SmallVector<Binding> bindings;
};

} // namespace

Stmt *captureVariables(Lowering &lowering, Site &site, ArgumentList &arguments, Stmt *body,
                       ArrayRef<Expr *> firstprivates) {
  return Capturer(lowering, site, arguments, body, firstprivates).run();
}

} // namespace offramp::frontend
