#include "passes/plan/triangles.h"

#include "passes/ir/slice.h"

#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace offramp {
namespace {

/// Shorter rows are better unrolled, or left to one gang.
constexpr int64_t shortestSide = 64;

class Squarer {
public:
  Squarer(Loop &outer, Subscripts &subscripts)
      : outer(outer), inner(*outer.getSubLoops().front()), subscripts(subscripts),
        loops(subscripts.loops()), row(subscripts.counter(outer)),
        prover(subscripts, Prover::Mode::MayAssume, &outer) {}

  std::optional<Restructuring> run() {
    if (inner.isInnermost() || !loops.counted(outer) || !loops.counted(inner) || !measure() ||
        !isPlain())
      return std::nullopt;
    const LoopLabel label = labelOf(inner, directiveOf(inner)->variable, loops);
    Restructuring done{prover.assumptions(), label.place,
                       label.subject() + ": runs over its longest range, with a test of its bound"};
    for (Loop *loop : {&outer, &inner}) {
      const Legality legality =
          checkLegality(*loop, directiveOf(*loop)->mode, subscripts, Prover::Mode::MayAssume);
      if (legality.freedom != Legality::Any) return std::nullopt;
      append_range(done.assumptions, legality.assumptions);
    }
    rewrite();
    return done;
  }

private:
  /// By how much the value grows from row to row, if that is a constant.
  std::optional<int64_t> growthOf(const Exact &exact) {
    const std::optional<Polynomial> slope = exact.value.slope(row);
    const bool isAffine =
        slope && prover.holds(exact, &outer) &&
        subscripts.isKnownAtLaunch(exact.value - *slope * Polynomial::symbol(row));
    return isAffine ? slope->constant() : std::nullopt;
  }

  /// Whether the loop is empty just where the polynomial of its count is not positive.
  bool isOnlyClamped(Value *count, const Polynomial &span) {
    Value *test = nullptr, *low = nullptr, *high = nullptr;
    if (isa<PHINode>(count) && loops.counted(outer)->induction(count)) return true;
    const bool runsIfTrue = match(count, m_Select(m_Value(test), m_Value(), m_Zero()));
    if (!runsIfTrue && !match(count, m_Select(m_Value(test), m_Zero(), m_Value())))
      return isFunctionOf(count,
                          [&](Value *leaf) {
                            return isa<Argument>(leaf) || loops.counted(outer)->induction(leaf);
                          }) &&
             !hasChoice(count);
    CmpPredicate written;
    if (!match(test, m_ICmp(written, m_Value(low), m_Value(high))) ||
        !low->getType()->isIntegerTy())
      return false;
    CmpInst::Predicate predicate =
        runsIfTrue ? CmpInst::Predicate(written) : CmpInst::getInversePredicate(written);
    if (ICmpInst::isEquality(predicate)) return false;
    if (ICmpInst::isGT(predicate) || ICmpInst::isGE(predicate)) std::swap(low, high);
    const bool isSigned = CmpInst::isSigned(predicate);
    const Exact from = subscripts.integer(low, isSigned), to = subscripts.integer(high, isSigned);
    // Where the span is 0, the test may come out either way.
    const std::optional<int64_t> slack =
        (to.value - from.value + !CmpInst::isStrictPredicate(predicate) - span).constant();
    return (slack == 0 || slack == 1) && prover.holds(from, &outer) && prover.holds(to, &outer);
  }

  bool hasChoice(Value *value) {
    auto *instruction = dyn_cast<Instruction>(value);
    if (!instruction || loops.counted(outer)->induction(value)) return false;
    return isa<SelectInst, PHINode>(instruction) ||
           any_of(instruction->operands(), [&](Value *each) { return hasChoice(each); });
  }

  /// Whether the phi does nothing but count for the loop's own test.
  bool onlyCounts(PHINode &phi) const {
    Value *next = phi.getIncomingValueForBlock(inner.getLoopLatch());
    return next->hasOneUse() && all_of(phi.users(), [&](User *user) {
             return user == next ||
                    user == cast<BranchInst>(inner.getHeader()->getTerminator())->getCondition() ||
                    user == loopMarker(inner);
           });
  }

  bool measure() {
    const CountedLoop &counted = *loops.counted(inner);
    const Exact count = subscripts.count(inner);
    growth = growthOf(count).value_or(0);
    firstCount = count.value - Polynomial::symbol(row) * growth;
    if (std::abs(growth) != 1 || !isOnlyClamped(counted.count, count.value) ||
        !isKnownAtLaunch(loops.counted(outer)->count) ||
        subscripts.count(outer).value.constant().value_or(shortestSide) < shortestSide)
      return false;
    SmallVector<bool, 2> moves;
    for (const Induction &induction : counted.inductions) {
      if (onlyCounts(*induction.phi)) continue;
      const auto *step = dyn_cast<ConstantInt>(induction.step);
      if (!step || !induction.start->getType()->isIntegerTy() || !isOfRow(induction.start) ||
          !all_of(
              cast<User>(induction.phi->getIncomingValueForBlock(inner.getLoopLatch()))->operands(),
              [&](Value *each) { return each == induction.phi || isa<Constant>(each); }))
        return false;
      const std::optional<int64_t> shift = growthOf(subscripts.integer(induction.start, true));
      if (shift != 0 && (shift != step->getSExtValue() || growth > 0)) return false;
      moves.push_back(shift != 0);
      kept.push_back(induction);
    }
    startMoves = is_contained(moves, true);
    return all_equal(moves);
  }

  bool isOfRow(Value *value) {
    return isFunctionOf(value, [&](Value *leaf) {
      const Induction *induction = loops.counted(outer)->induction(leaf);
      return induction ? isKnownAtLaunch(induction->start) : isa<Argument>(leaf);
    });
  }

  bool isPlain() {
    const CountedLoop &counted = *loops.counted(inner);
    const auto staysInside = [&](PHINode &phi) {
      return counted.induction(&phi) &&
             all_of(phi.users(), [&](User *user) { return counted.holds(user); });
    };
    const auto canRestate = [&](Loop *loop) {
      const std::optional<LoopDirective> directive = directiveOf(*loop);
      return directive && directive->mode != LoopMode::Seq && !directive->inner &&
             directive->ceiling == Level::Gang && directive->gangStatic == 0 &&
             directive->tile.empty() && !hasCollapsedChild(*loop) &&
             loops.counted(*loop)->deadEnds.empty() && bodyOf(*loop)->getSinglePredecessor() &&
             !isa<PHINode>(bodyOf(*loop)->front());
    };
    return canRestate(&outer) && canRestate(&inner) &&
           all_of(inner.getHeader()->phis(), staysInside) &&
           reductionsInMemory(inner, loops).empty() &&
           loops.runsInEveryIteration(*inner.getHeader(), outer) &&
           none_of(loops.accesses(outer), [&](const Access &access) {
             return !inner.contains(access.instruction) && (access.writes || access.isAtomic());
           });
  }

  /// Their independence has been shown, and might not be again over the whole rectangle.
  PHINode *restate(Loop &loop, const LoopBlocks &blocks, Value *count) {
    LoopDirective directive = directiveOf(loop).value();
    directive.variable = labelOf(loop, directive.variable, loops).variable;
    directive.mode = LoopMode::Independent;
    CallInst *call = loopMarker(loop);
    const DebugLoc location = call ? call->getDebugLoc() : loop.getStartLoc();
    SmallVector<Value *> operands{count};
    if (call) append_range(operands, drop_begin(call->args(), marker::loopReductions));
    blocks.header->getTerminator()->eraseFromParent();
    if (call) lowerSerially(*call);
    blocks.body->splice(blocks.body->begin(), blocks.header, blocks.header->getFirstNonPHIIt(),
                        blocks.header->end());
    return addDirective(blocks, directive, operands, location);
  }

  LoopBlocks blocksOf(Loop &loop) {
    return {loop.getLoopPreheader(), loop.getHeader(), bodyOf(loop), loop.getLoopLatch(),
            loops.counted(loop)->exit};
  }

  void rewrite() {
    Function &function = *outer.getHeader()->getParent();
    const CountedLoop &rows = *loops.counted(outer);
    const LoopBlocks around = blocksOf(outer);
    LoopBlocks inside = blocksOf(inner);
    IRBuilder<> builder(around.from->getTerminator());
    const auto parameters = to_vector_of<Value *>(make_pointer_range(function.args()));
    Value *first = subscripts.emit(firstCount, builder, parameters);
    Value *longest = builder.CreateBinaryIntrinsic(
        Intrinsic::smax,
        growth < 0 ? first
                   : builder.CreateAdd(first, builder.CreateSub(rows.count, builder.getInt64(1))),
        builder.getInt64(0));
    // The inductions take the values of the longest row.
    for (const Induction &induction : kept)
      induction.phi->setIncomingValueForBlock(
          inside.from, recompute(induction.start, builder, [&](Value *leaf) -> Value * {
            if (const Induction *own = rows.induction(leaf)) return own->start;
            return dyn_cast<Argument>(leaf);
          }));

    PHINode *rowNumber = restate(outer, around, rows.count);
    BasicBlock *end = inside.latch;
    inside.latch = BasicBlock::Create(function.getContext(), "", &function, inside.exit);
    end->getTerminator()->replaceSuccessorWith(inside.header, inside.latch);
    builder.SetInsertPoint(inside.latch);
    for (PHINode &phi : inside.header->phis()) {
      const int back = phi.getBasicBlockIndex(end);
      const bool isKept = std::ranges::count(kept, &phi, &Induction::phi) != 0;
      phi.setIncomingValue(
          back,
          isKept ? builder.Insert(cast<Instruction>(phi.getIncomingValue(back))->clone()) : &phi);
      phi.setIncomingBlock(back, inside.latch);
    }
    builder.CreateBr(inside.header);
    PHINode *column = restate(inner, inside, longest);

    BasicBlock *guarded = inside.body->splitBasicBlock(inside.body->begin());
    inside.body->getTerminator()->eraseFromParent();
    builder.SetInsertPoint(inside.body);
    Value *count = growth < 0 ? builder.CreateNSWSub(first, rowNumber)
                              : builder.CreateNSWAdd(first, rowNumber);
    builder.CreateCondBr(startMoves ? builder.CreateICmpSGE(column, rowNumber)
                                    : builder.CreateICmpSLT(column, count),
                         guarded, inside.latch);
  }

  Loop &outer, &inner;
  Subscripts &subscripts;
  Loops &loops;
  const Polynomial::Symbol row;
  Prover prover;
  /// The inner count in the first row, and what each further row adds to it.
  Polynomial firstCount;
  int64_t growth = 0;
  /// The inner inductions that the body uses. If they start a step later in each row, they all do.
  SmallVector<Induction, 2> kept;
  bool startMoves = false;
};

} // namespace

std::optional<Restructuring> squareTriangle(Subscripts &subscripts, bool isSplit) {
  for (Loop *loop : loopsWithFreeGangs(subscripts.loops(), isSplit))
    if (loop->getSubLoops().size() == 1)
      if (std::optional<Restructuring> done = Squarer(*loop, subscripts).run()) return done;
  return std::nullopt;
}

} // namespace offramp
