#include "targets/cpu/checked_kernels.h"

#include "contract/attributes.h"
#include "passes/analysis/access.h"
#include "passes/ir/functions.h"
#include "targets/kernel_module.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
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

/// What kernels allocate lies on the host's heap, and cannot be told from the host's own data.
bool allocates(const Module &kernels) {
  return any_of(kernels, [](const Function &function) {
    return !function.use_empty() &&
           is_contained({"malloc", "calloc", "aligned_alloc", "_Znwm", "_Znam"},
                        function.getName());
  });
}

} // namespace

void addCheckedKernels(Module &kernels) {
  if (allocates(kernels)) return;
  for (Function *kernel : kernelsOf(kernels)) {
    if (!kernel->hasFnAttribute(loadsPointersAttribute)) continue;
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
  }
}

} // namespace offramp
