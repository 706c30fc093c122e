#include "pipeline/host/clang_idioms.h"

#include "contract/markers.h"
#include "contract/report.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace offramp {
namespace {

void markFreshObjects(Module &module) {
  for (CallBase *annotation : callsOf(module, "llvm.var.annotation.p0.p0")) {
    StringRef text;
    if (!getConstantStringInfo(annotation->getArgOperand(1), text) ||
        text != marker::freshAnnotation)
      continue;
    IRBuilder<> builder(annotation);
    const FunctionCallee fresh =
        module.getOrInsertFunction(marker::fresh, builder.getVoidTy(), builder.getPtrTy());
    builder.CreateCall(fresh, annotation->getArgOperand(0))->setDoesNotThrow();
    eraseMarker(*annotation);
  }
}

/// The call that takes the slots into which `store` writes.
CallBase *bodyCallAfter(StoreInst &store) {
  auto *slots = dyn_cast<AllocaInst>(getUnderlyingObject(store.getPointerOperand()));
  if (!slots) return nullptr;
  for (User *user : slots->users()) {
    auto *call = dyn_cast<CallBase>(user);
    if (call && call->getCalledFunction() && !call->getCalledFunction()->isDeclaration())
      return isa<InvokeInst>(call) ? changeToCall(cast<InvokeInst>(call)) : call;
  }
  return nullptr;
}

bool passBodyAsOperand(CallBase &standIn) {
  auto *store = standIn.hasOneUse() ? dyn_cast<StoreInst>(standIn.user_back()) : nullptr;
  CallBase *bodyCall = store && !standIn.arg_empty() ? bodyCallAfter(*store) : nullptr;
  if (!bodyCall) {
    error(*standIn.getFunction(), placeOf(standIn.getDebugLoc()),
          "bad marker '" + marker::capturedCompute + "': no call of a body takes its result");
    return false;
  }
  SmallVector<Value *> operands(standIn.args());
  operands.insert(operands.begin() + marker::computeBody,
                  {bodyCall->getCalledFunction(), bodyCall->getArgOperand(0)});
  IRBuilder<> builder(bodyCall);
  builder.SetCurrentDebugLocation(standIn.getDebugLoc());
  Type *pointer = builder.getPtrTy();
  builder.CreateCall(standIn.getModule()->getOrInsertFunction(
                         marker::compute, FunctionType::get(pointer, pointer, true)),
                     operands);
  store->eraseFromParent();
  bodyCall->eraseFromParent();
  eraseMarker(standIn);
  return true;
}

} // namespace

bool rewriteClangIdioms(Module &module) {
  markFreshObjects(module);
  return all_of(callsOf(module, marker::capturedCompute),
                [](CallBase *standIn) { return passBodyAsOperand(*standIn); });
}

} // namespace offramp
