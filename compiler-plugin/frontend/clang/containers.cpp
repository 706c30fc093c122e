#include "frontend/clang/containers.h"

#include "frontend/clang/clause_list.h"
#include "frontend/clang/member_uses.h"
#include "frontend/clang/tree_rewriter.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtOpenACC.h>
#include <clang/Sema/SemaOpenACC.h>
#include <llvm/Support/SaveAndRestore.h>

using namespace clang;

namespace offramp::frontend {
namespace {

/// A longer array of pointers needs a clause, as each entry is an item of its own.
constexpr uint64_t longestAttachedArray = 64;

/// Outermost dimension first, after which `expression` is what they were applied to.
Expressions takeBrackets(Expr *&expression) {
  Expressions brackets;
  while (
      isa<ArraySectionExpr, ArraySubscriptExpr>(expression = expression->IgnoreParenImpCasts())) {
    brackets.insert(brackets.begin(), expression);
    auto *section = dyn_cast<ArraySectionExpr>(expression);
    expression = section ? section->getBase() : cast<ArraySubscriptExpr>(expression)->getBase();
  }
  return brackets;
}

bool isOfStandIn(Expr *expression) {
  takeBrackets(expression);
  const ValueDecl *variable = variableOf(expression);
  return variable && variable->getName() == standInName;
}

bool isStandard(QualType type, ArrayRef<StringRef> names) {
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  return record && record->isInStdNamespace() && llvm::is_contained(names, record->getName());
}

QualType elementOf(Sema &sema, QualType type) {
  const ArrayType *array = sema.Context.getAsArrayType(type);
  return array                   ? array->getElementType()
         : type->isPointerType() ? type->getPointeeType()
                                 : vectorElement(sema, type);
}

void rejoin(AstBuilder &builder, Stmt *&variable, Stmt *&standIn) {
  Expr *base = cast<Expr>(variable), *bare = cast<Expr>(standIn);
  const Expressions brackets = takeBrackets(bare);
  QualType type = base->getType();
  for (size_t count = brackets.size(); count > 0 && !type.isNull(); --count) {
    if (type->isRecordType()) return;
    type = elementOf(builder.sema, type);
  }
  builder.withSema([&] {
    for (Expr *bracket : brackets) {
      auto *section = dyn_cast<ArraySectionExpr>(bracket);
      const ExprResult joined =
          section ? builder.sema.OpenACC().ActOnArraySectionExpr(
                        base, bracket->getExprLoc(), section->getLowerBound(),
                        section->getColonLocFirst(), section->getLength(), bracket->getEndLoc())
                  : builder.sema.CreateBuiltinArraySubscriptExpr(
                        base, bracket->getExprLoc(), cast<ArraySubscriptExpr>(bracket)->getIdx(),
                        bracket->getEndLoc());
      if (!joined.isUsable() || joined.get()->containsErrors()) break;
      variable = base = joined.get();
    }
  });
  standIn = bare;
}

Expr *elementAt(AstBuilder &builder, Expr *first, QualType element, Expr *index) {
  return builder.dereference(
      builder.offset(first, builder.binary(BO_Mul, builder.convert(index, builder.int64),
                                           builder.sizeOf(element))),
      element);
}

Expr *firstPointerOf(AstBuilder &builder, Expr *vector) {
  return builder.dereference(builder.address(vector), builder.context.getPointerType(vectorElement(
                                                          builder.sema, vector->getType())));
}

/// The array or the pointer in a std::array, a smart pointer or a view. Any other place stays.
Expr *storageOf(AstBuilder &builder, Expr *place) {
  if (isStandard(place->getType(), {"array"})) {
    FieldDecl *field = *place->getType()->getAsRecordDecl()->field_begin();
    return MemberExpr::CreateImplicit(builder.context, place, false, field, field->getType(),
                                      VK_LValue, OK_Ordinary);
  }
  if (!isStandard(place->getType(), {"unique_ptr", "shared_ptr", "span", "valarray"})) return place;
  const Expressions pointers = pointersIn(builder, place);
  return pointers.empty() ? place : pointers.front();
}

/// Adds a dimension to the section, of all its elements if `length` is null.
bool addDimension(AstBuilder &builder, Section &section, Expr *lower, Expr *length) {
  const QualType type = section.elementType(), element = elementOf(builder.sema, type);
  if (element.isNull()) return false;
  const bool isVector = type->isRecordType(), isRow = !section.dimensions.empty();
  if (isRow && !type->isArrayType()) {
    const bool hasTable = llvm::any_of(llvm::drop_end(section.dimensions), [](Dimension &each) {
      return !each.element->isArrayType();
    });
    if (hasTable && isVector != section.hasVectorRows) return false;
    section.hasVectorRows = isVector;
  }
  if (!length && isVector && isRow && builder.constant(lower) == 0)
    length = builder.integer(OFFRAMP_WHOLE_VECTOR);
  if (!length && !(type->isArrayType() || (isVector && !isRow))) return false;
  if (!length)
    length = builder.binary(
        BO_Sub,
        builder.binary(BO_Div,
                       isVector ? vectorBytes(builder, section.place) : builder.sizeOf(type),
                       builder.sizeOf(element)),
        lower);
  if (isVector && !isRow) {
    section.vector = section.place;
    section.place = firstPointerOf(builder, section.vector);
  }
  section.dimensions.push_back({lower, length, element});
  return true;
}

} // namespace

void declareStandIn(Sema &sema) {
  ASTContext &context = sema.Context;
  IdentifierInfo &name = context.Idents.get(standInName);
  if (sema.IdResolver.begin(&name) != sema.IdResolver.end()) return;
  // It takes any bounds, in as many dimensions as an item may have.
  QualType type = context.CharTy;
  for (int rank = 1; rank < 16; ++rank) type = context.getPointerType(type);
  type = context.getConstantArrayType(type, llvm::APInt(64, uint64_t{1} << 56), nullptr,
                                      ArraySizeModifier::Normal, 0);
  VarDecl *standIn = VarDecl::Create(context, context.getTranslationUnitDecl(), {}, {}, &name, type,
                                     context.getTrivialTypeSourceInfo(type), SC_Extern);
  standIn->setImplicit();
  const llvm::SaveAndRestore<DeclContext *> outermost(sema.CurContext,
                                                      context.getTranslationUnitDecl());
  sema.PushOnScopeChains(standIn, sema.TUScope);
}

void rejoinSections(AstBuilder &builder, Stmt *body) {
  forEachNode(body, [&](Stmt *node) {
    auto *construct = dyn_cast<OpenACCConstructStmt>(node);
    if (!construct) return;
    for (const OpenACCClause *clause : construct->clauses()) {
      Stmt **previous = nullptr;
      for (Stmt *&each : const_cast<OpenACCClause *>(clause)->children()) {
        if (previous && isa_and_nonnull<ArraySectionExpr, ArraySubscriptExpr>(each) &&
            isOfStandIn(cast<Expr>(each)))
          rejoin(builder, *previous, each);
        previous = &each;
      }
    }
  });
}

SmallVector<ListedVariable> variablesOf(const OpenACCClause &clause) {
  SmallVector<ListedVariable> listed;
  for (const Stmt *child : clause.children())
    if (Expr *written = mutableExpression(cast<Expr>(child)); !isOfStandIn(written))
      listed.push_back({written});
    else if (!listed.empty() && !variableOf(written))
      listed.back().brackets = written;
  return listed;
}

QualType vectorElement(Sema &sema, QualType type) {
  const auto *record =
      dyn_cast_or_null<ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl());
  if (!record || !isStandard(type, {"vector"}) || !sema.isCompleteType(record->getLocation(), type))
    return {};
  const QualType element = record->getTemplateArgs()[0].getAsType();
  const ASTContext &context = sema.Context;
  if (element->isBooleanType() || !sema.isCompleteType(record->getLocation(), element) ||
      context.getTypeSize(type) != 3 * context.getTypeSize(context.VoidPtrTy))
    return {};
  return type.isConstQualified() ? element.withConst() : element;
}

Expr *vectorBytes(AstBuilder &builder, Expr *vector) {
  const auto pointer = [&](int64_t index) {
    return builder.convert(
        elementAt(builder, builder.address(vector), builder.voidPointer, builder.integer(index)),
        builder.int64);
  };
  return builder.binary(BO_Sub, pointer(1), pointer(0));
}

Expr *declareVector(AstBuilder &builder, Statements &statements, Expr *first, Expr *bytes) {
  Expr *vector = builder.address(builder.temporary(
      statements, "vector",
      builder.context.getConstantArrayType(builder.voidPointer, llvm::APInt(64, 3), nullptr,
                                           ArraySizeModifier::Normal, 0)));
  Expr *begin = builder.hoist(statements, "begin", first);
  for (const int64_t index : {0, 1, 2})
    statements.push_back(
        builder.assign(elementAt(builder, vector, builder.voidPointer, builder.integer(index)),
                       index == 0 ? begin : builder.offset(begin, bytes)));
  return vector;
}

Section containerSection(AstBuilder &builder, const ListedVariable &listed) {
  Section section{builder.text(listed.written) +
                      builder.text(listed.brackets).substr(standInName.size()),
                  listed.written->IgnoreParenImpCasts(),
                  {}};
  Expr *bare = listed.brackets;
  for (Expr *bracket : takeBrackets(bare)) {
    if (section.dimensions.empty()) section.place = storageOf(builder, section.place);
    auto *range = dyn_cast<ArraySectionExpr>(bracket);
    Expr *lower = range ? range->getLowerBound() : cast<ArraySubscriptExpr>(bracket)->getIdx();
    Expr *length =
        range && range->getColonLocFirst().isValid() ? range->getLength() : builder.integer(1);
    if (!addDimension(builder, section,
                      builder.convert(lower ? lower : builder.integer(0), builder.int64),
                      length ? builder.convert(length, builder.int64) : nullptr)) {
      builder.error(listed.written->getBeginLoc(),
                    "'" + section.text +
                        "' is no section of an array, a pointer or a vector, or lacks a length");
      break;
    }
    if (range || section.dimensions.size() > 1) continue;
    // A subscript before the first section chooses the variable.
    const Dimension only = section.dimensions.front();
    section = {
        section.text, elementAt(builder, section.base(builder), only.element, only.lower), {}};
  }
  return section;
}

Section withElements(AstBuilder &builder, Section section) {
  const auto holdsVectors = [&] {
    return !vectorElement(builder.sema, builder.context.getBaseElementType(section.elementType()))
                .isNull();
  };
  while (holdsVectors() && addDimension(builder, section, builder.integer(0), nullptr)) {
  }
  return section;
}

/// Whether `type` is a smart pointer that owns one object. A shared one of numbers often has many.
static bool ownsOneObject(QualType type) {
  const auto *record =
      dyn_cast_or_null<ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl());
  if (!record || !isStandard(type, {"unique_ptr", "shared_ptr"})) return false;
  const QualType owned = record->getTemplateArgs()[0].getAsType();
  if (record->getName() == "shared_ptr") return owned->isRecordType();
  return !owned->isArrayType() &&
         isStandard(record->getTemplateArgs()[1].getAsType(), {"default_delete"});
}

SmallVector<HeldPointer> heldPointers(AstBuilder &builder, Expr *object, const FieldDecl *field) {
  ASTContext &context = builder.context;
  const QualType type = typeOf(object);
  if (type->isObjectPointerType() || !vectorElement(builder.sema, type).isNull())
    return {{object, field}};
  SmallVector<HeldPointer> pointers;
  if (const ConstantArrayType *array = context.getAsConstantArrayType(type);
      array && context.getConstantArrayElementCount(array) <= longestAttachedArray)
    for (const int64_t index : llvm::seq(array->getSExtSize()))
      pointers.append(heldPointers(builder,
                                   elementAt(builder, builder.address(object),
                                             array->getElementType(), builder.integer(index)),
                                   field));
  const RecordDecl *record = type->getAsRecordDecl();
  if (!record || record->isUnion() || !record->getDefinition()) return pointers;
  const bool isArrow = isa<CXXThisExpr>(object);
  if (const auto *derived = dyn_cast<CXXRecordDecl>(record))
    for (const CXXBaseSpecifier &base : derived->bases()) {
      if (base.isVirtual()) continue;
      const CXXCastPath path{const_cast<CXXBaseSpecifier *>(&base)};
      Expr *whole = isArrow ? builder.dereference(object, type) : object;
      pointers.append(
          heldPointers(builder,
                       ImplicitCastExpr::Create(context, base.getType(), CK_UncheckedDerivedToBase,
                                                whole, &path, VK_LValue, {}),
                       field));
    }
  for (FieldDecl *member : record->fields()) {
    const QualType own = member->getType();
    const FieldDecl *named = isOfLibrary(*record) || record->isLambda() ? field : member;
    if (!own->isReferenceType() && !member->isBitField())
      pointers.append(heldPointers(
          builder,
          MemberExpr::CreateImplicit(context, object, isArrow, member, own, VK_LValue, OK_Ordinary),
          named));
    if (!own->isReferenceType() || own->getPointeeType()->isFunctionType()) continue;
    Expr *address = builder.offset(builder.address(object),
                                   builder.integer(context.getFieldOffset(member) / 8));
    pointers.push_back({builder.dereference(address, context.getPointerType(own->getPointeeType())),
                        named, HeldPointer::Kind::Reference});
  }
  if (!pointers.empty() && ownsOneObject(type))
    return {{pointers.front().place, field, HeldPointer::Kind::Smart}};
  if (!record->isInStdNamespace() || pointers.size() <= 1 ||
      isStandard(type, {"array", "pair", "tuple"}) || record->getName().starts_with("_"))
    return pointers;
  // Another container's pointer to its end may not be attached with the rest, which would spoil
  // its size.
  pointers.truncate(isStandard(type, {"shared_ptr"}) ? 1 : 0);
  return pointers;
}

Expressions pointersIn(AstBuilder &builder, Expr *object) {
  Expressions pointers;
  for (const HeldPointer &held : heldPointers(builder, object))
    if (held.kind != HeldPointer::Kind::Reference) pointers.push_back(held.place);
  return pointers;
}

} // namespace offramp::frontend
