#include "targets/cpu/checked_kernels.h"

#include "contract/attributes.h"
#include "passes/analysis/access.h"
#include "passes/ir/functions.h"
#include "targets/kernel_module.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace offramp {
namespace {

/// A local, a constant, or an address that the runtime has put among the kernel's parameters.
bool isOwnMemory(const Value *object) {
  const auto *load = dyn_cast<LoadInst>(object);
  return isa<AllocaInst, Argument, Constant>(object) ||
         (load && isa<Argument>(getUnderlyingObject(load->getPointerOperand())));
}

bool usesHeap(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  return call && is_contained({"malloc", "calloc", "free"}, call->getCalledOperand()->getName());
}

/// What kernels allocate lies on the host's heap, so the runtime must be told which part is theirs.
void noteBlocks(Function &function) {
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    if (!usesHeap(instruction)) continue;
    auto &call = cast<CallInst>(instruction);
    const bool frees = call.getCalledOperand()->getName() == "free";
    IRBuilder<> builder(frees ? &call : call.getNextNode());
    Value *size = frees ? builder.getInt64(0) : call.getArgOperand(0);
    if (call.arg_size() == 2) size = builder.CreateMul(size, call.getArgOperand(1));
    const FunctionCallee note = function.getParent()->getOrInsertFunction(
        "offramp_note_block", builder.getVoidTy(), builder.getPtrTy(), size->getType());
    builder.CreateCall(note, {frees ? call.getArgOperand(0) : &call, size})->setDoesNotThrow();
  }
}

} // namespace

void addCheckedKernels(Module &kernels) {
  // A function that is still called has no checked copy.
  for (Function &function : kernels)
    if (!function.hasFnAttribute(kernelAttribute)) noteBlocks(function);
  for (Function *kernel : kernelsOf(kernels)) {
    if (!kernel->hasFnAttribute(loadsPointersAttribute) && none_of(instructions(*kernel), usesHeap))
      continue;
    ValueToValueMapTy map;
    Function *copy = CloneFunction(kernel, map);
    copy->setName(kernel->getName() + cpuCheckedSuffix);
    copy->removeFnAttr(hotAttribute);
    compileQuickly(*copy);
    for (const Access &access : accessesOf(*copy)) {
      if (!access.pointer) continue;
      SmallVector<const Value *> objects;
      getUnderlyingObjects(access.pointer->get(), objects, nullptr, 0);
      if (all_of(objects, isOwnMemory) || (isa<CallInst>(access.instruction) && !access.size))
        continue;
      IRBuilder<> builder(access.instruction);
      builder
          .CreateCall(kernels.getOrInsertFunction("offramp_check_address", builder.getVoidTy(),
                                                  builder.getPtrTy()),
                      access.pointer->get())
          ->setDoesNotThrow();
    }
    noteBlocks(*copy);
  }
}

} // namespace offramp
