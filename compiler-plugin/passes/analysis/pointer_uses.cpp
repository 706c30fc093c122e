#include "passes/analysis/pointer_uses.h"

#include "passes/ir/functions.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace offramp {
namespace {

/// A difference of two addresses, a comparison or a test of alignment gives no access to anything.
bool isOnlyMeasured(const Instruction &number) {
  return all_of(number.users(), [](const User *user) {
    if (isa<FreezeInst>(user)) return isOnlyMeasured(*cast<Instruction>(user));
    const auto *mask =
        isa<BinaryOperator>(user) ? dyn_cast<ConstantInt>(user->getOperand(1)) : nullptr;
    if (mask && cast<Instruction>(user)->getOpcode() == Instruction::And)
      return mask->getValue().isIntN(12);
    const auto *difference = dyn_cast<SubOperator>(user);
    return isa<ICmpInst>(user) || (difference && all_of(user->operands(), IsaPred<PtrToIntInst>));
  });
}

} // namespace

bool PointerUses::reads() const {
  return escapes || any_of(accesses, [](const Access &access) { return access.reads; });
}

bool PointerUses::writes() const {
  return escapes || any_of(accesses, [](const Access &access) { return access.writes; });
}

PointerUses traceUses(Value &pointer, function_ref<Passing(Use &)> passing) {
  PointerUses result;
  SetVector<Value *> derived;
  derived.insert(&pointer);
  for (size_t next = 0; next < derived.size(); ++next)
    for (Use &use : derived[next]->uses()) {
      auto *user = cast<Instruction>(use.getUser());
      auto *call = dyn_cast<CallInst>(user);
      Function *callee = call ? call->getCalledFunction() : nullptr;
      const auto accesses = accessesOf(*user);
      const auto *access = find_if(accesses, [&](const Access &a) { return a.pointer == &use; });
      if (access != accesses.end()) {
        result.accesses.push_back(*access);
      } else if (isa<GetElementPtrInst, PHINode, SelectInst, FreezeInst>(user)) {
        derived.insert(user);
      } else if (callee && !callee->isDeclaration() && use.getOperandNo() < callee->arg_size()) {
        const Passing how = passing ? passing(use) : Passing::FollowCall;
        if (how != Passing::Ignore) derived.insert(callee->getArg(use.getOperandNo()));
        result.isPassedOn |= how == Passing::FollowCall;
        result.escapes |= how != Passing::Ignore && call->getType()->isPointerTy();
      } else if (call && !accesses.empty() && call->doesNotCapture(use.getOperandNo()) &&
                 call->onlyReadsMemory(use.getOperandNo())) {
        result.accesses.push_back({call, &use, baseOf(use), std::nullopt, true, false});
        result.isPassedOn = true;
      } else if (call ? !accesses.empty()
                      : !isa<ICmpInst>(user) &&
                            !(isa<PtrToIntInst>(user) && isOnlyMeasured(*user))) {
        result.escapes = true;
      }
    }
  result.isMixed = any_of(derived, [&](Value *value) {
    return isa<PHINode, SelectInst>(value) &&
           any_of(cast<User>(value)->operands(), [&](Value *operand) {
             return operand->getType()->isPointerTy() && !derived.contains(operand);
           });
  });
  return result;
}

SmallVector<Access, 0> accessesThroughLoadedPointers(Function &function) {
  const auto isLoaded = [](Value *pointer) {
    SmallVector<const Value *> objects;
    getUnderlyingObjects(pointer, objects, nullptr, 0);
    return any_of(objects, [](const Value *object) {
      const auto *call = dyn_cast<CallInst>(object);
      const bool isOurs = call && call->getCalledOperand()->getName().starts_with("__offramp_");
      return !isa<Argument, AllocaInst, Constant>(object) && !isOurs;
    });
  };
  const auto isLoadedArgument = [&](Value *argument) {
    return argument->getType()->isPointerTy() && isLoaded(argument);
  };
  SmallVector<Access, 0> found;
  for (Function *each : reachableFrom(function))
    for (const Access &access : accessesOf(*each))
      if (access.pointer ? isLoaded(*access.pointer)
                         : any_of(cast<CallInst>(access.instruction)->args(), isLoadedArgument))
        found.push_back(access);
  return found;
}

} // namespace offramp
