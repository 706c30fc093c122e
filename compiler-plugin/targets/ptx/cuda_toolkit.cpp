#include "targets/ptx/cuda_toolkit.h"

#include "contract/maths.h"
#include "targets/kernel_module.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Transforms/IPO/Internalize.h>

using namespace llvm;

namespace offramp {
namespace {

constexpr StringLiteral builtWithLibdevice =
#include "cuda_toolkit.inc"
    ;

std::string findLibdevice() {
  SmallVector<std::string> roots;
  for (const char *name : {"CUDA_HOME", "CUDA_PATH", "CUDAToolkit_ROOT"})
    if (const auto root = sys::Process::GetEnv(name); root && !root->empty())
      roots.push_back(*root);
  SmallString<128> ptxas;
  if (const auto found = sys::findProgramByName("ptxas");
      found && !sys::fs::real_path(*found, ptxas))
    roots.emplace_back(sys::path::parent_path(sys::path::parent_path(ptxas)));
  for (const std::string &root : roots)
    if (std::string path = root + "/nvvm/libdevice/libdevice.10.bc"; sys::fs::exists(path))
      return path;
  return builtWithLibdevice.str();
}

StringRef libdevicePath() {
  static const std::string path = findLibdevice();
  return path;
}

bool isInstruction(Intrinsic::ID id) {
  return is_contained({Intrinsic::ceil, Intrinsic::copysign, Intrinsic::fabs, Intrinsic::floor,
                       Intrinsic::fma, Intrinsic::maxnum, Intrinsic::minnum, Intrinsic::nearbyint,
                       Intrinsic::rint, Intrinsic::roundeven, Intrinsic::sqrt, Intrinsic::trunc},
                      id);
}

/// The function of libdevice that does what `instruction` does, or nothing.
std::string libdeviceName(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  StringRef name = instruction.getOpcode() == Instruction::FRem ? "fmod" : "";
  if (call && call->getCalledFunction())
    if (const MathsFunction *maths = findMathsFunction(*call->getCalledFunction()))
      if (!isInstruction(maths->intrinsic)) name = maths->name;
  if (name.empty()) return {};
  if (any_of(instruction.operands(), [](const Value *operand) {
        return operand->getType()->getScalarType()->isDoubleTy();
      }))
    return ("__nv_" + name).str();
  const bool isFast =
      isa<FPMathOperator>(instruction) && instruction.hasApproxFunc() &&
      is_contained({"sin", "cos", "tan", "exp", "exp10", "log", "log2", "log10"}, name);
  return ((isFast ? "__nv_fast_" : "__nv_") + name + "f").str();
}

/// Calls the single-precision function for narrower types, and once for each element of a vector.
Value *callLibdevice(IRBuilder<> &builder, StringRef name, Type *type,
                     ArrayRef<Value *> arguments) {
  if (auto *vector = dyn_cast<FixedVectorType>(type)) {
    Value *result = PoisonValue::get(type);
    for (unsigned i = 0; i < vector->getNumElements(); ++i) {
      SmallVector<Value *> elements;
      for (Value *argument : arguments)
        elements.push_back(argument->getType()->isVectorTy()
                               ? builder.CreateExtractElement(argument, i)
                               : argument);
      result = builder.CreateInsertElement(
          result, callLibdevice(builder, name, vector->getElementType(), elements), i);
    }
    return result;
  }
  const auto widen = [&](Type *t) { return t->is16bitFPTy() ? builder.getFloatTy() : t; };
  SmallVector<Value *> widened;
  SmallVector<Type *> types;
  for (Value *argument : arguments) {
    types.push_back(widen(argument->getType()));
    widened.push_back(builder.CreateFPExt(argument, types.back()));
  }
  Module &module = *builder.GetInsertBlock()->getModule();
  const FunctionCallee callee =
      module.getOrInsertFunction(name, FunctionType::get(widen(type), types, false));
  return builder.CreateFPTrunc(builder.CreateCall(callee, widened), type);
}

/// libdevice asks how it is being compiled: always IEEE-faithful, for the oldest card.
void answerReflection(Module &module) {
  replaceCalls(module, "__nvvm_reflect", [](IRBuilder<> &builder, CallInst &call) {
    StringRef question;
    getConstantStringInfo(call.getArgOperand(0)->stripPointerCasts(), question);
    return builder.getInt32(StringSwitch<unsigned>(question)
                                .Case("__CUDA_ARCH", oldestArchitecture * 10)
                                .Cases({"__CUDA_PREC_SQRT", "__CUDA_PREC_DIV"}, 1)
                                .Default(0));
  });
}

std::string raiseArchitecture(StringRef ptx, unsigned architecture) {
  std::string result;
  const std::string target = ".target sm_" + std::to_string(oldestArchitecture);
  for (StringRef line : split(ptx, '\n')) {
    if (architecture >= 90) {
      line.consume_front(sm90Prefix);
      if (line.consume_front(target)) result += ".target sm_90";
    }
    result.append(line).push_back('\n');
  }
  return result;
}

} // namespace

Expected<std::string> assemblePtx(StringRef ptx, unsigned architecture) {
  SmallString<128> folder(libdevicePath());
  for (int level = 0; level < 3; ++level) sys::path::remove_filename(folder);
  sys::path::append(folder, "bin");
  ErrorOr<std::string> program = sys::findProgramByName("ptxas", {folder});
  if (!program) program = sys::findProgramByName("ptxas");
  if (!program) return createStringError("ptxas is neither in " + folder + " nor on the PATH");

  SmallString<128> input, output;
  if (const auto error = sys::fs::createTemporaryFile("offramp", "ptx", input))
    return errorCodeToError(error);
  const FileRemover inputRemover(input);
  if (const auto error = sys::fs::createTemporaryFile("offramp", "cubin", output))
    return errorCodeToError(error);
  const FileRemover outputRemover(output);
  if (Error error = writeToOutput(input, [&](raw_ostream &stream) {
        stream << raiseArchitecture(ptx, architecture);
        return Error::success();
      }))
    return std::move(error);

  const std::string flag = "-arch=sm_" + std::to_string(architecture);
  SmallVector<StringRef> arguments{*program, flag, "-suppress-stack-size-warning",
                                   input,    "-o", output};
  if (ptx.contains("\t.loc\t")) arguments.push_back("-lineinfo");
  // The caller may do without machine code, and then the user should hear nothing.
  SmallString<128> log;
  if (const auto error = sys::fs::createTemporaryFile("offramp", "log", log))
    return errorCodeToError(error);
  const FileRemover logRemover(log);
  if (sys::ExecuteAndWait(*program, arguments, std::nullopt,
                          {std::nullopt, std::nullopt, log.str()}) != 0) {
    const auto said = MemoryBuffer::getFile(log);
    return createStringError(*program + " failed: " + (said ? (*said)->getBuffer().trim() : ""));
  }
  const auto binary = MemoryBuffer::getFile(output);
  if (!binary) return errorCodeToError(binary.getError());
  return (*binary)->getBuffer().str();
}

bool hasCudaToolkit() { return !libdevicePath().empty(); }

bool linkLibdevice(Module &module) {
  bool isNeeded = false;
  for (Function &function : module)
    for (Instruction &instruction : make_early_inc_range(instructions(function))) {
      const std::string name = libdeviceName(instruction);
      if (name.empty()) continue;
      SmallVector<Value *> arguments(instruction.operands());
      if (isa<CallInst>(instruction)) arguments.pop_back();
      IRBuilder<> builder(&instruction);
      instruction.replaceAllUsesWith(
          callLibdevice(builder, name, instruction.getType(), arguments));
      instruction.eraseFromParent();
      isNeeded = true;
    }
  if (!isNeeded) return true;

  SMDiagnostic problem;
  std::unique_ptr<Module> library =
      getLazyIRFileModule(libdevicePath(), problem, module.getContext());
  if (!library) {
    module.getContext().emitError("maths functions for NVIDIA GPUs come from " + libdevicePath() +
                                  ", which cannot be read: " + problem.getMessage());
    return false;
  }
  library->setTargetTriple(module.getTargetTriple());
  library->setDataLayout(module.getDataLayout());
  if (Linker::linkModules(module, std::move(library), Linker::LinkOnlyNeeded,
                          [](Module &linked, const StringSet<> &added) {
                            internalizeModule(linked, [&](const GlobalValue &value) {
                              return !added.contains(value.getName());
                            });
                          }))
    return false;
  answerReflection(module);
  return true;
}

} // namespace offramp
