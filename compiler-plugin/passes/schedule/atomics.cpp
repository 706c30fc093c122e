#include "passes/schedule/atomics.h"

#include "passes/analysis/carried.h"
#include "passes/analysis/pointer_uses.h"
#include "passes/ir/functions.h"
#include "passes/ir/slice.h"
#include "passes/schedule/prefix.h"
#include <llvm/ADT/SmallVectorExtras.h>

using namespace llvm;

namespace offramp {
namespace {

/// The access as an atomic update that orders nothing, of a number of at least 32 bits; or null.
const AtomicRMWInst *asRelaxedUpdate(const Access &access) {
  const auto *update = dyn_cast<AtomicRMWInst>(access.instruction);
  return update && !update->isVolatile() && update->getOrdering() == AtomicOrdering::Monotonic &&
                 access.size >= 4 && leafFor(*update->getType())
             ? update
             : nullptr;
}

bool isAddition(const Access &access) {
  const AtomicRMWInst *update = asRelaxedUpdate(access);
  return update && is_contained({AtomicRMWInst::Add, AtomicRMWInst::Sub, AtomicRMWInst::FAdd,
                                 AtomicRMWInst::FSub},
                                update->getOperation());
}

bool hasFixedAddress(const Access &access, const LoopTree &tree) {
  return isFunctionOf(*access.pointer, [&](Value *leaf) {
    return isa<Argument>(leaf) && cast<Argument>(leaf)->getArgNo() >= tree.nest.firstInput();
  });
}

/// Whether only accesses to just the same fixed address can touch it.
bool isAlone(const Access &access, const LoopTree &tree) {
  return all_of(accessesOf(tree.body), [&](const Access &other) {
    return (other.pointer && other.pointer->get() == access.pointer->get()) ||
           areApart(access, other) || !tree.facts().mayShareObject(access, other);
  });
}

/// Whether iterations may choose the same element of an input, which nothing else touches.
bool isChosenFromOwnArray(const Access &access, const LoopTree &tree) {
  const auto *array = dyn_cast_or_null<Argument>(access.base);
  const auto repeats = [&](const ReferenceGroup &group) {
    return group.base == array && any_of(seq(tree.nest.depth), [&](unsigned loop) {
             return !group.strides[loop] || !group.movesAlong(loop);
           });
  };
  return array && array->getArgNo() >= tree.nest.firstInput() && any_of(tree.groups, repeats) &&
         all_of(accessesOf(tree.body), [&](const Access &other) {
           return other.instruction == access.instruction ||
                  !tree.facts().mayShareObject(access, other);
         });
}

SmallVector<Access, 0> accessesAt(Value *address, const LoopTree &tree) {
  SmallVector<Access, 0> accesses = accessesOf(tree.body);
  erase_if(accesses,
           [&](const Access &each) { return !each.pointer || each.pointer->get() != address; });
  return accesses;
}

} // namespace

bool isBlindAddition(const Access &access) {
  return isAddition(access) && access.instruction->use_empty();
}

Value *addendOf(IRBuilderBase &builder, AtomicRMWInst &update) {
  if (update.getOperation() == AtomicRMWInst::Sub) return builder.CreateNeg(update.getValOperand());
  if (update.getOperation() == AtomicRMWInst::FSub)
    return builder.CreateFNeg(update.getValOperand());
  return update.getValOperand();
}

Value *createSum(IRBuilderBase &builder, Value *a, Value *b) {
  return a->getType()->isFloatingPointTy() ? builder.CreateFAdd(a, b) : builder.CreateAdd(a, b);
}

std::optional<Reduction> blindReductionOf(const Access &access) {
  const AtomicRMWInst *update = asRelaxedUpdate(access);
  if (!update || !update->use_empty()) return std::nullopt;
  Leaf leaf = leafFor(*update->getType()).value();
  Operator op = Operator::Add;
  switch (update->getOperation()) {
  case AtomicRMWInst::And: op = Operator::BitAnd; break;
  case AtomicRMWInst::Or: op = Operator::BitOr; break;
  case AtomicRMWInst::Xor: op = Operator::BitXor; break;
  case AtomicRMWInst::UMax: leaf.kind = Leaf::Unsigned; [[fallthrough]];
  case AtomicRMWInst::Max:
  case AtomicRMWInst::FMax: op = Operator::Max; break;
  case AtomicRMWInst::UMin: leaf.kind = Leaf::Unsigned; [[fallthrough]];
  case AtomicRMWInst::Min:
  case AtomicRMWInst::FMin: op = Operator::Min; break;
  default:
    if (!isAddition(access)) return std::nullopt;
  }
  Reduction reduction{sourceName(*baseOf(*access.pointer)), op, leaf.bytes(), {leaf}};
  reduction.inferred = true;
  return reduction;
}

SmallVector<AtomicRMWInst *> findAtomicTotal(const LoopTree &tree) {
  if (ordersMemory(tree.body)) return {};
  for (const Access &access : accessesOf(tree.body)) {
    const std::optional<Reduction> first = blindReductionOf(access);
    if (!first || !hasFixedAddress(access, tree) || !isAlone(access, tree)) continue;
    const auto all = accessesAt(*access.pointer, tree);
    if (all_of(all, [&](const Access &each) {
          const std::optional<Reduction> own = blindReductionOf(each);
          return own && own->combinesLike(*first);
        }))
      return map_to_vector(
          all, [](const Access &each) { return cast<AtomicRMWInst>(each.instruction); });
  }
  return {};
}

SmallVector<Counter> findCounters(const LoopTree &tree) {
  SmallVector<Counter> counters;
  for (const Access &access : accessesOf(tree.body)) {
    if (!isAddition(access) || isBlindAddition(access) ||
        !access.instruction->getType()->isIntegerTy())
      continue;
    const bool isFixed = hasFixedAddress(access, tree);
    const bool qualifies =
        isFixed ? isAlone(access, tree) && accessesAt(*access.pointer, tree).size() == 1
                : all_of(counters, std::mem_fn(&Counter::isFixed)) &&
                      isChosenFromOwnArray(access, tree);
    if (qualifies && canRunPrefixTwice(*access.instruction, tree, LaterWrites::MayOvertake))
      counters.push_back({cast<AtomicRMWInst>(access.instruction), isFixed});
  }
  return counters;
}

SmallVector<AtomicRMWInst *> findRuns(const LoopTree &tree, unsigned loop) {
  if (ordersMemory(tree.body)) return {};
  // Another lane makes the addition, at a time that the iteration's other accesses cannot rely on.
  const auto accesses = accessesOf(tree.body);
  const auto isOnlyAddedTo = [&](const Access &access) {
    return all_of(accesses, [&](const Access &other) {
      return isBlindAddition(other) || !other.isAtomic() ||
             !tree.facts().mayShareObject(access, other);
    });
  };
  SmallVector<AtomicRMWInst *> updates;
  for (const ReferenceGroup &group : tree.groups)
    for (const Reference &member : group.members)
      if (isBlindAddition(member.access) && (!group.strides[loop] || !group.movesAlong(loop)) &&
          isOnlyAddedTo(member.access))
        updates.push_back(cast<AtomicRMWInst>(member.access.instruction));
  return updates;
}

SmallVector<unsigned, 1> findHistograms(Function &piece, NestTable &nests) {
  if (any_of(nests.tree(piece), [](Function *each) { return ordersMemory(*each); })) return {};
  SmallVector<unsigned, 1> found;
  for (Argument &parameter : piece.args()) {
    if (!parameter.hasNoAliasAttr()) continue;
    const PointerUses uses = traceUses(parameter, [&](Use &use) {
      const Nest *nest = nests.calledBy(use.getUser());
      return nest && !nest->isCopy(use.getOperandNo()) ? Passing::Follow : Passing::FollowCall;
    });
    if (!uses.accesses.empty() && !uses.escapes && !uses.isMixed && !uses.isPassedOn &&
        all_of(uses.accesses, isBlindAddition))
      found.push_back(parameter.getArgNo());
  }
  return found;
}

} // namespace offramp
