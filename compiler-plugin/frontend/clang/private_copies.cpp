#include "frontend/clang/private_copies.h"

#include "frontend/clang/containers.h"

#include "frontend/clang/reduction_leaves.h"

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
                                             : builder.call(marker::offset, builder.voidPointer,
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
  if (!source && !vectorElement(builder.sema, whole).isNull())
    builder.warn(section.place->getBeginLoc(),
                 "the private copy of '" + section.text +
                     "' starts empty; firstprivate gives it the host's elements");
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

Expr *addReduction(Lowering &lowering, Copies &copies, const ReductionClause &reduction,
                   ReductionScope scope) {
  AstBuilder &builder = lowering.builder;
  const Section &section = reduction.section;
  Expr *size = builder.sizeOf(builder.context.getBaseElementType(section.elementType()));
  const Reduction description{section.text, reduction.operation,
                              static_cast<uint64_t>(*builder.constant(size)),
                              leavesOf(builder.context, section, reduction.operation).leaves,
                              scope == ReductionScope::Region};
  Expr *call = builder.call(
      marker::reduction, builder.voidPointer,
      {builder.describe(description),
       builder.offset(section.base(builder), section.offset(builder)),
       builder.convert(builder.binary(BO_Div, section.span(builder), size), builder.uint64)});
  Expr *result = builder.hoist(copies.declarations, "copy", call);
  bindSection(builder, copies, section, result);
  return result;
}

/// The host sets storage aside before the launch, so it evaluates a length that lies in memory. The
/// region stops if its own value is greater.
static void takeLengthsFromHost(Lowering &lowering, Section &section, Statements &before) {
  AstBuilder &builder = lowering.builder;
  for (Dimension &dimension : section.dimensions) {
    bool isInMemory = false;
    forEachUse(dimension.length, [&](Expr *place, Access) {
      isInMemory |=
          !lowering.facts.isConfined(variableOf(place)) || !place->getType()->isIntegerType();
    });
    if (!isInMemory || builder.constant(dimension.length) ||
        !lowering.region->isInvariant(builder.context, dimension.length))
      continue;
    Expr *onHost = builder.hoist(lowering.region->before, "length", dimension.length);
    before.push_back(builder.branch(builder.binary(BO_GT, dimension.length, onHost),
                                    builder.call("abort", builder.context.VoidTy, {})));
    dimension.length = onHost;
  }
}

Section privateSection(Lowering &lowering, Expr *written, Statements &before) {
  Section section = Section::of(lowering.builder, written);
  if (variableOf(written->IgnoreParenImpCasts())) section.dimensions.clear();
  if (lowering.region && &before != &lowering.region->before)
    takeLengthsFromHost(lowering, section, before);
  section.hoistBounds(lowering.builder, before);
  return section;
}

PrivateClauses::PrivateClauses(Lowering &lowering, const ClauseList &clauses, Statements &before) {
  AstBuilder &builder = lowering.builder;
  for (const auto *clause : clauses.findAll<OpenACCPrivateClause>()) {
    const std::optional<Operator> operation = lowering.unit.filter.reductionOperator(*clause);
    for (Expr *written : clause->getVarList()) {
      if (!operation) {
        privates.push_back(privateSection(lowering, written, before));
        continue;
      }
      ReductionClause reduction{Section::of(builder, written), *operation, written};
      std::string problem = leavesOf(builder.context, reduction.section, *operation).problem;
      for (const ReductionClause &other : reductions)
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
  for (const ReductionClause &reduction : reductions)
    llvm::erase_if(privates, [&](const Section &section) {
      return samePlace(builder.context, section.place, reduction.section.place);
    });
}

void PrivateClauses::enter(Lowering &lowering) const {
  const auto hide = [&](const Section &section) {
    llvm::erase_if(lowering.reductions, [&](const ReductionClause &outer) {
      return samePlace(lowering.builder.context, outer.section.place, section.place);
    });
  };
  llvm::for_each(privates, hide);
  for (const ReductionClause &reduction : reductions) hide(reduction.section);
  llvm::append_range(lowering.reductions, reductions);
}

} // namespace offramp::frontend
