#include "passes/arguments/arguments.h"

#include "contract/attributes.h"
#include "contract/report.h"
#include "passes/analysis/carried.h"
#include "passes/analysis/legality.h"
#include "passes/analysis/pointer_uses.h"
#include "passes/arguments/entry.h"
#include "passes/arguments/exposure.h"
#include "passes/ir/emitter.h"
#include "passes/ir/functions.h"

#include <llvm/Analysis/CFG.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace offramp {
namespace {

/// A local that holds the value which a SCALAR's words bring.
AllocaInst *copyOfValue(Function &function, const RegionArgument &scalar) {
  IRBuilder<> builder(&function.getEntryBlock().front());
  const auto parameters = to_vector_of<Value *>(make_pointer_range(function.args()));
  return copyOfWords(builder, ArrayRef(parameters).slice(scalar.word + 2, scalar.wordCount() - 2),
                     scalar.text);
}

bool isPlain(const PointerUses &uses) {
  return !uses.escapes && !uses.isMixed && !uses.isPassedOn &&
         none_of(uses.accesses, [](const Access &access) {
           return access.isAtomic() || access.instruction->isVolatile();
         });
}

/// Lets serial code work on a copy, which it loads first and stores last.
void keepInLocal(Argument &address, const RegionArgument &argument) {
  Function &function = *address.getParent();
  IRBuilder<> builder(&function.getEntryBlock().front());
  AllocaInst *copy = builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), argument.size),
                                          nullptr, argument.text + ".");
  copy->setAlignment(Align(16));
  Align known(1);
  for (const Access &access : traceUses(address).accesses) {
    if (isa<LoadInst, StoreInst>(access.instruction))
      known = std::max(known, getLoadStoreAlignment(access.instruction));
    else if (const CallInst *call = asCallTo(access.instruction, marker::reduction))
      known = std::max(known, Align(PowerOf2Ceil(reductionOf(*call).leaves.front().bits / 8)));
  }
  address.replaceAllUsesWith(copy);
  builder.CreateMemCpy(copy, known, &address, known, argument.size);
  for (Instruction *end : returnsOf(function))
    IRBuilder<>(end).CreateMemCpy(&address, known, copy, known, argument.size);
}

bool isOnlyReduced(const PointerUses &uses, const Argument &address) {
  const auto isDeclared = [](const Access &a) {
    return asCallTo(a.instruction, marker::reduction);
  };
  const auto isWhole = [&](const Access &access) { return access.pointer->get() == &address; };
  return isPlain(uses) && (all_of(uses.accesses, isDeclared) ||
                           (all_of(uses.accesses, isWhole) && matchMemoryReduction(uses.accesses)));
}

uint8_t chooseScalarHome(Argument &address, const RegionArgument &scalar, const Region &region) {
  const PointerUses uses = traceUses(address);
  if (address.use_empty()) return OFFRAMP_ACCESS_RESTRICT;
  const bool isReduced = isOnlyReduced(uses, address);
  if (!uses.writes() || (scalar.onlyIfReduced && !isReduced)) {
    address.replaceAllUsesWith(copyOfValue(*address.getParent(), scalar));
    return OFFRAMP_ACCESS_READ | OFFRAMP_ACCESS_RESTRICT;
  }
  const uint8_t written = OFFRAMP_ACCESS_READ | OFFRAMP_ACCESS_WRITE | OFFRAMP_ACCESS_RESTRICT;
  if (region.construct == OFFRAMP_PARALLEL ? !isReduced : !isPlain(uses))
    return written | OFFRAMP_ACCESS_ESCAPES;
  if (region.construct != OFFRAMP_PARALLEL) keepInLocal(address, scalar);
  return written;
}

Function *copyWithScalarsInPlace(Function &entry, const Region &region,
                                 ArrayRef<uint8_t> exposure) {
  if (all_of(exposure, std::logical_not())) return nullptr;
  Function *copy = cloneWithParameters(entry, {});
  for (const auto [argument, flags] : zip(region.arguments, exposure))
    if (argument.kind == OFFRAMP_ARGUMENT_SCALAR && flags == 0)
      chooseScalarHome(*copy->getArg(argument.word), argument, region);
  return copy;
}

/// Whether every store follows a load from the same address.
bool readsFirst(const PointerUses &uses, Function &entry) {
  if (uses.escapes || uses.isMixed || uses.isPassedOn || !uses.reads()) return false;
  const DominatorTree dominators(entry);
  return all_of(uses.accesses, [&](const Access &write) {
    return write.reads || (write.pointer && any_of(uses.accesses, [&](const Access &read) {
                             return read.reads && read.pointer &&
                                    read.pointer->get() == write.pointer->get() &&
                                    read.size == write.size &&
                                    dominators.dominates(read.instruction, write.instruction);
                           }));
  });
}

uint8_t accessThrough(Argument &address, const RegionArgument &argument) {
  const PointerUses uses = traceUses(address);
  return (uses.reads() ? OFFRAMP_ACCESS_READ : 0) | (uses.writes() ? OFFRAMP_ACCESS_WRITE : 0) |
         (uses.escapes ? OFFRAMP_ACCESS_ESCAPES : 0) |
         (readsFirst(uses, *address.getParent()) ? OFFRAMP_ACCESS_READS_FIRST : 0) |
         (argument.isRestrict ? OFFRAMP_ACCESS_RESTRICT : 0);
}

bool storesIndirectly(Function &entry) {
  // A function that is out of sight may load a pointer from what it is given.
  const auto isOutOfSight = [](const Access &access) {
    const auto *call = dyn_cast<CallInst>(access.instruction);
    if (access.pointer || !access.writes || call->onlyAccessesInaccessibleMemOrArgMem())
      return false;
    const Function *callee = call->getCalledFunction();
    return !callee ||
           (callee->isDeclaration() && !callee->getName().starts_with("__offramp_") &&
            any_of(call->args(), [](Value *each) { return each->getType()->isPointerTy(); }));
  };
  return any_of(accessesThroughLoadedPointers(entry), std::mem_fn(&Access::writes)) ||
         any_of(reachableFrom(entry),
                [&](Function *each) { return any_of(accessesOf(*each), isOutOfSight); });
}

/// Clang gives an array with a short initialiser a packed type with no name.
bool hasSeveralMembers(Type *type) {
  const auto *record = dyn_cast<StructType>(type);
  if (!record || record->isOpaque() || (record->isLiteral() && record->isPacked())) return false;
  return record->getNumElements() == 1 ? hasSeveralMembers(record->getElementType(0)) : true;
}

/// Moves a load down to its uses, so that its value takes no registers from the loops between.
void delay(LoadInst &load, function_ref<bool(const Instruction *)> isValidAt) {
  Instruction &value =
      load.hasOneUse() && isa<CastInst, FreezeInst>(load.user_back()) ? *load.user_back() : load;
  const DominatorTree dominators(*value.getFunction());
  Instruction *place = nullptr;
  for (const Use &use : value.uses()) {
    auto *user = cast<Instruction>(use.getUser());
    if (auto *phi = dyn_cast<PHINode>(user)) user = phi->getIncomingBlock(use)->getTerminator();
    place = place ? dominators.findNearestCommonDominator(place, user) : user;
  }
  if (!place || isOnCycle(*place->getParent()) || !isValidAt(place)) return;
  load.moveBefore(place->getIterator());
  if (&value != &load) value.moveAfter(&load);
}

} // namespace

std::optional<unsigned> Arguments::startingAt(unsigned word) const {
  for (const auto [index, argument] : enumerate(all))
    if (argument.word == word && argument.wordCount() != 0) return index;
  return std::nullopt;
}

Arguments analyseArguments(Function &entry, const Region &region,
                           ArrayRef<GlobalVariable *> globals, FunctionAnalysisManager &analyses) {
  Arguments result{region.arguments, {}};
  for (const auto [index, global] : enumerate(globals)) {
    Type *type = global->getValueType();
    RegionArgument &argument = result.all.emplace_back();
    argument.text = userName(global->getName());
    argument.kind = OFFRAMP_ARGUMENT_OBJECT;
    argument.size = type->isSized() ? entry.getDataLayout().getTypeAllocSize(type) : 0;
    argument.word = region.wordCount() + index;
    argument.isScalar = type->isSingleValueType();
    if (hasSeveralMembers(type)) argument.structSize = argument.size;
  }
  for (const RegionArgument &argument : result.all)
    if (argument.kind == OFFRAMP_ARGUMENT_OBJECT)
      entry.addParamAttr(argument.word, Attribute::get(entry.getContext(), objectAttribute));
  const std::vector<uint8_t> exposure = findExposure(entry, result.all, analyses);
  result.inPlace = copyWithScalarsInPlace(entry, region, exposure);

  unsigned unrestricted = 0;
  unsigned variables = 0;
  bool isWritten = false;
  for (const auto [index, argument] : enumerate(result.all)) {
    uint8_t &access = result.access.emplace_back(0);
    if (!isAddress(argument)) continue;
    Argument &address = *entry.getArg(argument.word);
    access = argument.kind == OFFRAMP_ARGUMENT_SCALAR ? chooseScalarHome(address, argument, region)
                                                      : accessThrough(address, argument);
    access |= exposure[index];
    if (index >= region.arguments.size() && globals[index - region.arguments.size()]->isConstant())
      access = OFFRAMP_ACCESS_READ | OFFRAMP_ACCESS_RESTRICT;
    if (access == 0 || (access & OFFRAMP_ACCESS_RESTRICT)) continue;
    ++unrestricted;
    variables += argument.isVariable;
    isWritten |= (access & OFFRAMP_ACCESS_WRITE) != 0;
  }
  result.canBeChecked = !usesLoadedPointers(entry);
  result.storesIndirectly = storesIndirectly(entry);
  result.mayOverlap = isWritten && unrestricted > 1 && variables < unrestricted;
  return result;
}

void assumeAliasing(Function &version, const Region &region, const Arguments &arguments,
                    Aliasing aliasing) {
  for (const auto [argument, access] : zip(arguments.all, arguments.access)) {
    if (!isAddress(argument)) continue;
    if (aliasing != Aliasing::None && !(access & OFFRAMP_ACCESS_RESTRICT)) continue;
    Argument &address = *version.getArg(argument.word);
    if (aliasing == Aliasing::WithScalars && (access & OFFRAMP_ACCESS_EXPOSED)) {
      address.addAttr(Attribute::get(version.getContext(), inPlaceAttribute));
      continue;
    }
    address.addAttr(Attribute::NoAlias);
    if (region.construct == OFFRAMP_KERNELS && argument.kind == OFFRAMP_ARGUMENT_OBJECT &&
        argument.isScalar && (access & OFFRAMP_ACCESS_WRITE) && isPlain(traceUses(address)))
      keepInLocal(address, argument);
  }
}

bool readOldValuesFromParameters(Function &kernel, const Arguments &arguments) {
  bool changed = false;
  const DataLayout &layout = kernel.getDataLayout();
  for (const auto [scalar, flags] : zip(arguments.all, arguments.access)) {
    if (scalar.kind != OFFRAMP_ARGUMENT_SCALAR || (flags & OFFRAMP_ACCESS_ESCAPES)) continue;
    Argument *address = kernel.getArg(scalar.word);
    const auto offsetOf = [&](const Access &a) {
      return (*a.pointer)->getPointerOffsetFrom(address, layout);
    };
    const PointerUses uses = traceUses(*address);
    if (!isPlain(uses)) continue;
    for (const Access &read : uses.accesses) {
      auto *load = dyn_cast<LoadInst>(read.instruction);
      const std::optional<int64_t> offset = offsetOf(read);
      const auto isOldAt = [&](const Instruction *point) {
        return none_of(uses.accesses, [&](const Access &write) {
          const std::optional<int64_t> other = offsetOf(write);
          const bool isApart = other && write.size &&
                               (*other >= *offset + *read.size || *other + *write.size <= *offset);
          return write.writes && !isApart && isPotentiallyReachable(write.instruction, point);
        });
      };
      if (!load || !offset || !isOldAt(load)) continue;
      if (!(flags & OFFRAMP_ACCESS_EXPOSED)) delay(*load, isOldAt);
      changed = true;
      Emitter emit(load->getNextNode());
      const auto users = to_vector(make_pointer_range(load->uses()));
      Value *copy = emit.CreatePtrAdd(copyOfValue(kernel, scalar), emit.getInt64(*offset));
      const Emitter::Variable old(emit, emit.CreateLoad(load->getType(), copy));
      emit.ifThen(emit.CreateIsNotNull(kernel.getArg(scalar.word + 1)), [&] {
        load->moveBefore(emit.GetInsertPoint());
        old.set(load);
      });
      Value *value = old.get();
      for (Use *use : users) use->set(value);
    }
  }
  return changed;
}

} // namespace offramp
