#include "passes/plan/region_reductions.h"

#include "passes/ir/functions.h"
#include "passes/ir/slice.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace offramp {
namespace {

bool isParameter(Value *value) { return isa<Argument>(value); }

class Gatherer {
public:
  Gatherer(Function &function, Plan &plan, const Region &region, Loops &loops)
      : function(function), plan(plan), region(region), loops(loops),
        start(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca()) {}

  void run() {
    for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function))
      for (Instruction &instruction : *block)
        if (CallInst *call = asCallTo(&instruction, marker::reduction);
            call && reductionOf(*call).ofRegion) {
          whole.reductions.push_back({declaredReduction(*call)});
          start = call->getNextNode();
        }
    for (Draft &draft : plan.drafts) redirect(draft, {});
    if (!whole.reductions.empty()) wrap();
  }

private:
  /// `handles` are the private copies of the nests around `draft`.
  void redirect(Draft &draft, SmallVector<Value *> handles) {
    if (!draft.distribution.gangDimension) return;
    for (Draft::Reduced &each : draft.reductions) {
      Value *base = baseOf(each.first);
      const bool isShared = !isa<AllocaInst>(base) && !asCallTo(base, marker::reduction) &&
                            !is_contained(handles, each.first);
      if (isShared) redirect(each, draft);
    }
    for (const LoopReduction &each : draft.reductions) handles.push_back(each.handle);
    for (Draft &child : draft.children) redirect(child, handles);
  }

  void redirect(Draft::Reduced &each, const Draft &draft) {
    const bool isRead = isReadOutside(each);
    if (isRead && !region.hasNumGangs) {
      plan.needsOneGang = true;
      plan.needsGangBarrier =
          "the region reads the reduction variable '" + each.reduction.variable + "'";
      plan.remarks.push_back(
          {draft.distribution.place,
           "the region reads the reduction variable '" + each.reduction.variable +
               "', so it runs as one gang; split it in two to use the whole device",
           true});
    }
    // Only a clause allows the total to arrive as late as the region's end.
    const bool isNeededSooner = each.reduction.inferred && mayBeUsedElsewhere(each);
    if (isRead || isNeededSooner || !isFunctionOf(each.first, isParameter) ||
        !isFunctionOf(each.count, isParameter)) {
      each.delivery = NestReduction::Atomic;
      return;
    }
    auto *same = find_if(whole.reductions, [&](const LoopReduction &other) {
      return originals.lookup(other.handle) == each.first && other.count == each.count &&
             other.reduction.combinesLike(each.reduction);
    });
    if (same == whole.reductions.end()) {
      IRBuilder<> builder(start);
      const auto atStart = [&](Value *value) {
        return recompute(value, builder, [](Value *v) { return isParameter(v) ? v : nullptr; });
      };
      // Any instruction will do as a handle, since outlining replaces it.
      Value *handle = builder.Insert(new FreezeInst(PoisonValue::get(builder.getPtrTy())));
      whole.reductions.push_back(
          {{each.reduction, handle, atStart(each.first), atStart(each.count)}});
      originals[handle] = each.first;
      same = &whole.reductions.back();
    }
    each.first = same->handle;
  }

  /// Whether the original is used other than by reductions.
  bool isReadOutside(const LoopReduction &reduction) {
    return any_of(accessesOf(function), [&](const Access &access) {
      if (!access.pointer || asCallTo(access.instruction, marker::reduction)) return false;
      const bool isArray =
          !isa<ConstantInt>(reduction.count) || !cast<ConstantInt>(reduction.count)->isOne();
      return access.pointer->get() == reduction.first ||
             (isArray && access.base == baseOf(reduction.first));
    });
  }

  /// Whether an access outside an inferred reduction may touch its original.
  bool mayBeUsedElsewhere(const LoopReduction &reduction) {
    const auto accesses = accessesOf(function);
    const auto isOwn = [&](const Access &access) {
      return access.pointer && access.pointer->get() == reduction.handle;
    };
    const auto *update = find_if(accesses, isOwn);
    return update != accesses.end() && any_of(accesses, [&](const Access &other) {
             return !isOwn(other) && !areApart(*update, other) &&
                    loops.mayShareObject(*update, other);
           });
  }

  void wrap() {
    const auto ends = returnsOf(function);
    if (ends.empty()) return;
    Instruction *end = ends.front();
    whole.before = start->getParent();
    whole.entry = SplitBlock(whole.before, start);
    for (Draft &draft : plan.drafts)
      if (draft.before == whole.before) draft.before = whole.entry;
    whole.exit = SplitBlock(end->getParent(), end);
    whole.joinsGangs = true;
    whole.distribution.place = {region.file, region.line, region.column};
    whole.children = std::exchange(plan.drafts, {});
    plan.drafts.push_back(std::move(whole));
  }

  Function &function;
  Plan &plan;
  const Region &region;
  Loops &loops;
  /// Where the region's own reductions have all begun.
  Instruction *start;
  Draft whole;
  DenseMap<Value *, Value *> originals;
};

} // namespace

void gatherRegionReductions(Function &function, Plan &plan, const Region &region, Loops &loops) {
  Gatherer(function, plan, region, loops).run();
}

} // namespace offramp
