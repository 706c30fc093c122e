#include "passes/extract/device_code.h"

#include "contract/attributes.h"
#include "contract/descriptions.h"
#include "passes/extract/contraction.h"
#include "passes/extract/fortran_calls.h"
#include "passes/extract/host_habits.h"
#include "passes/extract/indirect_calls.h"
#include "passes/extract/library_calls.h"
#include "passes/extract/line_table.h"
#include "passes/extract/sort_recursion.h"
#include "passes/extract/support_library.h"
#include "passes/ir/functions.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

using namespace llvm;

namespace offramp {
namespace {

/// A larger table is mapped like any other global, as OpenCL has only 64 KiB of constant memory.
constexpr uint64_t largestCopiedConstant = 16384;

/// Whether it would show that a copy has another address than the table that a region maps.
bool isCompared(const Value &address) {
  return any_of(address.users(), [](const User *user) {
    return isa<ICmpInst, PtrToIntOperator>(user) || (isa<GEPOperator>(user) && isCompared(*user));
  });
}

bool isCopied(const GlobalVariable &global) {
  const bool describesMarker = any_of(global.users(), [&](const User *user) {
    const auto *call = dyn_cast<CallInst>(user);
    return call && call->getCalledOperand()->getName() == marker::reduction &&
           call->getArgOperand(0) == &global;
  });
  return global.isConstant() && global.hasInitializer() &&
         (describesMarker || (global.getDataLayout().getTypeAllocSize(global.getValueType()) <=
                                  largestCopiedConstant &&
                              (global.hasGlobalUnnamedAddr() || !isCompared(global))));
}

/// Copies on demand, so that what only exception handlers and failures use is never visited.
class Extractor final : ValueMaterializer {
public:
  Extractor(Module &host, const Options &options, IndirectCalls indirectCalls)
      : host(host), indirectCalls(indirectCalls),
        code{makeModule(host), {}, decltype(code.hostGlobals)()},
        lines(*code.module, host, options,
              indirectCalls == IndirectCalls::Keep ? Variables::Drop
                                                   : Variables::KeepIfUnoptimised),
        mapper(copies, RF_NoModuleLevelChanges, nullptr, this) {}

  DeviceCode run(ArrayRef<Function *> roots) {
    for (Function *root : roots) {
      code.roots.push_back(cast<Function>(mapper.mapConstant(*root)));
      define(*code.roots.back());
    }
    for (size_t next = 0; !unscanned.empty() || next < indirectTargets.size();)
      unscanned.empty() ? define(*indirectTargets[next++])
                        : defineOperands(*unscanned.pop_back_val());
    for (Function *root : code.roots) root->setLinkage(GlobalValue::ExternalLinkage);
    removeUnused();
    for (Function *each : to_vector(make_pointer_range(*code.module))) unrollDistribution(*each);
    defineSupportFunctions(*code.module);
    lines.finish();
    return std::move(code);
  }

private:
  static std::unique_ptr<Module> makeModule(Module &host) {
    auto module = std::make_unique<Module>(host.getModuleIdentifier(), host.getContext());
    module->setSourceFileName(host.getSourceFileName());
    module->setTargetTriple(host.getTargetTriple());
    module->setDataLayout(host.getDataLayout());
    return module;
  }

  Value *materialize(Value *value) override {
    if (auto *alias = dyn_cast<GlobalAlias>(value))
      if (GlobalObject *object = alias->getAliaseeObject()) return declareOnce(*object);
    auto *object = dyn_cast<GlobalObject>(value);
    return object ? declareOnce(*object) : nullptr;
  }

  Constant *declareOnce(GlobalObject &object) {
    if (Constant *known = declarations.lookup(&object)) return known;
    Constant *result = nullptr;
    if (auto *global = dyn_cast<GlobalVariable>(&object))
      result = declareGlobal(*global);
    else if (auto *function = dyn_cast<Function>(&object))
      result = declareCallee(*function);
    else
      result = declareByName(object.getName(), object);
    return declarations[&object] = result;
  }

  Function *declareByName(StringRef name, const GlobalObject &like) {
    auto *type = cast<FunctionType>(like.getValueType());
    return cast<Function>(code.module->getOrInsertFunction(name, type).getCallee());
  }

  Constant *declareCallee(Function &function) {
    // Before 2.31, glibc's headers rename the maths functions under -ffast-math.
    if (StringRef name = function.getName();
        function.isDeclaration() && name.consume_front("__") && name.consume_back("_finite"))
      return declareByName(name, function);
    const StringRef bound = function.getFnAttribute(bindAttribute).getValueAsString();
    if (bound.empty() || bound == function.getName()) return declareFunction(function);
    if (Function *target = host.getFunction(bound)) return declareBound(*target);
    Function *declared = declareByName(bound, function);
    declared->addFnAttr(routineAttribute);
    return declared;
  }

  /// What a routine is bound to is a routine too. A binding of its own is not followed.
  Constant *declareBound(Function &target) {
    auto *copy = target.hasFnAttribute(bindAttribute) ? declareFunction(target)
                                                      : cast<Function>(declareOnce(target));
    if (!copy->hasFnAttribute(routineAttribute)) copy->addFnAttr(routineAttribute);
    return copy;
  }

  /// A function whose body is still to be copied has internal linkage already.
  Function *declareFunction(Function &function) {
    const bool hasBody = !function.isDeclaration() && !isLibraryFunction(function);
    if (!hasBody)
      if (Function *declared = code.module->getFunction(function.getName())) return declared;
    Function *copy =
        Function::Create(function.getFunctionType(),
                         hasBody ? GlobalValue::InternalLinkage : GlobalValue::ExternalLinkage,
                         function.getName(), *code.module);
    copy->setAttributes(function.getAttributes());
    copy->setCallingConv(function.getCallingConv());
    if (!copy->isIntrinsic()) removeHostHabits(*copy);
    copy->removeFnAttr(undecidedAttribute);
    if (indirectCalls == IndirectCalls::Keep && mayBeProgramsOwn(function))
      copy->addFnAttr(undecidedAttribute);
    if (hasBody) originals[copy] = &function;
    return copy;
  }

  Constant *declareGlobal(GlobalVariable &global) {
    // A table of virtual functions is of use without the type information that it points to.
    if (global.getName().starts_with("_ZTI") && isFromInitialiser)
      return Constant::getNullValue(global.getType());
    auto *copy = new GlobalVariable(*code.module, global.getValueType(), global.isConstant(),
                                    GlobalValue::ExternalLinkage, nullptr, global.getName(),
                                    nullptr, global.getThreadLocalMode());
    copy->setAlignment(global.getAlign());
    copy->setAttributes(global.getAttributes());
    if (isCopied(global))
      originals[copy] = &global;
    else if (global.getName() != statusSymbol)
      code.hostGlobals[copy] = &global;
    return copy;
  }

  void define(GlobalObject &copy) {
    GlobalObject *original = originals.lookup(&copy);
    if (!original) return;
    originals.erase(&copy);
    if (auto *function = dyn_cast<Function>(&copy))
      copyBody(*function, cast<Function>(*original));
    else
      copyInitialiser(cast<GlobalVariable>(copy), cast<GlobalVariable>(*original));
  }

  void copyInitialiser(GlobalVariable &copy, GlobalVariable &original) {
    isFromInitialiser = true;
    copy.setInitializer(mapper.mapConstant(*original.getInitializer()));
    isFromInitialiser = false;
    copy.setLinkage(GlobalValue::PrivateLinkage);
    copy.setUnnamedAddr(original.getUnnamedAddr());
    unscanned.push_back(&copy);
  }

  void copyBody(Function &copy, Function &original) {
    for (auto [from, to] : zip(original.args(), copy.args())) {
      to.setName(from.getName());
      copies[&from] = &to;
    }
    for (BasicBlock &block : original)
      copies[&block] = CloneBasicBlock(&block, copies, "", &copy, nullptr, false);
    for (Instruction &instruction : instructions(copy)) {
      if (!lines.keepsVariables()) instruction.dropDbgRecords();
      mapDescribedValues(instruction,
                         [&](Value *value) -> Value * { return copies.lookup(value); });
      mapper.remapInstruction(instruction);
    }
    lines.translate(copy, original);
    removeHostHabits(copy);
    removeSortRecursion(copy);
    rewriteFortranCalls(copy);
    rewriteLibraryCalls(copy);
    contractProducts(copy);
    if (indirectCalls == IndirectCalls::Resolve)
      append_range(indirectTargets, findIndirectTargets(copy, host, [&](Constant &each) {
                     return mapper.mapConstant(each);
                   }));
    for (Instruction &instruction : instructions(copy)) {
      if (auto *call = dyn_cast<CallInst>(&instruction)) matchPrototype(*call);
      unscanned.push_back(&instruction);
    }
  }

  /// C calls a function that has no prototype as if it were variadic, which would block inlining.
  static void matchPrototype(CallInst &call) {
    auto *callee = dyn_cast<Function>(call.getCalledOperand());
    if (!callee || callee->isVarArg() || !call.getFunctionType()->isVarArg()) return;
    if (call.getFunctionType()->subtypes() == callee->getFunctionType()->subtypes() &&
        call.arg_size() == callee->arg_size())
      call.mutateFunctionType(callee->getFunctionType());
  }

  void defineOperands(User &user) {
    for (Value *operand : user.operands()) {
      if (auto *object = dyn_cast<GlobalObject>(operand))
        define(*object);
      else if (isa<ConstantExpr, ConstantAggregate>(operand))
        unscanned.push_back(cast<User>(operand));
    }
  }

  void removeUnused() {
    for (GlobalObject &object : make_early_inc_range(code.module->global_objects())) {
      object.removeDeadConstantUsers();
      if (!object.isDeclaration() || !object.use_empty() || is_contained(code.roots, &object))
        continue;
      if (auto *global = dyn_cast<GlobalVariable>(&object)) code.hostGlobals.erase(global);
      object.eraseFromParent();
    }
  }

  Module &host;
  const IndirectCalls indirectCalls;
  DeviceCode code;
  LineTable lines;
  ValueToValueMapTy copies;
  ValueMapper mapper;
  DenseMap<const GlobalObject *, Constant *> declarations;
  /// The host's definition of each declaration that gets a body or an initialiser once it is used.
  DenseMap<const GlobalObject *, GlobalObject *> originals;
  SmallVector<User *> unscanned;
  SmallVector<Function *> indirectTargets;
  bool isFromInitialiser = false;
};

} // namespace

DeviceCode extractDeviceCode(Module &host, ArrayRef<Function *> roots, const Options &options,
                             IndirectCalls calls) {
  return Extractor(host, options, calls).run(roots);
}

} // namespace offramp
