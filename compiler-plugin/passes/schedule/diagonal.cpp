#include "passes/schedule/diagonal.h"

#include "passes/ir/functions.h"
#include "passes/schedule/boundary_tests.h"
#include "passes/schedule/box_minimum.h"
#include "passes/schedule/inner_loops.h"
#include "passes/schedule/nest_operands.h"

using namespace llvm;

namespace offramp {
namespace {

/// The body has effects just where `margin` is not negative, if none of the provisos is.
struct Diagonal {
  BranchInst *branch = nullptr;
  bool runsIfTrue = true;
  Exact margin;
  SmallVector<int, 3> signs;
};

bool hasNoEffect(BasicBlock &block) {
  return all_of(block, [](Instruction &each) {
    return each.isLifetimeStartOrEnd() || !each.mayHaveSideEffects();
  });
}

std::optional<Diagonal> findDiagonal(const LoopTree &tree) {
  BasicBlock &entry = tree.body.getEntryBlock();
  auto *branch = dyn_cast<BranchInst>(entry.getTerminator());
  auto *test =
      branch && branch->isConditional() ? dyn_cast<ICmpInst>(branch->getCondition()) : nullptr;
  const auto ends = [&](unsigned side) {
    BasicBlock &next = *branch->getSuccessor(side);
    return isa<ReturnInst>(next.getTerminator()) && hasNoEffect(next);
  };
  if (!test || test->isEquality() || !test->getOperand(0)->getType()->isIntegerTy() ||
      test->getOperand(0)->getType()->getIntegerBitWidth() > 64 || !hasNoEffect(entry) ||
      ends(0) == ends(1))
    return std::nullopt;
  Diagonal found{branch, ends(1), {}, {}};
  const CmpInst::Predicate predicate =
      found.runsIfTrue ? test->getPredicate() : test->getInversePredicate();
  const bool isBelow = ICmpInst::isLT(predicate) || ICmpInst::isLE(predicate);
  found.margin.value = -int64_t{CmpInst::isStrictPredicate(predicate)};
  for (const unsigned side : {0U, 1U}) {
    const Exact own = tree.subscripts().integer(test->getOperand(side), true);
    found.margin.value = found.margin.value + ((side == 1) == isBelow ? own.value : -own.value);
    append_range(found.margin.provisos, own.provisos);
    found.margin.provisos.append({own.value + (test->isSigned() ? largestOffset : 0),
                                  Polynomial(largestOffset) - own.value});
  }
  for (const TreeLoop &each : ArrayRef(tree.loops).take_front(tree.nest.depth)) {
    const int64_t slope = found.margin.value.slope(each.counter).value_or(2).constant().value_or(2);
    if (slope < -1 || slope > 1) return std::nullopt;
    found.signs.push_back(static_cast<int>(slope));
  }
  const bool isKnown = all_of(found.margin.provisos,
                              [&](const Polynomial &each) { return hasBoxMinimum(each, tree); });
  return isKnown && count(found.signs, 0) + 2 == tree.nest.depth ? std::optional(found)
                                                                 : std::nullopt;
}

} // namespace

bool testsDiagonal(const LoopTree &tree) {
  return tree.loops.size() > tree.nest.depth && tree.canTile() && findDiagonal(tree);
}

void liftDiagonal(CallInst &call, NestTable &nests, Optimiser &optimiser) {
  Nest nest = *nests.calledBy(&call);
  Function &body = *nest.body;
  IRBuilder<> builder(&call);
  SmallVector<Value *> operands(call.args()), first = operands;
  {
    const LoopTree tree(body, nest, call);
    const Diagonal found = findDiagonal(tree).value();
    std::fill_n(first.begin(), nest.depth, builder.getInt64(0));
    Value *holds = builder.getTrue();
    for (const Polynomial &proviso : found.margin.provisos)
      holds = builder.CreateAnd(
          builder.CreateIsNotNeg(emitBoxMinimum(proviso, tree, builder, first,
                                                ArrayRef(operands).take_front(nest.depth))),
          holds);
    operands.append({holds, tree.subscripts().emit(found.margin.value, builder, first)});
    nest.diagonal = found.signs;
    found.branch->setCondition(builder.getInt1(found.runsIfTrue));
  }
  optimiser.simplify(body);
  keepElementsInRegisters(body, optimiser);
  widenSubscripts(nest);
  nest.body = cloneWithParameters(body, {builder.getInt1Ty(), builder.getInt64Ty()});
  builder.CreateCall(nest.body, operands);
  call.eraseFromParent();
  nests.remove(&body);
  body.eraseFromParent();
  nests.add(std::move(nest));
}

} // namespace offramp
