#include "passes/analysis/counted_loop.h"

#include "contract/markers.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace offramp {
namespace {

std::optional<Induction> matchInduction(PHINode &phi, const Loop &loop, IRBuilder<> &preheader) {
  Induction induction{&phi, phi.getIncomingValueForBlock(loop.getLoopPreheader())};
  Value *next = phi.getIncomingValueForBlock(loop.getLoopLatch());
  if (auto *address = dyn_cast<GetElementPtrInst>(next)) {
    const auto isInvariant = [&](Value *index) { return loop.isLoopInvariant(index); };
    if (address->getPointerOperand() != &phi || !all_of(address->indices(), isInvariant))
      return std::nullopt;
    induction.step = emitGEPOffset(&preheader, phi.getDataLayout(), address, true);
    return induction;
  }
  const bool adds = match(next, m_c_Add(m_Specific(&phi), m_Value(induction.step)));
  if (!adds && !match(next, m_Sub(m_Specific(&phi), m_Value(induction.step)))) return std::nullopt;
  if (!loop.isLoopInvariant(induction.step) || phi.getType()->isVectorTy()) return std::nullopt;
  if (!adds) induction.step = preheader.CreateNeg(induction.step);
  induction.noSignedWrap = cast<Instruction>(next)->hasNoSignedWrap();
  induction.noUnsignedWrap = adds && cast<Instruction>(next)->hasNoUnsignedWrap();
  return induction;
}

/// The induction that `tested` is, but for widening and an added constant, and its first value.
std::pair<const Induction *, Value *> firstTested(Value *tested, const CountedLoop &counted,
                                                  IRBuilder<> &preheader) {
  if (const Induction *induction = counted.induction(tested)) return {induction, induction->start};
  Value *inner = nullptr;
  if (!match(tested, m_ZExtOrSExt(m_Value(inner))) &&
      !match(tested, m_NSWAdd(m_Value(inner), m_ConstantInt())))
    return {};
  const auto [induction, first] = firstTested(inner, counted, preheader);
  if (!induction) return {};
  Instruction *copy = cast<Instruction>(tested)->clone();
  copy->setOperand(0, first);
  return {induction, preheader.Insert(copy)};
}

/// Widened to 64 bits, as a value and a constant that is added to it.
std::pair<Value *, int64_t> asSum(Value *value, bool isSigned) {
  Value *base = nullptr;
  const APInt *added = nullptr;
  const bool isSum = isSigned ? match(value, m_NSWAddLike(m_Value(base), m_APInt(added)))
                              : match(value, m_NUWAddLike(m_Value(base), m_APInt(added)));
  return isSum && added->isSignedIntN(16) && (isSigned || added->isNonNegative())
             ? std::pair(base, added->getSExtValue())
             : std::pair(value, int64_t{0});
}

/// The count of a loop that runs while `tested predicate bound` holds, or null.
Value *countOf(CmpInst::Predicate predicate, Value *tested, Value *bound,
               const CountedLoop &counted, IRBuilder<> &builder) {
  auto [induction, first] = firstTested(tested, counted, builder);
  if (!induction || predicate == CmpInst::ICMP_EQ) return nullptr;
  Type *word = builder.getInt64Ty();
  const bool isPointer = first->getType()->isPointerTy();
  if (isPointer) {
    first = builder.CreatePtrToInt(first, word);
    bound = builder.CreatePtrToInt(bound, word);
  }
  if (first->getType()->getIntegerBitWidth() > 64) return nullptr;

  const auto *constant = dyn_cast<ConstantInt>(induction->step);
  const bool untilEqual = predicate == CmpInst::ICMP_NE;
  const bool rises = untilEqual ? constant && !constant->isNegative()
                                : ICmpInst::isLT(predicate) || ICmpInst::isLE(predicate);
  // A variable that wraps by a power of two either meets its bound first or never does.
  const bool cannotWrap = isPointer || induction->noSignedWrap || induction->noUnsignedWrap ||
                          (induction->step->getType() == word &&
                           (!constant || constant->getValue().isSignedIntN(32))) ||
                          (constant && constant->getValue().abs().isPowerOf2());
  // A narrow variable may wrap on its way to the value that ends the loop.
  const bool isWidened = tested->getType() != induction->phi->getType();
  if (untilEqual && isWidened && !(induction->noSignedWrap && isa<SExtInst>(tested)) &&
      !(isa<ZExtInst>(tested) &&
        (induction->noUnsignedWrap ||
         (induction->noSignedWrap && cast<Instruction>(tested)->hasNonNeg()))))
    return nullptr;
  // One that turns negative is then beyond any unsigned bound.
  if (isa<SExtInst>(tested) && CmpInst::isUnsigned(predicate) && !induction->noSignedWrap)
    return nullptr;
  if (!cannotWrap || (constant ? constant->isNegative() == rises : untilEqual)) return nullptr;

  Value *one = builder.getInt64(1);
  Value *stride = builder.CreateSExt(induction->step, word);
  if (!rises) stride = builder.CreateNeg(stride);
  if (!constant) stride = builder.CreateBinaryIntrinsic(Intrinsic::umax, stride, one);
  const auto divide = [&](Value *span) {
    return stride == one ? span : builder.CreateUDiv(span, stride);
  };
  Value *low = rises ? first : bound;
  Value *high = rises ? bound : first;
  if (untilEqual) return divide(builder.CreateZExt(builder.CreateSub(high, low), word));

  const bool isSigned = CmpInst::isSigned(predicate);
  // As in a window from `y - 2` to `y + 2`.
  if (const auto from = asSum(low, isSigned), to = asSum(high, isSigned);
      from.first == to.first && constant) {
    const int64_t last = to.second - from.second - CmpInst::isStrictPredicate(predicate);
    return last < 0 ? builder.getInt64(0) : builder.CreateAdd(divide(builder.getInt64(last)), one);
  }
  Value *span = builder.CreateSub(builder.CreateIntCast(high, word, isSigned),
                                  builder.CreateIntCast(low, word, isSigned));
  if (CmpInst::isStrictPredicate(predicate)) span = builder.CreateSub(span, one);
  if (!constant && !isSigned && !isPointer && rises) {
    // With a negative step, an unsigned `i < n` holds until the variable passes below zero.
    Value *falls = builder.CreateIsNeg(stride);
    span = builder.CreateSelect(falls, builder.CreateZExt(first, word), span);
    stride = builder.CreateSelect(falls, builder.CreateNeg(stride), stride);
  }
  return builder.CreateSelect(builder.CreateICmp(predicate, first, bound),
                              builder.CreateAdd(divide(span), one), builder.getInt64(0));
}

bool findDeadEnds(const Loop &loop, CountedLoop &counted) {
  SmallVector<Loop::Edge> exits;
  loop.getExitEdges(exits);
  for (const auto &[from, to] : exits) {
    if (from == loop.getHeader()) continue;
    for (BasicBlock *block : depth_first(to)) {
      if (isa<ReturnInst>(block->getTerminator()) || block == counted.exit) return false;
      if (!is_contained(counted.deadEnds, block)) counted.deadEnds.push_back(block);
    }
  }
  return all_of(counted.deadEnds, [&](BasicBlock *block) {
    return all_of(predecessors(block), [&](BasicBlock *before) {
      return loop.contains(before) || is_contained(counted.deadEnds, before);
    });
  });
}

bool headerOnlyTests(const Loop &loop) {
  return all_of(*loop.getHeader(), [&](Instruction &instruction) {
    if (isa<PHINode>(instruction) || asCallTo(&instruction, marker::loop) ||
        asCallTo(&instruction, marker::seq))
      return true;
    return !instruction.mayHaveSideEffects() && all_of(instruction.users(), [&](User *user) {
      return loop.contains(cast<Instruction>(user));
    });
  });
}

} // namespace

std::optional<uint64_t> CountedLoop::constantCount() const {
  const auto *constant = dyn_cast<ConstantInt>(count);
  return constant ? std::optional(constant->getZExtValue()) : std::nullopt;
}

const Induction *CountedLoop::induction(const Value *phi) const {
  const auto *found = find_if(inductions, [&](const Induction &each) { return each.phi == phi; });
  return found == inductions.end() ? nullptr : found;
}

bool CountedLoop::holds(const User *instruction) const {
  const BasicBlock *block = cast<Instruction>(instruction)->getParent();
  return loop->contains(block) || is_contained(deadEnds, block);
}

CallInst *loopMarker(const Loop &loop) {
  for (Instruction &instruction : *loop.getHeader())
    if (CallInst *call = asCallTo(&instruction, marker::loop)) return call;
  return nullptr;
}

std::optional<CountedLoop> analyseCountedLoop(Loop &loop) {
  auto *branch = dyn_cast<BranchInst>(loop.getHeader()->getTerminator());
  if (!loop.getLoopPreheader() || !loop.getLoopLatch() || !branch ||
      !loop.isLoopExiting(loop.getHeader()) || !headerOnlyTests(loop))
    return std::nullopt;
  const bool exitsIfTrue = !loop.contains(branch->getSuccessor(0));
  CountedLoop counted;
  counted.loop = &loop;
  counted.exit = branch->getSuccessor(exitsIfTrue ? 0 : 1);
  if (!findDeadEnds(loop, counted)) return std::nullopt;

  IRBuilder<> preheader(loop.getLoopPreheader()->getTerminator());
  for (PHINode &phi : loop.getHeader()->phis())
    if (const auto induction = matchInduction(phi, loop, preheader))
      counted.inductions.push_back(*induction);

  // InstCombine turns `k < (runs ? n : 0)` into `runs && k < n`.
  Value *condition = branch->getCondition(), *runs = nullptr, *rest = nullptr;
  if (!exitsIfTrue && match(condition, m_LogicalAnd(m_Value(runs), m_Value(rest)))) {
    if (loop.isLoopInvariant(rest) && isa<BinaryOperator>(condition)) std::swap(runs, rest);
    if (loop.isLoopInvariant(runs)) condition = rest;
  }
  if (const CallInst *call = loopMarker(loop)) {
    counted.count = call->getArgOperand(marker::loopCount);
    if (!loop.isLoopInvariant(counted.count)) return std::nullopt;
  } else if (auto *test = dyn_cast<ICmpInst>(condition)) {
    const auto predicate = exitsIfTrue ? test->getInversePredicate() : test->getPredicate();
    Value *left = test->getOperand(0);
    Value *right = test->getOperand(1);
    if (loop.isLoopInvariant(right))
      counted.count = countOf(predicate, left, right, counted, preheader);
    else if (loop.isLoopInvariant(left))
      counted.count =
          countOf(CmpInst::getSwappedPredicate(predicate), right, left, counted, preheader);
    if (counted.count && condition != branch->getCondition())
      counted.count = preheader.CreateSelect(runs, counted.count, preheader.getInt64(0));
  }
  if (!counted.count) return std::nullopt;
  return counted;
}

Value *inductionValue(IRBuilderBase &builder, Value *start, Value *step, Value *iteration) {
  Value *distance = builder.CreateMul(builder.CreateZExtOrTrunc(iteration, step->getType()), step);
  return start->getType()->isPointerTy() ? builder.CreatePtrAdd(start, distance)
                                         : builder.CreateAdd(start, distance);
}

} // namespace offramp
