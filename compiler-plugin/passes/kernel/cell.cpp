#include "passes/kernel/cell.h"

using namespace llvm;

namespace offramp {
namespace {

Type *typeOf(const Leaf &leaf, LLVMContext &context) {
  if (leaf.kind != Leaf::Real && leaf.kind != Leaf::Complex)
    return Type::getIntNTy(context, leaf.bits);
  if (leaf.bits == 32) return Type::getFloatTy(context);
  return leaf.bits == 64 ? Type::getDoubleTy(context) : Type::getX86_FP80Ty(context);
}

/// Arithmetic on truth values gives truth values.
Operator onBooleans(Operator op) {
  switch (op) {
  case Operator::Add:
  case Operator::Max:
  case Operator::BitOr: return Operator::Or;
  case Operator::Multiply:
  case Operator::Min:
  case Operator::BitAnd: return Operator::And;
  default: return op;
  }
}

Value *isTrue(Emitter &emit, Value *value) {
  Value *zero = Constant::getNullValue(value->getType());
  return value->getType()->isIntegerTy() ? emit.CreateICmpNE(value, zero)
                                         : emit.CreateFCmpUNE(value, zero);
}

} // namespace

SmallVector<Cell, 0> Cell::of(const Reduction &reduction, LLVMContext &context) {
  SmallVector<Cell, 0> cells;
  for (const Leaf &leaf : reduction.leaves) {
    Type *type = typeOf(leaf, context);
    const auto addPart = [&](uint64_t offset, bool joinsLast) {
      if (!joinsLast) cells.emplace_back();
      Cell &cell = cells.back();
      cell.op = leaf.kind == Leaf::Bool ? onBooleans(reduction.op) : reduction.op;
      cell.isSigned = leaf.kind == Leaf::Signed;
      cell.slots.push_back({offset, type});
    };
    addPart(leaf.offset, reduction.op == Operator::Last && !cells.empty());
    if (leaf.kind == Leaf::Complex)
      addPart(leaf.offset + leaf.bits / 8, reduction.op == Operator::Multiply);
  }
  return cells;
}

Cell Cell::atStart() const {
  Cell moved = *this;
  for (Slot &slot : moved.slots) slot.offset -= offset();
  return moved;
}

SmallVector<CellGroup, 0> CellGroup::of(const Reduction &reduction, LLVMContext &context) {
  const auto cells = Cell::of(reduction, context);
  if (reduction.leaves.size() <= mostLeavesInRegisters)
    return map_to_vector<0>(cells, [](const Cell &cell) { return CellGroup{cell, {0}}; });
  SmallVector<CellGroup, 0> groups;
  for (const Cell &cell : cells) {
    const Cell shape = cell.atStart();
    auto *group = find_if(groups, [&](const CellGroup &each) { return each.cell == shape; });
    if (group == groups.end()) group = &groups.emplace_back(CellGroup{shape, {}});
    group->offsets.push_back(cell.offset());
  }
  return groups;
}

Value *CellGroup::offsetOf(Emitter &emit, Value *member) const {
  const uint32_t step = offsets.size() > 1 ? offsets[1] - offsets[0] : 0;
  if (all_of(enumerate(offsets),
             [&](auto each) { return each.value() == offsets[0] + each.index() * step; }))
    return emit.CreateAdd(emit.getInt64(offsets[0]), emit.CreateMul(member, emit.getInt64(step)));
  Constant *values = ConstantDataArray::get(emit.getContext(), ArrayRef(offsets));
  if (!table)
    table = new GlobalVariable(emit.module(), values->getType(), true, GlobalValue::PrivateLinkage,
                               values, "offsets");
  return emit.word(
      emit.CreateLoad(emit.getInt32Ty(), emit.CreateGEP(emit.getInt32Ty(), table, member)));
}

Cell::Parts Cell::identity() const {
  Parts parts;
  for (const Slot &slot : slots) parts.push_back(Constant::getNullValue(slot.type));
  Type *type = slots.front().type;
  const bool isReal = type->isFloatingPointTy();
  const unsigned bits = type->getScalarSizeInBits();
  Value *&first = parts.front();
  switch (op) {
  case Operator::Add: first = isReal ? ConstantFP::getNegativeZero(type) : first; break;
  case Operator::Multiply:
  case Operator::And: first = isReal ? ConstantFP::get(type, 1) : ConstantInt::get(type, 1); break;
  case Operator::Max:
    if (isReal)
      first = ConstantFP::getInfinity(type, true);
    else if (isSigned)
      first = ConstantInt::get(type, APInt::getSignedMinValue(bits));
    break;
  case Operator::Min:
    first = isReal ? ConstantFP::getInfinity(type)
                   : ConstantInt::get(type, isSigned ? APInt::getSignedMaxValue(bits)
                                                     : APInt::getMaxValue(bits));
    break;
  case Operator::BitAnd: first = Constant::getAllOnesValue(type); break;
  default: break;
  }
  return parts;
}

Value *Cell::differsFromIdentity(Emitter &emit, const Parts &parts) const {
  Value *differs = emit.getFalse();
  for (const auto [part, neutral] : zip(parts, identity())) {
    Type *bits = emit.getIntNTy(part->getType()->getScalarSizeInBits());
    differs = emit.CreateOr(
        emit.CreateICmpNE(emit.CreateBitCast(part, bits), emit.CreateBitCast(neutral, bits)),
        differs);
  }
  return differs;
}

Value *Cell::combineScalars(Emitter &emit, Value *a, Value *b) const {
  Type *type = a->getType();
  const bool isReal = type->isFloatingPointTy();
  const auto extremum = [&](Intrinsic::ID real, Intrinsic::ID withSign, Intrinsic::ID without) {
    const Intrinsic::ID integer = isSigned ? withSign : without;
    return emit.CreateBinaryIntrinsic(isReal ? real : integer, a, b);
  };
  switch (op) {
  case Operator::Add: return isReal ? emit.CreateFAdd(a, b) : emit.CreateAdd(a, b);
  case Operator::Multiply: return isReal ? emit.CreateFMul(a, b) : emit.CreateMul(a, b);
  case Operator::Max: return extremum(Intrinsic::maxnum, Intrinsic::smax, Intrinsic::umax);
  case Operator::Min: return extremum(Intrinsic::minnum, Intrinsic::smin, Intrinsic::umin);
  case Operator::BitAnd: return emit.CreateAnd(a, b);
  case Operator::BitOr: return emit.CreateOr(a, b);
  case Operator::BitXor: return emit.CreateXor(a, b);
  default: break;
  }
  Value *left = isTrue(emit, a);
  Value *right = isTrue(emit, b);
  Value *truth = op == Operator::And ? emit.CreateAnd(left, right) : emit.CreateOr(left, right);
  return isReal ? emit.CreateUIToFP(truth, type) : emit.CreateZExt(truth, type);
}

Cell::Parts Cell::combine(Emitter &emit, const Parts &a, const Parts &b) const {
  if (slots.size() == 1) return {combineScalars(emit, a[0], b[0])};
  if (op == Operator::Last) {
    Value *isLater = emit.CreateICmpUGT(b[1], a[1]);
    return {emit.CreateSelect(isLater, b[0], a[0]), emit.CreateSelect(isLater, b[1], a[1])};
  }
  const std::array<Value *, 4> products = {emit.CreateFMul(a[0], b[0]), emit.CreateFMul(a[1], b[1]),
                                           emit.CreateFMul(a[0], b[1]),
                                           emit.CreateFMul(a[1], b[0])};
  return {emit.CreateFSub(products[0], products[1]), emit.CreateFAdd(products[2], products[3])};
}

Cell::Parts Cell::load(Emitter &emit, Value *element) const {
  Parts parts;
  for (const Slot &slot : slots)
    parts.push_back(
        emit.CreateLoad(slot.type, emit.CreatePtrAdd(element, emit.getInt64(slot.offset))));
  return parts;
}

Cell::Parts Cell::loadFromOtherGang(Emitter &emit, Value *element) const {
  Parts parts = load(emit, element);
  for (Value *part : parts) cast<LoadInst>(part)->setAtomic(AtomicOrdering::Monotonic);
  return parts;
}

void Cell::store(Emitter &emit, Value *element, const Parts &parts) const {
  for (const auto [slot, part] : zip(slots, parts))
    emit.CreateStore(part, emit.CreatePtrAdd(element, emit.getInt64(slot.offset)));
}

void Cell::accumulateAtomically(Emitter &emit, Value *element, const Parts &parts) const {
  Type *type = slots.front().type;
  Type *bits = emit.getIntNTy(type->getScalarSizeInBits());
  Value *address = emit.CreatePtrAdd(element, emit.getInt64(slots.front().offset));
  if (op == Operator::Add && slots.size() == 1 &&
      (type->isFloatTy() || type->isDoubleTy() || type->isIntegerTy(32) || type->isIntegerTy(64))) {
    emit.CreateAtomicRMW(type->isIntegerTy() ? AtomicRMWInst::Add : AtomicRMWInst::FAdd, address,
                         parts.front(), std::nullopt, AtomicOrdering::Monotonic);
    return;
  }
  const Emitter::Variable expected(emit,
                                   emit.CreateBitCast(loadFromOtherGang(emit, element)[0], bits));
  emit.whileLoop(
      [&] {
        Value *old = expected.get();
        Value *sum = combineScalars(emit, emit.CreateBitCast(old, type), parts.front());
        Value *outcome =
            emit.CreateAtomicCmpXchg(address, old, emit.CreateBitCast(sum, bits), std::nullopt,
                                     AtomicOrdering::Monotonic, AtomicOrdering::Monotonic);
        expected.set(emit.CreateExtractValue(outcome, 0));
        return emit.CreateNot(emit.CreateExtractValue(outcome, 1));
      },
      [] {});
}

} // namespace offramp
