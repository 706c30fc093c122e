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
  if (type->isObjectPointerType()) return add({text, OFFRAMP_ARGUMENT_POINTER, type, address});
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
    for (Expr *pointer : pointersIn(builder, object))
      addReachable(builder.text(pointer), pointer, !type.isConstQualified());
  }
  return add({text, OFFRAMP_ARGUMENT_OBJECT, type, address, item});
}

/// Stores, in the body's `copy` of the object at `host`, the device's version of each address.
void ArgumentList::unpack(const std::string &text, QualType type, Expr *host, Expr *copy) {
  AstBuilder &builder = lowering.builder;
  if (type->isObjectPointerType()) {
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
