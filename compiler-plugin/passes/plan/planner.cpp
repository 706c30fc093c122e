#include "passes/plan/planner.h"

#include "passes/analysis/privatisation.h"
#include "passes/ir/slice.h"
#include "passes/plan/collapse.h"
#include "passes/plan/gang_conflicts.h"
#include "passes/plan/gang_results.h"
#include "passes/plan/scalars.h"

#include <llvm/ADT/StringExtras.h>

using namespace llvm;

namespace offramp {
namespace {

/// A loop with a constant count below this is better unrolled than given to lanes.
constexpr uint64_t shortLoop = 9;
/// Without a directive, a loop must fill a warp to take the lanes from the loop around it.
constexpr uint64_t shortPlainLoop = 32;
/// A sum of fewer terms is never worth sharing among gangs.
constexpr uint64_t longSum = 256;

/// Where a loop stands among the nests chosen so far.
struct Position {
  Team team = Team::Gang;
  bool isOutermost = true;
  /// Gang dimensions below this are still free.
  unsigned freeGangDimensions = 3;
};

class Planner {
public:
  Planner(const PlanRequest &request, Subscripts &subscripts)
      : request(request), subscripts(subscripts), loops(subscripts.loops()),
        isKernels(request.isSplit) {}

  Plan run() {
    hasSiblings = !isKernels && countOutermostDirectives(nullptr) > 1;
    planInside(nullptr, {}, plan.drafts);
    for (Draft &draft : plan.drafts) findPrivates(draft);
    if (!isKernels) checkGangConflicts(plan, request, subscripts);
    return std::move(plan);
  }

private:
  const LoopDirective &directive(Loop &loop) {
    const auto [entry, isNew] = directives.try_emplace(&loop);
    LoopDirective &result = entry->second;
    if (!isNew) return result;
    if (const CallInst *call = loopMarker(loop))
      result = loopDirective(*call, request.deviceType);
    else if (any_of(*loop.getHeader(), [](Instruction &i) { return asCallTo(&i, marker::seq); }))
      result.mode = LoopMode::Seq;
    if (result.inner && loop.getParentLoop()) result.mode = directive(*loop.getParentLoop()).mode;
    return result;
  }

  const Legality &legality(Loop &loop) {
    if (!legalities.contains(&loop)) {
      const LoopMode mode = directive(loop).mode;
      legalities[&loop] = mode == LoopMode::Seq
                              ? Legality{}
                              : checkLegality(loop, mode, subscripts, request.proofs);
    }
    return legalities[&loop];
  }

  bool allowsLanes(Loop &loop, bool asked) {
    return legality(loop).freedom >= (asked ? Legality::LanesIfAsked : Legality::Any);
  }

  bool isShort(Loop &loop, uint64_t below = shortLoop) {
    const CountedLoop *counted = loops.counted(loop);
    return counted && counted->constantCount().value_or(below) < below;
  }

  /// Such an array cannot last from one kernel to the next.
  static bool hasArrayOfRunTimeSize(const Loop &loop) {
    return any_of(loop.blocks(),
                  [](BasicBlock *block) { return any_of(*block, IsaPred<AllocaInst>); });
  }

  /// Whether `loop` only reduces a range that the loop around it looks up, like a sparse row. Such
  /// ranges are short, and the host would have to fetch each before it could launch a kernel.
  bool isSparseRow(Loop &loop) {
    const Loop *around = loop.getParentLoop();
    bool isLookedUp = false;
    const auto isLeaf = [&](Value *leaf) {
      const auto *load = dyn_cast<LoadInst>(leaf);
      isLookedUp |= load && !around->isLoopInvariant(load->getPointerOperand());
      return load || around->isLoopInvariant(leaf);
    };
    return around && isFunctionOf(loops.counted(loop)->count, isLeaf) && isLookedUp &&
           none_of(loops.accesses(loop),
                   [](const Access &access) { return access.writes && !isLocal(access); });
  }

  unsigned countOutermostDirectives(const Loop *around) {
    unsigned total = 0;
    for (const Loop *loop : loops.children(around))
      total += loopMarker(*loop) ? 1 : countOutermostDirectives(loop);
    return total;
  }

  bool anyBelow(Loop &loop, function_ref<bool(Loop &)> test) {
    return any_of(drop_begin(loop.getLoopsInPreorder()), [&](Loop *each) { return test(*each); });
  }

  /// Whether the region does nothing but `loop`, so that no other code cares how many gangs run.
  bool isWholeRegion(Loop &loop) {
    if (request.region.hasNumGangs || loops.children(nullptr).size() != 1 || !loop.isOutermost())
      return false;
    return none_of(accessesOf(*loop.getHeader()->getParent()), [&](const Access &access) {
      return access.writes && !loop.contains(access.instruction) &&
             !isa_and_nonnull<AllocaInst>(access.base) &&
             !asCallTo(access.instruction, marker::reduction);
    });
  }

  SmallVector<Loop *> grow(Loop &outermost, const Position &position) {
    SmallVector<Loop *> nest{&outermost};
    const LoopDirective &first = directive(outermost);
    const auto reductions = reductionsInMemory(outermost, loops);
    // The iterations of a gang are the user's business when other code can tell which they are.
    const bool isPinned = position.isOutermost && (hasSiblings || first.gangStatic != 0);
    while (nest.back()->getSubLoops().size() == 1 &&
           legality(outermost).freedom >= Legality::NoLanes) {
      Loop &inner = *nest.back()->getSubLoops().front();
      const LoopDirective &clauses = directive(inner);
      if (!clauses.inner) {
        const bool hasOwnGangs =
            clauses.gang && !isKernels && (request.region.hasNumGangs || !position.isOutermost);
        if (isPinned || hasOwnGangs || (isShort(inner) && !clauses.namesLevel()) ||
            !allowsLanes(outermost, false))
          break;
      }
      // A sum into `y[i]` frees the inner loop only while that loop is a nest of its own.
      const auto carriesOn = [&](const LoopReduction &own) {
        return asCallTo(own.handle, marker::reduction) ||
               any_of(reductions,
                      [&](const LoopReduction &each) { return each.handle == own.handle; });
      };
      if (legality(inner).freedom < (clauses.inner ? Legality::NoLanes : Legality::LanesIfAsked) ||
          !all_of(reductionsInMemory(inner, loops), carriesOn) ||
          !canJoin(nest, inner, clauses.inner, reductions, loops))
        break;
      nest.push_back(&inner);
    }
    return nest;
  }

  /// Whether the lanes are better spent on a loop inside `nest` than on the nest itself.
  bool prefersLanesBelow(ArrayRef<Loop *> nest) {
    return anyBelow(*nest.back(), [&](Loop &inner) {
      const LoopDirective &clauses = directive(inner);
      if (clauses.mode == LoopMode::Seq) return false;
      if (clauses.vector) return allowsLanes(inner, true);
      if (isShort(inner, loopMarker(inner) ? shortLoop : shortPlainLoop) || !loops.counted(inner))
        return false;
      unsigned here = UINT_MAX;
      for (Loop *loop : nest) here = std::min(here, scatter(*loop, inner, subscripts));
      const unsigned there = scatter(inner, inner, subscripts);
      const bool wins = there < here || (there == here && loopMarker(inner) && nest.size() == 1);
      return wins && allowsLanes(inner, clauses.namesLevel()) && !hasSerialTwin(inner);
    });
  }

  /// Whether a loop beside this one is as long and cannot be shared out. One lane would run that
  /// while the others wait, so they gain little here.
  bool hasSerialTwin(Loop &loop) {
    const auto isTwin = [&](Loop *other) {
      if (!loops.counted(*other) ||
          any_of(other->getLoopsInPreorder(), [&](Loop *each) { return allowsLanes(*each, true); }))
        return false;
      const auto gap = (subscripts.count(*other).value - subscripts.count(loop).value).constant();
      return gap && std::abs(*gap) < static_cast<int64_t>(shortLoop);
    };
    return loop.isInnermost() && any_of(loops.children(loop.getParentLoop()), isTwin);
  }

  /// Whether the first loop inside `nest` only reduces, and any others are parallel too. A schedule
  /// may then share them out if the nest itself turns out to be short.
  bool hasLongSum(ArrayRef<Loop *> nest) {
    constexpr size_t mostPasses = 3;
    const SmallVector<Loop *> passes = loops.children(nest.back());
    if (passes.empty() || passes.size() > mostPasses || hasPrivateArray(*nest.front()) ||
        !allowsLanes(*nest.front(), false) || any_of(passes, [&](Loop *each) {
          return directive(*each).mode == LoopMode::Seq || isShort(*each, longSum) ||
                 !loops.counted(*each);
        }))
      return false;
    Loop &inner = *passes.front();
    const auto reductions = reductionsInMemory(inner, loops);
    const auto isSummed = [&](const Access &access) {
      return !access.writes || isLocal(access) ||
             any_of(reductions, [&](const LoopReduction &each) {
               return each.handle == access.pointer->get();
             });
    };
    return all_of(loops.accesses(inner), isSummed) &&
           all_of(passes, [&](Loop *each) { return allowsLanes(*each, false); });
  }

  bool hasPrivateArray(Loop &loop) {
    return any_of(loops.accesses(loop), [&](const Access &access) {
      auto *local = dyn_cast_or_null<AllocaInst>(access.base);
      return local && (local->getAllocatedType()->isArrayTy() || local->isArrayAllocation()) &&
             (!isKernels || loops.isPrivate(*local, loop) || isTemporaryOf(*local, loop, loops));
    });
  }

  Split chooseSplit(ArrayRef<Loop *> nest, const Position &position, bool hasGangs) {
    const auto names = [&](bool LoopDirective::*level) {
      return any_of(nest, [&](Loop *loop) { return directive(*loop).*level; });
    };
    const bool worker = names(&LoopDirective::worker);
    const bool vector = names(&LoopDirective::vector);
    if ((worker || vector) && legality(*nest.front()).freedom == Legality::NoLanes)
      remark(*nest.front(),
             " gets no lanes: " + legality(*nest.front()).reason +
                 "; name it in a private clause of this loop",
             true);
    if (!allowsLanes(*nest.front(), worker || vector)) return Split::None;
    if (vector) return Split::Threads;
    if (position.team == Team::Gang && !worker && !isKernels &&
        anyBelow(*nest.back(), [&](Loop &each) { return directive(each).gang; }))
      return Split::None;
    if (position.team == Team::Gang && !worker &&
        anyBelow(*nest.back(), [&](Loop &each) { return directive(each).worker; }))
      return Split::None;
    if (!prefersLanesBelow(nest))
      return hasGangs && position.isOutermost && !worker && hasLongSum(nest) ? Split::Workers
                                                                             : Split::Threads;
    // With one worker, the arrays that a gang's lanes share fit into its fast memory.
    const bool sharesArrays = hasGangs && !worker && hasPrivateArray(*nest.front());
    return position.team == Team::Gang && !sharesArrays ? Split::Workers : Split::None;
  }

  std::optional<unsigned> chooseGangs(ArrayRef<Loop *> nest, const Position &position) {
    if (isKernels) return position.isOutermost ? std::optional(0U) : std::nullopt;
    Loop &outermost = *nest.front();
    const LoopDirective &clauses = directive(outermost);
    if (clauses.gang && position.team == Team::Gang &&
        clauses.gangDimension <= position.freeGangDimensions) {
      const bool usesOthers = request.region.hasNumGangs || hasSiblings ||
                              anyBelow(*nest.back(), [&](Loop &l) { return directive(l).gang; });
      return usesOthers ? clauses.gangDimension - 1 : 0;
    }
    // OpenACC 3.4, 2.9.2: the outermost independent loop that could have `gang` has it.
    const bool implied = position.isOutermost && clauses.ceiling == Level::Gang &&
                         (loopMarker(outermost) || isWholeRegion(outermost)) &&
                         !anyBelow(*nest.back(), [&](Loop &each) { return directive(each).gang; });
    if (!implied || gangResults.isForEachGang(outermost, clauses, legality(outermost)))
      return std::nullopt;
    return 0;
  }

  /// For an outermost loop of a `parallel` region.
  void shareAmongGangs(Loop &loop) {
    const bool hasNumGangs = request.region.hasNumGangs;
    for (const Value *variable : gangResults.share(loop, legality(loop))) {
      if (directive(loop).gang && hasNumGangs) continue;
      plan.needsOneGang |= !hasNumGangs;
      plan.needsGangBarrier = "later code needs the whole of '" + sourceName(*variable) + "'";
      remark(loop,
             " would leave each gang with only its own part of '" + sourceName(*variable) +
                 (hasNumGangs ? "'; write 'gang' if that is meant, or split the region in two"
                              : "', so the region runs as one gang; split it in two to use the "
                                "whole device"),
             true);
    }
  }

  void remark(Loop &loop, const Twine &text, bool isWarning = false) {
    const LoopLabel label = labelOf(loop, directive(loop).variable, loops);
    plan.remarks.push_back({label.place, (label.subject() + text).str(), isWarning});
  }

  void readHints(ArrayRef<Loop *> nest, Distribution &distribution) {
    const auto take = [](unsigned &into, uint64_t wanted) {
      if (wanted != 0) into = bit_floor(std::min<uint64_t>(wanted, 1024));
    };
    for (Loop *loop : nest) {
      const LoopDirective &clauses = directive(*loop);
      if (loop == nest.back() || clauses.inner || nest.size() == 1)
        take(distribution.vectorLength, clauses.vectorLength);
      take(distribution.workers, clauses.numWorkers);
      if (!clauses.tile.empty()) distribution.tile = clauses.tile;
      if (clauses.tile.size() > 1) {
        take(distribution.vectorLength, clauses.tile[0]);
        take(distribution.workers, clauses.tile[1]);
      }
      if (clauses.numGangs != 0)
        remark(*loop, ": the argument of 'gang' is a hint, and the device's size is used instead");
    }
  }

  bool tryNest(Loop &loop, const Position &position, std::vector<Draft> &drafts) {
    const LoopDirective &clauses = directive(loop);
    // Only a directive brings parallelism into code that a `parallel` region runs redundantly.
    const bool isCandidate =
        isKernels || loopMarker(loop) || !position.isOutermost || isWholeRegion(loop);
    if (position.team == Team::Thread || !isCandidate || clauses.ceiling == Level::Seq)
      return false;
    const Legality found = legality(loop);
    if (found.freedom == Legality::Serial) return false;
    if (found.contradictsUser && (isKernels || (!clauses.gang && isWholeRegion(loop))))
      return false;
    if (isKernels && position.isOutermost && isSparseRow(loop)) return false;

    const SmallVector<Loop *> nest = grow(loop, position);
    if (nest.size() == 1 && isShort(loop) && !clauses.namesLevel() &&
        (isKernels || !position.isOutermost) &&
        !(position.isOutermost && hasArrayOfRunTimeSize(loop)))
      return false;
    Draft draft;
    Distribution &distribution = draft.distribution;
    distribution.gangDimension = chooseGangs(nest, position);
    distribution.split = chooseSplit(nest, position, distribution.gangDimension.has_value());
    if (!distribution.gangDimension && distribution.split == Split::None) return false;
    if (!isKernels && position.isOutermost && distribution.gangDimension) shareAmongGangs(loop);
    plan.areNestsFree &= !position.isOutermost || found.freedom == Legality::Any;
    distribution.place = labelOf(loop, "", loops).place;
    distribution.around = position.team;
    distribution.hasSiblings = hasSiblings && distribution.gangDimension;
    distribution.chunk = std::max<int64_t>(clauses.gangStatic, 0);
    readHints(nest, distribution);
    for (Loop *each : nest)
      distribution.labels.push_back(labelOf(*each, directive(*each).variable, loops));
    distribution.mayRunInThreads = distribution.split == Split::Workers && position.isOutermost &&
                                   distribution.gangDimension && allowsLanes(loop, false);
    distribution.prefersLanesBelow =
        !distribution.mayRunInThreads || prefersLanesBelow(nest) ||
        any_of(loop.getLoopsInPreorder(), [&](Loop *each) { return directive(*each).worker; });
    adopt(nest, draft);
    if (found.contradictsUser && !(clauses.gang && request.region.hasNumGangs))
      remark(loop, " is not independent: " + found.reason, true);

    planInside(nest.back(), {distribution.inside(), false, distribution.gangDimension.value_or(0)},
               draft.children);
    drafts.push_back(std::move(draft));
    return true;
  }

  void adopt(ArrayRef<Loop *> nest, Draft &draft) {
    Loop &outermost = *nest.front();
    for (Loop *loop : nest)
      for (const Polynomial &assumption : legality(*loop).assumptions)
        if (!is_contained(plan.assumptions, assumption)) plan.assumptions.push_back(assumption);
    for (LoopReduction &each : reductionsInMemory(outermost, loops))
      draft.reductions.push_back({std::move(each)});
    for (Loop *loop : drop_begin(nest)) dissolveReductions(*loop);
    enlist(nest, draft, loops);
    detachScalars(outermost, draft, loops);
    draft.joinsGangs = isKernels && draft.distribution.gangDimension && !draft.reductions.empty();
  }

  /// Lets a loop that has no private copies of its own update the originals.
  void dissolveReductions(Loop &loop) {
    CallInst *call = loopMarker(loop);
    if (!call) return;
    for (Use &operand : drop_begin(call->args(), marker::loopReductions)) {
      CallInst *reduction = asCallTo(operand, marker::reduction);
      operand.set(Constant::getNullValue(operand->getType()));
      if (!reduction) continue;
      lowerSerially(*reduction);
      loops.forgetAccesses();
      std::erase_if(legalities, [&](const auto &entry) {
        return entry.first != &loop && loop.contains(entry.first);
      });
    }
  }

  void keepSerial(Loop &loop, const Position &position) {
    const auto found = legalities.find(&loop);
    const bool isObstructed =
        position.team != Team::Thread && found != legalities.end() && !found->second.reason.empty();
    if (isObstructed) {
      const Legality &why = found->second;
      remark(loop, " runs serially: " + why.reason, why.contradictsUser);
      plan.hasSerialLoop |= position.isOutermost;
      // Every gang would run the whole of a loop that the user meant them to share.
      plan.needsOneGang |= !isKernels && position.isOutermost && loopMarker(loop) &&
                           (why.contradictsUser || !request.region.hasNumGangs);
    } else if (loopMarker(loop) || directive(loop).mode == LoopMode::Seq || isKernels) {
      remark(loop, ": seq");
    }
    dissolveReductions(loop);
  }

  void planInside(const Loop *around, const Position &position, std::vector<Draft> &drafts) {
    for (Loop *loop : loops.children(around)) {
      if (tryNest(*loop, position, drafts)) continue;
      keepSerial(*loop, position);
      planInside(loop, position, drafts);
    }
  }

  void findPrivates(Draft &draft) {
    Loop &loop = *loops.info().getLoopFor(draft.entry);
    const bool isShared = draft.distribution.split != Split::None || isKernels;
    for (BasicBlock &block : *draft.entry->getParent())
      for (Instruction &instruction : block) {
        auto *local = dyn_cast<AllocaInst>(&instruction);
        if (local && !loop.contains(local) &&
            (loops.isPrivate(*local, loop) || (isShared && isTemporaryOf(*local, loop, loops))))
          draft.privates.push_back(local);
      }
    for (Draft &child : draft.children) findPrivates(child);
  }

  const PlanRequest &request;
  Subscripts &subscripts;
  Loops &loops;
  bool isKernels;
  bool hasSiblings = false;
  GangResults gangResults{loops};
  std::map<const Loop *, LoopDirective> directives;
  std::map<const Loop *, Legality> legalities;
  Plan plan;
};

} // namespace

Plan planNests(const PlanRequest &request, Subscripts &subscripts) {
  return Planner(request, subscripts).run();
}

} // namespace offramp
