#include "frontend/clang/section.h"

#include "frontend/clang/tree_rewriter.h"

#include <clang/AST/ExprCXX.h>

using namespace clang;

namespace offramp::frontend {

/// The type of a place, where a parameter that was declared as an array counts as one.
static QualType declaredType(Expr *place) {
  if (auto *parameter = dyn_cast_or_null<ParmVarDecl>(variableOf(place)))
    return parameter->getOriginalType().getNonReferenceType();
  return place->getType();
}

static QualType elementOf(const ASTContext &context, QualType type) {
  const ArrayType *array = context.getAsArrayType(type);
  return array ? array->getElementType() : type->getPointeeType();
}

static Expr *extentOf(AstBuilder &builder, QualType array) {
  return builder.binary(BO_Div, builder.sizeOf(array),
                        builder.sizeOf(elementOf(builder.context, array)));
}

static bool hasExtent(QualType type) {
  return type->isConstantArrayType() || type->isVariableArrayType();
}

/// Removes the brackets that make up the section from `expression`; outermost dimension first.
static SmallVector<Expr *> peelBrackets(Expr *&expression, Section::Subscripts subscripts) {
  SmallVector<Expr *> brackets;
  size_t wanted = 0;
  for (Expr *next = expression; isa<ArraySectionExpr, ArraySubscriptExpr>(next);) {
    brackets.push_back(next);
    auto *section = dyn_cast<ArraySectionExpr>(next);
    next = section ? section->getBase()->IgnoreParenImpCasts() : parentOf(next);
    if (section || subscripts == Section::Subscripts::Length) {
      wanted = brackets.size();
      expression = next;
    }
  }
  brackets.truncate(wanted);
  std::reverse(brackets.begin(), brackets.end());
  return brackets;
}

Section Section::of(AstBuilder &builder, Expr *written, Subscripts subscripts) {
  Section section;
  section.text = builder.text(written);
  section.place = written->IgnoreParenImpCasts();
  const SmallVector<Expr *> brackets = peelBrackets(section.place, subscripts);
  if (isa<CXXThisExpr>(section.place)) return section;
  QualType type = declaredType(section.place);
  for (Expr *bracket : brackets) {
    Dimension dimension{builder.integer(0), builder.integer(1), elementOf(builder.context, type)};
    if (auto *range = dyn_cast<ArraySectionExpr>(bracket)) {
      if (range->getLowerBound())
        dimension.lower = builder.convert(range->getLowerBound(), builder.int64);
      if (range->getLength())
        dimension.length = builder.convert(range->getLength(), builder.int64);
      else if (range->getColonLocFirst().isValid() && hasExtent(type))
        dimension.length = builder.binary(BO_Sub, extentOf(builder, type), dimension.lower);
    } else {
      (subscripts == Subscripts::Length ? dimension.length : dimension.lower) =
          builder.convert(cast<ArraySubscriptExpr>(bracket)->getIdx(), builder.int64);
    }
    section.dimensions.push_back(dimension);
    type = dimension.element;
  }
  if (brackets.empty() && section.isPointer() && hasExtent(type))
    section.dimensions.push_back(
        {builder.integer(0), extentOf(builder, type), elementOf(builder.context, type)});
  return section;
}

bool Section::isPointer() const { return typeOf(place)->isPointerType(); }

QualType Section::elementType() const {
  return dimensions.empty() ? typeOf(place) : dimensions.back().element;
}

unsigned Section::indirect() const {
  unsigned bits = 0;
  for (size_t d = 0; d + 1 < dimensions.size(); ++d)
    if (!dimensions[d].element->isArrayType()) bits |= 1U << d;
  return bits;
}

unsigned Section::depth() const {
  unsigned depth = !dimensions.empty() && isPointer();
  for (Expr *part = parentOf(place); part; part = parentOf(part))
    depth += typeOf(part)->isPointerType();
  return depth;
}

void Section::hoistBounds(AstBuilder &builder, Statements &statements, Expr *condition) {
  for (Dimension &dimension : dimensions) {
    dimension.lower = builder.hoist(statements, "lower", builder.guard(condition, dimension.lower));
    dimension.length =
        builder.hoist(statements, "length", builder.guard(condition, dimension.length));
  }
}

Expr *Section::base(AstBuilder &builder) const {
  if (dimensions.empty()) return builder.address(place);
  return builder.convert(place, builder.voidPointer);
}

Expr *Section::offset(AstBuilder &builder) const {
  Expr *bytes = builder.integer(0);
  for (const Dimension &dimension : dimensions)
    bytes = builder.binary(
        BO_Add, bytes, builder.binary(BO_Mul, dimension.lower, builder.sizeOf(dimension.element)));
  return bytes;
}

Expr *Section::span(AstBuilder &builder) const {
  Expr *bytes = builder.sizeOf(elementType());
  for (const Dimension &dimension : dimensions) {
    Expr *last = builder.binary(BO_Sub, dimension.length, builder.integer(1));
    bytes = builder.binary(BO_Add, bytes,
                           builder.binary(BO_Mul, last, builder.sizeOf(dimension.element)));
  }
  if (dimensions.empty()) return bytes;
  return builder.select(builder.binary(BO_GT, bytes, builder.integer(0)), bytes,
                        builder.integer(0));
}

offramp_type scalarTypeOf(const ASTContext &context, QualType type) {
  type = context.getBaseElementType(type);
  if (const auto *complex = type->getAs<ComplexType>()) type = complex->getElementType();
  if (type->isIncompleteType()) return OFFRAMP_TYPE_OTHER;
  if (type->isPointerType()) return OFFRAMP_TYPE_POINTER;
  if (type->isSpecificBuiltinType(BuiltinType::Float)) return OFFRAMP_TYPE_F32;
  if (type->isSpecificBuiltinType(BuiltinType::Double)) return OFFRAMP_TYPE_F64;
  if (type->isIntegralOrEnumerationType() && context.getTypeSize(type) <= 64) {
    const int first = type->isSignedIntegerOrEnumerationType() ? OFFRAMP_TYPE_I8 : OFFRAMP_TYPE_U8;
    return static_cast<offramp_type>(first + llvm::Log2_64(context.getTypeSize(type) / 8));
  }
  const RecordDecl *record = type->getAsRecordDecl();
  if (!record || record->field_empty()) return OFFRAMP_TYPE_OTHER;
  if (const auto *derived = dyn_cast<CXXRecordDecl>(record))
    if (derived->getNumBases() || derived->isDynamicClass()) return OFFRAMP_TYPE_OTHER;
  const offramp_type common = scalarTypeOf(context, record->field_begin()->getType());
  const bool uniform = llvm::all_of(record->fields(), [&](const FieldDecl *field) {
    return !field->isBitField() && scalarTypeOf(context, field->getType()) == common;
  });
  return uniform ? common : OFFRAMP_TYPE_OTHER;
}

} // namespace offramp::frontend
