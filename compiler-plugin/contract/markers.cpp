#include "contract/markers.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/JSON.h>

#include <array>

using namespace llvm;

namespace offramp {
namespace {

constexpr std::array<StringLiteral, 10> operatorSpellings = {"+", "*", "max", "min", "&",
                                                             "|", "^", "&&",  "||",  "last"};
// Indexed by Leaf::Kind.
constexpr StringLiteral leafLetters = "biufc";

json::Object descriptionOf(const CallInst &call) {
  StringRef text;
  getConstantStringInfo(call.getArgOperand(0), text);
  return std::move(*cantFail(json::parse(text)).getAsObject());
}

Leaf parseLeaf(const json::Array &pair) {
  const StringRef type = *pair[1].getAsString();
  Leaf leaf{*pair[0].getAsUINT64(), static_cast<Leaf::Kind>(leafLetters.find(type.front())), 8};
  if (leaf.kind != Leaf::Bool) type.drop_front().getAsInteger(10, leaf.bits);
  return leaf;
}

bool isMarker(StringRef name) {
  return is_contained({marker::loop, marker::reduction, marker::fresh, marker::cache, marker::seq},
                      name);
}

} // namespace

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

void declareMarkerEffects(Module &module) {
  for (Function &function : module) {
    if (!isMarker(function.getName())) continue;
    function.setMemoryEffects(function.getName() == marker::reduction
                                  ? MemoryEffects::inaccessibleOrArgMemOnly()
                                  : MemoryEffects::inaccessibleMemOnly());
    for (const auto attribute : {Attribute::NoUnwind, Attribute::WillReturn, Attribute::NoMerge,
                                 Attribute::NoDuplicate, Attribute::NoSync, Attribute::NoFree})
      function.addFnAttr(attribute);
  }
}

LoopDirective loopDirective(const CallInst &loopMarker, StringRef deviceType) {
  const json::Object whole = descriptionOf(loopMarker);
  const json::Object *clauses = &whole;
  if (const json::Object *types = whole.getObject("device_types"))
    if (const json::Object *specific = types->getObject(deviceType)) clauses = specific;
  const auto flag = [&](StringRef key) { return clauses->getBoolean(key).value_or(false); };
  const auto number = [&](StringRef key) { return clauses->getInteger(key).value_or(0); };

  LoopDirective directive;
  directive.variable = whole.getString("variable").value_or("");
  directive.mode = StringSwitch<LoopMode>(clauses->getString("mode").value_or(""))
                       .Case("independent", LoopMode::Independent)
                       .Case("seq", LoopMode::Seq)
                       .Default(LoopMode::Auto);
  directive.gang = flag("gang");
  directive.worker = flag("worker");
  directive.vector = flag("vector");
  directive.inner = flag("inner");
  directive.gangDimension = std::max<int64_t>(1, number("gang_dimension"));
  directive.gangStatic = number("gang_static");
  directive.numGangs = number("num_gangs");
  directive.numWorkers = number("num_workers");
  directive.vectorLength = number("vector_length");
  if (const json::Array *sizes = clauses->getArray("tile"))
    for (const json::Value &size : *sizes) directive.tile.push_back(size.getAsUINT64().value_or(0));
  directive.ceiling = StringSwitch<Level>(whole.getString("routine").value_or(""))
                          .Case("worker", Level::Worker)
                          .Case("vector", Level::Vector)
                          .Case("seq", Level::Seq)
                          .Default(Level::Gang);
  return directive;
}

SmallVector<std::string> deviceTypesNamedBy(const CallInst &loopMarker) {
  SmallVector<std::string> names;
  const json::Object description = descriptionOf(loopMarker);
  if (const json::Object *types = description.getObject("device_types"))
    for (const auto &entry : *types) names.push_back(entry.first.str());
  return names;
}

std::string cachedVariables(const CallInst &cacheMarker) {
  const json::Object description = descriptionOf(cacheMarker);
  SmallVector<StringRef> names;
  if (const json::Array *variables = description.getArray("variables"))
    for (const json::Value &name : *variables) names.push_back(name.getAsString().value_or(""));
  return join(names, ", ");
}

StringRef spelling(Operator op) { return operatorSpellings[static_cast<size_t>(op)]; }

Reduction reductionOf(const CallInst &call) {
  const json::Object description = descriptionOf(call);
  Reduction reduction;
  reduction.variable = description.getString("variable").value_or("");
  reduction.op = static_cast<Operator>(find(operatorSpellings, *description.getString("operator")) -
                                       operatorSpellings.begin());
  reduction.size = description.getInteger("size").value_or(0);
  for (const json::Value &leaf : *description.getArray("leaves"))
    reduction.leaves.push_back(parseLeaf(*leaf.getAsArray()));
  reduction.ofRegion = description.getBoolean("region").value_or(false);
  return reduction;
}

void lowerSerially(CallInst &call) {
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
    if (call && isMarker(call->getCalledOperand()->getName())) lowerSerially(*call);
  }
}

} // namespace offramp
