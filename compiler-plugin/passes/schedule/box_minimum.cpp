#include "passes/schedule/box_minimum.h"

#include "passes/ir/slice.h"

using namespace llvm;

namespace offramp {

bool hasBoxMinimum(const Polynomial &polynomial, const LoopTree &tree) {
  return all_of(polynomial.symbols(), [&](Polynomial::Symbol symbol) {
    const auto loop = std::ranges::find(tree.loops, symbol, &TreeLoop::counter);
    if (loop == tree.loops.end()) {
      Value *value = tree.subscripts().meaning(symbol).value;
      return value && isFunctionOf(value, IsaPred<Argument>) &&
             (isa<Argument>(value) || tree.variationOf(value) == 0);
    }
    const std::optional<Polynomial> slope = polynomial.slope(symbol);
    return slope &&
           none_of(tree.loops,
                   [&](const TreeLoop &each) {
                     return is_contained(slope->symbols(), each.counter);
                   }) &&
           (!loop->loop ||
            (loop->isUniform &&
             isFunctionOf(tree.facts().counted(*loop->loop)->count, IsaPred<Argument>)));
  });
}

Value *emitCount(unsigned loop, const LoopTree &tree, IRBuilderBase &builder,
                 ArrayRef<Value *> operands, ArrayRef<Value *> counts) {
  return loop < counts.size() ? counts[loop]
                              : recomputeFrom(tree.facts().counted(*tree.loops[loop].loop)->count,
                                              builder, operands);
}

Value *emitBoxMinimum(Polynomial polynomial, const LoopTree &tree, IRBuilderBase &builder,
                      ArrayRef<Value *> operands, ArrayRef<Value *> counts) {
  Value *least = builder.getInt64(0);
  for (const auto [index, loop] : enumerate(tree.loops)) {
    const Polynomial slope = polynomial.slope(loop.counter).value();
    if (slope == 0) continue;
    polynomial = polynomial - slope * Polynomial::symbol(loop.counter);
    Value *last =
        builder.CreateSub(emitCount(index, tree, builder, operands, counts), builder.getInt64(1));
    Value *span = builder.CreateMul(tree.subscripts().emit(slope, builder, operands), last);
    least = builder.CreateAdd(
        least, builder.CreateBinaryIntrinsic(Intrinsic::smin, span, builder.getInt64(0)));
  }
  return builder.CreateAdd(least, tree.subscripts().emit(polynomial, builder, operands));
}

} // namespace offramp
