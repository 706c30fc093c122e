#include "passes/kernel/gang_captures.h"

#include "passes/ir/functions.h"
#include "passes/ir/slice.h"
#include "passes/kernel/atomic_combining.h"
#include "passes/schedule/prefix.h"
#include "passes/schedule/tuning.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace offramp {
namespace {

constexpr unsigned placesPerThread = 4;

/// Shared memory has no fast additions of 64 bits, and a tile's small amounts need none.
Type *tallyTypeOf(const AtomicRMWInst &update) {
  const auto *amount = dyn_cast<ConstantInt>(update.getValOperand());
  return amount && amount->getValue().isSignedIntN(16) ? Type::getInt32Ty(update.getContext())
                                                       : update.getType();
}

/// A counter's key is its distance in bytes from `origin`, plus 1. A place with key 0 is free.
class Capture {
public:
  /// `point` is the counter's copy in a prefix of the body, which takes two more pointers and an
  /// i1.
  Capture(const Counter &counter, AtomicRMWInst &point, Emitter &emit, unsigned gang)
      : update(*counter.update), point(point), isFixed(counter.isFixed), gang(gang),
        places(isFixed ? 1 : placesPerThread * gang), type(update.getType()),
        tally(tallyTypeOf(update)), word(emit.getInt32Ty()),
        operands(make_pointer_range(update.getFunction()->args())),
        origin(isFixed ? recomputeFrom(update.getPointerOperand(), emit, operands)
                       : baseOf(update.getPointerOperand())),
        keys(emit.shared(word, places)), sums(emit.shared(tally, places)),
        firsts(emit.shared(type, places)), before(emit.local(tally)), place(emit.local(word)) {
    emit.CreateStore(Constant::getNullValue(tally), before);
    emit.CreateStore(emit.getInt32(isFixed ? 0 : places), place);
  }

  void clear(Emitter &emit, Value *thread) const {
    forPlaces(emit, thread, [&](Value *own) {
      emit.CreateStore(emit.getInt32(0), emit.CreateGEP(word, keys, own));
      emit.CreateStore(Constant::getNullValue(tally), emit.CreateGEP(tally, sums, own));
    });
  }

  /// Returns the call of the prefix.
  CallInst *count(Emitter &emit, Value *exists, const Threads &threads) {
    Function &prefix = *point.getFunction();
    Emitter inside(&point);
    Value *amount = inside.CreateTrunc(addendOf(inside, point), tally);
    if (isFixed) {
      addAt(inside, inside.getInt32(0), amount);
      inside.CreateStore(inside.getInt32(1), keys);
    } else if (isa<Constant>(amount)) {
      inside.ifThen(prefix.getArg(operands.size() + 2), [&] {
        inside.ifThen(
            Threads::hasWarps(inside), [&] { claimByRuns(inside, amount, threads); },
            [&] { claim(inside, amount); });
      });
    } else {
      claim(inside, amount);
    }
    point.eraseFromParent();
    for (Argument &parameter : prefix.args()) parameter.removeAttr(Attribute::NoAlias);
    SmallVector<Value *> all = operands;
    all.append({before, place, exists});
    return emit.CreateCall(&prefix, all);
  }

  void take(Emitter &emit, Value *thread) const {
    forPlaces(emit, thread, [&](Value *own) {
      Value *key = emit.CreateLoad(word, emit.CreateGEP(word, keys, own));
      emit.ifThen(emit.CreateIsNotNull(key), [&] {
        Value *sum = emit.CreateLoad(tally, emit.CreateGEP(tally, sums, own));
        Value *address =
            isFixed ? origin
                    : emit.CreatePtrAdd(origin, emit.word(emit.CreateSub(key, emit.getInt32(1))));
        AtomicRMWInst *all =
            emit.CreateAtomicRMW(AtomicRMWInst::Add, address, emit.CreateSExt(sum, type),
                                 update.getAlign(), update.getOrdering(), update.getSyncScopeID());
        all->setMetadata(onceMetadata, MDNode::get(emit.getContext(), {}));
        emit.CreateStore(all, emit.CreateGEP(type, firsts, own));
      });
    });
  }

  void replace() {
    Emitter emit(update.getNextNode());
    Value *own = isFixed ? static_cast<Value *>(emit.getInt32(0)) : emit.CreateLoad(word, place);
    Value *first = emit.CreateLoad(
        type, emit.CreateGEP(type, firsts, emit.CreateAnd(own, emit.getInt32(places - 1))));
    Value *result = emit.CreateAdd(first, emit.CreateSExt(emit.CreateLoad(tally, before), type));
    if (isFixed) {
      update.replaceAllUsesWith(result);
      update.eraseFromParent();
      return;
    }
    Value *isLeftOut = emit.CreateICmpEQ(own, emit.getInt32(places));
    auto *chosen = emit.Insert(SelectInst::Create(isLeftOut, &update, result));
    update.replaceUsesWithIf(chosen, [&](const Use &use) { return use.getUser() != chosen; });
    guardInstructions(&update, isLeftOut, *chosen);
  }

private:
  SyncScope::ID scope() const { return word->getContext().getOrInsertSyncScopeID("block"); }

  /// The places are dealt out to the threads, from the one for which `thread` is 0.
  void forPlaces(Emitter &emit, Value *thread, function_ref<void(Value *)> visit) const {
    if (isFixed) return emit.ifThen(emit.CreateIsNull(thread), [&] { visit(emit.getInt32(0)); });
    for (unsigned first = 0; first < places; first += gang)
      visit(emit.CreateAdd(thread, emit.getInt32(first)));
  }

  // These write the prefix, whose last parameters stand for `before` and `place`.
  Value *beforeInPrefix() const { return point.getFunction()->getArg(operands.size()); }
  Value *placeInPrefix() const { return point.getFunction()->getArg(operands.size() + 1); }

  void addAt(Emitter &emit, Value *own, Value *amount) const {
    emit.CreateStore(emit.CreateAtomicRMW(AtomicRMWInst::Add, emit.CreateGEP(tally, sums, own),
                                          amount, std::nullopt, AtomicOrdering::Monotonic, scope()),
                     beforeInPrefix());
    emit.CreateStore(own, placeInPrefix());
  }

  /// Shared memory serves the lanes that name one address in turn, so the first acts for them all.
  void claimByRuns(Emitter &emit, Value *amount, const Threads &threads) const {
    const WarpRuns runs(emit, point.getPointerOperand(), threads);
    const auto times = [&](Value *lanes) {
      return emit.CreateMul(emit.CreateZExt(lanes, tally), amount);
    };
    emit.ifThen(emit.CreateNot(runs.follows),
                [&] { claim(emit, emit.CreateAdd(times(runs.lanesAfter(emit)), amount)); });
    Value *ahead = runs.lanesBefore(emit);
    const auto ofFirst = [&](Type *own, Value *local) {
      return Threads::shuffle(emit, runs.present, emit.CreateLoad(own, local),
                              emit.CreateSub(runs.lane, ahead));
    };
    emit.CreateStore(ofFirst(word, placeInPrefix()), placeInPrefix());
    emit.CreateStore(emit.CreateAdd(ofFirst(tally, beforeInPrefix()), times(ahead)),
                     beforeInPrefix());
  }

  /// Adds to the place of the counter, if it has or gets one.
  void claim(Emitter &emit, Value *amount) const {
    Value *offset =
        emit.CreatePtrDiff(emit.getInt8Ty(), point.getPointerOperand(),
                           point.getFunction()->getArg(cast<Argument>(origin)->getArgNo()));
    emit.ifThen(emit.CreateICmpULT(offset, emit.getInt64(UINT32_MAX)), [&] {
      Value *bytes = emit.CreateTrunc(offset, word);
      Value *key = emit.CreateAdd(bytes, emit.getInt32(1));
      Value *own = emit.CreateAnd(emit.CreateLShr(bytes, Log2_32(type->getIntegerBitWidth() / 8)),
                                  places - 1);
      Value *old = emit.CreateExtractValue(
          emit.CreateAtomicCmpXchg(emit.CreateGEP(word, keys, own), emit.getInt32(0), key,
                                   std::nullopt, AtomicOrdering::Monotonic,
                                   AtomicOrdering::Monotonic, scope()),
          0);
      emit.ifThen(emit.CreateOr(emit.CreateIsNull(old), emit.CreateICmpEQ(old, key)),
                  [&] { addAt(emit, own, amount); });
    });
  }

  AtomicRMWInst &update, &point;
  const bool isFixed;
  const unsigned gang, places;
  Type *type, *tally, *word;
  const SmallVector<Value *> operands;
  Value *origin;
  /// For each place: the sum of the amounts, and the counter's value before them.
  Value *keys, *sums, *firsts;
  /// For the iteration: the amounts ahead of its own, and its place, or `places` if it has none.
  Value *before, *place;
};

} // namespace

void captureOncePerGang(ArrayRef<Counter> counters, Instruction &exists, Threads &threads,
                        unsigned gang) {
  // Each prefix is cut from the body as the user wrote it.
  const auto points = map_to_vector(counters, [](const Counter &counter) {
    Type *pointer = counter.update->getPointerOperand()->getType();
    return cast<AtomicRMWInst>(
        &buildPrefix(*counter.update, {pointer, pointer, Type::getInt1Ty(pointer->getContext())}));
  });
  Emitter emit(exists.getNextNode());
  std::vector<Capture> captures;
  captures.reserve(counters.size());
  for (const auto [counter, point] : zip(counters, points))
    captures.emplace_back(counter, *point, emit, gang);
  // Different warps take different counters, so that their waits overlap.
  Value *thread =
      emit.CreateTrunc(threads.index(emit, Team::Thread, Team::Gang), emit.getInt32Ty());
  const auto threadFor = [&](size_t index) {
    return emit.CreateAnd(emit.CreateAdd(thread, emit.getInt32(index * tuning::warpSize)),
                          gang - 1);
  };
  for (const auto [index, each] : enumerate(captures)) each.clear(emit, threadFor(index));
  threads.barrier(emit, Team::Gang);
  const auto calls =
      map_to_vector(captures, [&](Capture &each) { return each.count(emit, &exists, threads); });
  threads.barrier(emit, Team::Gang);
  for (const auto [index, each] : enumerate(captures)) each.take(emit, threadFor(index));
  threads.barrier(emit, Team::Gang);
  for (Capture &each : captures) each.replace();
  for (CallInst *call : calls) {
    InlineFunctionInfo inlined;
    InlineFunction(*call, inlined, false, nullptr, false);
  }
}

} // namespace offramp
