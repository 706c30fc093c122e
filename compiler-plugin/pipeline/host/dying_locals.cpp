#include "pipeline/host/dying_locals.h"

#include "contract/markers.h"
#include "contract/reader.h"
#include "passes/ir/functions.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace offramp {
namespace {

void awaitBefore(Instruction *end, Value *first, uint64_t bytes) {
  IRBuilder<> builder(end);
  const FunctionCallee await = end->getModule()->getOrInsertFunction(
      "offramp_await_downloads", builder.getVoidTy(), builder.getPtrTy(), builder.getInt64Ty());
  builder.CreateCall(await, {first, builder.getInt64(bytes)})->setDoesNotThrow();
}

SmallVector<Instruction *> endsOf(AllocaInst &local) {
  SmallVector<Instruction *> ends;
  for (User *user : local.users())
    if (auto *call = dyn_cast<IntrinsicInst>(user);
        call && call->getIntrinsicID() == Intrinsic::lifetime_end)
      ends.push_back(call);
  if (ends.empty()) append_range(ends, returnsOf(*local.getFunction()));
  return ends;
}

} // namespace

void awaitDownloadsIntoDyingLocals(Module &module) {
  SetVector<AllocaInst *> locals;
  bool anyAsync = false;
  for (const StringRef name : {marker::compute, marker::directive, marker::dataBegin})
    for (CallBase *call : callsOf(module, name)) {
      if (descriptionOf<SiteDescription>(*call).orderOperands == 0) continue;
      anyAsync = true;
      for (Value *operand :
           drop_begin(call->args(), name == marker::compute ? marker::computeValues : 1))
        if (auto *local = dyn_cast<AllocaInst>(getUnderlyingObject(operand));
            local && local->isStaticAlloca() && !local->getAllocatedType()->isPointerTy())
          locals.insert(local);
    }
  for (AllocaInst *local : locals)
    for (Instruction *end : endsOf(*local))
      awaitBefore(end, local, *local->getAllocationSize(module.getDataLayout()));
  if (Function *main = module.getFunction("main"); main && anyAsync)
    for (Instruction *end : returnsOf(*main))
      awaitBefore(end, Constant::getNullValue(PointerType::getUnqual(module.getContext())),
                  UINT64_MAX);
}

} // namespace offramp
