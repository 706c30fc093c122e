#include "passes/analysis/privatisation.h"

#include "contract/markers.h"
#include "passes/analysis/pointer_uses.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ValueTracking.h>

using namespace llvm;

namespace offramp {
namespace {

bool isUsedOnlyIn(Value &object, const Loop &loop) {
  return all_of(object.users(), [&](User *user) {
    auto *instruction = cast<Instruction>(user);
    return loop.contains(instruction) || instruction->isLifetimeStartOrEnd() ||
           (isa<GetElementPtrInst, SelectInst>(user) && isUsedOnlyIn(*user, loop));
  });
}

SmallVector<Value *> objectsBehind(Value *pointer) {
  SmallVector<const Value *> objects;
  getUnderlyingObjects(pointer, objects, nullptr, 0);
  return map_to_vector(objects, [](const Value *each) { return const_cast<Value *>(each); });
}

} // namespace

bool isDeclaredIndependent(const Loop &loop) {
  const CallInst *call = loopMarker(loop);
  if (!call) return false;
  const LoopDirective clauses = loopDirective(*call, "");
  if (clauses.inner) return loop.getParentLoop() && isDeclaredIndependent(*loop.getParentLoop());
  return clauses.mode == LoopMode::Independent &&
         all_of(deviceTypesNamedBy(*call), [&](const std::string &type) {
           return loopDirective(*call, type).mode == LoopMode::Independent;
         });
}

bool isTemporaryOf(Value &object, const Loop &loop, Loops &loops) {
  if (!isa<AllocaInst>(object) || !isUsedOnlyIn(object, loop) || traceUses(object).escapes)
    return false;
  for (const Loop *around = loop.getParentLoop(); around; around = around->getParentLoop()) {
    if (loops.isPrivate(object, *around)) return true;
    if (!isDeclaredIndependent(*around)) return false;
  }
  return true;
}

SmallVector<Value *> localsBehind(const Access &access, Loops &loops) {
  SmallVector<Value *> locals;
  bool isUnknown = !access.pointer;
  const auto add = [&](Value *pointer) {
    for (Value *object : objectsBehind(pointer)) {
      if (isa<AllocaInst>(object) || asCallTo(object, marker::reduction))
        locals.push_back(object);
      else
        isUnknown |= !isa<Argument, Constant>(object);
    }
  };
  if (access.pointer)
    add(*access.pointer);
  else
    for (Value *operand : cast<CallInst>(access.instruction)->args())
      if (operand->getType()->isPointerTy()) add(operand);
  if (isUnknown) append_range(locals, loops.escapedLocals());
  return locals;
}

bool touchesOnlyPrivates(const Access &access, const Loop &loop, Loops &loops) {
  return access.pointer && all_of(objectsBehind(*access.pointer),
                                  [&](Value *object) { return loops.isPrivate(*object, loop); });
}

} // namespace offramp
