#include "passes/plan/collapse.h"

#include "contract/attributes.h"
#include "passes/analysis/carried.h"
#include "passes/ir/slice.h"

#include <numeric>

using namespace llvm;

namespace offramp {
namespace {

/// Moves values that do not change in a loop to its preheader.
class Hoister {
public:
  Hoister(Loop &loop, Loops &loops, bool promised) : loop(loop), loops(loops), promised(promised) {}

  bool can(Value *value) {
    return isFunctionOf(value, [&](Value *leaf) {
      auto *load = dyn_cast<LoadInst>(leaf);
      return loop.isLoopInvariant(leaf) || (load && canLoad(*load));
    });
  }

  Value *hoist(Value *value) {
    IRBuilder<> builder(loop.getLoopPreheader()->getTerminator());
    return recompute(value, builder, [&](Value *leaf) -> Value * {
      if (loop.isLoopInvariant(leaf)) return leaf;
      auto *load = dyn_cast<LoadInst>(leaf);
      if (!load) return nullptr;
      Value *address = hoist(load->getPointerOperand());
      return builder.CreateAlignedLoad(load->getType(), address, load->getAlign(), load->getName());
    });
  }

private:
  // The load would then run even when the loop does not.
  bool canLoad(LoadInst &load) {
    if (!load.isSimple() || !can(load.getPointerOperand())) return false;
    if (promised) return true;
    const Loop *own = loops.loopOf(load);
    if (!loops.isInvariant(&load, loop) || !loops.runsInEveryIteration(*load.getParent(), *own))
      return false;
    Value *object = load.getPointerOperand()->stripInBoundsConstantOffsets();
    if (auto *parameter = dyn_cast<Argument>(object);
        parameter && parameter->getAttributes().hasAttribute(objectAttribute))
      return true;
    return isReadBefore(*object);
  }

  bool isReadBefore(Value &object) {
    return any_of(object.users(), [&](User *user) {
      if (auto *member = dyn_cast<GetElementPtrInst>(user))
        return member->hasAllConstantIndices() && isReadBefore(*member);
      auto *load = dyn_cast<LoadInst>(user);
      return load && loops.dominators().dominates(load, loop.getHeader());
    });
  }

  Loop &loop;
  Loops &loops;
  bool promised;
};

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

} // namespace

bool isLocal(const Access &access) {
  return !access.base || isa<AllocaInst, Constant>(access.base) ||
         asCallTo(access.base, marker::reduction);
}

bool canJoin(ArrayRef<Loop *> nest, Loop &inner, bool promised, ArrayRef<LoopReduction> reductions,
             Loops &loops) {
  Loop &outer = *nest.back();
  if (!Hoister(*nest.front(), loops, promised).can(loops.counted(inner)->count) ||
      !scalarsPassThrough(outer, inner, loops))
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
    member.count = Hoister(outermost, loops, true).hoist(counted.count);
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

static void studyInnerLoops(ArrayRef<Loop *> nest, Schedule &schedule, Subscripts &subscripts) {
  Loop &fastest = *nest[schedule.order.front()];
  Loop &slowest = *nest[schedule.order.back()];
  const auto movesBy = [&](const Access &access, Loop &loop, int64_t bytes) {
    return subscripts.stride(access, loop) == Polynomial(bytes);
  };
  schedule.suitsLockstep = !nest.back()->isInnermost();
  for (const Access &access : subscripts.loops().accesses(*nest.back())) {
    Loop &own = *subscripts.loops().loopOf(*access.instruction);
    if (&own == nest.back() || isLocal(access) || movesBy(access, own, 0)) continue;
    if (access.writes)
      schedule.suitsLockstep &= movesBy(access, fastest, access.size.value_or(0));
    else
      schedule.sharesInnerLoads |= movesBy(access, slowest, 0) && !movesBy(access, fastest, 0);
  }
}

void studyAccesses(ArrayRef<Loop *> nest, Schedule &schedule, Subscripts &subscripts) {
  Loop &innermost = *nest.back();
  // Larger strides go outwards: those with more factors, and then the larger constants.
  const auto spread = [&](Loop &loop) {
    double sum = 0;
    for (const Access &access : subscripts.loops().accesses(innermost))
      if (const auto stride = isLocal(access) ? std::nullopt : subscripts.stride(access, loop))
        sum += std::abs(stride->evaluate([](Polynomial::Symbol) { return 1000.0; }));
    return sum;
  };
  SmallVector<std::pair<unsigned, double>> costs;
  for (Loop *loop : nest) costs.emplace_back(scatter(*loop, innermost, subscripts), spread(*loop));
  schedule.order.resize(nest.size());
  std::iota(schedule.order.rbegin(), schedule.order.rend(), 0);
  if (!schedule.hasSiblings && schedule.chunk == 0)
    sort(schedule.order, [&](unsigned a, unsigned b) {
      return costs[a] != costs[b] ? costs[a] < costs[b] : a > b;
    });
  studyInnerLoops(nest, schedule, subscripts);

  DenseMap<Value *, Value *> addressOf;
  bool streams = nest.size() == 1 && innermost.isInnermost();
  for (const Access &access : subscripts.loops().accesses(innermost)) {
    if (isLocal(access)) continue;
    const std::optional<Polynomial> stride = subscripts.stride(access, innermost);
    if (stride && *stride == 0 && !access.writes) continue;
    const bool sameAsBefore =
        addressOf.try_emplace(access.base, *access.pointer).first->second == access.pointer->get();
    schedule.hasReuse |= !sameAsBefore && stride && !access.writes;
    schedule.gathers |= !stride && !access.writes;
    if (!stride && !access.writes) continue;
    if (access.isAtomic()) continue;
    streams &= sameAsBefore && stride && access.size && *stride == *access.size;
    if (streams)
      access.instruction->setMetadata(streamTag, MDNode::get(access.instruction->getContext(), {}));
    if (streams && (schedule.streamElement == 0 || *access.size < schedule.streamElement))
      schedule.streamElement = *access.size;
  }
  if (!streams) schedule.streamElement = 0;
  schedule.arrays = addressOf.size();
}

} // namespace offramp
