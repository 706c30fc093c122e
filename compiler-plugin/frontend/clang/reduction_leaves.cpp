#include "frontend/clang/reduction_leaves.h"

#include <clang/AST/RecordLayout.h>

using namespace clang;

namespace offramp::frontend {
namespace {

constexpr size_t maxLeaves = 4096;

bool isStandardComplex(QualType type) {
  const RecordDecl *record = type->getAsRecordDecl();
  return record && record->isInStdNamespace() && record->getName() == "complex";
}

std::optional<Leaf> leafOf(const ASTContext &context, QualType type) {
  const StringRef name = type->isBooleanType() ? "bool" : spelling(scalarTypeOf(context, type));
  for (auto [known, leaf] : leafTypes()) {
    if (known != name) continue;
    if (!type->isAnyComplexType() && !isStandardComplex(type)) return leaf;
    if (leaf.kind == Leaf::Real) return Leaf{0, Leaf::Complex, leaf.bits};
  }
  return std::nullopt;
}

class LeafCollector : public ReductionLeaves {
public:
  LeafCollector(const ASTContext &context, Operator operation)
      : context(context), operation(operation) {}

  void collect(QualType type, uint64_t offset) {
    if (const ConstantArrayType *array = context.getAsConstantArrayType(type)) {
      const int64_t stride = context.getTypeSizeInChars(array->getElementType()).getQuantity();
      for (uint64_t i = 0; i < array->getZExtSize() && problem.empty(); ++i)
        collect(array->getElementType(), offset + i * stride);
    } else if (type->isRecordType() && !isStandardComplex(type)) {
      collectRecord(*type->getAsRecordDecl(), offset);
    } else {
      collectScalar(type, offset);
    }
  }

private:
  void collectRecord(const RecordDecl &record, uint64_t offset) {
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

  void collectScalar(QualType type, uint64_t offset) {
    const std::optional<Leaf> leaf = leafOf(context, type);
    const auto typeName = [&] { return "'" + type.getUnqualifiedType().getAsString() + "'"; };
    if (!leaf)
      problem = "devices have no reduction of " + typeName();
    else if (!leaf->supports(operation))
      problem = "'" + spelling(operation).str() + "' does not apply to " + typeName();
    else if (leaves.size() == maxLeaves)
      problem = "one element has more than " + std::to_string(maxLeaves) + " scalars";
    else
      leaves.push_back({offset, leaf->kind, leaf->bits});
  }

  const ASTContext &context;
  const Operator operation;
};

} // namespace

ReductionLeaves leavesOf(const ASTContext &context, const Section &section, Operator operation) {
  const QualType element = context.getBaseElementType(section.elementType());
  if (section.elementType()->isIncompleteType()) return {{}, "its size is unknown"};
  if (section.place->refersToBitField()) return {{}, "it is a bit-field"};
  if (element.isConstQualified()) return {{}, "it is const"};
  LeafCollector collector(context, operation);
  collector.collect(element, 0);
  if (collector.leaves.empty() && collector.problem.empty()) return {{}, "it holds no number"};
  return {std::move(collector.leaves), std::move(collector.problem)};
}

} // namespace offramp::frontend
