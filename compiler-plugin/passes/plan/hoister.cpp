#include "passes/plan/hoister.h"

#include "contract/attributes.h"
#include "passes/ir/slice.h"

using namespace llvm;

namespace offramp {

bool Hoister::can(Value *value) {
  return isFunctionOf(value, [&](Value *leaf) {
    auto *load = dyn_cast<LoadInst>(leaf);
    return loop.isLoopInvariant(leaf) || (load && canLoad(*load));
  });
}

Value *Hoister::hoist(Value *value) {
  IRBuilder<> builder(loop.getLoopPreheader()->getTerminator());
  return recompute(value, builder, [&](Value *leaf) -> Value * {
    if (loop.isLoopInvariant(leaf)) return leaf;
    auto *load = dyn_cast<LoadInst>(leaf);
    if (!load) return nullptr;
    Value *address = hoist(load->getPointerOperand());
    return builder.CreateAlignedLoad(load->getType(), address, load->getAlign(), load->getName());
  });
}

// The load would then run even when the loop does not.
bool Hoister::canLoad(LoadInst &load) {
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

bool Hoister::isReadBefore(Value &object) {
  return any_of(object.users(), [&](User *user) {
    if (auto *member = dyn_cast<GetElementPtrInst>(user))
      return member->hasAllConstantIndices() && isReadBefore(*member);
    auto *load = dyn_cast<LoadInst>(user);
    return load && loops.dominators().dominates(load, loop.getHeader());
  });
}

bool hoistMembers(Loops &loops) {
  SmallVector<std::pair<Instruction *, Value *>> hoisted;
  for (Loop *loop : loops.children(nullptr)) {
    Hoister hoister(*loop, loops, false);
    for (const Access &access : loops.accesses(*loop))
      if (auto *load = dyn_cast<LoadInst>(access.instruction);
          load && loop->getLoopPreheader() && load->getType()->isIntOrPtrTy() &&
          isa<Argument>(load->getPointerOperand()->stripInBoundsConstantOffsets()) &&
          hoister.can(load))
        hoisted.emplace_back(load, hoister.hoist(load));
  }
  for (const auto &[load, early] : hoisted) {
    cast<Instruction>(early)->setAAMetadata(load->getAAMetadata());
    load->replaceAllUsesWith(early);
    load->eraseFromParent();
  }
  return !hoisted.empty();
}

} // namespace offramp
