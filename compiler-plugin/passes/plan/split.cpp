#include "passes/plan/split.h"

#include "contract/markers.h"
#include "passes/analysis/pointer_uses.h"
#include "passes/ir/functions.h"
#include "passes/ir/slice.h"
#include "passes/plan/residence.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/TypeBasedAliasAnalysis.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace offramp {
namespace {

/// Instructions of one block, in order, that run in one kernel.
using Group = SmallVector<Instruction *, 0>;

/// An address inside a local, which any piece can form for itself.
bool isLocalAddress(const Value *value) {
  const auto *element = dyn_cast<GetElementPtrInst>(value);
  return isa<AllocaInst>(value) || (element && element->hasAllConstantIndices() &&
                                    isLocalAddress(element->getPointerOperand()));
}

CallInst *callPiece(Function &piece, Function &region, ArrayRef<Value *> extra, IRBuilder<> &at) {
  auto operands = to_vector_of<Value *>(make_pointer_range(region.args()));
  operands.push_back(PoisonValue::get(at.getPtrTy()));
  append_range(operands, extra);
  return at.CreateCall(&piece, operands);
}

/// All the gangs store the same value, which ThreadSanitizer must not take for a race.
StoreInst *storeFromEveryGang(Value *value, AllocaInst *slot, Instruction *before) {
  StoreInst *store = IRBuilder<>(before).CreateStore(value, slot);
  store->setNoSanitizeMetadata();
  return store;
}

constexpr StringLiteral sizedAtLaunch = "offramp.sized_at_launch";
constexpr uint64_t arrayAlignment = 256;

/// Puts a local that is larger than any array in place of each whose size is known only at launch.
/// Returns false if the size of one is not even known then.
bool reserveArrays(Function &region) {
  IRBuilder<> builder(&*region.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  SmallVector<Value *> operands{builder.getInt64(0)};
  SmallVector<Instruction *> replaced;
  for (Instruction &instruction : instructions(region)) {
    auto *call = dyn_cast<IntrinsicInst>(&instruction);
    if (call && call->getIntrinsicID() == Intrinsic::stackrestore) replaced.push_back(call);
    auto *local = dyn_cast<AllocaInst>(&instruction);
    if (local && !local->isStaticAlloca()) replaced.push_back(local);
  }
  for (Instruction *instruction : replaced) {
    auto *local = dyn_cast<AllocaInst>(instruction);
    if (!local) continue;
    if (!isKnownAtLaunch(local->getArraySize())) return false;
    Value *count = recompute(local->getArraySize(), builder,
                             [](Value *leaf) { return isa<Argument>(leaf) ? leaf : nullptr; });
    count = builder.CreateBinaryIntrinsic(
        Intrinsic::smax, builder.CreateSExt(count, builder.getInt64Ty()), builder.getInt64(0));
    Value *bytes = builder.CreateMul(
        count,
        builder.getInt64(region.getDataLayout().getTypeAllocSize(local->getAllocatedType())));
    AllocaInst *standIn =
        createSlot(region, ArrayType::get(builder.getInt8Ty(), uint64_t{1} << 48));
    standIn->setMetadata(sizedAtLaunch,
                         MDNode::get(region.getContext(),
                                     ConstantAsMetadata::get(builder.getInt64(operands.size()))));
    operands.push_back(operands.front());
    operands.front() =
        builder.CreateAnd(builder.CreateAdd(builder.CreateAdd(operands.front(), bytes),
                                            builder.getInt64(arrayAlignment - 1)),
                          -arrayAlignment);
    local->replaceAllUsesWith(standIn);
  }
  if (operands.size() == 1) return true;
  builder.CreateCall(
      region.getParent()->getOrInsertFunction(
          reserveMarker, FunctionType::get(builder.getVoidTy(), builder.getInt64Ty(), true)),
      operands);
  for (Instruction *instruction : replaced) instruction->eraseFromParent();
  return true;
}

class Splitter {
public:
  Splitter(Function &region, NestTable &nests, Optimiser &optimiser)
      : region(region), nests(nests), residence(chooseResidence(region, nests, optimiser)),
        aliases(optimiser.freshAnalyses().getResult<AAManager>(region)) {}

  Pieces run() {
    for (BasicBlock &block : region) formGroups(block);
    passValuesThroughSlots();
    placeLocals();
    // A later kernel that loads such an address does not know which parameter it came from.
    for (Argument &parameter : region.args())
      if (parameter.hasNoAliasAttr() && traceUses(parameter).escapes)
        parameter.removeAttr(Attribute::NoAlias);
    for (const Group &group : groups) outline(group);
    for (const auto &[slot, fetch] : residence.fetches)
      fetch->setArgOperand(0, ConstantInt::get(fetch->getType(), carried.lookup(slot)));
    for (BasicBlock &block : region)
      for (Instruction &instruction : make_early_inc_range(block))
        if (isLocalAddress(&instruction)) leftovers.push_back(&instruction);
    for (Instruction *address : leftovers) address->dropAllReferences();
    for (Instruction *address : leftovers) address->eraseFromParent();
    return std::move(pieces);
  }

private:
  bool mayWrite(CallInst &nest, const Access &read) {
    const auto *parameter = dyn_cast_or_null<Argument>(read.base);
    if (isa_and_nonnull<AllocaInst>(read.base) || (parameter && parameter->hasNoAliasAttr())) {
      // Only pointers that are made from this one can reach the object.
      const PointerUses uses = traceUses(*read.base);
      const auto inside = reachableFrom(*nest.getCalledFunction());
      if (!uses.escapes)
        return any_of(uses.accesses, [&](const Access &access) {
          return access.writes && is_contained(inside, access.instruction->getFunction());
        });
    }

    SimpleAAQueryInfo query(aliases);
    for (Function *body : nests.tree(*nest.getCalledFunction()))
      for (const Access &write : accessesOf(*body))
        if (write.writes && !nests.calledBy(write.instruction) &&
            !isa_and_nonnull<AllocaInst>(write.base) &&
            (!write.pointer ||
             TypeBasedAAResult(false).alias(anywhereIn(read), anywhereIn(write), query, nullptr) !=
                 AliasResult::NoAlias))
          return true;
    return false;
  }

  /// Whether every gang of `nest` can run `instruction` for itself first.
  bool canPrecede(Instruction &instruction, CallInst &nest) {
    return all_of(accessesOf(instruction), [&](const Access &access) {
      if (!access.pointer || access.isAtomic() || instruction.isVolatile()) return false;
      if (const CallInst *owner = residence.originals.lookup(access.base)) return owner == &nest;
      return !access.writes && !mayWrite(nest, access);
    });
  }

  /// How much of the code after a reduction its last gang should run. A loop is faster in a kernel
  /// of one thread, as a gang meets at barriers around each effect.
  size_t fitsLastGang(ArrayRef<Instruction *> serial) const {
    const auto isLoop = [](Instruction *each) {
      auto *call = dyn_cast<CallInst>(each);
      return call && call->hasFnAttr(Attribute::AlwaysInline) && call->getCalledFunction() &&
             any_of(*call->getCalledFunction(), isOnCycle);
    };
    const auto namesOriginal = [&](Instruction *each) {
      return any_of(each->operand_values(), [&](Value *operand) {
        return operand->getType()->isPointerTy() && residence.originals.contains(baseOf(operand));
      });
    };
    const auto *loop = find_if(serial, isLoop);
    return any_of(make_range(loop, serial.end()), namesOriginal) ? serial.size()
                                                                 : loop - serial.begin();
  }

  void formGroups(BasicBlock &block) {
    Group run;
    bool lastGangGoesOn = false;
    const auto addSerial = [&](ArrayRef<Instruction *> serial) {
      if (lastGangGoesOn) {
        const size_t taken = fitsLastGang(serial);
        append_range(groups.back(), serial.take_front(taken));
        serial = serial.drop_front(taken);
      }
      if (!serial.empty()) groups.emplace_back(serial);
    };
    for (Instruction &instruction : block) {
      if (!residence.onDevice.contains(&instruction) || isLocalAddress(&instruction)) continue;
      const Nest *nest = nests.calledBy(&instruction);
      if (!nest) {
        run.push_back(&instruction);
        continue;
      }
      size_t cut = run.size();
      while (cut > 0 && canPrecede(*run[cut - 1], cast<CallInst>(instruction))) --cut;
      addSerial(ArrayRef(run).take_front(cut));
      groups.emplace_back(drop_begin(run, cut)).push_back(&instruction);
      lastGangGoesOn = nest->joinsGangs;
      run.clear();
    }
    addSerial(run);
  }

  /// Works a size out again from members that the region never writes. The host can estimate that,
  /// and could not tell what passes through the carry. The new instructions go to `added`.
  bool loadAgain(Use &operand, Group &added) {
    bool isConditional = false;
    const auto isLeaf = [&](Value *leaf) {
      isConditional |= isa<PHINode>(leaf);
      auto *load = dyn_cast<LoadInst>(leaf);
      auto *object =
          load && load->isSimple() && load->getType()->isIntegerTy()
              ? dyn_cast<Argument>(load->getPointerOperand()->stripInBoundsConstantOffsets())
              : nullptr;
      if (!object || !object->hasNoAliasAttr()) return isa<Argument>(leaf);
      const PointerUses uses = traceUses(*object);
      return !uses.escapes && !uses.writes();
    };
    if (!operand->getType()->isIntegerTy() || !isFunctionOf(operand, isLeaf) || isConditional)
      return false;
    auto *user = cast<Instruction>(operand.getUser());
    Instruction *before = user->getPrevNode();
    IRBuilder<> builder(user);
    const std::function<Value *(Value *)> leaf = [&](Value *each) -> Value * {
      auto *load = dyn_cast<LoadInst>(each);
      if (!load) return dyn_cast<Argument>(each);
      Instruction *copy = load->clone();
      copy->setOperand(0, recompute(load->getPointerOperand(), builder, leaf));
      return builder.Insert(copy);
    };
    operand.set(recompute(operand, builder, leaf));
    for (Instruction *each = before ? before->getNextNode() : &user->getParent()->front();
         each != user; each = each->getNextNode())
      added.push_back(each);
    return true;
  }

  void passValuesThroughSlots() {
    DenseMap<Value *, size_t> home;
    for (const auto [index, group] : enumerate(groups))
      for (Instruction *instruction : group) home[instruction] = index;
    DenseMap<Value *, AllocaInst *> slots;
    std::vector<Group> loads(groups.size());
    std::vector<Group> stores(groups.size());
    for (const auto [index, group] : enumerate(groups))
      for (Instruction *user : group)
        for (Use &operand : user->operands()) {
          const size_t source = home.lookup_or(operand, index);
          if (source == index || loadAgain(operand, loads[index])) continue;
          AllocaInst *&slot = slots[operand];
          if (!slot) {
            slot = createSlot(region, operand->getType());
            stores[source].push_back(storeFromEveryGang(operand, slot, user));
          }
          loads[index].push_back(IRBuilder<>(user).CreateLoad(operand->getType(), slot));
          operand.set(loads[index].back());
        }
    for (const auto [group, first, last] : zip(groups, loads, stores)) {
      positions.push_back(group.back());
      group.insert(group.begin(), first.begin(), first.end());
      append_range(group, last);
    }
  }

  /// A local stays one if a single run of a single kernel uses it. The others go into the carry.
  void placeLocals() {
    MapVector<AllocaInst *, SmallPtrSet<const Group *, 2>> users;
    for (const Group &group : groups)
      for (Instruction *instruction : group)
        for (Value *operand : instruction->operands())
          if (isLocalAddress(operand)) users[cast<AllocaInst>(baseOf(operand))].insert(&group);
    for (const auto &[local, sharers] : users) {
      const Group *only = sharers.size() == 1 ? *sharers.begin() : nullptr;
      const bool isFetched = is_contained(make_first_range(residence.fetches), local);
      if (only && !isFetched && !traceUses(*local).escapes &&
          !isOnCycle(*positions[only - groups.data()]->getParent()))
        continue;
      if (residence.originals.contains(local) || local->hasMetadata(sizedAtLaunch)) continue;
      carried[local] = alignTo(pieces.carryBytes, std::max(local->getAlign(), Align(8)));
      pieces.carryBytes =
          carried[local] + local->getAllocationSize(region.getDataLayout()).value().getFixedValue();
    }
    pieces.carryBytes = alignTo(pieces.carryBytes, 8);
    for (CallInst *call : callsTo(region, reserveMarker)) {
      reserve = call;
      pieces.carryBytes = alignTo(pieces.carryBytes, arrayAlignment);
      IRBuilder<> builder(call);
      for (Use &offset : call->args())
        offset.set(builder.CreateAdd(offset, builder.getInt64(pieces.carryBytes)));
    }
  }

  /// The host's phis and fetched values, which the group needs and cannot work out again.
  SetVector<Value *> extraValuesOf(const Group &group) const {
    SetVector<Value *> needed;
    SetVector<Value *> extra;
    for (Instruction *instruction : group) needed.insert_range(instruction->operand_values());
    for (size_t next = 0; next < needed.size(); ++next) {
      auto *instruction = dyn_cast<Instruction>(needed[next]);
      if (!instruction || residence.onDevice.contains(instruction) ||
          is_contained(group, instruction))
        continue;
      if (isPortableArithmetic(*instruction))
        needed.insert_range(instruction->operand_values());
      else if (!isLocalAddress(instruction))
        extra.insert(instruction);
    }
    return extra;
  }

  void outline(const Group &group) {
    const SetVector<Value *> extra = extraValuesOf(group);
    SmallVector<Type *> types(region.getFunctionType()->params());
    types.push_back(PointerType::getUnqual(region.getContext()));
    for (Value *value : extra) types.push_back(value->getType());
    Function &piece = *createFunction(*region.getParent(), types, "piece");
    piece.setAttributes(region.getAttributes());
    for (Value *value : extra) {
      SmallVector<const Value *> objects;
      if (value->getType()->isPointerTy()) getUnderlyingObjects(value, objects, nullptr, 0);
      for (const Value *object : objects)
        if (const auto *parameter = dyn_cast<Argument>(object))
          piece.removeParamAttr(parameter->getArgNo(), Attribute::NoAlias);
    }
    IRBuilder<> atCall(positions[&group - groups.data()]);
    pieces.calls.push_back(callPiece(piece, region, extra.getArrayRef(), atCall));

    IRBuilder<> builder(&piece.getEntryBlock());
    builder.SetInsertPoint(builder.CreateRetVoid());
    DenseMap<Value *, Value *> inside;
    for (const auto [operand, parameter] : zip(pieces.calls.back()->args(), piece.args())) {
      if (!isa<PoisonValue>(operand)) inside[operand] = &parameter;
      parameter.setName(operand->getName());
    }
    const auto leaf = [&](Value *value) -> Value * {
      if (isa<Constant>(value)) return value;
      auto *local = dyn_cast<AllocaInst>(value);
      if (const MDNode *which =
              local && !inside.contains(local) ? local->getMetadata(sizedAtLaunch) : nullptr) {
        Value *offset = reserve->getArgOperand(
            mdconst::extract<ConstantInt>(which->getOperand(0))->getZExtValue());
        offset = recompute(offset, builder, [&](Value *each) {
          return isa<Argument>(each) ? inside.lookup(each) : nullptr;
        });
        inside[local] = builder.CreatePtrAdd(piece.getArg(region.arg_size()), offset);
      }
      if (local && !inside.contains(local))
        inside[local] = carried.contains(local)
                            ? builder.CreatePtrAdd(piece.getArg(region.arg_size()),
                                                   builder.getInt64(carried[local]))
                            : builder.Insert(local->clone(), local->getName());
      return inside.lookup(value);
    };
    for (Instruction *instruction : group) {
      for (Use &operand : instruction->operands())
        if (isa<Instruction, Argument>(operand)) operand.set(recompute(operand, builder, leaf));
      instruction->moveBefore(builder.GetInsertPoint());
      inside[instruction] = instruction;
    }
    for (Instruction *instruction : group)
      if (auto *call = dyn_cast<CallInst>(instruction);
          call && call->hasFnAttr(Attribute::AlwaysInline) && !nests.calledBy(call)) {
        InlineFunctionInfo inlined;
        InlineFunction(*call, inlined);
      }
  }

  Function &region;
  NestTable &nests;
  Residence residence;
  AAResults &aliases;
  std::vector<Group> groups;
  /// Where each group's kernel is launched.
  SmallVector<Instruction *> positions;
  SmallVector<Instruction *> leftovers;
  DenseMap<AllocaInst *, uint64_t> carried;
  CallInst *reserve = nullptr;
  Pieces pieces;
};

} // namespace

Pieces keepWhole(Function &region) {
  Function *piece = cloneWithParameters(region, PointerType::getUnqual(region.getContext()));
  region.dropAllReferences();
  IRBuilder<> builder(BasicBlock::Create(region.getContext(), "", &region));
  CallInst *call = callPiece(*piece, region, {}, builder);
  builder.CreateRetVoid();
  return {{call}, 0};
}

std::optional<Pieces> splitAtNests(Function &region, NestTable &nests, Optimiser &optimiser,
                                   const Place &place) {
  if (nests.callsIn(region).empty()) return keepWhole(region);
  if (!reserveArrays(region)) {
    error(region, place,
          "the loops of this region share an array whose size is not known when the region starts; "
          "compute the size into a scalar variable before the region");
    return std::nullopt;
  }
  return Splitter(region, nests, optimiser).run();
}

} // namespace offramp
