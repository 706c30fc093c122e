#include "passes/arguments/reach.h"

#include "passes/analysis/pointer_uses.h"
#include "passes/analysis/prover.h"
#include "passes/arguments/entry.h"
#include "passes/ir/functions.h"
#include "passes/ir/slice.h"

#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace offramp {
namespace {

/// The bytes that one access covers, if it happens at all.
struct Span {
  Polynomial begin;
  Polynomial end;
  /// Unless none of these is negative, and each condition has its value, it does not happen.
  Assumptions loopsRun;
  SmallVector<std::pair<Value *, bool>> conditions;

  bool operator==(const Span &) const = default;
};

struct Reach {
  SmallVector<Span, 0> spans;
  Assumptions assumptions;
  bool isExact = true;
  bool isMasked = false;
};

class Surveyor {
public:
  Surveyor(Function &entry, Subscripts &subscripts)
      : subscripts(subscripts), loops(subscripts.loops()), postDominators(entry) {}

  std::optional<Reach> survey(Argument &pointer) {
    const PointerUses uses = traceUses(pointer);
    if (uses.escapes || uses.isMixed || uses.isPassedOn) return std::nullopt;
    Reach reach;
    for (const Access &access : uses.accesses)
      if (!add(access, pointer, reach)) return std::nullopt;
    return reach;
  }

private:
  bool add(const Access &access, Argument &pointer, Reach &reach) {
    const Address address = subscripts.address(*access.pointer);
    Loop *innermost = loops.loopOf(*access.instruction);
    Prover prover(subscripts, Prover::Mode::MayAssume, innermost);
    if (address.base != &pointer || !access.size || !prover.holds(address.offset, innermost))
      return false;
    const std::optional<Interval> range = prover.range(address.offset.value, innermost, nullptr);
    if (!range || !subscripts.isKnownAtLaunch(range->low) ||
        !subscripts.isKnownAtLaunch(range->high))
      return false;
    Span span{range->low, range->high + *access.size, {}, {}};
    for (Loop *loop = innermost; loop; loop = loop->getParentLoop()) {
      if (!loops.counted(*loop)) continue;
      const Exact count = subscripts.count(*loop);
      // That count holds only if the loop runs, which the plain one tells.
      const Polynomial plain = subscripts.integer(loops.counted(*loop)->count, true).value;
      if (subscripts.isKnownAtLaunch(count.value) && subscripts.isKnownAtLaunch(plain) &&
          prover.holds(count, loop->getParentLoop()))
        span.loopsRun.append({count.value - 1, plain - 1});
      else
        reach.isExact = false;
    }
    noteConditions(*access.instruction->getParent(), span, reach);
    for (const Polynomial &assumption : prover.assumptions())
      if (!is_contained(reach.assumptions, assumption)) reach.assumptions.push_back(assumption);
    if (!is_contained(reach.spans, span)) reach.spans.push_back(std::move(span));
    return true;
  }

  /// Whether a test may be there to keep a subscript in bounds, as `if (i > 0)` is.
  bool mayGuardBounds(Value *condition) const {
    Value *left = nullptr;
    Value *right = nullptr;
    if (match(condition, m_LogicalOp(m_Value(left), m_Value(right))))
      return mayGuardBounds(left) || mayGuardBounds(right);
    auto *test = dyn_cast<Instruction>(condition);
    const auto isPosition = [&](Value *operand) {
      return !isa<Constant>(operand) && isFunctionOf(operand, [&](Value *leaf) {
        auto *phi = dyn_cast<PHINode>(leaf);
        return isa<Argument>(leaf) || (phi && loops.info().isLoopHeader(phi->getParent()));
      });
    };
    return !test || (!isa<FCmpInst>(test) && any_of(test->operands(), isPosition));
  }

  /// A test that cannot be made at launch may keep the access from the span's ends.
  void noteConditions(BasicBlock &block, Span &span, Reach &reach) {
    for (const DomTreeNode *node = loops.dominators().getNode(&block)->getIDom(); node;
         node = node->getIDom()) {
      BasicBlock *above = node->getBlock();
      Instruction *end = above->getTerminator();
      if (end->getNumSuccessors() < 2 || postDominators.dominates(&block, above)) continue;
      if (loops.info().isLoopHeader(above) && loops.counted(*loops.info().getLoopFor(above)))
        continue;
      auto *branch = dyn_cast<BranchInst>(end);
      const auto leadsHere = [&](unsigned side) {
        return loops.dominators().dominates(BasicBlockEdge(above, end->getSuccessor(side)), &block);
      };
      // Behind an `if` that both arms come back from, the test decides nothing.
      const DomTreeNode *join = postDominators.getNode(above)->getIDom();
      if (join && join->getBlock() && loops.dominators().dominates(join->getBlock(), &block) &&
          !loops.dominators().dominates(join->getBlock(), above))
        continue;
      if (branch && isKnownAtLaunch(branch->getCondition()) && (leadsHere(0) || leadsHere(1)))
        span.conditions.emplace_back(branch->getCondition(), leadsHere(0));
      else if (branch && !mayGuardBounds(branch->getCondition()))
        reach.isMasked = true;
      else
        reach.isExact = false;
    }
  }

  Subscripts &subscripts;
  Loops &loops;
  PostDominatorTree postDominators;
};

uint8_t flagsOf(const Reach &reach, const RegionArgument &argument) {
  const auto isMember = [&](const Span &span) {
    const std::optional<int64_t> begin = span.begin.constant(), end = span.end.constant();
    return begin && end && *begin >= 0 && static_cast<uint64_t>(*end) <= argument.structSize;
  };
  const bool isOneStruct =
      argument.structSize != 0 && (argument.kind == OFFRAMP_ARGUMENT_OBJECT ||
                                   argument.membersEnd != 0 || all_of(reach.spans, isMember));
  return (reach.isExact ? OFFRAMP_REACH_EXACT : 0) | (reach.isMasked ? OFFRAMP_REACH_MASKED : 0) |
         (isOneStruct ? OFFRAMP_REACH_MEMBERS : 0);
}

void emitReach(const Reach &reach, const RegionArgument &argument, Value *result,
               const Subscripts &subscripts, IRBuilder<> &builder, ArrayRef<Value *> words) {
  Value *lowest = builder.getInt64(INT64_MIN);
  Value *highest = builder.getInt64(INT64_MAX);
  Value *begin = highest;
  Value *end = lowest;
  for (const Span &span : reach.spans) {
    Value *happens = emitCheck(span.loopsRun, subscripts, builder, words);
    for (const auto &[condition, wanted] : span.conditions) {
      Value *actual = builder.CreateFreeze(recomputeFrom(condition, builder, words));
      happens = builder.CreateAnd(builder.CreateICmpEQ(actual, builder.getInt1(wanted)), happens);
    }
    const auto widen = [&](Value *&bound, Intrinsic::ID further, const Polynomial &own) {
      Value *wider =
          builder.CreateBinaryIntrinsic(further, bound, subscripts.emit(own, builder, words));
      bound = builder.CreateSelect(happens, wider, bound);
    };
    widen(begin, Intrinsic::smin, span.begin);
    widen(end, Intrinsic::smax, span.end);
  }
  if (argument.membersEnd != 0 && !reach.isExact) {
    begin = builder.CreateBinaryIntrinsic(Intrinsic::smax, begin,
                                          builder.getInt64(argument.membersBegin));
    end =
        builder.CreateBinaryIntrinsic(Intrinsic::smin, end, builder.getInt64(argument.membersEnd));
  }
  Value *isEmpty = builder.CreateICmpSGE(begin, end);
  Value *isKnown = emitCheck(reach.assumptions, subscripts, builder, words);
  const auto store = [&](unsigned field, Value *bound, Value *unknown) {
    bound = builder.CreateSelect(isEmpty, builder.getInt64(0), bound);
    builder.CreateStore(builder.CreateSelect(isKnown, bound, unknown),
                        builder.CreateConstInBoundsGEP1_64(builder.getInt64Ty(), result, field));
  };
  store(0, begin, lowest);
  store(1, end, highest);
}

} // namespace

Reaches measureReaches(Function &entry, const Arguments &arguments, Subscripts &subscripts,
                       Module &host) {
  Reaches result{nullptr, std::vector<uint8_t>(arguments.all.size())};
  Surveyor surveyor(entry, subscripts);
  IRBuilder<> builder(host.getContext());
  SmallVector<Value *> words;
  for (const auto [index, argument] : enumerate(arguments.all)) {
    if (!isAddress(argument) || argument.kind == OFFRAMP_ARGUMENT_SCALAR) continue;
    std::optional<Reach> reach = surveyor.survey(*entry.getArg(argument.word));
    // Nothing outside an object may be reached through its name. A version may keep a scalar in a
    // local, and then loads and stores it whatever the loops do.
    if ((!reach || argument.isScalar) && argument.kind == OFFRAMP_ARGUMENT_OBJECT &&
        argument.size != 0)
      reach = Reach{{Span{0, static_cast<int64_t>(argument.size), {}, {}}}, {}, false};
    if (!reach && argument.membersEnd != 0)
      reach = Reach{{Span{0, static_cast<int64_t>(argument.membersEnd), {}, {}}}, {}, false};
    if (!reach && argument.structSize != 0) result.exact[index] = OFFRAMP_REACH_MEMBERS;
    if (!reach) continue;
    if (!result.measure) {
      result.measure =
          createFunction(host, {builder.getPtrTy(), builder.getPtrTy()}, "offramp.measure");
      compileQuickly(*result.measure);
      builder.SetInsertPoint(&result.measure->getEntryBlock());
      words = loadWords(builder, result.measure->getArg(0), entry.getFunctionType()->params(),
                        arguments.wordCount());
    }
    result.exact[index] = flagsOf(*reach, argument);
    Value *place = builder.CreateConstInBoundsGEP1_64(
        builder.getInt8Ty(), result.measure->getArg(1), index * sizeof(offramp_reach));
    emitReach(*reach, argument, place, subscripts, builder, words);
  }
  if (result.measure) builder.CreateRetVoid();
  return result;
}

} // namespace offramp
