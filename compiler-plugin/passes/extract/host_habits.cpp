#include "passes/extract/host_habits.h"

#include <llvm/IR/AttributeMask.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace offramp {
namespace {

AttributeMask hostAttributes(AttributeSet present) {
  AttributeMask mask;
  for (const auto kind :
       {Attribute::OptimizeNone, Attribute::NoInline, Attribute::OptimizeForSize,
        Attribute::MinSize, Attribute::OptimizeForDebugging, Attribute::UWTable,
        Attribute::StackProtect, Attribute::StackProtectReq, Attribute::StackProtectStrong,
        Attribute::SafeStack, Attribute::ShadowCallStack, Attribute::SanitizeAddress,
        Attribute::SanitizeHWAddress, Attribute::SanitizeMemory, Attribute::SanitizeThread,
        Attribute::SanitizeType, Attribute::Builtin, Attribute::NoBuiltin})
    mask.addAttribute(kind);
  for (const Attribute &attribute : present)
    if (attribute.isStringAttribute() && !attribute.getKindAsString().starts_with("offramp-"))
      mask.addAttribute(attribute.getKindAsString());
  return mask;
}

bool isInstrumentation(const CallBase &call) {
  const Function *callee = call.getCalledFunction();
  if (!callee) return false;
  const StringRef name = callee->getName();
  return name.starts_with("llvm.instrprof.") || name == "llvm.prefetch.p0" ||
         name == "llvm.fake.use" || name == "__asan_handle_no_return" ||
         (name.starts_with("__ubsan_handle_") && !call.doesNotReturn());
}

/// A check on the step of a loop would hide its induction variable, so devices check nothing.
void bypassUndefinedBehaviourCheck(BasicBlock &block) {
  const auto reports = [](const Instruction &instruction) {
    const auto *call = dyn_cast<CallInst>(&instruction);
    const StringRef name = call ? call->getCalledOperand()->getName() : "";
    return name == "llvm.ubsantrap" || name.starts_with("__ubsan_handle_");
  };
  auto *branch = dyn_cast<BranchInst>(block.getTerminator());
  if (!branch || !branch->isConditional() || !branch->hasMetadata(LLVMContext::MD_nosanitize))
    return;
  Value *passes = branch->getCondition();
  if (none_of(*branch->getSuccessor(1), reports)) return;
  branch->setCondition(ConstantInt::getTrue(block.getContext()));
  RecursivelyDeleteTriviallyDeadInstructions(passes);
}

} // namespace

void removeHostHabits(Function &function) {
  function.removeFnAttrs(hostAttributes(function.getAttributes().getFnAttrs()));
  function.setDoesNotThrow();
  if (function.isDeclaration()) return;

  for (BasicBlock &block : function) {
    if (auto *invoke = dyn_cast<InvokeInst>(block.getTerminator())) changeToCall(invoke);
    bypassUndefinedBehaviourCheck(block);
  }
  removeUnreachableBlocks(function);
  function.setPersonalityFn(nullptr);

  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    auto *call = dyn_cast<CallBase>(&instruction);
    if (!call) continue;
    if (isInstrumentation(*call))
      call->eraseFromParent();
    else
      call->removeFnAttrs(hostAttributes(call->getAttributes().getFnAttrs()));
  }
}

} // namespace offramp
