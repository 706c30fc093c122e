// Takes a `for` loop apart, and rebuilds it as a counted loop.
#pragma once

#include "frontend/clang/lowering.h"

namespace offramp::frontend {

class LoopForm {
public:
  /// `loop` is a `for` statement, which may be range-based.
  LoopForm(Lowering &lowering, clang::Stmt *loop);

  std::string variableName() const;
  /// Why the iterations cannot be counted beforehand; empty if they can.
  std::string obstacle() const;

  /// Whether the body may change the variable or the bound under another name. An independent loop
  /// promises that it does not.
  bool mayChangeItsHeader() const;

  enum class Verdict { Sequential, LeftToPasses };
  /// The loop as it was written. Its variable is private unless later code reads it.
  clang::Stmt *plain(Verdict verdict);
  /// The loop with a private variable and a marker. `prologue` runs just before it, and `extra` are
  /// the marker's extra arguments.
  clang::Stmt *counted(LoopDescription description, llvm::ArrayRef<clang::Stmt *> prologue,
                       llvm::ArrayRef<clang::Expr *> extra);

  clang::Stmt *body;

private:
  void readCondition();
  void readIncrement();
  bool isVariable(clang::Expr *expression) const;
  Expressions headerPlaces() const;
  clang::Expr *countOf(Statements &statements, clang::Expr *step);
  clang::Expr *integerBound(Statements &statements);
  clang::Stmt *privatise(clang::Stmt *whole);

  Lowering &lowering;
  AstBuilder &builder;
  clang::Stmt *loop;
  Statements initialisation;
  clang::Expr *condition;
  clang::Expr *increment;
  clang::Expr *variable = nullptr;
  /// What the variable is first assigned, if it is declared outside the loop.
  clang::Expr *assignedStart = nullptr;

  /// The condition as `compared comparison bound`; `bound` is null if it has another form.
  clang::BinaryOperatorKind comparison = clang::BO_LT;
  clang::Expr *compared = nullptr;
  clang::Expr *bound = nullptr;
  /// The increment as the addition or subtraction of `amount`, which is null if it is neither.
  clang::Expr *amount = nullptr;
  bool subtracts = false;
};

} // namespace offramp::frontend
