#include "contract/host_marker.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace offramp {

Description::Description(const CallBase &marker) {
  StringRef text;
  getConstantStringInfo(marker.getArgOperand(0), text);
  Expected<json::Value> parsed = json::parse(text);
  if (parsed && parsed->getAsObject()) {
    object = std::move(*parsed->getAsObject());
    return;
  }
  consumeError(parsed.takeError());
  marker.getContext().emitError(&marker, "an OpenACC marker has a malformed description");
}

Description Description::part(StringRef key) const {
  const json::Object *found = object.getObject(key);
  return Description(found ? *found : json::Object());
}

std::vector<Description> Description::parts(StringRef key) const {
  std::vector<Description> found;
  if (const json::Array *list = object.getArray(key))
    for (const json::Value &element : *list)
      if (const json::Object *part = element.getAsObject()) found.emplace_back(*part);
  return found;
}

std::vector<std::string> Description::texts(StringRef key) const {
  std::vector<std::string> found;
  if (const json::Array *list = object.getArray(key))
    for (const json::Value &element : *list) found.emplace_back(element.getAsString().value_or(""));
  return found;
}

std::vector<CallBase *> callsOf(Module &module, StringRef marker) {
  std::vector<CallBase *> calls;
  const Function *callee = module.getFunction(marker);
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
