#include "passes/extract/indirect_calls.h"

#include "contract/attributes.h"
#include "contract/report.h"
#include "passes/extract/library_calls.h"
#include "passes/extract/virtual_tables.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace offramp {
namespace {

/// rewriteLibraryCalls must then run on the function.
void failBefore(Instruction &at, StringRef message) {
  IRBuilder<> builder(&at);
  builder.CreateCall(
      at.getModule()->getOrInsertFunction(failureSymbol, builder.getVoidTy(), builder.getPtrTy()),
      builder.CreateGlobalString(message));
}

/// Clang names the load of an object's table. Returns whether the read may now stop the program.
bool chooseEntry(LoadInst &read, Module &host, ConstantMapper onDevice) {
  const DataLayout &layout = host.getDataLayout();
  APInt offset(64, 0);
  auto *table = dyn_cast<LoadInst>(
      read.getPointerOperand()->stripAndAccumulateConstantOffsets(layout, offset, true));
  if (!table || !table->getName().starts_with("vtable")) return false;
  const auto *call = read.hasOneUse() ? dyn_cast<CallBase>(read.user_back()) : nullptr;
  registerClasses(host);
  IRBuilder<> builder(&read);
  const bool isFunction = read.getType()->isPointerTy();
  // For an unknown table it is the address of the entry, by which the host can name the function.
  Value *chosen = isFunction ? read.getPointerOperand() : Constant::getNullValue(read.getType());
  Value *isKnown = builder.getFalse();
  for (Constant *point : addressPoints(virtualTablesOf(host))) {
    Constant *entry = ConstantFoldLoadFromConstPtr(point, read.getType(), offset, layout);
    const auto *target =
        dyn_cast_or_null<Function>(entry ? entry->stripPointerCastsAndAliases() : nullptr);
    if (!entry || isa<UndefValue>(entry) || (!isFunction && !isa<ConstantInt>(entry)) ||
        (call && (!target || target->getFunctionType() != call->getFunctionType())))
      continue;
    Value *isOwn = builder.CreateICmpEQ(table, onDevice(*point));
    chosen = builder.CreateSelect(isOwn, onDevice(*entry), chosen);
    if (!isFunction) isKnown = builder.CreateOr(isOwn, isKnown);
  }
  if (!isFunction) {
    failBefore(*SplitBlockAndInsertIfThen(builder.CreateNot(isKnown), read.getIterator(), false),
               "a virtual base was used in an object of a class that this file does not know");
  }
  read.replaceAllUsesWith(chosen);
  read.eraseFromParent();
  return !isFunction;
}

/// The functions of the host whose address the program takes, other than for a virtual call.
SmallVector<Function *> pointedTo(Module &host, const FunctionType *type) {
  SmallVector<Function *> found;
  for (Function &function : host)
    if (function.getFunctionType() == type && function.hasName() &&
        !function.getName().starts_with("offramp") &&
        (function.hasAddressTaken() || function.hasFnAttribute(hostSymbolAttribute)))
      found.push_back(&function);
  return found;
}

bool holdsCodeAddress(const Constant &constant) {
  if (const auto *global = dyn_cast<GlobalValue>(&constant))
    return isa<Function>(global) || isVirtualTable(*global);
  return any_of(constant.operands(),
                [](Value *each) { return holdsCodeAddress(*cast<Constant>(each)); });
}

class Dispatcher {
public:
  Dispatcher(DeviceCode &code, Module &host) : code(code), module(*code.module), host(host) {}

  bool run() {
    SmallVector<CallInst *> calls;
    for (Function &function : module)
      for (Instruction &instruction : instructions(function))
        if (auto *call = dyn_cast<CallInst>(&instruction); call && call->isIndirectCall())
          calls.push_back(call);
    for (CallInst *call : calls) expand(*call);
    takeAddressesFromHost();
    for (CallInst *call : direct) {
      Function &callee = *call->getCalledFunction();
      if (callee.isDeclaration() ? isLibraryFunction(callee) : isFitForDevice(callee, direct))
        continue;
      stops.emplace_back(call, "'" + userName(callee.getName()) +
                                   "' has no code for a device, and was called");
    }
    for (const auto &[at, message] : stops) {
      failBefore(*at, message);
      stopping.insert(at->getFunction());
    }
    for (Function *function : stopping) rewriteLibraryCalls(*function);
    return !calls.empty();
  }

private:
  void expand(CallInst &call) {
    SmallVector<const Value *> sources;
    getUnderlyingObjects(call.getCalledOperand(), sources, nullptr, 0);
    SetVector<Function *> targets;
    for (const Value *source : sources)
      if (const auto *known = dyn_cast<Function>(source)) {
        targets.insert(module.getFunction(known->getName()));
      } else if (!isa<Constant>(source) && !source->getName().starts_with("vtable")) {
        for (const Function *each : pointedTo(host, call.getFunctionType()))
          targets.insert(cast<Function>(
              module.getOrInsertFunction(each->getName(), each->getFunctionType()).getCallee()));
      }
    for (Function *target : targets) {
      if (target->getFunctionType() != call.getFunctionType()) continue;
      IRBuilder<> builder(&call);
      Instruction *yes = nullptr, *no = nullptr;
      SplitBlockAndInsertIfThenElse(builder.CreateICmpEQ(call.getCalledOperand(), target),
                                    call.getIterator(), &yes, &no);
      auto *copy = cast<CallInst>(call.clone());
      copy->setCalledFunction(target);
      copy->insertBefore(yes->getIterator());
      direct.insert(copy);
      BasicBlock *after = call.getParent();
      call.moveBefore(no->getIterator());
      if (call.use_empty()) continue;
      PHINode *result = PHINode::Create(call.getType(), 2, "", after->begin());
      call.replaceAllUsesWith(result);
      result->addIncoming(copy, copy->getParent());
      result->addIncoming(&call, call.getParent());
    }
    IRBuilder<> builder(&call);
    builder.CreateCall(
        module.getOrInsertFunction(unknownCallSymbol, builder.getVoidTy(), builder.getPtrTy()),
        call.getCalledOperand());
    stopping.insert(call.getFunction());
    if (!call.use_empty()) call.replaceAllUsesWith(PoisonValue::get(call.getType()));
    call.eraseFromParent();
  }

  void takeAddressesFromHost() {
    SmallVector<Constant *> objects;
    for (GlobalObject &object : module.global_objects()) {
      auto *global = dyn_cast<GlobalVariable>(&object);
      GlobalValue *original = host.getNamedValue(object.getName());
      if (!original) continue;
      if (!global || isVirtualTable(*global)) {
        objects.push_back(&object);
      } else if (global->hasInitializer() && holdsCodeAddress(*global->getInitializer())) {
        global->setInitializer(nullptr);
        global->setLinkage(GlobalValue::ExternalLinkage);
        code.hostGlobals[global] = cast<GlobalVariable>(original);
      }
    }
    convertUsersOfConstantsToInstructions(objects);
    SmallVector<Use *> uses;
    SetVector<Constant *> originals;
    for (Constant *object : objects)
      for (Use &use : object->uses())
        if (const auto *call = dyn_cast<CallBase>(use.getUser());
            isa<Instruction>(use.getUser()) && !(call && call->isCallee(&use))) {
          uses.push_back(&use);
          originals.insert(host.getNamedValue(object->getName()));
        }
    if (uses.empty()) return;

    const auto addresses = map_to_vector(originals, [](Constant *each) {
      return hostAddressOf(*cast<GlobalValue>(each)->getAliaseeObject());
    });
    auto *type = ArrayType::get(PointerType::getUnqual(host.getContext()), originals.size());
    auto *table = new GlobalVariable(module, type, true, GlobalValue::ExternalLinkage, nullptr,
                                     "function_addresses");
    code.hostGlobals[table] =
        new GlobalVariable(host, type, true, GlobalValue::PrivateLinkage,
                           ConstantArray::get(type, addresses), "offramp.addresses");
    DenseMap<std::pair<Function *, size_t>, Value *> loaded;
    for (Use *use : uses) {
      Function *function = cast<Instruction>(use->getUser())->getFunction();
      const size_t index =
          find(originals, host.getNamedValue(use->get()->getName())) - originals.begin();
      Value *&address = loaded[{function, index}];
      IRBuilder<> builder(&*function->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
      if (!address)
        address = builder.CreateLoad(builder.getPtrTy(),
                                     builder.CreateConstInBoundsGEP2_64(type, table, 0, index));
      use->set(address);
    }
  }

  DeviceCode &code;
  Module &module, &host;
  SetVector<CallInst *> direct;
  SetVector<Function *> stopping;
  SmallVector<std::pair<Instruction *, std::string>> stops;
};

} // namespace

SmallVector<Function *> likelyTargets(Module &host, const FunctionType &type) {
  // Where the program marks some as routines, the others would only bring their globals along.
  SmallVector<Function *> found = pointedTo(host, &type);
  const auto isRoutine = [](Function *each) {
    return each->hasFnAttribute(routineAttribute) || each->hasFnAttribute(hostSymbolAttribute);
  };
  if (any_of(found, isRoutine)) erase_if(found, std::not_fn(isRoutine));
  return found;
}

SmallVector<Function *> findIndirectTargets(Function &copy, Module &host, ConstantMapper onDevice) {
  bool mayStop = false;
  for (Instruction *instruction : to_vector(make_pointer_range(instructions(copy))))
    if (auto *read = dyn_cast<LoadInst>(instruction)) mayStop |= chooseEntry(*read, host, onDevice);
  if (mayStop) rewriteLibraryCalls(copy);
  SmallVector<Function *> targets;
  for (Instruction &instruction : instructions(copy)) {
    auto *call = dyn_cast<CallInst>(&instruction);
    if (!call || !call->isIndirectCall() || isa<SelectInst>(call->getCalledOperand())) continue;
    for (Function *each : likelyTargets(host, *call->getFunctionType()))
      targets.push_back(cast<Function>(onDevice(*each)));
  }
  return targets;
}

bool dispatchIndirectCalls(DeviceCode &code, Module &host) { return Dispatcher(code, host).run(); }

} // namespace offramp
