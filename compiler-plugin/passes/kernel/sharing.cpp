#include "passes/kernel/sharing.h"

#include "passes/analysis/pointer_uses.h"
#include "passes/ir/functions.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace offramp {
namespace {

constexpr StringLiteral ownershipTag = "offramp.ownership";
/// The largest local that is repeated in each thread of a team.
constexpr uint64_t repeatedBytes = 256;

void tag(Instruction &instruction, Ownership ownership) {
  LLVMContext &context = instruction.getContext();
  const unsigned code = 2 * static_cast<unsigned>(ownership.team) + ownership.isLoose;
  instruction.setMetadata(
      ownershipTag, MDNode::get(context, ConstantAsMetadata::get(
                                             ConstantInt::get(Type::getInt32Ty(context), code))));
}

class Sharing {
public:
  Sharing(Function &kernel, NestTable &nests)
      : kernel(kernel), nests(nests), functions(nests.tree(kernel)) {}

  void run() {
    for (Function *function : reverse(functions)) placeLocals(*function);
    for (Function *function : functions)
      for (CallInst *call : nests.callsIn(*function))
        if (rerun.contains(function) || isOnCycle(*call->getParent()))
          rerun.insert(nests.calledBy(call)->body);
    for (Argument &parameter : kernel.args())
      if (parameter.hasNoAliasAttr()) findUnobserved(parameter);
    for (Function *function : functions)
      if (teamOf(*function) != Team::Thread) orderEffects(*function);
  }

private:
  struct Original {
    CallInst *call;
    NestReduction *reduction;
  };

  Team teamOf(const Function &function) {
    const Nest *nest = nests.ofBody(&function);
    return nest ? nest->distribution.inside() : Team::Gang;
  }

  PointerUses trace(Value &pointer, SmallVectorImpl<Original> &originals) {
    return traceUses(pointer, [&](Use &use) {
      Nest *nest = nests.calledBy(use.getUser());
      if (!nest) return Passing::FollowCall;
      if (!nest->isCopy(use.getOperandNo())) return Passing::Follow;
      originals.push_back(
          {cast<CallInst>(use.getUser()), &nest->reductions[use.getOperandNo() - nest->copyAt(0)]});
      return Passing::Ignore;
    });
  }

  /// Tries to give each thread of `team` a copy of the object.
  bool repeat(Value &object, Team team) {
    if (team == Team::Thread) return true;
    SmallVector<Original> originals;
    const PointerUses uses = trace(object, originals);
    const auto isOfTeam = [&](Instruction *each) { return teamOf(*each->getFunction()) == team; };
    if (uses.escapes || uses.isMixed || uses.isPassedOn ||
        any_of(uses.accesses,
               [&](const Access &a) { return a.writes && !isOfTeam(a.instruction); }) ||
        any_of(originals,
               [&](const Original &o) { return !o.reduction->isSmall || !isOfTeam(o.call); }))
      return false;
    for (const Access &access : uses.accesses) repeated.insert(access.pointer);
    for (const Original &original : originals) original.reduction->targetIsPrivate = true;
    return true;
  }

  void placeLocals(Function &function) {
    const Team team = teamOf(function);
    for (Instruction &instruction : instructions(function))
      if (auto *local = dyn_cast<AllocaInst>(&instruction)) {
        const auto size = local->getAllocationSize(function.getDataLayout());
        const bool isSmall = size && size->getFixedValue() <= repeatedBytes;
        tag(*local, {team, team == Team::Thread || (isSmall && repeat(*local, team))});
      }
    if (Nest *nest = nests.ofBody(&function))
      for (const auto [index, each] : enumerate(nest->reductions))
        each.isSmall = each.isSmall && repeat(*function.getArg(nest->copyAt(index)), team);
  }

  /// The order of accesses does not show in an array that is only read, or only written by one
  /// team in one pass. A second pass of a nest may give an element to another thread.
  void findUnobserved(Argument &parameter) {
    SmallVector<Original> originals;
    const PointerUses uses = trace(parameter, originals);
    const auto places = map_range(
        uses.accesses, [](const Access &access) { return access.instruction->getFunction(); });
    const bool inOnePass = !places.empty() && all_equal(places) && !rerun.contains(*places.begin());
    if (originals.empty() && !uses.isMixed && (!uses.writes() || (!uses.reads() && inOnePass)))
      for (const Access &access : uses.accesses) unobserved.insert(access.pointer);
  }

  bool isObserved(const Access &access) const {
    return !repeated.contains(access.pointer) && !unobserved.contains(access.pointer);
  }

  bool hasObservedWrites(const Nest &nest) {
    return any_of(nests.tree(*nest.body), [&](Function *function) {
      return any_of(accessesOf(*function), [&](const Access &access) {
        const auto *parameter = dyn_cast_or_null<Argument>(access.base);
        const bool isOwn = isa_and_nonnull<AllocaInst>(access.base) ||
                           (parameter && nests.ofBody(function)->isCopy(parameter->getArgNo()));
        return access.writes && !isOwn && !nests.calledBy(access.instruction) && isObserved(access);
      });
    });
  }

  void orderEffects(Function &function) {
    // The threads that fail report it on their own, and never reach a barrier again.
    SmallPtrSet<BasicBlock *, 32> live;
    for (Instruction *end : returnsOf(function))
      live.insert_range(inverse_depth_first(end->getParent()));

    const auto calls = nests.callsIn(function);
    const Nest *own = nests.ofBody(&function);
    bool hasCompany =
        calls.size() > 1 || (own && own->depth > 0 && own->distribution.split == Split::None);
    for (Instruction &instruction : instructions(function)) {
      if (!live.contains(instruction.getParent()) || nests.calledBy(&instruction)) continue;
      const auto accesses = accessesOf(instruction);
      const bool observed = any_of(accesses, [&](const Access &a) { return isObserved(a); });
      hasCompany |= observed;
      const bool hasEffect = any_of(accesses, [&](const Access &access) {
        return (access.writes || access.isAtomic() || instruction.isVolatile()) &&
               !repeated.contains(access.pointer);
      });
      if (hasEffect) tag(instruction, {teamOf(function), !observed && instruction.use_empty()});
    }
    for (CallInst *call : calls) {
      Nest &nest = *nests.calledBy(call);
      nest.needsBarriers = (hasCompany || isOnCycle(*call->getParent())) && hasObservedWrites(nest);
    }
  }

  Function &kernel;
  NestTable &nests;
  SmallVector<Function *> functions;
  /// The bodies of the nests that a sequential loop surrounds.
  SmallPtrSet<const Function *, 8> rerun;
  SmallPtrSet<const Use *, 32> repeated;
  SmallPtrSet<const Use *, 32> unobserved;
};

} // namespace

void markSharing(Function &kernel, NestTable &nests) { Sharing(kernel, nests).run(); }

std::optional<Ownership> ownershipOf(const Instruction &instruction) {
  const MDNode *node = instruction.getMetadata(ownershipTag);
  if (!node) return std::nullopt;
  const uint64_t code = mdconst::extract<ConstantInt>(node->getOperand(0))->getZExtValue();
  return Ownership{static_cast<Team>(code / 2), code % 2 != 0};
}

} // namespace offramp
