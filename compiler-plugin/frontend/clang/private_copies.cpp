#include "frontend/clang/private_copies.h"

#include <clang/AST/RecordLayout.h>

using namespace clang;

namespace offramp::frontend {

Stmt *Copies::around(Lowering &lowering, Stmt *body) const {
  if (declarations.empty()) return body;
  Statements statements = declarations;
  statements.push_back(lowering.rewriter.bind(body, bindings));
  return lowering.builder.block(statements);
}

static StringRef nameOf(Expr *place) {
  if (const ValueDecl *variable = variableOf(place)) return variable->getName();
  if (auto *member = dyn_cast<MemberExpr>(place)) return member->getMemberDecl()->getName();
  return parentOf(place) ? nameOf(parentOf(place)) : "object";
}

/// Makes the section's place mean storage whose first element is at `first`.
static void bindSection(AstBuilder &builder, Copies &copies, const Section &section, Expr *first) {
  // Element 0 may lie outside the storage, where pointer arithmetic in C is undefined.
  Expr *offset = section.offset(builder);
  Expr *base = builder.constant(offset) == 0 ? first
                                             : builder.call("__offramp_offset", builder.voidPointer,
                                                            {first, builder.negate(offset)});
  if (section.isPointer() && !section.dimensions.empty())
    base = builder.address(builder.temporary(copies.declarations, nameOf(section.place),
                                             section.place->getType().getUnqualifiedType(), base));
  copies.bindings.push_back({section.place, base});
}

static bool refuseIndirect(AstBuilder &builder, const Section &section) {
  if (section.indirect())
    builder.error(section.place->getBeginLoc(),
                  "'" + section.text + "' must be contiguous to be private or reduced");
  return section.indirect();
}

static QualType arrayOf(AstBuilder &builder, QualType element, Expr *count) {
  ASTContext &context = builder.context;
  if (const auto known = builder.constant(count))
    return context.getConstantArrayType(element, llvm::APInt(64, std::max<int64_t>(*known, 1)),
                                        nullptr, ArraySizeModifier::Normal, 0);
  return context.getVariableArrayType(element, builder.convert(count, builder.uint64),
                                      ArraySizeModifier::Normal, 0);
}

static Stmt *assignElements(AstBuilder &builder, Expr *to, Expr *from, QualType element,
                            Expr *count) {
  Statements statements;
  Expr *index = builder.temporary(statements, "element", builder.int64, builder.integer(0));
  const auto at = [&](Expr *first) {
    return builder.dereference(
        builder.offset(first, builder.binary(BO_Mul, index, builder.sizeOf(element))), element);
  };
  Expr *assignment = builder.overloaded(BO_Assign, at(to), at(from));
  if (!assignment) {
    builder.error(builder.location, "the elements of a firstprivate array must be assignable");
    return builder.block({});
  }
  statements.push_back(
      builder.loop(builder.binary(BO_LT, index, count), builder.increment(index), assignment));
  return builder.block(statements);
}

void addPrivateCopy(Lowering &lowering, Copies &copies, const Section &section, Expr *source) {
  AstBuilder &builder = lowering.builder;
  ASTContext &context = builder.context;
  if (refuseIndirect(builder, section)) return;
  const QualType whole = section.elementType();
  const QualType element = context.getBaseElementType(whole).getUnqualifiedType();
  if (whole->isIncompleteType() || section.place->refersToBitField()) {
    builder.error(section.place->getBeginLoc(), "'" + section.text + "' cannot be private");
    return;
  }
  const bool isArray = whole->isArrayType() || !section.dimensions.empty();
  Expr *count = builder.binary(BO_Div, section.span(builder), builder.sizeOf(element));
  VarDecl *copy =
      builder.variable(nameOf(section.place), isArray ? arrayOf(builder, element, count) : element);
  copies.declarations.push_back(builder.declare(copy));
  Expr *storage = builder.address(builder.reference(copy));
  if (source) source = builder.offset(source, section.offset(builder));

  const bool isClass = element->getAsCXXRecordDecl();
  if (source && element.isTriviallyCopyableType(context)) {
    copies.declarations.push_back(builder.copyBytes(storage, source, section.span(builder)));
  } else if (source && !isArray) {
    builder.withSema([&] {
      builder.sema.AddInitializerToDecl(copy, builder.dereference(source, whole), false);
    });
  } else if (isClass) {
    // A value type with no default constructor can still be assigned before it is read.
    const CXXRecordDecl *record = element->getAsCXXRecordDecl();
    if (record->hasDefaultConstructor() || !element.isTriviallyCopyableType(context))
      builder.withSema([&] { builder.sema.ActOnUninitializedDecl(copy); });
    if (source)
      copies.declarations.push_back(assignElements(builder, storage, source, element, count));
  }
  bindSection(builder, copies, section, storage);
}

namespace {

/// Lists the scalars of a reduction's element, or says why it cannot be reduced.
class LeafCollector {
public:
  LeafCollector(const ASTContext &context, StringRef operation)
      : context(context), operation(operation) {}

  void collect(QualType type, int64_t offset) {
    if (const ConstantArrayType *array = context.getAsConstantArrayType(type)) {
      const int64_t stride = context.getTypeSizeInChars(array->getElementType()).getQuantity();
      for (uint64_t i = 0; i < array->getZExtSize() && problem.empty(); ++i)
        collect(array->getElementType(), offset + static_cast<int64_t>(i) * stride);
    } else if (type->isRecordType() && !isStandardComplex(type)) {
      collectRecord(*type->getAsRecordDecl(), offset);
    } else {
      collectScalar(type, offset);
    }
  }

  llvm::json::Array leaves;
  std::string problem;

private:
  static bool isStandardComplex(QualType type) {
    const RecordDecl *record = type->getAsRecordDecl();
    return record && record->isInStdNamespace() && record->getName() == "complex";
  }

  void collectRecord(const RecordDecl &record, int64_t offset) {
    const auto *derived = dyn_cast<CXXRecordDecl>(&record);
    if (record.isUnion() || !record.getDefinition() || (derived && derived->isDynamicClass())) {
      problem = "'" + record.getNameAsString() + "' is not a plain struct";
      return;
    }
    const ASTRecordLayout &layout = context.getASTRecordLayout(&record);
    if (derived)
      for (const CXXBaseSpecifier &base : derived->bases())
        collect(base.getType(),
                offset +
                    layout.getBaseClassOffset(base.getType()->getAsCXXRecordDecl()).getQuantity());
    for (const FieldDecl *field : record.fields()) {
      if (field->isBitField()) problem = "it has a bit-field";
      collect(field->getType(), offset + layout.getFieldOffset(field->getFieldIndex()) / 8);
    }
  }

  void collectScalar(QualType type, int64_t offset) {
    static constexpr const char *names[] = {"",    "i8",  "i16", "i32", "i64", "u8",
                                            "u16", "u32", "u64", "f32", "f64", ""};
    std::string name = type->isBooleanType() ? "bool" : names[scalarTypeOf(context, type)];
    const bool isFloating = StringRef(name).starts_with("f");
    const bool isComplex = type->isAnyComplexType() || isStandardComplex(type);
    const std::string typeName = "'" + type.getUnqualifiedType().getAsString() + "'";
    if (name.empty() || (isComplex && !isFloating))
      problem = "devices have no reduction of " + typeName;
    else if ((isFloating && llvm::is_contained({"&", "|", "^"}, operation)) ||
             (isComplex && operation != "+" && operation != "*"))
      problem = "'" + operation.str() + "' does not apply to " + typeName;
    else if (leaves.size() == maxLeaves)
      problem = "one element has more than " + std::to_string(maxLeaves) + " scalars";
    if (!problem.empty()) return;
    if (isComplex) name.front() = 'c';
    leaves.push_back(llvm::json::Array{offset, name});
  }

  static constexpr size_t maxLeaves = 4096;
  const ASTContext &context;
  StringRef operation;
};

} // namespace

static llvm::json::Array leavesOf(AstBuilder &builder, const Reduction &reduction,
                                  std::string *problem = nullptr) {
  const Section &section = reduction.section;
  LeafCollector collector(builder.context, reduction.operation);
  const QualType element = builder.context.getBaseElementType(section.elementType());
  if (section.elementType()->isIncompleteType())
    collector.problem = "its size is unknown";
  else if (section.place->refersToBitField())
    collector.problem = "it is a bit-field";
  else if (element.isConstQualified())
    collector.problem = "it is const";
  else
    collector.collect(element, 0);
  if (problem) *problem = collector.problem;
  return std::move(collector.leaves);
}

Expr *addReduction(Lowering &lowering, Copies &copies, const Reduction &reduction,
                   ReductionScope scope) {
  AstBuilder &builder = lowering.builder;
  const Section &section = reduction.section;
  Expr *size = builder.sizeOf(builder.context.getBaseElementType(section.elementType()));
  llvm::json::Object description{{"variable", section.text},
                                 {"operator", reduction.operation},
                                 {"size", *builder.constant(size)},
                                 {"leaves", leavesOf(builder, reduction)}};
  if (scope == ReductionScope::Region) description["region"] = true;
  Expr *marker = builder.call(
      "__offramp_reduction", builder.voidPointer,
      {builder.json(std::move(description)),
       builder.offset(section.base(builder), section.offset(builder)),
       builder.convert(builder.binary(BO_Div, section.span(builder), size), builder.uint64)});
  Expr *result = builder.hoist(copies.declarations, nameOf(section.place), marker);
  bindSection(builder, copies, section, result);
  return result;
}

Section privateSection(Lowering &lowering, Expr *written, Statements &before) {
  Section section = Section::of(lowering.builder, written);
  if (variableOf(written->IgnoreParenImpCasts())) section.dimensions.clear();
  section.hoistBounds(lowering.builder, before);
  return section;
}

PrivateClauses::PrivateClauses(Lowering &lowering, const ClauseList &clauses, Statements &before) {
  AstBuilder &builder = lowering.builder;
  for (const auto *clause : clauses.findAll<OpenACCPrivateClause>()) {
    const std::optional<std::string> operation = lowering.unit.filter.reductionOperator(*clause);
    for (Expr *written : clause->getVarList()) {
      if (!operation) {
        privates.push_back(privateSection(lowering, written, before));
        continue;
      }
      Reduction reduction{Section::of(builder, written), *operation, written};
      std::string problem;
      leavesOf(builder, reduction, &problem);
      for (const Reduction &other : reductions)
        if (samePlace(builder.context, other.section.place, reduction.section.place))
          problem = "it is in another reduction clause";
      if (!problem.empty()) {
        builder.error(written->getBeginLoc(),
                      "cannot reduce '" + reduction.section.text + "': " + problem);
      } else if (!refuseIndirect(builder, reduction.section)) {
        reduction.section.hoistBounds(builder, before);
        reductions.push_back(std::move(reduction));
      }
    }
  }
  // A variable in both kinds of clause is reduced, which makes it private too.
  for (const Reduction &reduction : reductions)
    llvm::erase_if(privates, [&](const Section &section) {
      return samePlace(builder.context, section.place, reduction.section.place);
    });
}

void PrivateClauses::enter(Lowering &lowering) const {
  const auto hide = [&](const Section &section) {
    llvm::erase_if(lowering.reductions, [&](const Reduction &outer) {
      return samePlace(lowering.builder.context, outer.section.place, section.place);
    });
  };
  llvm::for_each(privates, hide);
  for (const Reduction &reduction : reductions) hide(reduction.section);
  llvm::append_range(lowering.reductions, reductions);
}

} // namespace offramp::frontend
