#include "targets/kernel_module.h"

#include "contract/attributes.h"
#include "openacc.h"
#include "targets/gpu/aligned_path.h"
#include "targets/gpu/early_loads.h"

#include "targets/gpu/shared_alignment.h"
#include "targets/gpu/shared_offsets.h"
#include "targets/target.h"
#include "targets/vectoriser_faults.h"
#include "targets/wrapping_indices.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Verifier.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

#include <mutex>

using namespace llvm;

namespace offramp {

SmallVector<Function *> kernelsOf(Module &module) {
  SmallVector<Function *> kernels;
  for (Function &function : module)
    if (!function.isDeclaration() && function.hasFnAttribute(kernelAttribute))
      kernels.push_back(&function);
  return kernels;
}

uint64_t staticSharedBytes(const Function &kernel) {
  SetVector<const Value *> used;
  for (const Instruction &instruction : instructions(kernel))
    for (const Value *operand : instruction.operands())
      if (isa<ConstantExpr, GlobalVariable>(operand)) used.insert(operand);
  uint64_t bytes = 0;
  const DataLayout &layout = kernel.getDataLayout();
  for (size_t next = 0; next < used.size(); ++next) {
    const auto *array = dyn_cast<GlobalVariable>(used[next]);
    if (array && array->getAddressSpace() == gpuTraits.sharedAddressSpace)
      bytes +=
          alignTo(layout.getTypeAllocSize(array->getValueType()), layout.getPreferredAlign(array));
    if (const auto *expression = dyn_cast<ConstantExpr>(used[next]))
      used.insert_range(expression->operand_values());
  }
  return bytes;
}

void thawPointers(Module &module) {
  for (Function *kernel : kernelsOf(module)) {
    for (Argument &parameter : kernel->args()) parameter.addAttr(Attribute::NoUndef);
    for (Instruction &instruction : make_early_inc_range(instructions(kernel))) {
      if (!isa<FreezeInst>(instruction) || !instruction.getType()->isPointerTy() ||
          isa<UndefValue>(instruction.getOperand(0)))
        continue;
      instruction.replaceAllUsesWith(instruction.getOperand(0));
      instruction.eraseFromParent();
    }
  }
}

void replaceCalls(Module &module, StringRef name,
                  function_ref<Value *(IRBuilder<> &, CallInst &)> build) {
  Function *function = module.getFunction(name);
  if (!function || !function->isDeclaration()) return;
  for (User *user : SmallVector<User *>(function->users())) {
    auto *call = dyn_cast<CallInst>(user);
    if (!call || call->getCalledOperand() != function) continue;
    IRBuilder<> builder(call);
    Value *result = build(builder, *call);
    if (!call->use_empty()) call->replaceAllUsesWith(result);
    call->eraseFromParent();
  }
  if (function->use_empty()) function->eraseFromParent();
}

void answerOnDevice(Module &module, int deviceType) {
  replaceCalls(module, "acc_on_device", [&](IRBuilder<> &builder, CallInst &call) {
    const auto is = [&](int type) {
      return builder.CreateICmpEQ(builder.CreateTrunc(call.getArgOperand(0), builder.getInt32Ty()),
                                  builder.getInt32(type));
    };
    Value *isThis = is(deviceType);
    return builder.CreateZExt(builder.CreateOr(isThis, is(acc_device_not_host)), call.getType());
  });
}

std::unique_ptr<TargetMachine> retargetToGpu(Module &module) {
  static std::once_flag registered;
  std::call_once(registered, [] {
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
  });
  const Triple triple("nvptx64-nvidia-cuda");
  std::string error;
  // PTX 7.8 is the first that knows sm_90, to which the runtime may raise the target.
  std::unique_ptr<TargetMachine> machine(
      TargetRegistry::lookupTarget(triple, error)
          ->createTargetMachine(triple, "sm_" + std::to_string(oldestArchitecture), "+ptx78", {},
                                std::nullopt, std::nullopt, CodeGenOptLevel::Aggressive));
  module.setTargetTriple(triple);
  module.setDataLayout(machine->createDataLayout());
  return machine;
}

std::unique_ptr<TargetMachine> makeHostMachine(const Module &module) {
  static std::once_flag registered;
  std::call_once(registered, [] {
    InitializeAllTargetInfos();
    InitializeAllTargets();
    InitializeAllTargetMCs();
    InitializeAllAsmPrinters();
  });
  std::string error;
  const llvm::Target *target = TargetRegistry::lookupTarget(module.getTargetTriple(), error);
  if (!target) reportFatalUsageError(error.c_str());
  TargetOptions options;
  options.UseInitArray = true;
  return std::unique_ptr<TargetMachine>(
      target->createTargetMachine(module.getTargetTriple(), "", "", options, Reloc::PIC_));
}

void guardVectorisers(PassBuilder &builder) {
  builder.registerVectorizerStartEPCallback([](FunctionPassManager &passes, auto) {
    passes.addPass(WrappingIndicesPass());
    passes.addPass(ScalarLoopsPass());
  });
  builder.registerVectorizerEndEPCallback(
      [](FunctionPassManager &passes, auto) { passes.addPass(LoadsBeforeUsesPass()); });
}

void runPipeline(Module &module, TargetMachine *machine, StringRef pipeline) {
  PipelineTuningOptions tuning;
  const bool isCpu = machine && !machine->getTargetTriple().isNVPTX();
  tuning.LoopVectorization = tuning.LoopInterleaving = tuning.SLPVectorization = isCpu;
  tuning.CallGraphProfile = false;

  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager components;
  ModuleAnalysisManager modules;
  PassBuilder builder(machine, tuning);
  if (!isCpu) {
    // A GPU has no C library, so the passes must not invent calls to one.
    TargetLibraryInfoImpl library(module.getTargetTriple());
    library.disableAllFunctions();
    functions.registerPass([&] { return TargetLibraryAnalysis(library); });
  }
  if (isCpu) guardVectorisers(builder);
  builder.registerPipelineParsingCallback([](StringRef name, FunctionPassManager &passes, auto) {
    if (name == "aligned-path")
      passes.addPass(AlignedPathPass());
    else if (name == "shared-alignment")
      passes.addPass(SharedAlignmentPass());
    else if (name == "shared-offsets")
      passes.addPass(SharedOffsetsPass());
    else if (name == "early-loads")
      passes.addPass(EarlyLoadsPass());
    else
      return false;
    return true;
  });
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(components);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, components, modules);

  ModulePassManager passes;
  cantFail(builder.parsePassPipeline(passes, pipeline));
  passes.run(module, modules);
  // A back end would take a use ahead of its definition without a word.
  if (verifyModule(module, &errs())) reportFatalInternalError("Offramp made an invalid kernel");
}

} // namespace offramp
