#include "contract/attributes.h"
#include "contract/gpu_primitives.h"
#include "openacc.h"
#include "passes/extract/support_library.h"
#include "targets/gpu/wide_conversions.h"
#include "targets/kernel_module.h"
#include "targets/long_blocks.h"
#include "targets/ptx/cuda_toolkit.h"
#include "targets/ptx/ptx_atomics.h"
#include "targets/ptx/ptx_print.h"
#include "targets/ptx/ptx_text.h"
#include "targets/target.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/Support/NVPTXAddrSpace.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

namespace offramp {
namespace {

void lowerPrimitives(Module &module) {
  const auto read = [&](StringRef name, ArrayRef<Intrinsic::ID> registers) {
    replaceCalls(module, name, [&](IRBuilder<> &builder, CallInst &call) {
      const uint64_t dimension =
          call.arg_empty() ? 0 : cast<ConstantInt>(call.getArgOperand(0))->getZExtValue();
      return builder.CreateIntrinsic(registers[dimension], {});
    });
  };
  using namespace Intrinsic;
  read(gpu::lane, {nvvm_read_ptx_sreg_tid_x});
  read(gpu::worker, {nvvm_read_ptx_sreg_tid_y});
  read(gpu::lanes, {nvvm_read_ptx_sreg_ntid_x});
  read(gpu::workers, {nvvm_read_ptx_sreg_ntid_y});
  read(gpu::gang,
       {nvvm_read_ptx_sreg_ctaid_x, nvvm_read_ptx_sreg_ctaid_y, nvvm_read_ptx_sreg_ctaid_z});
  read(gpu::gangs,
       {nvvm_read_ptx_sreg_nctaid_x, nvvm_read_ptx_sreg_nctaid_y, nvvm_read_ptx_sreg_nctaid_z});
  replaceCalls(module, gpu::hasWarps,
               [](IRBuilder<> &builder, CallInst &) { return builder.getTrue(); });
  // Only the code for devices without warps asks these.
  for (const StringRef name : {gpu::subGroupSize, gpu::subGroupPlace})
    replaceCalls(module, name,
                 [](IRBuilder<> &builder, CallInst &) { return builder.getInt32(1); });
  replaceCalls(module, gpu::gangBarrier, [](IRBuilder<> &builder, CallInst &) {
    return builder.CreateIntrinsic(nvvm_barrier_cta_sync_aligned_all, {builder.getInt32(0)});
  });
  replaceCalls(module, gpu::warpBarrier, [](IRBuilder<> &builder, CallInst &call) {
    return builder.CreateIntrinsic(nvvm_bar_warp_sync, {call.getArgOperand(0)});
  });
  replaceCalls(module, gpu::shuffleXor, [](IRBuilder<> &builder, CallInst &call) {
    return builder.CreateIntrinsic(nvvm_shfl_sync_bfly_i32,
                                   {call.getArgOperand(0), call.getArgOperand(1),
                                    call.getArgOperand(2), builder.getInt32(31)});
  });
  replaceCalls(module, gpu::shuffle, [](IRBuilder<> &builder, CallInst &call) {
    return builder.CreateIntrinsic(nvvm_shfl_sync_idx_i32,
                                   {call.getArgOperand(0), call.getArgOperand(1),
                                    call.getArgOperand(2), builder.getInt32(31)});
  });
  replaceCalls(module, gpu::activeLanes, [](IRBuilder<> &builder, CallInst &) {
    return builder.CreateIntrinsic(nvvm_activemask, {});
  });
  replaceCalls(module, gpu::ballot, [](IRBuilder<> &builder, CallInst &call) {
    return builder.CreateIntrinsic(nvvm_vote_ballot_sync,
                                   {call.getArgOperand(0), call.getArgOperand(1)});
  });
  // A trap would lose the message, and leave the context unusable.
  replaceCalls(module, stopSymbol, [](IRBuilder<> &builder, CallInst &) {
    return builder.CreateIntrinsic(nvvm_exit, {});
  });
  answerOnDevice(module, acc_device_nvidia);
}

/// Whether the address of private or shared memory may be put in memory or in an integer.
bool leaksLocalAddress(Function &kernel) {
  const auto isLocal = [](const Value *pointer) {
    SmallVector<const Value *> objects;
    getUnderlyingObjects(pointer, objects, nullptr, 0);
    return any_of(objects, [](const Value *object) {
      return isa<GlobalVariable>(object)
                 ? object->getType()->getPointerAddressSpace() == NVPTXAS::ADDRESS_SPACE_SHARED
                 : !isa<Argument, LoadInst, IntToPtrInst, ConstantData>(object);
    });
  };
  for (Instruction &instruction : instructions(kernel))
    for (const Use &use : instruction.operands()) {
      const auto *expression = dyn_cast<ConstantExpr>(use.get());
      if (expression && !expression->getType()->isPointerTy()) return true;
      if (!use->getType()->isPointerTy() || isa<Function>(use.get()) ||
          isa<GetElementPtrInst, PHINode, SelectInst, AddrSpaceCastInst, ICmpInst, LoadInst,
              IntrinsicInst>(instruction))
        continue;
      if (capturesAnything(DetermineUseCaptureKind(use, nullptr).UseCC) && isLocal(use.get()))
        return true;
    }
  return false;
}

/// The back end propagates a cast to the global address space and back. InstCombine would remove
/// the pair, so this runs after it.
void markLoadedPointersGlobal(Function &kernel) {
  auto *generic = PointerType::get(kernel.getContext(), NVPTXAS::ADDRESS_SPACE_GENERIC);
  auto *global = PointerType::get(kernel.getContext(), NVPTXAS::ADDRESS_SPACE_GLOBAL);
  for (Instruction &instruction : make_early_inc_range(instructions(kernel))) {
    if (!isa<LoadInst, IntToPtrInst>(instruction) || instruction.getType() != generic) continue;
    IRBuilder<> builder(instruction.getNextNode());
    Value *specific = builder.CreateAddrSpaceCast(&instruction, global);
    instruction.replaceUsesWithIf(builder.CreateAddrSpaceCast(specific, generic),
                                  [&](Use &use) { return use.getUser() != specific; });
  }
}

/// A string in PTX has no escapes, so what would need one becomes '?'.
DIFile *plainFile(const DIFile &file) {
  const auto plain = [](StringRef path) {
    std::string text = path.str();
    std::ranges::replace_if(text, [](char c) { return !isPrint(c) || c == '"' || c == '\\'; }, '?');
    return text;
  };
  return DIFile::get(file.getContext(), plain(file.getFilename()), plain(file.getDirectory()));
}

/// PTX wants .loc directives alone: full debug sections would turn off ptxas's optimisations.
void keepOnlyLineDirectives(Module &module) {
  SmallDenseMap<DICompileUnit *, DICompileUnit *> units;
  DebugInfoFinder finder;
  finder.processModule(module);
  if (NamedMDNode *list = module.getNamedMetadata("llvm.dbg.cu")) module.eraseNamedMetadata(list);
  for (DICompileUnit *unit : finder.compile_units()) {
    DIBuilder builder(module);
    units[unit] = builder.createCompileUnit(unit->getSourceLanguage(), plainFile(*unit->getFile()),
                                            unit->getProducer(), true, "", 0, "",
                                            DICompileUnit::DebugDirectivesOnly);
    builder.finalize();
  }
  // The subprograms are shared with the other targets' modules, so each location gets a new one.
  for (Function &function : module) {
    DISubprogram *old = function.getSubprogram();
    if (!old) continue;
    DISubprogram *fresh = MDNode::replaceWithDistinct(old->clone());
    fresh->replaceUnit(units[old->getUnit()]);
    for (const auto [index, operand] : enumerate(fresh->operands()))
      if (const auto *file = dyn_cast_or_null<DIFile>(operand.get()))
        fresh->replaceOperandWith(index, plainFile(*file));
    function.setSubprogram(fresh);
    LLVMContext &context = module.getContext();
    for (Instruction &instruction : instructions(function)) {
      updateLoopMetadataDebugLocations(instruction, [](Metadata *operand) {
        return isa<DILocation>(operand) ? nullptr : operand;
      });
      if (const DILocation *old = instruction.getDebugLoc())
        instruction.setDebugLoc(DILocation::get(
            context, old->getLine(), old->getColumn(),
            DILexicalBlockFile::get(context, fresh, plainFile(*old->getFile()), 0)));
    }
  }
}

bool hasRecursion(Module &module) {
  CallGraph graph(module);
  for (auto component = scc_begin(&graph); !component.isAtEnd(); ++component)
    if (component.hasCycle()) return true;
  return false;
}

std::string generate(Module &module, TargetMachine &machine) {
  SmallString<0> text;
  raw_svector_ostream stream(text);
  legacy::PassManager passes;
  passes.add(new TargetLibraryInfoWrapperPass(module.getTargetTriple()));
  machine.addPassesToEmitFile(passes, stream, nullptr, CodeGenFileType::AssemblyFile);
  passes.run(module);
  return text.str().str();
}

void declareKernel(Function &kernel) {
  const auto valueOf = [&](StringRef name) {
    return kernel.getFnAttribute(name).getValueAsString();
  };
  kernel.setCallingConv(CallingConv::PTX_Kernel);
  kernel.setConvergent();
  if (kernel.hasFnAttribute(blockAttribute))
    kernel.addFnAttr("nvvm.reqntid", valueOf(blockAttribute));
  else
    kernel.addFnAttr("nvvm.maxntid", valueOf(kernelAttribute));
  if (kernel.hasFnAttribute(residentGangsAttribute))
    kernel.addFnAttr("nvvm.minctasm", valueOf(residentGangsAttribute));
}

/// A division is a long chain of dependent instructions, whose latency only other warps can hide.
/// So a kernel with very many of them is better off spilling than taking all 255 registers. A cloud
/// model with 100 was 5 to 6% faster with 128.
void capRegisters(Function &kernel) {
  constexpr unsigned manyDivisions = 64, registers = 128, registerFile = 64 << 10;
  const size_t divisions = count_if(instructions(kernel), [](const Instruction &instruction) {
    return instruction.getOpcode() == Instruction::FDiv;
  });
  const uint64_t threads = kernel.getFnAttributeAsParsedInteger(kernelAttribute);
  if (divisions >= manyDivisions && threads != 0 && threads * registers <= registerFile &&
      !kernel.hasFnAttribute(residentGangsAttribute))
    kernel.addFnAttr("nvvm.minctasm", std::to_string(registerFile / (threads * registers)));
}

/// One such kernel would make the driver refuse the whole file.
void omitOversizedKernels(Module &module, TargetCode &code) {
  for (Function *kernel : kernelsOf(module)) {
    if (staticSharedBytes(*kernel) <= gpuTraits.staticSharedBytes) continue;
    code.omissions[kernel->getName().str()] = "it declares too much shared memory";
    kernel->eraseFromParent();
  }
}

TargetCode emitPtx(std::unique_ptr<Module> kernels, const Options &options) {
  Module &module = *kernels;
  if (!options.lineTables) StripDebugInfo(module);
  defineSupportFunctions(module);

  const std::unique_ptr<TargetMachine> machine = retargetToGpu(module);
  thawPointers(module);
  lowerPrimitives(module);
  const bool prints = lowerPrintf(module);
  for (Function &function : module) {
    if (function.isDeclaration()) continue;
    prepareAtomics(function);
    narrowConversions(function);
    if (!function.hasFnAttribute(kernelAttribute)) {
      function.setLinkage(GlobalValue::InternalLinkage);
      continue;
    }
    declareKernel(function);
  }
  if (!linkLibdevice(module)) return {};
  // LLVM does not fold this of a constant, such as the exponent of a power.
  replaceCalls(module, "llvm.nvvm.d2i.hi", [](IRBuilder<> &builder, CallInst &call) {
    Type *halves = FixedVectorType::get(builder.getInt32Ty(), 2);
    return builder.CreateExtractElement(builder.CreateBitCast(call.getArgOperand(0), halves), 1);
  });

  runPipeline(
      module, machine.get(),
      "function(aligned-path),default<O3>,function(shared-alignment,early-loads,shared-offsets)");
  for (Function &function : module) {
    if (function.isDeclaration()) continue;
    const bool isKernel = function.hasFnAttribute(kernelAttribute);
    const bool mayLoadLocals = !isKernel || leaksLocalAddress(function);
    finishAtomics(function, isKernel, mayLoadLocals);
    if (!mayLoadLocals) markLoadedPointersGlobal(function);
    if (isKernel) capRegisters(function);
  }
  if (options.lineTables) keepOnlyLineDirectives(module);

  TargetCode result;
  omitOversizedKernels(module, result);
  const uint32_t flags = OFFRAMP_CODE_SELF_ORDERING |
                         (hasRecursion(module) ? OFFRAMP_CODE_RECURSIVE : 0) |
                         (prints ? OFFRAMP_CODE_PRINTS : 0);
  for (Function &function : module) splitLongBlocks(function);
  // The back end would print what a table points to in the order of its own addresses.
  for (GlobalVariable *global : to_vector(make_pointer_range(module.globals())))
    if (global->hasInitializer() && global->getInitializer()->needsRelocation()) {
      module.removeGlobalVariable(global);
      module.insertGlobalVariable(global);
    }
  const std::string text = finishPtx(generate(module, *machine));
  result.objects.push_back({OFFRAMP_FORMAT_PTX, oldestArchitecture, flags, text});
  for (const unsigned architecture :
       concat<const unsigned>(options.cubinArchitectures, options.nativeArchitectures)) {
    Expected<std::string> binary = assemblePtx(text, architecture);
    if (binary)
      result.objects.push_back({OFFRAMP_FORMAT_CUBIN, architecture,
                                architecture >= 90 ? flags : flags & ~OFFRAMP_CODE_SELF_ORDERING,
                                std::move(*binary)});
    else if (const std::string problem = toString(binary.takeError());
             is_contained(options.cubinArchitectures, architecture))
      module.getContext().emitError("cannot make machine code for -gpu=cc" + Twine(architecture) +
                                    ": " + problem);
  }
  return result;
}

class PtxTarget final : public Target {
  StringRef name() const override { return "nvidia"; }
  const TargetTraits &traits() const override { return gpuTraits; }
  bool isWanted(const Options &options) const override {
    return options.emitPtx && hasCudaToolkit();
  }
  bool runsInBackground() const override { return true; }
  TargetCode emit(std::unique_ptr<Module> kernels, Module *,
                  const Options &options) const override {
    return emitPtx(std::move(kernels), options);
  }
};

} // namespace

const Target &ptxTarget() {
  static const PtxTarget target;
  return target;
}

} // namespace offramp
