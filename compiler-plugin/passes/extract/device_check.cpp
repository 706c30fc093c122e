#include "contract/attributes.h"
#include "passes/extract/device_code.h"

#include "contract/report.h"
#include "passes/extract/fortran_calls.h"
#include "passes/extract/library_calls.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/FormatVariadic.h>

#include <set>

using namespace llvm;

namespace offramp {
namespace {

std::string quoted(const GlobalValue &value) { return "'" + userName(value.getName()) + "'"; }

bool isInLibrary(const DILocation *location) {
  const StringRef file = location->getFilename();
  return file.starts_with("/usr/include/") || file.contains("/include/c++/");
}

bool holds(const Type *type, Type::TypeID id) {
  return type->getTypeID() == id ||
         any_of(type->subtypes(), [&](const Type *part) { return holds(part, id); });
}

std::string typeProblem(const Type *type) {
  if (holds(type, Type::X86_FP80TyID) && speaksFortran())
    return "device code cannot use 'real(10)'; use 'real(8)'";
  if (holds(type, Type::X86_FP80TyID)) return "device code cannot use 'long double'; use 'double'";
  if (holds(type, Type::FP128TyID))
    return "device code cannot use '__float128' or a 128-bit 'long double'; use 'double'";
  return {};
}

/// For a routine of Flang's runtime.
std::string fortranProblem(StringRef routine) {
  if (routine.starts_with("io"))
    return "the only input or output in device code is 'print *' of scalars";
  if (routine.contains("ArrayConstructor"))
    return "device code cannot build this array constructor; assign its parts one by one";
  if (routine.ends_with("Stack") || routine.starts_with("Push") || routine.ends_with("At"))
    return "device code cannot use this 'forall' or 'where', which may change what it reads; write "
           "it as loops";
  if (routine.contains("Allocat") || routine.starts_with("Pointer"))
    return "device code cannot allocate this variable, or associate it so";
  if (routine.starts_with("Assign") || routine.starts_with("Initialize") ||
      routine.starts_with("Destroy"))
    return "device code cannot assign, create or destroy this object, which has allocatable parts "
           "or changes its shape";
  return "device code cannot use this form of the intrinsic '" + routine.lower() +
         "'; write it as a loop";
}

std::string undefinedFunctionProblem(const Function &callee) {
  const StringRef name = callee.getName();
  if (StringRef routine = name; !isLibraryFunction(callee) && routine.consume_front("_FortranA"))
    return fortranProblem(routine);
  const StringRef known =
      StringSwitch<StringRef>(name)
          .Cases({"__cxa_throw", "__cxa_rethrow"}, "device code cannot throw an exception")
          .Case("__cxa_guard_acquire",
                "device code cannot initialise a local static variable; make it constexpr, or move "
                "it out of the function")
          .Case("__dynamic_cast", "device code cannot use dynamic_cast")
          .Case("__errno_location", "device code cannot use errno")
          .Cases({"fprintf", "__fprintf_chk", "fputs", "fputc", "putc", "fflush"},
                 "device code can write only to stdout and stderr, named in the call itself")
          .StartsWith("_ZTH", "device code cannot use a thread-local variable")
          .StartsWith("_ZTW", "device code cannot use a thread-local variable")
          .StartsWith("__atomic_", "an atomic object on a device must be aligned, and 1 to 8 bytes")
          .StartsWith("llvm.va_", "device code cannot call a function with variable arguments")
          .StartsWith("llvm.x86.", "device code cannot use x86 intrinsics")
          .StartsWith("llvm.experimental.constrained.",
                      "device code cannot use the floating-point environment; compile it without "
                      "-frounding-math, -ftrapping-math and -ffp-model=strict")
          .Default("");
  if (!known.empty()) return known.str();
  // These accompany one of the above.
  if (isLibraryFunction(callee) || name == "__cxa_allocate_exception" ||
      name == "__cxa_guard_release" || name == "__cxa_atexit")
    return {};
  if (callee.hasFnAttribute(routineAttribute))
    return "the routine " + quoted(callee) +
           " is called on the device, but no file of this link defines it as a routine; a "
           "definition in another shared library cannot be used. Nor can a __device__ function "
           "that "
           "nvcc has compiled: compile its source with Offramp, as a routine";
  if (StringRef(userName(name)).starts_with("std::") || name.starts_with("acc_"))
    return quoted(callee) + " cannot be called on a device";
  return quoted(callee) +
         " is called on the device, but is not defined in this file; if it is yours, put '#pragma "
         "acc routine seq' before its declaration and its definition";
}

class Checker {
public:
  /// With `unchecked`, it reports nothing and passes over those calls.
  explicit Checker(const SetVector<CallInst *> *unchecked = nullptr) : unchecked(unchecked) {}

  bool run(Function &root) {
    visited.insert(&root);
    functions.push_back(&root);
    while (!functions.empty()) check(*functions.pop_back_val());
    return reported.empty();
  }

private:
  void check(Function &function) {
    // One line can hold many uses, so the report is made once for each function.
    std::set<std::string> typeProblems;
    for (Instruction &instruction : instructions(function)) {
      if (unchecked && unchecked->contains(dyn_cast<CallInst>(&instruction))) continue;
      std::string problem = typeProblem(instruction.getType());
      for (const Value *operand : instruction.operands())
        if (problem.empty()) problem = typeProblem(operand->getType());
      if (!problem.empty()) {
        if (instruction.getDebugLoc() && instruction.getDebugLoc().getLine())
          report(instruction, problem, typeProblems.insert(problem).second);
        else
          unplaced.push_back({&instruction, problem});
        continue;
      }
      if (auto *call = dyn_cast<CallBase>(&instruction)) checkCall(*call);
      if (isa<IndirectBrInst>(instruction))
        report(instruction, "device code cannot use a computed goto");
      for (Value *operand : instruction.operands())
        if (auto *constant = dyn_cast<Constant>(operand)) checkConstant(instruction, *constant);
    }
    for (const auto &[instruction, problem] : unplaced)
      report(*instruction, problem, typeProblems.insert(problem).second);
    unplaced.clear();
  }

  void checkCall(CallBase &call) {
    if (call.isInlineAsm()) return report(call, "device code cannot hold inline assembly");
    const auto *callee = dyn_cast<Function>(call.getCalledOperand());
    if (!callee) return report(call, "device code cannot tell which procedure this call reaches");
    if (callee->getFunctionType() != call.getFunctionType() && !callee->isDeclaration())
      report(call, "the arguments of this call do not match the definition of " + quoted(*callee));
  }

  void checkConstant(Instruction &user, Constant &constant, const GlobalVariable *table = nullptr) {
    if (auto *function = dyn_cast<Function>(&constant)) {
      if (function->isDeclaration())
        report(user, undefinedFunctionProblem(*function));
      else if (visited.insert(function).second) {
        functions.push_back(function);
        firstUsers[function] = &user;
      }
    } else if (auto *global = dyn_cast<GlobalVariable>(&constant)) {
      if (isTypeDescription(*global))
        report(user, "device code cannot ask for an object's type, unless the compiler can tell "
                     "which type that is");
      else if (global->isDeclaration())
        report(user, globalProblem(*global, table));
      else if (visited.insert(global).second)
        checkConstant(user, *global->getInitializer(), global);
    } else if (isa<ConstantExpr, ConstantAggregate>(constant)) {
      for (Value *operand : constant.operands())
        checkConstant(user, *cast<Constant>(operand), table);
    }
  }

  static std::string globalProblem(const GlobalVariable &global, const GlobalVariable *table) {
    if (global.isThreadLocal())
      return "device code cannot use the thread-local variable " + quoted(global);
    if (table)
      return "device code cannot use the constant " + quoted(*table) +
             ", which holds the host address of " + quoted(global);
    Type *type = global.getValueType();
    if (!type->isSized() || (type->isArrayTy() && type->getArrayNumElements() == 0))
      return "the size of " + quoted(global) +
             " is not known in this file, so a routine cannot use it; give the size in its "
             "declaration";
    return {};
  }

  void report(const Instruction &at, const std::string &problem, bool isNew = true) {
    if (problem.empty() || !isNew) return;
    const DILocation *location = at.getDebugLoc().get();
    if (reported.insert({location ? location->getLine() : 0, problem}).second && !unchecked)
      reportWithCallChain(at, problem);
  }

  /// The message stands at the innermost line that is the user's own.
  void reportWithCallChain(const Instruction &at, std::string message) {
    SmallVector<const DILocation *> frames;
    for (const Instruction *user = &at; user; user = firstUsers.lookup(user->getFunction()))
      for (const DILocation *frame = user->getDebugLoc(); frame; frame = frame->getInlinedAt())
        if (frame->getLine()) frames.push_back(frame);
    if ((StringRef(message).contains("x86") || StringRef(message).contains("assembly")) &&
        any_of(frames,
               [](const DILocation *each) { return each->getFilename().contains("Eigen/"); }))
      message += "; for Eigen, define EIGEN_DONT_VECTORIZE";
    if (frames.empty()) return error(*at.getFunction(), {}, message);

    const auto *own = std::find_if_not(frames.begin(), frames.end() - 1, isInLibrary);
    for (const auto *frame = own == frames.begin() ? own : own - 1; frame + 1 != frames.end();
         ++frame) {
      const Place caller = placeOf(frame[1]);
      const StringRef name = (*frame)->getScope()->getSubprogram()->getName();
      if (name.empty() || name.starts_with("__captured") || name.contains("offramp")) continue;
      message += formatv("\n  in '{0}', called from {1}:{2}", name, caller.file, caller.line);
    }
    error(*at.getFunction(), placeOf(*own), message);
  }

  const SetVector<CallInst *> *unchecked;
  SmallVector<Function *> functions;
  DenseMap<const Function *, const Instruction *> firstUsers;
  SmallPtrSet<const GlobalObject *, 16> visited;
  SmallVector<std::pair<const Instruction *, std::string>> unplaced;
  std::set<std::pair<unsigned, std::string>> reported;
};

} // namespace

bool checkDeviceCode(Function &root) { return Checker().run(root); }

bool isFitForDevice(Function &function, const SetVector<CallInst *> &unchecked) {
  return Checker(&unchecked).run(function);
}

} // namespace offramp
