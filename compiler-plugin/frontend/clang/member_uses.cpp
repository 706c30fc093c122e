#include "frontend/clang/member_uses.h"

#include "frontend/clang/tree_rewriter.h"
#include "frontend/clang/variable_uses.h"

#include <clang/AST/ExprCXX.h>

using namespace clang;

namespace offramp::frontend {

bool isOfLibrary(const Decl &declaration) {
  for (const DeclContext *scope = declaration.getDeclContext(); scope; scope = scope->getParent())
    if (scope->isStdNamespace()) return true;
  return false;
}

void NamedMembers::gather(Stmt *statement, IsPromoted isPromoted) {
  if (auto *expression = dyn_cast<Expr>(statement); expression && isPromoted(expression)) return;
  if (auto *member = dyn_cast<MemberExpr>(statement)) follow(member->getMemberDecl());
  if (auto *reference = dyn_cast<DeclRefExpr>(statement)) follow(reference->getDecl());
  if (auto *lambda = dyn_cast<LambdaExpr>(statement)) follow(lambda->getCallOperator());
  if (auto *made = dyn_cast<CXXConstructExpr>(statement)) follow(made->getConstructor());
  if (auto *overloads = dyn_cast<OverloadExpr>(statement))
    for (const NamedDecl *each : overloads->decls()) follow(each->getUnderlyingDecl());
  if (auto *dependent = dyn_cast<CXXDependentScopeMemberExpr>(statement)) {
    dependentNames.insert(dependent->getMember().getAsString());
    isOpen = true;
  }
  forEachPart(statement, [&](Stmt *part) { gather(part, isPromoted); });
}

void NamedMembers::follow(const NamedDecl *declaration) {
  if (isa<FieldDecl>(declaration)) fields.insert(declaration->getLocation());
  const FunctionDecl *function = declaration->getAsFunction();
  if (!function || function->isTrivial() || isOfLibrary(*function)) return;
  // Most instances get their bodies only at the end of the file.
  if (const FunctionDecl *pattern = function->getTemplateInstantiationPattern();
      pattern && !function->hasBody())
    function = pattern;
  const auto *method = dyn_cast<CXXMethodDecl>(function);
  const auto takesObject = [](const ParmVarDecl *parameter) {
    const QualType target = parameter->getType()->getPointeeType();
    return (target.isNull() ? parameter->getType() : target)->isRecordType();
  };
  Stmt *body = function->getBody();
  isOpen |= body ? method && method->isVirtual()
                 : method || llvm::any_of(function->parameters(), takesObject);
  if (body && followed.insert(body).second) gather(body, [](Expr *) { return false; });
}

bool NamedMembers::contains(const FieldDecl *field) const {
  return !field || fields.contains(field->getLocation()) ||
         dependentNames.contains(field->getName());
}

bool hasSeveralMembers(QualType type) {
  const RecordDecl *record = type->getAsRecordDecl();
  if (!record || !record->getDefinition()) return false;
  const auto *derived = dyn_cast<CXXRecordDecl>(record);
  if (derived && (derived->getNumBases() != 0 || derived->isDynamicClass())) return true;
  if (llvm::hasSingleElement(record->fields()))
    return hasSeveralMembers(record->field_begin()->getType());
  return !record->field_empty();
}

namespace {

class SpanFinder {
public:
  SpanFinder(const ASTContext &context, Stmt *body, Expr *place, IsPromoted isPromoted)
      : context(context), body(body), place(place), isPromoted(isPromoted) {}

  MemberSpan run() {
    walk(body);
    return isBounded && span.begin < span.end ? span : MemberSpan();
  }

private:
  void walk(Stmt *node) {
    auto *expression = dyn_cast<Expr>(node);
    if (expression && isPromoted(expression)) return;
    if (auto *member = dyn_cast<MemberExpr>(node))
      if (const std::optional<uint64_t> offset = offsetOf(*member)) return add(*member, *offset);
    isBounded &= !expression || !samePlace(context, expression, place);
    forEachPart(node, [&](Stmt *part) { walk(part); });
  }

  /// Nothing unless it is a member of the struct, or a member of one.
  std::optional<uint64_t> offsetOf(MemberExpr &member) const {
    const auto *field = dyn_cast<FieldDecl>(member.getMemberDecl());
    if (!field || field->isBitField() || isPromoted(&member)) return std::nullopt;
    Expr *base = member.getBase()->IgnoreParens();
    while (auto *cast = dyn_cast<ImplicitCastExpr>(base)) {
      if (!llvm::is_contained({CK_NoOp, CK_LValueToRValue}, cast->getCastKind())) break;
      base = cast->getSubExpr()->IgnoreParens();
    }
    const uint64_t offset = context.getFieldOffset(field) / 8;
    if (samePlace(context, base, place)) return offset;
    auto *outer = dyn_cast<MemberExpr>(base);
    if (!outer || member.isArrow() || outer->getMemberDecl()->getType()->isReferenceType())
      return std::nullopt;
    const std::optional<uint64_t> start = offsetOf(*outer);
    return start ? std::optional(*start + offset) : std::nullopt;
  }

  void add(MemberExpr &member, uint64_t offset) {
    const auto *field = cast<FieldDecl>(member.getMemberDecl());
    const QualType type = field->getType();
    const bool isAggregate = type->isArrayType() || type->isRecordType();
    const Uses uses =
        isAggregate || type->isReferenceType() ? Uses() : usesOf(context, body, &member);
    const bool isLast =
        field->getFieldIndex() + 1 == llvm::range_size(field->getParent()->fields());
    // Programs index from the address of one number to the next, and beyond a struct's last array.
    if (uses.escapes || uses.escapesAsConst || type->isIncompleteType() ||
        (isAggregate && isLast && typeOf(place)->isPointerType())) {
      isBounded = false;
      return;
    }
    const uint64_t end =
        offset +
        (type->isReferenceType() ? sizeof(void *) : context.getTypeSizeInChars(type).getQuantity());
    span.isOneArray = isAggregate && !hasSeveralMembers(type) &&
                      (span.end == 0 || (span.isOneArray && span.begin == offset));
    span.begin = std::min(span.begin, offset);
    span.end = std::max(span.end, end);
  }

  const ASTContext &context;
  Stmt *body;
  Expr *place;
  IsPromoted isPromoted;
  MemberSpan span{UINT64_MAX, 0};
  bool isBounded = true;
};

} // namespace

MemberSpan membersUsed(const ASTContext &context, Stmt *body, Expr *place, IsPromoted isPromoted) {
  return SpanFinder(context, body, place, isPromoted).run();
}

} // namespace offramp::frontend
