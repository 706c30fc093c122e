// One directive on the host: its data items and queues, and the marker that stands for it.
#pragma once

#include "frontend/clang/containers.h"
#include "frontend/clang/lowering.h"

namespace offramp::frontend {

struct Item {
  Section section;
  offramp_action action = OFFRAMP_COPY;
  unsigned flags = 0;
  /// It repeats a clause of an enclosing construct, or only attaches, so the report leaves it out.
  bool isQuiet = false;
  /// Identifies the item for a region's arguments while items are sorted.
  int key = OFFRAMP_NO_ITEM;

  bool isBarePointer() const { return section.dimensions.empty() && section.isPointer(); }
};

class Site {
public:
  /// `facts` is null outside functions.
  Site(Unit &unit, const FunctionFacts *facts, offramp_construct construct,
       clang::SourceRange range, llvm::ArrayRef<const clang::OpenACCClause *> clauses);

  /// Evaluates the `if` clause at the end of `statements`; null without one.
  clang::Expr *hoistCondition(Statements &statements);
  /// Turns the data clauses into items.
  void addDataClauses();
  /// What the data clauses make visible to enclosed compute constructs.
  std::vector<VisibleClause> visibleClauses() const;
  /// Adds the async and wait clauses. `wait` is given if the directive is one.
  void addOrder(clang::OpenACCWaitConstruct *wait = nullptr);
  /// Puts each object before those that its pointers lead to, or after them for `exit data`.
  void sortItems();

  /// The call of a marker. Written clauses are evaluated only if `condition` is null or true.
  clang::Expr *marker(llvm::StringRef name, llvm::ArrayRef<clang::Expr *> extra = {},
                      clang::Expr *condition = nullptr);

  const ClauseList clauses;
  std::vector<Item> items;
  SiteDescription description;

private:
  Section sectionOf(clang::Expr *written);
  void addItem(Item item);
  void appendValues(const Item &item, Expressions &values, clang::Expr *condition);

  Unit &unit;
  AstBuilder &builder;
  const FunctionFacts *facts;
  offramp_construct construct;
  Expressions order;
};

} // namespace offramp::frontend
