#include "frontend/clang/argument_list.h"

#include <clang/AST/ExprCXX.h>
#include <clang/AST/RecordLayout.h>

using namespace clang;

namespace offramp::frontend {

/// A kernel's parameters are limited to a few KiB.
constexpr int64_t maxClosureBytes = 512;

Expr *ArgumentList::add(Argument argument) {
  AstBuilder &builder = lowering.builder;
  arguments.push_back(std::move(argument));
  keys.push_back(builder.variable("slot", builder.voidPointer));
  return builder.value(DeclRefExpr::Create(builder.context, {}, {}, keys.back(), true,
                                           builder.location, builder.voidPointer, VK_LValue));
}

int ArgumentList::addItem(Item item) {
  item.key = nextKey++;
  site.items.push_back(std::move(item));
  return site.items.back().key;
}

int ArgumentList::addImplicitItem(Section section, bool mayChange, bool isQuiet) {
  const bool mustBePresent = lowering.visibleDefault == OpenACCDefaultClauseKind::Present &&
                             !isQuiet && !section.elementType()->isScalarType();
  const offramp_action action = mustBePresent ? OFFRAMP_PRESENT
                                : mayChange   ? OFFRAMP_COPY
                                              : OFFRAMP_COPYIN;
  return addItem(
      {withElements(lowering.builder, std::move(section)), action, OFFRAMP_ITEM_IMPLICIT, isQuiet});
}

Expr *ArgumentList::addVector(const std::string &text, Expr *vector, int item, bool isVariable,
                              Statements *readOnlyIn) {
  AstBuilder &builder = lowering.builder;
  const QualType element = vectorElement(builder.sema, vector->getType());
  if (item == OFFRAMP_NO_ITEM)
    item = addImplicitItem({text, vector, {}}, !element.isConstQualified());
  Expr *first =
      add({.text = text,
           .kind = OFFRAMP_ARGUMENT_OBJECT,
           .type = builder.context.getIncompleteArrayType(element, ArraySizeModifier::Normal, 0),
           .slot = builder.value(builder.dereference(builder.address(vector), builder.voidPointer)),
           .item = item,
           .isVariable = isVariable});
  Expr *size = builder.temporary(
      lowering.region->before, "size", builder.int64,
      builder.binary(BO_Div, vectorBytes(builder, vector), builder.sizeOf(element)));
  Expr *bytes = builder.binary(BO_Mul,
                               builder.dereference(add({text + ".size()", OFFRAMP_ARGUMENT_VALUE,
                                                        builder.int64, builder.address(size)}),
                                                   builder.int64),
                               builder.sizeOf(element));
  if (readOnlyIn) return declareVector(builder, *readOnlyIn, first, bytes);
  Expr *copy = declareVector(builder, prologue, first, bytes);
  // The host would not see a change of size or a swap. The tests fold away if the body makes none.
  const auto require = [&](Expr *now, Expr *before) {
    epilogue.push_back(builder.branch(builder.binary(BO_NE, now, before),
                                      builder.call("abort", builder.context.VoidTy, {})));
  };
  require(vectorBytes(builder, builder.dereference(copy, vector->getType())), bytes);
  require(builder.convert(builder.dereference(copy, builder.voidPointer), builder.int64),
          builder.convert(first, builder.int64));
  return copy;
}

void ArgumentList::addReachable(const std::string &text, Expr *pointer, bool mayChange) {
  AstBuilder &builder = lowering.builder;
  const Section section = withElements(builder, {text, pointer, {}});
  const bool isOptional = lowering.visibleDefault == OpenACCDefaultClauseKind::Present;
  addItem({section,
           !section.vector ? OFFRAMP_ATTACH
           : isOptional    ? OFFRAMP_NO_CREATE
           : mayChange     ? OFFRAMP_COPY
                           : OFFRAMP_COPYIN,
           OFFRAMP_ITEM_IMPLICIT, !section.vector});
}

static std::string textOf(const std::string &owner, const HeldPointer &held) {
  if (!held.field) return owner;
  return (owner == "this" ? "" : owner + ".") + held.field->getName().str();
}

/// Maps the one object that a reference or a smart pointer leads to, and what the region reaches
/// from there. Returns false if the region does not follow it. `outer` has the types on the way.
bool ArgumentList::mapTarget(const std::string &text, const HeldPointer &held,
                             SmallVector<const Type *> outer) {
  AstBuilder &builder = lowering.builder;
  if (held.kind == HeldPointer::Kind::Plain || !named.contains(held.field)) return false;
  const QualType type = held.place->getType()->getPointeeType();
  const Type *canonical = type->getCanonicalTypeUnqualified().getTypePtr();
  if (type->isIncompleteType() || !type->isConstantSizeType() ||
      llvm::is_contained(outer, canonical))
    return false;
  outer.push_back(canonical);

  Statements &before = lowering.region->before;
  Expr *pointer = builder.dereference(builder.hoist(before, "pointer", builder.address(held.place)),
                                      held.place->getType());
  Expr *exists = builder.binary(BO_NE, builder.convert(pointer, builder.int64), builder.integer(0));
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  const bool mayChange = !type.isConstQualified() || (record && record->hasMutableFields());
  const bool isOptional = lowering.visibleDefault == OpenACCDefaultClauseKind::Present;
  addItem({{text, pointer, {{builder.integer(0), builder.convert(exists, builder.int64), type}}},
           isOptional  ? OFFRAMP_NO_CREATE
           : mayChange ? OFFRAMP_COPY
                       : OFFRAMP_COPYIN,
           OFFRAMP_ITEM_IMPLICIT | OFFRAMP_ITEM_REFERENT});

  // Behind a null pointer, zeros stand in for each member.
  Expr *none = nullptr;
  for (HeldPointer inner : heldPointers(builder, builder.dereference(pointer, type))) {
    if (!named.mayContain(inner.field)) continue;
    if (!none) none = declareVector(builder, before, builder.null(), builder.integer(0));
    inner.place = builder.dereference(
        builder.hoist(before, "member", builder.select(exists, builder.address(inner.place), none)),
        inner.place->getType());
    if (!mapTarget(textOf(text, inner), inner, outer))
      addReachable(textOf(text, inner), inner.place, mayChange);
  }
  return true;
}

void ArgumentList::addPointersIn(const std::string &text, Expr *object, bool mayChange,
                                 llvm::function_ref<bool(Expr *)> isWanted) {
  for (const HeldPointer &held : heldPointers(lowering.builder, object)) {
    if (mapTarget(textOf(text, held), held, {})) continue;
    if (held.kind != HeldPointer::Kind::Reference && isWanted(held.place))
      addReachable(lowering.builder.text(held.place), held.place, mayChange);
    else if (held.kind == HeldPointer::Kind::Reference && named.mayContain(held.field))
      addReachable(textOf(text, held), held.place, mayChange);
  }
}

void ArgumentList::attachBehind(const std::string &text, Expr *pointer, Attach which) {
  AstBuilder &builder = lowering.builder;
  const QualType target = typeOf(pointer)->getPointeeType();
  if (!target->isRecordType() || target->isIncompleteType()) return;
  // UBSan would object to a member of a null pointer. Nothing is mapped in the first page either.
  Expr *number = builder.convert(builder.value(pointer), builder.int64);
  Expr *safe = builder.select(builder.binary(BO_NE, number, builder.integer(0)), number,
                              builder.integer(1024));
  for (const HeldPointer &held : heldPointers(builder, builder.dereference(safe, target))) {
    const bool isVector = held.place->getType()->isRecordType();
    const bool isPointer = !isVector && held.kind != HeldPointer::Kind::Reference;
    if (which == Attach::Named ? !named.contains(held.field)
                               : !isPointer && !named.mayContain(held.field))
      continue;
    // The host cannot read a vector's size there, as the pointer may be a device address.
    Section section{held.field ? text + "->" + held.field->getName().str() : text, held.place, {}};
    if (isVector) section.vector = held.place;
    addItem({section, OFFRAMP_ATTACH, OFFRAMP_ITEM_IMPLICIT, true});
  }
}

bool ArgumentList::isPlainClosure(const ASTContext &context, QualType type) {
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  if (!record || !record->hasDefinition() || record->hasMutableFields() || record->isUnion() ||
      context.getTypeSizeInChars(type).getQuantity() > maxClosureBytes)
    return false;
  const auto calls = record->lookup(context.DeclarationNames.getCXXOperatorName(OO_Call));
  return !calls.empty() && llvm::all_of(calls, [](const NamedDecl *call) {
    const auto *method = dyn_cast_or_null<CXXMethodDecl>(call->getAsFunction());
    return method && (method->isConst() || method->isStatic());
  });
}

Expr *ArgumentList::addClosure(const std::string &text, QualType type, Expr *address) {
  Expr *copy = add({text, OFFRAMP_ARGUMENT_VALUE, type, address});
  unpack(text, type, address, copy);
  return copy;
}

/// What a closure refers to, where it captures by reference or captures `this`.
Expr *ArgumentList::addReferent(const std::string &text, QualType type, Expr *address) {
  AstBuilder &builder = lowering.builder;
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  if (record && record->isLambda() && isPlainClosure(builder.context, type))
    return addClosure(text, type, address);
  if (!vectorElement(builder.sema, type).isNull())
    return addVector(text, builder.dereference(address, type));
  if (type->isObjectPointerType()) {
    attachBehind(text, builder.dereference(address, type), Attach::Named);
    return add({text, OFFRAMP_ARGUMENT_POINTER, type, address});
  }
  // Even a const referent may be changed on the device, or by the region under another name.
  if (type->isScalarType())
    return add({.text = text,
                .kind = OFFRAMP_ARGUMENT_SCALAR,
                .type = type,
                .slot = address,
                .isExposed = true});
  int item = OFFRAMP_NO_ITEM;
  if (!type->isIncompleteType() && type->isConstantSizeType()) {
    Expr *object = builder.dereference(address, type);
    item = addImplicitItem({text, object, {}}, !type.isConstQualified());
    addPointersIn(text, object, !type.isConstQualified(), [](Expr *) { return true; });
  }
  return add({text, OFFRAMP_ARGUMENT_OBJECT, type, address, item});
}

/// Stores, in the body's `copy` of the object at `host`, the device's version of each address.
void ArgumentList::unpack(const std::string &text, QualType type, Expr *host, Expr *copy) {
  AstBuilder &builder = lowering.builder;
  if (type->isObjectPointerType()) {
    attachBehind(text, builder.dereference(host, type), Attach::Named);
    Expr *device =
        builder.dereference(add({text, OFFRAMP_ARGUMENT_POINTER, type, host}), builder.voidPointer);
    prologue.push_back(builder.assign(builder.dereference(copy, builder.voidPointer), device));
    return;
  }
  if (const ConstantArrayType *array = builder.context.getAsConstantArrayType(type);
      array && !pointersIn(builder, builder.dereference(host, type)).empty())
    for (const int64_t index : llvm::seq(array->getSExtSize())) {
      Expr *offset = builder.integer(
          index * builder.context.getTypeSizeInChars(array->getElementType()).getQuantity());
      unpack(text + "[" + std::to_string(index) + "]", array->getElementType(),
             builder.offset(host, offset), builder.offset(copy, offset));
    }
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  if (!record || record->isUnion()) return;
  if (!vectorElement(builder.sema, type).isNull()) {
    Expr *vector = addVector(text, builder.dereference(host, type));
    prologue.push_back(builder.copyBytes(copy, vector, builder.sizeOf(type)));
    return;
  }
  const ASTRecordLayout &layout = builder.context.getASTRecordLayout(record);
  for (const CXXBaseSpecifier &base : record->bases()) {
    if (base.isVirtual()) continue;
    Expr *offset = builder.integer(
        layout.getBaseClassOffset(base.getType()->getAsCXXRecordDecl()).getQuantity());
    unpack(text, base.getType(), builder.offset(host, offset), builder.offset(copy, offset));
  }
  for (const FieldDecl *field : record->fields()) {
    const LambdaCapture *capture =
        record->isLambda() ? record->captures_begin() + field->getFieldIndex() : nullptr;
    std::string name = text + "." + field->getName().str();
    if (capture && capture->capturesVariable()) name = capture->getCapturedVar()->getName();
    if (capture && capture->capturesThis()) name = "this";
    Expr *offset = builder.integer(layout.getFieldOffset(field->getFieldIndex()) / 8);
    Expr *hostField = builder.offset(host, offset), *copyField = builder.offset(copy, offset);
    const QualType fieldType = field->getType();
    if (!fieldType->isReferenceType() && (name != "this" || !fieldType->isPointerType())) {
      unpack(name, fieldType, hostField, copyField);
    } else if (!fieldType->getPointeeType()->isFunctionType()) {
      Expr *device =
          addReferent(name, fieldType->getPointeeType(),
                      builder.value(builder.dereference(hostField, builder.voidPointer)));
      prologue.push_back(
          builder.assign(builder.dereference(copyField, builder.voidPointer), device));
    }
  }
}

RegionArgument ArgumentList::describe(const Argument &argument) const {
  const ASTContext &context = lowering.builder.context;
  const QualType type = argument.type;
  const bool isPointer =
      argument.kind == OFFRAMP_ARGUMENT_POINTER || argument.kind == OFFRAMP_ARGUMENT_DEVICEPTR;
  const bool hasSize = !type->isIncompleteType() && type->isConstantSizeType();
  const auto item =
      llvm::find_if(site.items, [&](const Item &i) { return i.key == argument.item; });
  RegionArgument described{argument.text, argument.kind};
  if (hasSize && !isPointer) described.size = context.getTypeSizeInChars(type).getQuantity();
  described.type = scalarTypeOf(context, isPointer ? type->getPointeeType() : type);
  if (argument.item != OFFRAMP_NO_ITEM) described.item = item - site.items.begin();
  described.isRestrict = isPointer && ((type.isRestrictQualified() && !argument.isLent) ||
                                       lowering.unit.settings.safePointers);
  described.isScalar = argument.kind == OFFRAMP_ARGUMENT_OBJECT && type->isScalarType() && hasSize;
  described.isVariable = argument.isVariable;
  described.isExposed = argument.isExposed;
  described.onlyIfReduced = argument.onlyIfReduced;
  if (const QualType object = isPointer ? type->getPointeeType() : type;
      (argument.kind == OFFRAMP_ARGUMENT_OBJECT || argument.kind == OFFRAMP_ARGUMENT_POINTER) &&
      hasSeveralMembers(object) && object->isConstantSizeType() &&
      !(isPointer && argument.members.isOneArray)) {
    if (!argument.members.isOneArray)
      described.structSize = context.getTypeSizeInChars(object).getQuantity();
    described.membersBegin = argument.members.begin;
    described.membersEnd = argument.members.end;
  }
  return described;
}

/// The variable-length array types in `body` whose sizes were evaluated outside it.
static SmallVector<const VariableArrayType *> outerVariableArrays(Stmt *body) {
  llvm::SmallPtrSet<const Stmt *, 32> known;
  SmallVector<QualType> types;
  forEachNode(body, [&](Stmt *node) {
    known.insert(node);
    if (auto *expression = dyn_cast<Expr>(node)) types.push_back(expression->getType());
    if (auto *size = dyn_cast<UnaryExprOrTypeTraitExpr>(node))
      types.push_back(size->getTypeOfArgument());
    if (auto *declarations = dyn_cast<DeclStmt>(node))
      for (Decl *declaration : declarations->decls())
        if (auto *variable = dyn_cast<VarDecl>(declaration)) types.push_back(variable->getType());
  });
  SmallVector<const VariableArrayType *> arrays;
  for (const QualType type : types)
    forEachVariableArray(type, false, [&](const VariableArrayType *array) {
      if (known.insert(array->getSizeExpr()).second) arrays.push_back(array);
    });
  return arrays;
}

Stmt *ArgumentList::outline(Stmt *body, llvm::function_ref<Expr *()> marker) {
  AstBuilder &builder = lowering.builder;
  ASTContext &context = builder.context;
  const SourceLocation location = builder.location;
  prologue.push_back(body);
  prologue.append(epilogue);
  body = builder.block(prologue);
  site.sortItems();

  RecordDecl *slots = context.buildImplicitRecord("offramp_slots");
  slots->startDefinition();
  SmallVector<CapturedStmt::Capture> captures;
  Expressions values;
  const auto addSlot = [&](QualType type, CapturedStmt::VariableCaptureKind kind, VarDecl *key,
                           Expr *value) {
    FieldDecl *field = FieldDecl::Create(context, slots, location, location, nullptr, type, nullptr,
                                         nullptr, false, ICIS_NoInit);
    field->setAccess(AS_public);
    slots->addDecl(field);
    captures.emplace_back(location, kind, key);
    values.push_back(value);
    return field;
  };

  Statements statements;
  std::vector<RegionArgument> &described = site.description.arguments;
  for (auto [argument, key] : llvm::zip_equal(arguments, keys)) {
    Expr *slot = argument.slot;
    // Passing a copy leaves the host's own variable free to live in a register.
    if (argument.kind != OFFRAMP_ARGUMENT_OBJECT && argument.kind != OFFRAMP_ARGUMENT_SCALAR &&
        argument.type->isScalarType()) {
      slot = builder.address(
          builder.temporary(statements, "value", argument.type.getUnqualifiedType()));
      statements.push_back(builder.copyBytes(slot, argument.slot, builder.sizeOf(argument.type)));
    }
    addSlot(builder.voidPointer, CapturedStmt::VCK_ByRef, key, slot);
    described.push_back(describe(argument));
  }
  for (const VariableArrayType *array : outerVariableArrays(body)) {
    addSlot(context.getSizeType(), CapturedStmt::VCK_VLAType, nullptr, nullptr)
        ->setCapturedVLAType(array);
    described.push_back({builder.text(array->getSizeExpr()), OFFRAMP_ARGUMENT_WORD});
  }
  addSlot(builder.voidPointer, CapturedStmt::VCK_ByRef,
          builder.variable("site", builder.voidPointer), marker());
  slots->completeDefinition();

  CapturedDecl *function = CapturedDecl::Create(context, builder.function, 1);
  const QualType slotsPointer = context.getPointerType(context.getCanonicalTagType(slots));
  function->setContextParam(0, ImplicitParamDecl::Create(context, function, location,
                                                         &context.Idents.get("slots"), slotsPointer,
                                                         ImplicitParamKind::CapturedContext));
  function->setBody(body);
  lowering.unit.regions.push_back(body);
  statements.push_back(
      CapturedStmt::Create(context, body, CR_Default, captures, values, function, slots));
  return builder.block(statements);
}

} // namespace offramp::frontend
