#include "passes/plan/scalars.h"

#include "passes/analysis/carried.h"

using namespace llvm;

namespace offramp {
namespace {

constexpr uint64_t keyOffset = 8;

/// An i1 at the latch that says whether this iteration has assigned the variable.
Value *emitAssigned(PHINode &phi, const Loop &loop) {
  LLVMContext &context = phi.getContext();
  const SetVector<Value *> copies = copiesOf(phi, loop);
  DenseMap<Value *, Value *> flags{{&phi, ConstantInt::getFalse(context)}};
  Value *assigned = ConstantInt::getTrue(context);
  for (Value *copy : drop_begin(copies)) {
    Instruction *flag = cast<Instruction>(copy)->clone();
    flag->dropUnknownNonDebugMetadata();
    if (isa<FPMathOperator>(flag)) flag->copyFastMathFlags(FastMathFlags());
    flag->mutateType(assigned->getType());
    flag->insertBefore(cast<Instruction>(copy)->getIterator());
    flags[copy] = flag;
  }
  const auto flagOf = [&](Value *value) { return flags.lookup_or(value, assigned); };
  for (Value *copy : drop_begin(copies)) {
    auto *flag = cast<Instruction>(flags[copy]);
    for (Use &operand : drop_begin(flag->operands(), isa<SelectInst>(flag) ? 1 : 0))
      operand.set(flagOf(operand));
  }
  return flagOf(phi.getIncomingValueForBlock(loop.getLoopLatch()));
}

class Detacher {
public:
  Detacher(const CountedLoop &counted, Draft &draft)
      : counted(counted), loop(*counted.loop), draft(draft), before(draft.before->getTerminator()),
        top(draft.entry->getTerminator()), latch(loop.getLoopLatch()->getTerminator()),
        after(draft.exit, draft.exit->getFirstInsertionPt()) {
    top.SetInsertPoint(draft.members.front().iteration->getNextNode());
  }

  void induction(const Induction &induction) {
    replaceOutside(*induction.phi, inductionValue(after, induction.start, induction.step,
                                                  draft.members.front().count));
  }

  /// The variable lives in memory, which is a private copy if it is a reduction's.
  AllocaInst *throughMemory(PHINode &phi) {
    Type *type = phi.getType()->isIntegerTy(1) ? before.getInt8Ty() : phi.getType();
    AllocaInst *home = createHome(phi, type);
    latch.CreateStore(latch.CreateZExtOrBitCast(next(phi), type), home);
    const auto load = [&](IRBuilder<> &at) {
      return at.CreateTruncOrBitCast(at.CreateLoad(type, home), phi.getType());
    };
    replaceOutside(phi, load(after));
    replace(phi, load(top));
    return home;
  }

  void reduction(PHINode &phi, const Reduction &reduction) {
    reduce(reduction, throughMemory(phi));
  }

  void lastValue(PHINode &phi) {
    Type *word = before.getInt64Ty();
    AllocaInst *home = createHome(phi, ArrayType::get(word, 2));
    const auto keyIn = [&](IRBuilder<> &at) {
      return at.CreatePtrAdd(home, at.getInt64(keyOffset));
    };
    before.CreateStore(before.getInt64(0), keyIn(before));

    Value *assigned = emitAssigned(phi, loop);
    Value *key = latch.getInt64(0);
    for (const Draft::Member &member : draft.members) {
      Value *count = latch.CreateBinaryIntrinsic(Intrinsic::umax, member.count, latch.getInt64(1));
      key = latch.CreateAdd(latch.CreateMul(key, count), member.iteration);
    }
    key = latch.CreateAdd(key, latch.getInt64(1));
    Value *oldKey = latch.CreateLoad(word, keyIn(latch));
    Value *wins = latch.CreateAnd(assigned, latch.CreateICmpUGT(key, oldKey));
    latch.CreateStore(latch.CreateSelect(wins, key, oldKey), keyIn(latch));
    latch.CreateStore(latch.CreateSelect(wins, latch.CreateFreeze(next(phi)),
                                         latch.CreateLoad(phi.getType(), home)),
                      home);

    const auto bits = PowerOf2Ceil(phi.getDataLayout().getTypeStoreSizeInBits(phi.getType()));
    const Leaf value{0, Leaf::Unsigned, static_cast<unsigned>(bits)};
    reduce(
        {sourceName(phi), Operator::Last, 2 * keyOffset, {value, {keyOffset, Leaf::Unsigned, 64}}},
        home);
    replaceOutside(phi, after.CreateLoad(phi.getType(), home));
    draft.visitsEmptyLoops = true;
  }

  /// No iteration depends on what an earlier one left in the variable.
  void forget(PHINode &phi) { replace(phi, start(phi)); }

private:
  Value *start(PHINode &phi) const { return phi.getIncomingValueForBlock(draft.before); }
  Value *next(PHINode &phi) const { return phi.getIncomingValueForBlock(loop.getLoopLatch()); }

  AllocaInst *createHome(PHINode &phi, Type *type) {
    auto *home = new AllocaInst(type, 0, sourceName(phi) + ".",
                                phi.getFunction()->getEntryBlock().getFirstInsertionPt());
    before.CreateLifetimeStart(home);
    Value *value = before.CreateFreeze(start(phi));
    before.CreateStore(type->isIntegerTy() ? before.CreateZExt(value, type) : value, home);
    return home;
  }

  void reduce(const Reduction &reduction, AllocaInst *home) {
    draft.reductions.push_back({{reduction, home, home, before.getInt64(1)}});
  }

  void replaceOutside(PHINode &phi, Value *value) {
    phi.replaceUsesWithIf(value, [&](const Use &use) { return !counted.holds(use.getUser()); });
  }

  // The phi stays, without users, since the analyses may still name it.
  static void replace(PHINode &phi, Value *value) {
    phi.replaceAllUsesWith(value);
    for (Use &operand : phi.operands()) operand.set(PoisonValue::get(phi.getType()));
  }

  const CountedLoop &counted;
  const Loop &loop;
  Draft &draft;
  IRBuilder<> before;
  IRBuilder<> top;
  IRBuilder<> latch;
  IRBuilder<> after;
};

} // namespace

void detachScalars(Loop &loop, Draft &draft, Loops &loops) {
  for (LoopReduction &each : draft.reductions) {
    if (asCallTo(each.handle, marker::reduction)) continue;
    // The address may also be the base of other elements, so its accesses get one of their own.
    IRBuilder<> builder(draft.before->getTerminator());
    each.handle = builder.Insert(
        GetElementPtrInst::Create(builder.getInt8Ty(), each.first, builder.getInt64(0)));
    for (const Access &access : loops.accesses(loop))
      if (access.pointer && access.pointer->get() == each.first) access.pointer->set(each.handle);
  }
  const CountedLoop &counted = *loops.counted(loop);
  Detacher detacher(counted, draft);
  for (const Carried &carried : classifyCarried(counted)) {
    PHINode &phi = *carried.phi;
    switch (carried.kind) {
    case Carried::Induction:
      if (carried.isLiveOut) detacher.induction(*counted.induction(&phi));
      break;
    case Carried::Reduction:
      // A part of the total may overflow where the whole does not.
      for (const Update &update : carried.updates)
        if (update.operation->getType()->isIntegerTy())
          update.operation->dropPoisonGeneratingFlags();
      if (carried.isLiveOut)
        detacher.reduction(phi, carried.reduction);
      else
        detacher.forget(phi);
      break;
    case Carried::Recurrence: detacher.throughMemory(phi); break;
    case Carried::Temporary:
      // A gang that runs its iterations in turn may keep a value for the next one.
      if (draft.distribution.split == Split::None) {
        detacher.throughMemory(phi);
        break;
      }
      [[fallthrough]];
    case Carried::LastValue:
      if (carried.isLiveOut) detacher.lastValue(phi);
      detacher.forget(phi);
    }
  }
  loops.forgetAccesses();
  loops.forgetCounts();
}

} // namespace offramp
