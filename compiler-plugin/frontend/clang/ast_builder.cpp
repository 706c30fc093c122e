#include "frontend/clang/ast_builder.h"

#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/Builtins.h>
#include <clang/Sema/EnterExpressionEvaluationContext.h>

using namespace clang;

namespace offramp::frontend {

AstBuilder::AstBuilder(Sema &sema)
    : sema(sema), context(sema.getASTContext()), int64(context.LongLongTy),
      uint64(context.UnsignedLongLongTy), voidPointer(context.VoidPtrTy) {}

Expr *AstBuilder::integer(int64_t value, QualType type) {
  Expr *literal = IntegerLiteral::Create(context, llvm::APInt(64, value, true), int64, location);
  return convert(literal, type);
}

Expr *AstBuilder::string(StringRef text) {
  const QualType type = context.getStringLiteralArrayType(context.CharTy, text.size());
  return value(
      StringLiteral::Create(context, text, StringLiteralKind::Ordinary, false, type, location));
}

Expr *AstBuilder::sizeOf(QualType type) {
  if (type->isIncompleteType() || type->isFunctionType()) return integer(1);
  if (type->isConstantSizeType()) return integer(context.getTypeSizeInChars(type).getQuantity());
  // The size of an object: to spell the type would make its size expression a part of this tree.
  return convert(new (context) UnaryExprOrTypeTraitExpr(UETT_SizeOf, dereference(integer(0), type),
                                                        context.getSizeType(), location, location),
                 int64);
}

std::optional<int64_t> AstBuilder::constant(const Expr *expression) const {
  Expr::EvalResult result;
  if (!expression || !expression->EvaluateAsInt(result, context)) return std::nullopt;
  return result.Val.getInt().extOrTrunc(64).getSExtValue();
}

Expr *AstBuilder::cast(Expr *expression, QualType type, CastKind kind) {
  return ImplicitCastExpr::Create(context, type, kind, expression, nullptr, VK_PRValue, {});
}

Expr *AstBuilder::value(Expr *expression) {
  const QualType type = expression->getType();
  if (type->isArrayType())
    return cast(expression, context.getArrayDecayedType(type), CK_ArrayToPointerDecay);
  if (type->isFunctionType())
    return cast(expression, context.getPointerType(type), CK_FunctionToPointerDecay);
  if (!expression->isGLValue()) return expression;
  return cast(expression, type.getUnqualifiedType(), CK_LValueToRValue);
}

static CastKind conversionKind(QualType from, QualType to) {
  if (from->isPointerType()) {
    if (to->isPointerType()) return CK_BitCast;
    return to->isBooleanType() ? CK_PointerToBoolean : CK_PointerToIntegral;
  }
  if (from->isRealFloatingType()) {
    if (to->isRealFloatingType()) return CK_FloatingCast;
    return to->isBooleanType() ? CK_FloatingToBoolean : CK_FloatingToIntegral;
  }
  if (to->isPointerType()) return CK_IntegralToPointer;
  if (to->isRealFloatingType()) return CK_IntegralToFloating;
  return to->isBooleanType() ? CK_IntegralToBoolean : CK_IntegralCast;
}

Expr *AstBuilder::convert(Expr *expression, QualType type) {
  expression = value(expression);
  if (context.hasSameUnqualifiedType(expression->getType(), type)) return expression;
  return cast(expression, type.getUnqualifiedType(), conversionKind(expression->getType(), type));
}

Expr *AstBuilder::unary(UnaryOperatorKind kind, Expr *operand, QualType type,
                        ExprValueKind valueKind) {
  return UnaryOperator::Create(context, operand, kind, type, valueKind, OK_Ordinary, location,
                               false, {});
}

Expr *AstBuilder::address(Expr *place) {
  if (isa<CXXThisExpr>(place)) return convert(place, voidPointer);
  return convert(unary(UO_AddrOf, place, context.getPointerType(place->getType())), voidPointer);
}

Expr *AstBuilder::dereference(Expr *pointer, QualType type) {
  return unary(UO_Deref, convert(pointer, context.getPointerType(type)), type, VK_LValue);
}

Expr *AstBuilder::operation(BinaryOperatorKind kind, Expr *left, Expr *right, QualType type) {
  return BinaryOperator::Create(context, left, right, kind, type, VK_PRValue, OK_Ordinary, location,
                                {});
}

Expr *AstBuilder::offset(Expr *pointer, Expr *bytes) {
  if (constant(bytes) == 0) return convert(pointer, voidPointer);
  const QualType bytePointer = context.getPointerType(context.CharTy);
  return convert(
      operation(BO_Add, convert(pointer, bytePointer), convert(bytes, int64), bytePointer),
      voidPointer);
}

Expr *AstBuilder::negate(Expr *expression) {
  expression = value(expression);
  if (expression->getType()->isBooleanType()) return unary(UO_LNot, expression, context.BoolTy);
  return unary(UO_Minus, expression, expression->getType());
}

Expr *AstBuilder::binary(BinaryOperatorKind kind, Expr *left, Expr *right) {
  left = value(left);
  const QualType type = left->getType();
  if (type->isPointerType() && BinaryOperator::isAdditiveOp(kind)) {
    right = value(right);
    return operation(kind, left, right, right->getType()->isPointerType() ? int64 : type);
  }
  return operation(kind, left, convert(right, type),
                   BinaryOperator::isComparisonOp(kind) ? QualType(context.BoolTy) : type);
}

Expr *AstBuilder::assign(Expr *place, Expr *expression) {
  const QualType type = place->getType().getUnqualifiedType();
  return BinaryOperator::Create(context, place, convert(expression, type), BO_Assign, type,
                                context.getLangOpts().CPlusPlus ? VK_LValue : VK_PRValue,
                                OK_Ordinary, location, {});
}

Expr *AstBuilder::comma(Expr *left, Expr *right) {
  return BinaryOperator::Create(context, left, right, BO_Comma, right->getType(),
                                right->getValueKind(), OK_Ordinary, location, {});
}

Expr *AstBuilder::select(Expr *condition, Expr *chosen, Expr *otherwise) {
  chosen = value(chosen);
  const QualType type = chosen->getType();
  return new (context) ConditionalOperator(value(condition), location, chosen, location,
                                           convert(otherwise, type), type, VK_PRValue, OK_Ordinary);
}

Expr *AstBuilder::guard(Expr *condition, Expr *expression) {
  return condition && !constant(expression) ? select(condition, expression, integer(0))
                                            : expression;
}

FunctionDecl *AstBuilder::define(StringRef name, QualType result, ArrayRef<QualType> parameters,
                                 bool variadic) {
  FunctionProtoType::ExtProtoInfo prototype;
  prototype.Variadic = variadic;
  const QualType type = context.getFunctionType(result, parameters, prototype);
  auto *made = FunctionDecl::Create(context, context.getTranslationUnitDecl(), location, location,
                                    &context.Idents.get(name), type,
                                    context.getTrivialTypeSourceInfo(type, location), SC_Static);
  SmallVector<ParmVarDecl *> declarations;
  for (const QualType parameter : parameters) {
    declarations.push_back(ParmVarDecl::Create(context, made, location, location, nullptr,
                                               parameter, nullptr, SC_None, nullptr));
    declarations.back()->setScopeInfo(0, declarations.size() - 1);
  }
  made->setParams(declarations);
  made->setImplicit();
  return made;
}

FunctionDecl *AstBuilder::external(StringRef name, QualType result, ArrayRef<QualType> parameters,
                                   bool variadic) {
  FunctionDecl *&callee = externals[name];
  if (callee) return callee;
  callee = define(name, result, parameters, variadic);
  callee->setStorageClass(SC_Extern);
  callee->addAttr(NoThrowAttr::CreateImplicit(context));
  callee->addAttr(NoDebugAttr::CreateImplicit(context));
  if (name == "__builtin_memcpy")
    callee->addAttr(BuiltinAttr::CreateImplicit(context, Builtin::BI__builtin_memcpy));
  else
    callee->addAttr(AsmLabelAttr::CreateImplicit(context, name));
  return callee;
}

Expr *AstBuilder::call(FunctionDecl *callee, ArrayRef<Expr *> arguments) {
  return CallExpr::Create(context, value(reference(callee)), arguments, callee->getReturnType(),
                          VK_PRValue, location, {});
}

Expr *AstBuilder::call(StringRef name, QualType result, ArrayRef<Expr *> arguments,
                       std::optional<ArrayRef<Expr *>> variadic) {
  Expressions values;
  SmallVector<QualType> types;
  for (Expr *argument : arguments) {
    values.push_back(value(argument));
    types.push_back(values.back()->getType());
  }
  for (Expr *argument : variadic.value_or(ArrayRef<Expr *>())) values.push_back(value(argument));
  return call(external(name, result, types, variadic.has_value()), values);
}

Expr *AstBuilder::copyBytes(Expr *to, Expr *from, Expr *bytes) {
  return call("__builtin_memcpy", voidPointer,
              {convert(to, voidPointer), convert(from, voidPointer),
               convert(bytes, context.getSizeType())});
}

VarDecl *AstBuilder::variable(StringRef name, QualType type) {
  auto *variable = VarDecl::Create(context, function, location, location, &context.Idents.get(name),
                                   type, context.getTrivialTypeSourceInfo(type, location), SC_None);
  variable->setIsUsed();
  return variable;
}

Expr *AstBuilder::reference(ValueDecl *declaration) {
  return DeclRefExpr::Create(context, {}, {}, declaration, false, location,
                             declaration->getType().getNonReferenceType(), VK_LValue);
}

Stmt *AstBuilder::declare(VarDecl *variable) {
  return new (context) DeclStmt(DeclGroupRef(variable), location, location);
}

Expr *AstBuilder::temporary(Statements &statements, StringRef name, QualType type, Expr *initial) {
  // The passes name a value by its variable, and LLVM would number the user's if the two clashed.
  VarDecl *declaration = variable(("." + name).str(), type);
  declaration->setImplicit();
  declaration->addAttr(NoDebugAttr::CreateImplicit(context));
  if (initial) declaration->setInit(convert(initial, type));
  temporaries.insert(declaration);
  statements.push_back(declare(declaration));
  return reference(declaration);
}

Expr *AstBuilder::hoist(Statements &statements, StringRef name, Expr *expression) {
  expression = value(expression);
  if (const auto known = constant(expression)) return integer(*known, expression->getType());
  return value(temporary(statements, name, expression->getType(), expression));
}

Stmt *AstBuilder::block(ArrayRef<Stmt *> statements) {
  Statements present;
  llvm::copy_if(statements, std::back_inserter(present), [](Stmt *s) { return s; });
  return CompoundStmt::Create(context, present, {}, location, location);
}

Stmt *AstBuilder::branch(Expr *condition, Stmt *then, Stmt *otherwise) {
  if (!condition) return then;
  return IfStmt::Create(context, location, IfStatementKind::Ordinary, nullptr, nullptr,
                        value(condition), location, location, then, location, otherwise);
}

Stmt *AstBuilder::loop(Expr *condition, Expr *increment, Stmt *body) {
  return new (context)
      ForStmt(context, nullptr, condition, nullptr, increment, body, location, location, location);
}

Expr *AstBuilder::increment(Expr *place) { return unary(UO_PostInc, place, place->getType()); }

void AstBuilder::withSema(llvm::function_ref<void()> action) {
  const Sema::SynthesizedFunctionScope scope(sema, function);
  action();
}

Expr *AstBuilder::overloaded(BinaryOperatorKind kind, Expr *left, Expr *right) {
  Expr *result = nullptr;
  withSema([&] {
    const Sema::SFINAETrap trap(sema, true);
    const ExprResult built = sema.BuildBinOp(nullptr, location, kind, left, right);
    if (built.isUsable() && !trap.hasErrorOccurred() && !built.get()->containsErrors())
      result = sema.MaybeCreateExprWithCleanups(built.get());
  });
  return result;
}

std::string AstBuilder::text(const Expr *expression) const {
  PrintingPolicy policy = context.getPrintingPolicy();
  policy.SuppressImplicitBase = true;
  std::string text;
  llvm::raw_string_ostream stream(text);
  expression->printPretty(stream, nullptr, policy);
  return text;
}

DiagnosticBuilder AstBuilder::error(SourceLocation where, const Twine &message) {
  ++ownErrors;
  DiagnosticsEngine &engine = context.getDiagnostics();
  return engine.Report(where, engine.getCustomDiagID(DiagnosticsEngine::Error, "%0"))
         << message.str();
}

DiagnosticBuilder AstBuilder::warn(SourceLocation where, const Twine &message) {
  DiagnosticsEngine &engine = context.getDiagnostics();
  // Clang does not apply -w to the warnings of plugins.
  const auto level =
      engine.getIgnoreAllWarnings() ? DiagnosticsEngine::Ignored : DiagnosticsEngine::Warning;
  return engine.Report(where, engine.getCustomDiagID(level, "%0")) << message.str();
}

bool AstBuilder::clangFailed() const {
  const DiagnosticsEngine &engine = context.getDiagnostics();
  return engine.hasFatalErrorOccurred() || engine.getNumErrors() > ownErrors;
}

} // namespace offramp::frontend
