#include "openacc.h"
#include "passes/extract/support_library.h"
#include "targets/gpu/wide_conversions.h"
#include "targets/kernel_module.h"
#include "targets/opencl/kernel_printer.h"
#include "targets/opencl/lowering.h"
#include "targets/opencl/prelude.h"
#include "targets/target.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace offramp {
namespace {

/// The driver optimises. What it cannot do is to merge accesses, as OpenCL C does not carry their
/// alignment, and that needs the loops unrolled first.
constexpr StringLiteral pipeline =
    "always-inline,function(lower-constant-intrinsics,aligned-path,"
    "loop-unroll<O2;no-partial;no-runtime;no-upperbound;no-peeling>,sroa,early-cse<memssa>,"
    "instcombine<no-verify-fixpoint>,simplifycfg,infer-alignment,load-store-vectorizer,dce,"
    "early-loads)";

/// These loops test at the top, so `#pragma unroll 4` on four iterations would leave a loop for the
/// fifth test, and with it the local arrays that the pragma is meant to put into registers.
void completeUnrolling(Function &kernel) {
  const TargetLibraryInfoImpl names(kernel.getParent()->getTargetTriple());
  TargetLibraryInfo library(names);
  AssumptionCache assumptions(kernel);
  DominatorTree dominators(kernel);
  LoopInfo loops(dominators);
  ScalarEvolution evolution(kernel, library, assumptions, dominators, loops);
  for (Loop *loop : loops.getLoopsInPreorder()) {
    const int copies = getIntLoopAttribute(loop, "llvm.loop.unroll.count");
    if (copies > 0 && evolution.getSmallConstantTripCount(loop) == copies + 1U)
      addStringMetadataToLoop(loop, "llvm.loop.unroll.count", copies + 1);
  }
}

void removeDeadInstructions(Function &kernel) {
  SmallVector<WeakTrackingVH> candidates;
  for (BasicBlock &block : kernel)
    for (Instruction &instruction : block)
      if (instruction.use_empty()) candidates.emplace_back(&instruction);
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(candidates);
}

TargetCode emitOpenCl(std::unique_ptr<Module> kernels) {
  Module &module = *kernels;
  StripDebugInfo(module);
  defineSupportFunctions(module);
  for (Function &function : module)
    if (!function.isDeclaration() && isSupportFunction(function.getName()))
      function.addFnAttr(Attribute::AlwaysInline);
  for (Function &function : module) narrowConversions(function);
  thawPointers(module);
  answerOnDevice(module, acc_device_opencl);
  const std::unique_ptr<TargetMachine> machine = retargetToGpu(module);
  for (Function *kernel : kernelsOf(module)) completeUnrolling(*kernel);
  runPipeline(module, machine.get(), pipeline);

  opencl::Spaces inherited = opencl::Global;
  for (Function *kernel : kernelsOf(module)) {
    opencl::splitChosenStrings(*kernel);
    opencl::lowerMemoryAccesses(*kernel);
    opencl::lowerOperations(*kernel);
    removeDeadInstructions(*kernel);
    inherited |= opencl::AddressSpaces(*kernel, opencl::Global).bequeathed();
  }

  TargetCode result;
  opencl::ConstantPool constants;
  std::string text;
  for (Function *kernel : kernelsOf(module)) {
    opencl::ConstantPool extended = constants;
    Expected<std::string> printed = opencl::printKernel(*kernel, inherited, extended);
    if (!printed) {
      result.omissions[kernel->getName().str()] = toString(printed.takeError());
      continue;
    }
    constants = std::move(extended);
    text += "\n" + *printed;
  }
  const uint32_t flags = StringRef(text).contains("defined(cl_khr_fp64)") ? OFFRAMP_CODE_DOUBLE : 0;
  result.objects.push_back({OFFRAMP_FORMAT_OPENCL_C, 0, flags,
                            opencl::preludeFor(text) + constants.definition() + text});
  return result;
}

class OpenClTarget final : public Target {
  StringRef name() const override { return "opencl"; }
  const TargetTraits &traits() const override { return gpuTraits; }
  bool isWanted(const Options &options) const override { return options.emitOpenCl; }
  TargetCode emit(std::unique_ptr<Module> kernels, Module *, const Options &) const override {
    return emitOpenCl(std::move(kernels));
  }
};

} // namespace

const Target &openClTarget() {
  static const OpenClTarget target;
  return target;
}

} // namespace offramp
