#include "passes/plan/collapse.h"

#include "contract/attributes.h"
#include "passes/analysis/carried.h"
#include "passes/ir/slice.h"
#include "passes/plan/hoister.h"

#include <llvm/IR/PatternMatch.h>

#include <numeric>

using namespace llvm;

namespace offramp {
namespace {

/// Whether the scalars of `outer` go straight into `inner` and straight out again.
bool scalarsPassThrough(Loop &outer, Loop &inner, Loops &loops) {
  for (const Carried &carried : classifyCarried(*loops.counted(outer))) {
    if (carried.kind == Carried::Recurrence) return false;
    if (carried.kind != Carried::Reduction) continue;
    auto *next = dyn_cast<PHINode>(carried.phi->getIncomingValueForBlock(outer.getLoopLatch()));
    if (!next || next->getParent() != inner.getHeader() ||
        next->getIncomingValueForBlock(inner.getLoopPreheader()) != carried.phi)
      return false;
  }
  for (const Carried &carried : classifyCarried(*loops.counted(inner))) {
    if (carried.kind == Carried::Recurrence) return false;
    for (User *user : carried.phi->users()) {
      if (loops.counted(inner)->holds(user)) continue;
      auto *next = dyn_cast<PHINode>(user);
      if (!next || next->getParent() != outer.getHeader()) return false;
      // A sum that starts afresh in each outer iteration is not the nest's.
      if (carried.kind != Carried::Induction &&
          carried.phi->getIncomingValueForBlock(inner.getLoopPreheader()) != next)
        return false;
    }
  }
  return true;
}

bool continuesOneOf(CallInst &inner, ArrayRef<LoopReduction> reductions) {
  const LoopReduction declared = declaredReduction(inner);
  if (CallInst *middle = asCallTo(declared.first, marker::reduction);
      middle && continuesOneOf(*middle, reductions))
    return declared.reduction.combinesLike(reductionOf(*middle));
  return any_of(reductions, [&](const LoopReduction &outer) {
    return outer.handle == declared.first && outer.reduction.combinesLike(declared.reduction);
  });
}

/// A test on the way to an inner loop, and whether that way is taken if it holds.
using Guard = std::pair<Value *, bool>;

/// The tests that must have passed for `loop` to run, and that can be made before `outermost`.
/// Returns whether nothing else decides that.
bool findGuards(Loop &loop, Loop &outermost, Loops &loops, SmallVectorImpl<Guard> &guards) {
  const DominatorTree &dominators = loops.dominators();
  Hoister hoister(outermost, loops, false);
  bool areAll = true;
  for (const DomTreeNode *node = dominators.getNode(loop.getHeader())->getIDom();
       outermost.contains(node->getBlock()); node = node->getIDom()) {
    BasicBlock *block = node->getBlock();
    if (block->getSingleSuccessor() || loops.info().isLoopHeader(block)) continue;
    auto *test = dyn_cast<BranchInst>(block->getTerminator());
    const size_t known = guards.size();
    for (const unsigned side : {0U, 1U})
      if (test && hoister.can(test->getCondition()) &&
          dominators.dominates(BasicBlockEdge(block, test->getSuccessor(side)), loop.getHeader()))
        guards.emplace_back(test->getCondition(), side == 0);
    areAll &= guards.size() > known ||
              loops.runsInEveryIteration(*loop.getHeader(), *loops.info().getLoopFor(block));
  }
  return areAll;
}

/// Whether the count is 0, and not huge, where signed bounds leave the loop empty.
bool isClamped(Value *count) {
  using namespace PatternMatch;
  CmpPredicate predicate;
  match(count, m_ZExtOrSExt(m_Value(count)));
  return isa<Constant>(count) || match(count, m_SMax(m_Value(), m_NonNegative())) ||
         (match(count, m_c_Select(m_Zero(), m_Value())) &&
          match(count, m_Select(m_ICmp(predicate, m_Value(), m_Value()), m_Value(), m_Value())) &&
          ICmpInst::isSigned(predicate));
}

/// A test around a loop, such as `if (m > 0)`, may be what keeps a count of `m - 1` from wrapping.
bool canHoistCount(Loop &loop, Loop &outermost, Loops &loops) {
  SmallVector<Guard> guards;
  return isClamped(loops.counted(loop)->count) || findGuards(loop, outermost, loops, guards);
}

Value *hoistCount(Loop &loop, Loop &outermost, Loops &loops) {
  Value *count = Hoister(outermost, loops, true).hoist(loops.counted(loop)->count);
  if (isa<Constant>(count)) return count;
  SmallVector<Guard> guards;
  findGuards(loop, outermost, loops, guards);
  IRBuilder<> builder(outermost.getLoopPreheader()->getTerminator());
  Value *zero = Constant::getNullValue(count->getType());
  for (const auto [test, holds] : guards)
    count = builder.CreateSelect(builder.CreateFreeze(Hoister(outermost, loops, false).hoist(test)),
                                 holds ? count : zero, holds ? zero : count);
  return count;
}

} // namespace

bool isLocal(const Access &access) {
  return !access.base || isa<AllocaInst, Constant>(access.base) ||
         asCallTo(access.base, marker::reduction);
}

bool canJoin(ArrayRef<Loop *> nest, Loop &inner, bool promised, ArrayRef<LoopReduction> reductions,
             Loops &loops) {
  Loop &outer = *nest.back();
  if (!Hoister(*nest.front(), loops, promised).can(loops.counted(inner)->count) ||
      !scalarsPassThrough(outer, inner, loops) ||
      (!promised && !canHoistCount(inner, *nest.front(), loops)))
    return false;
  // The user has promised that the loads which give the inner loop's bounds do not change.
  SmallPtrSet<const Value *, 4> bounds;
  const auto noteLoads = [&](Value *value) {
    SmallVector<Value *> pending{value};
    SmallPtrSet<Value *, 16> seen;
    while (promised && !pending.empty()) {
      auto *next = dyn_cast<Instruction>(pending.pop_back_val());
      if (!next || !seen.insert(next).second || loops.info().isLoopHeader(next->getParent()))
        continue;
      if (isa<LoadInst>(next)) bounds.insert(next);
      append_range(pending, next->operands());
    }
  };
  noteLoads(loops.counted(inner)->count);
  for (const Induction &induction : loops.counted(inner)->inductions) {
    noteLoads(induction.start);
    noteLoads(induction.step);
  }
  // The code between the loops runs again for each inner iteration, in any order with them.
  return all_of(loops.accesses(*nest.front()), [&](const Access &between) {
    if (inner.contains(between.instruction)) return true;
    if (CallInst *call = asCallTo(between.instruction, marker::reduction))
      return continuesOneOf(*call, reductions);
    if (between.writes || between.isAtomic()) return false;
    return none_of(loops.accesses(inner), [&](const Access &write) {
      return write.writes &&
             (write.base == between.base || !bounds.contains(between.instruction)) &&
             loops.mayShareObject(between, write);
    });
  });
}

void enlist(ArrayRef<Loop *> nest, Draft &draft, Loops &loops) {
  Loop &outermost = *nest.front();
  draft.before = outermost.getLoopPreheader();
  draft.entry = outermost.getHeader();
  draft.exit = loops.counted(outermost)->exit;
  for (Loop *loop : nest) {
    const CountedLoop &counted = *loops.counted(*loop);
    Draft::Member &member = draft.members.emplace_back();
    member.header = loop->getHeader();
    member.latch = loop->getLoopLatch();
    member.exit = counted.exit;
    member.count = hoistCount(*loop, outermost, loops);
    member.iteration = new FreezeInst(PoisonValue::get(member.count->getType()), "iteration",
                                      draft.entry->getFirstInsertionPt());
    Hoister hoister(outermost, loops, false);
    for (const Carried &carried : classifyCarried(counted)) {
      if (carried.kind != Carried::Induction) continue;
      Induction induction = *counted.induction(carried.phi);
      if (hoister.can(induction.start) && hoister.can(induction.step)) {
        induction.start = hoister.hoist(induction.start);
        induction.step = hoister.hoist(induction.step);
        member.inductions.push_back(induction);
      } else {
        member.dependentInductions.push_back(induction);
      }
    }
  }
  loops.forgetAccesses();
}

unsigned scatter(Loop &along, const Loop &within, Subscripts &subscripts) {
  // A struct of this size, or an interleaved pair, still fills the memory transactions.
  constexpr int64_t closeBytes = 32;
  unsigned total = 0;
  for (const Access &access : subscripts.loops().accesses(within)) {
    if (isLocal(access)) continue;
    const std::optional<Polynomial> stride = subscripts.stride(access, along);
    const int64_t bytes = stride ? stride->constant().value_or(INT32_MAX) : INT32_MAX;
    if (std::abs(bytes) <= access.size.value_or(0)) continue;
    total += (std::abs(bytes) <= closeBytes ? 1 : 2) * (access.writes ? 2 : 1);
  }
  return total;
}

} // namespace offramp
