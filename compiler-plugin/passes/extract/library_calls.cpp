#include "passes/extract/library_calls.h"

#include "contract/attributes.h"
#include "contract/descriptions.h"
#include "contract/maths.h"
#include "offramp/abi.h"
#include "passes/extract/device_code.h"
#include "passes/extract/support_library.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>
#include <openacc.h>

using namespace llvm;

namespace offramp {
namespace {

/// The exception that a helper such as std::__throw_length_error throws, or nothing.
StringRef thrownException(StringRef symbol) {
  size_t length = 0;
  if (!(symbol.consume_front("_ZSt") || symbol.consume_front("_ZNSt3__1")) ||
      symbol.consumeInteger(10, length))
    return {};
  StringRef name = symbol.take_front(length);
  if (!name.consume_front("__throw_")) return {};
  name.consume_back("_fmt");
  return name;
}

bool isInStandardLibrary(const Function &function) {
  const StringRef name = function.getName();
  return name.starts_with("_ZSt") || name.starts_with("_ZNSt") || name.starts_with("_ZNKSt") ||
         name.starts_with("_ZN9__gnu_cxx");
}

enum class Failure {
  None,
  Assert,
  LibraryAssert,
  Throw,
  Exit,
  Abort,
  Terminate,
  Check,
  Stop,
  StopText,
  Fatal,
  Own,
  UnknownCall
};

Failure classifyFailure(StringRef name) {
  if (!thrownException(name).empty()) return Failure::Throw;
  return StringSwitch<Failure>(name)
      .Case("__assert_fail", Failure::Assert)
      .Case("_ZSt21__glibcxx_assert_failPKciS0_S0_", Failure::LibraryAssert)
      .Cases({"exit", "_exit", "_Exit", "quick_exit"}, Failure::Exit)
      .Cases({"abort", "_FortranAAbort", "llvm.trap", "llvm.debugtrap"}, Failure::Abort)
      .Cases({"_ZSt9terminatev", "__cxa_pure_virtual", "__cxa_deleted_virtual",
              "__cxa_throw_bad_array_new_length"},
             Failure::Terminate)
      .Case("_FortranAStopStatement", Failure::Stop)
      .Case("_FortranAStopStatementText", Failure::StopText)
      .Case("_FortranAReportFatalUserError", Failure::Fatal)
      .Case(failureSymbol, Failure::Own)
      .Case(unknownCallSymbol, Failure::UnknownCall)
      .Case("llvm.ubsantrap", Failure::Check)
      .StartsWith("__ubsan_handle_", Failure::Check)
      .Default(Failure::None);
}

/// Where an output function finds its arguments; -1 for one that it lacks.
struct OutputFunction {
  StringLiteral name;
  int stream;
  int first;
  /// For the argument `first`. Without one, that argument is the format.
  const char *format;
};

constexpr OutputFunction outputFunctions[] = {
    {"printf", -1, 0, nullptr}, {"__printf_chk", -1, 1, nullptr},
    {"fprintf", 0, 1, nullptr}, {"__fprintf_chk", 0, 2, nullptr},
    {"puts", -1, 0, "%s\n"},    {"fputs", 1, 0, "%s"},
    {"putchar", -1, 0, "%c"},   {"putc", 1, 0, "%c"},
    {"fputc", 1, 0, "%c"},      {"fflush", 0, -1, nullptr},
};

const OutputFunction *findOutputFunction(StringRef name) {
  const auto *found = find_if(outputFunctions, [&](const auto &f) { return f.name == name; });
  return found == std::end(outputFunctions) ? nullptr : found;
}

CallInst *print(IRBuilder<> &builder, ArrayRef<Value *> arguments, bool isError) {
  const FunctionCallee printf = builder.GetInsertBlock()->getModule()->getOrInsertFunction(
      "printf", FunctionType::get(builder.getInt32Ty(), builder.getPtrTy(), true));
  CallInst *result = builder.CreateCall(printf, arguments);
  // LLVM must not turn it back into puts.
  result->addFnAttr(Attribute::NoBuiltin);
  result->addFnAttr(Attribute::WillReturn);
  result->setDoesNotThrow();
  result->setMemoryEffects(MemoryEffects::argMemOnly(ModRefInfo::Ref) |
                           MemoryEffects::inaccessibleMemOnly());
  if (isError) result->addFnAttr(Attribute::get(builder.getContext(), standardErrorAttribute));
  return result;
}

StructType *statusType(LLVMContext &context) {
  return StructType::get(Type::getInt32Ty(context), Type::getInt32Ty(context));
}

class CallRewriter {
public:
  explicit CallRewriter(CallInst &call)
      : call(call), callee(*cast<Function>(call.getCalledOperand())), module(*call.getModule()),
        builder(&call) {}

  void rewrite() {
    const StringRef name = callee.getName();
    if (const Failure failure = classifyFailure(name); failure != Failure::None)
      return rewriteFailure(failure);
    if (name == "__cxa_allocate_exception" && isInStandardLibrary(*call.getFunction()))
      return fail(OFFRAMP_FAILED_ABORT, builder.getInt32(0),
                  "The standard library threw an exception in device code.\n", {});
    if (callee.isIntrinsic()) return rewriteIntrinsic();
    if (const OutputFunction *output = findOutputFunction(name)) return rewriteOutput(*output);
    if (const MathsFunction *maths = findMathsFunction(callee)) return rewriteMaths(*maths);
    if (name == marker::temporary) return rewriteTemporary();
    if (name == marker::release) return replace(nullptr);
    if (name == "acc_on_device") rewriteOnDevice();
  }

private:
  /// All devices agree on these two questions, so what only the host would run is not device code.
  void rewriteOnDevice() {
    const auto *type =
        call.arg_size() == 1 ? dyn_cast<ConstantInt>(call.getArgOperand(0)) : nullptr;
    if (!type || !(type->equalsInt(acc_device_host) || type->equalsInt(acc_device_not_host)))
      return markPure();
    replace(ConstantInt::get(call.getType(), type->equalsInt(acc_device_not_host)));
  }

  void fail(offramp_failure failure, Value *line, StringRef format, ArrayRef<Value *> values) {
    stopWithReport(call, declareStatus(module), failure, line, format, values);
  }

  void rewriteFailure(Failure failure) {
    const auto argument = [&](unsigned index) { return call.getArgOperand(index); };
    const bool hasLine = call.getDebugLoc() && !isInStandardLibrary(*call.getFunction());
    Value *line = builder.getInt32(hasLine ? call.getDebugLoc().getLine() : 0);
    const auto abortWith = [&](const Twine &text, ArrayRef<Value *> values = {}) {
      fail(OFFRAMP_FAILED_ABORT, line, (text + " in device code.\n").str(), values);
    };
    constexpr StringLiteral assertion = "%s:%u: %s: Assertion `%s' failed.\n";
    switch (failure) {
    case Failure::Assert:
      return fail(OFFRAMP_FAILED_ASSERT, argument(2), assertion,
                  {argument(1), argument(2), argument(3), argument(0)});
    case Failure::LibraryAssert:
      return fail(OFFRAMP_FAILED_ASSERT, line, assertion,
                  {argument(0), argument(1), argument(2), argument(3)});
    case Failure::Throw:
      return abortWith("The standard library threw std::" + thrownException(callee.getName()));
    case Failure::Exit: return abortWith("exit(%d) was called", call.getArgOperand(0));
    case Failure::Abort: return abortWith("abort() was called");
    case Failure::Terminate: return abortWith("std::terminate() was called");
    case Failure::Check: return abortWith("A check for undefined behaviour failed");
    case Failure::Stop: return abortWith("'stop %d' was reached", argument(0));
    case Failure::StopText:
      return abortWith("'stop' was reached with '%.*s'",
                       {builder.CreateTrunc(argument(1), builder.getInt32Ty()), argument(0)});
    case Failure::Fatal: return abortWith("An error occurred (%s)", argument(0));
    case Failure::Own: return abortWith("%s", argument(0));
    case Failure::UnknownCall:
      return fail(OFFRAMP_FAILED_CALL, builder.CreatePtrToInt(argument(0), builder.getInt32Ty()),
                  "A function of another file, with no 'routine' directive, was called through a "
                  "pointer or an object in device code.\n",
                  {});
    case Failure::None: return;
    }
  }

  /// A stream other than the two standard ones is left for checkDeviceCode to refuse.
  void rewriteOutput(const OutputFunction &output) {
    if (std::max(output.stream, output.first) >= static_cast<int>(call.arg_size())) return;
    LoadInst *stream = nullptr;
    StringRef streamName = "stdout";
    if (output.stream >= 0) {
      stream = dyn_cast<LoadInst>(call.getArgOperand(output.stream));
      if (!stream || !isa<GlobalVariable>(stream->getPointerOperand())) return;
      streamName = stream->getPointerOperand()->getName();
      if (streamName != "stdout" && streamName != "stderr") return;
    }
    Value *result = builder.getInt32(0);
    if (output.first >= 0) {
      SmallVector<Value *> arguments(drop_begin(call.args(), output.first));
      if (output.format)
        arguments = {builder.CreateGlobalString(output.format, "format"), arguments.front()};
      result = print(builder, arguments,
                     streamName == "stderr" || call.hasFnAttr(standardErrorAttribute));
      if (output.format && StringRef(output.format) == "%c") result = arguments.back();
    }
    replace(result);
    if (stream && stream->use_empty()) stream->eraseFromParent();
  }

  void rewriteMaths(const MathsFunction &maths) {
    if (call.getFunctionType() != callee.getFunctionType()) return;
    if (!maths.intrinsic) return markPure();
    const SmallVector<Value *> arguments(call.args());
    replace(builder.CreateIntrinsic(call.getType(), maths.intrinsic, arguments, &call));
  }

  /// These intrinsics return pairs or integers, which the back ends would lower to library calls.
  void rewriteIntrinsic() {
    const auto unary = [&](Intrinsic::ID id) {
      return builder.CreateUnaryIntrinsic(id, call.getArgOperand(0));
    };
    switch (callee.getIntrinsicID()) {
    case Intrinsic::lround:
    case Intrinsic::llround:
      return replace(builder.CreateFPToSI(unary(Intrinsic::round), call.getType()));
    case Intrinsic::lrint:
    case Intrinsic::llrint:
      return replace(builder.CreateFPToSI(unary(Intrinsic::rint), call.getType()));
    case Intrinsic::sincos: {
      Value *sine = unary(Intrinsic::sin);
      return replaceByPair(sine, unary(Intrinsic::cos));
    }
    case Intrinsic::frexp: return callWithResultPointer("frexp");
    case Intrinsic::modf: return callWithResultPointer("modf");
    default: return;
    }
  }

  void callWithResultPointer(StringRef name) {
    Value *x = call.getArgOperand(0);
    if (!x->getType()->isFloatTy() && !x->getType()->isDoubleTy()) return;
    Type *secondType = call.getType()->getStructElementType(1);
    Value *second =
        IRBuilder<>(&*call.getFunction()->getEntryBlock().begin()).CreateAlloca(secondType);
    const FunctionCallee function =
        module.getOrInsertFunction((name + (x->getType()->isFloatTy() ? "f" : "")).str(),
                                   x->getType(), x->getType(), builder.getPtrTy());
    Value *first = builder.CreateCall(function, {x, second});
    replaceByPair(first, builder.CreateLoad(secondType, second));
  }

  void replaceByPair(Value *first, Value *second) {
    Value *pair = builder.CreateInsertValue(PoisonValue::get(call.getType()), first, 0);
    replace(builder.CreateInsertValue(pair, second, 1));
  }

  void rewriteTemporary() {
    AllocaInst *local =
        builder.CreateAlloca(builder.getInt8Ty(), call.getArgOperand(0), "temporary");
    local->setAlignment(Align(16));
    builder.CreateCall(
        module.getOrInsertFunction(marker::fresh, builder.getVoidTy(), builder.getPtrTy()), local);
    replace(local);
  }

  void markPure() {
    callee.setMemoryEffects(MemoryEffects::none());
    callee.setDoesNotThrow();
    callee.setWillReturn();
    callee.setNoSync();
    call.removeFnAttr(Attribute::Memory);
  }

  void replace(Value *result) {
    if (!call.use_empty()) call.replaceAllUsesWith(result);
    call.eraseFromParent();
  }

  CallInst &call;
  Function &callee;
  Module &module;
  IRBuilder<> builder;
};

/// `asm volatile("")` only hinders the host's optimiser. With a clobber it orders memory, and
/// stays.
void dropEmptyAssembly(Function &function) {
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    auto *call = dyn_cast<CallInst>(&instruction);
    const auto *code = call ? dyn_cast<InlineAsm>(call->getCalledOperand()) : nullptr;
    if (code && code->getAsmString().empty() && call->getType()->isVoidTy() && call->arg_empty() &&
        !code->getConstraintString().contains("memory"))
      call->eraseFromParent();
  }
}

} // namespace

bool isLibraryFunction(const Function &function) {
  const StringRef name = function.getName();
  // The library's inline helpers that throw have bodies, which are of no use here.
  if (!thrownException(name).empty()) return true;
  if (!function.isDeclarationForLinker()) return false;
  return function.isIntrinsic() || name.starts_with("__offramp_") || name == "acc_on_device" ||
         name == "malloc" || name == "free" || classifyFailure(name) != Failure::None ||
         findOutputFunction(name) || findMathsFunction(function) || isSupportFunction(name);
}

bool mayBeProgramsOwn(const Function &function) {
  return function.isDeclaration() && function.hasFnAttribute(routineAttribute) &&
         (findMathsFunction(function) || isSupportFunction(function.getName()));
}

GlobalVariable *declareStatus(Module &module) {
  return module.getOrInsertGlobal(statusSymbol, statusType(module.getContext()));
}

void stopWithReport(Instruction &at, Value *status, offramp_failure failure, Value *line,
                    StringRef format, ArrayRef<Value *> values) {
  IRBuilder<> builder(&at);
  Value *exchange = builder.CreateAtomicCmpXchg(
      status, builder.getInt32(OFFRAMP_NO_FAILURE), builder.getInt32(failure), Align(4),
      AtomicOrdering::Monotonic, AtomicOrdering::Monotonic);
  Value *isFirst = builder.CreateExtractValue(exchange, 1);
  builder.SetInsertPoint(SplitBlockAndInsertIfThen(isFirst, at.getIterator(), false));
  builder.CreateStore(line, builder.CreateStructGEP(statusType(at.getContext()), status, 1));
  SmallVector<Value *> arguments{builder.CreateGlobalString(format, "message")};
  arguments.append(values.begin(), values.end());
  print(builder, arguments, true);

  builder.SetInsertPoint(&at);
  auto *stop = cast<Function>(
      at.getModule()->getOrInsertFunction(stopSymbol, builder.getVoidTy()).getCallee());
  stop->setDoesNotReturn();
  stop->setDoesNotThrow();
  stop->addFnAttr(Attribute::Cold);
  builder.CreateCall(stop);
  changeToUnreachable(&at);
}

void rewriteLibraryCalls(Function &function) {
  dropEmptyAssembly(function);
  // A failure deletes the calls after it.
  SmallVector<WeakVH> calls;
  for (Instruction &instruction : instructions(function))
    if (auto *call = dyn_cast<CallInst>(&instruction))
      if (auto *callee = dyn_cast<Function>(call->getCalledOperand()))
        if (callee->isDeclaration() && !callee->hasLocalLinkage() &&
            !callee->hasFnAttribute(undecidedAttribute))
          calls.emplace_back(call);
  for (Value *call : calls)
    if (call) CallRewriter(*cast<CallInst>(call)).rewrite();
  removeUnreachableBlocks(function);
}

} // namespace offramp
