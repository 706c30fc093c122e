#include "contract/markers.h"

#include "contract/reader.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include <cassert>

using namespace llvm;

namespace offramp {

static bool isRegionMarker(StringRef name) {
  return is_contained({marker::loop, marker::seq, marker::reduction, marker::fresh, marker::cache},
                      name);
}

CallInst *asCallTo(Value *value, StringRef name) {
  auto *call = dyn_cast<CallInst>(value);
  return call && call->getCalledOperand()->getName() == name ? call : nullptr;
}

SmallVector<CallInst *> callsTo(Function &function, StringRef name) {
  SmallVector<CallInst *> calls;
  for (Instruction &instruction : instructions(function))
    if (CallInst *call = asCallTo(&instruction, name)) calls.push_back(call);
  return calls;
}

std::vector<CallBase *> callsOf(Module &module, StringRef name) {
  std::vector<CallBase *> calls;
  const Function *callee = module.getFunction(name);
  if (!callee) return calls;
  SmallPtrSet<const Function *, 16> callers;
  for (const User *user : callee->users())
    if (const auto *call = dyn_cast<CallBase>(user)) callers.insert(call->getFunction());
  for (Function &function : module)
    if (callers.contains(&function))
      for (Instruction &instruction : instructions(function))
        if (auto *call = dyn_cast<CallBase>(&instruction);
            call && call->getCalledOperand() == callee)
          calls.push_back(call);
  return calls;
}

void declareMarkerEffects(Module &module) {
  for (Function &function : module) {
    if (!isRegionMarker(function.getName())) continue;
    function.setMemoryEffects(function.getName() == marker::reduction
                                  ? MemoryEffects::inaccessibleOrArgMemOnly()
                                  : MemoryEffects::inaccessibleMemOnly());
    for (const auto attribute : {Attribute::NoUnwind, Attribute::WillReturn, Attribute::NoMerge,
                                 Attribute::NoDuplicate, Attribute::NoSync, Attribute::NoFree})
      function.addFnAttr(attribute);
  }
  // An address that a hint names must not count as having escaped.
  for (CallBase *call : callsOf(module, marker::cache))
    for (unsigned operand = marker::cacheAddresses; operand < call->arg_size(); ++operand)
      call->addParamAttr(operand,
                         Attribute::getWithCaptureInfo(module.getContext(), CaptureInfo::none()));
}

LoopDirective loopDirective(const CallInst &loopMarker, StringRef deviceType) {
  auto loop = descriptionOf<LoopDescription>(loopMarker);
  const auto own = loop.deviceTypes.find(deviceType.str());
  if (own == loop.deviceTypes.end()) return std::move(loop.common);
  own->second.variable = loop.common.variable;
  own->second.ceiling = loop.common.ceiling;
  return std::move(own->second);
}

SmallVector<std::string> deviceTypesNamedBy(const CallInst &loopMarker) {
  const auto loop = descriptionOf<LoopDescription>(loopMarker);
  return to_vector_of<std::string>(make_first_range(loop.deviceTypes));
}

Reduction reductionOf(const CallInst &call) { return descriptionOf<Reduction>(call); }

void lowerSerially(CallInst &call) {
  assert(isRegionMarker(call.getCalledOperand()->getName()));
  if (asCallTo(&call, marker::loop)) {
    IRBuilder<> builder(&call);
    Value *more = builder.CreateICmpULT(call.getArgOperand(marker::loopCounter),
                                        call.getArgOperand(marker::loopCount));
    call.replaceAllUsesWith(builder.CreateZExt(more, call.getType()));
  } else if (asCallTo(&call, marker::reduction)) {
    call.replaceAllUsesWith(call.getArgOperand(marker::reductionFirst));
  }
  call.eraseFromParent();
}

void lowerSerially(Function &function) {
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    auto *call = dyn_cast<CallInst>(&instruction);
    if (call && isRegionMarker(call->getCalledOperand()->getName())) lowerSerially(*call);
  }
}

void eraseMarker(CallBase &marker) {
  SmallSetVector<GlobalValue *, 4> used;
  for (Value *operand : marker.operands()) {
    auto *global = dyn_cast<GlobalValue>(operand);
    if (global && (global->hasPrivateLinkage() || global == marker.getCalledOperand()))
      used.insert(global);
  }
  marker.eraseFromParent();
  for (GlobalValue *global : used)
    if (global->use_empty()) global->eraseFromParent();
}

} // namespace offramp
