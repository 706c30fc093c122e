#include "passes/schedule/prefetch.h"

#include "passes/ir/emitter.h"
#include "passes/ir/functions.h"
#include "passes/ir/slice.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace offramp {
namespace {

/// Whether two iterations of the group's loop touch either the same element or none in common.
bool stepsByElements(const ReferenceGroup &group) {
  return group.provisos.empty() &&
         all_of(group.strides[*group.loop]->terms(),
                [&](const auto &term) { return term.second % group.size == 0; });
}

/// By how many iterations the store comes later to an element than the load.
std::optional<int64_t> lagOf(const Reference &store, const Reference &load, unsigned loop) {
  auto shift = store.shift;
  shift[loop] = load.shift[loop];
  if (shift != load.shift || store.field != load.field) return std::nullopt;
  return load.shift[loop] - store.shift[loop];
}

std::optional<Prefetch> prefetchOf(const Reference &member, const ReferenceGroup &group,
                                   const LoopTree &tree) {
  Loops &loops = tree.facts();
  Loop &loop = *tree.loops[*group.loop].loop;
  auto *load = dyn_cast<LoadInst>(member.access.instruction);
  if (!load || !load->isSimple() || member.isConditional || tree.variationOf(load) == 0 ||
      !isFunctionOf(load->getPointerOperand(), [&](Value *leaf) {
        return loop.isLoopInvariant(leaf) || loops.counted(loop)->induction(leaf);
      }))
    return std::nullopt;
  const auto writes = to_vector(make_filter_range(loops.accesses(loop), [&](const Access &other) {
    return other.writes && loops.mayShareObject(member.access, other);
  }));
  for (const Access &write : writes) {
    const auto *own = find_if(group.members, [&](const Reference &each) {
      return each.access.instruction == write.instruction;
    });
    auto *store = dyn_cast<StoreInst>(write.instruction);
    if (!store || !store->isSimple() || own == group.members.end() || !stepsByElements(group))
      return std::nullopt;
    const std::optional<int64_t> lag = lagOf(*own, member, *group.loop);
    if (!lag || (*lag <= 0 && !loops.dominators().dominates(load, store))) return std::nullopt;
    if (*lag >= 0) continue;
    if (*lag < -1 || writes.size() > 1 || own->isConditional ||
        store->getValueOperand()->getType() != load->getType())
      return std::nullopt;
    return Prefetch{&group, load, store};
  }
  return Prefetch{&group, load};
}

class Batcher {
public:
  Batcher(const CountedLoop &counted, unsigned batch)
      : counted(counted), batch(batch), header(counted.loop->getHeader()),
        preheader(counted.loop->getLoopPreheader()), latch(counted.loop->getLoopLatch()) {}

  /// Notes the addresses, while the loop's analyses still hold.
  void plan(const Prefetch &prefetch) {
    Emitter emit(preheader->getTerminator());
    Entry &entry = entries.emplace_back(Entry{prefetch});
    entry.first = addressIn(emit, *prefetch.load, emit.getInt64(0));
    if (!prefetch.source && prefetch.group->writes())
      entry.moves = emit.CreateFreeze(
          emit.CreateICmpNE(addressIn(emit, *prefetch.load, emit.getInt64(1)), entry.first));
  }

  /// Puts a loop around the loop, which comes back to it after each batch.
  void stripMine() {
    LLVMContext &context = header->getContext();
    auto *test = cast<BranchInst>(header->getTerminator());
    BasicBlock *body = test->getSuccessor(test->getSuccessor(0) == counted.exit ? 1 : 0);
    const auto blockBefore = [&](BasicBlock *next) {
      return BasicBlock::Create(context, "", header->getParent(), next);
    };
    BasicBlock *outer = blockBefore(header), *check = blockBefore(body), *again = blockBefore(body);
    preheader->getTerminator()->replaceSuccessorWith(header, outer);
    test->replaceSuccessorWith(body, check);
    body->replacePhiUsesWith(header, check);

    IRBuilder<> atOuter(outer), atLatch(latch->getTerminator());
    const auto addCounter = [&](BasicBlock *from) {
      PHINode *phi = PHINode::Create(atOuter.getInt64Ty(), 2, "", header->begin());
      phi->addIncoming(atOuter.getInt64(0), from);
      phi->addIncoming(atLatch.CreateNUWAdd(phi, atOuter.getInt64(1)), latch);
      return phi;
    };
    PHINode *iteration = addCounter(preheader);
    for (PHINode &phi : header->phis()) {
      const int entry = phi.getBasicBlockIndex(preheader);
      PHINode *around = atOuter.CreatePHI(phi.getType(), 2);
      around->addIncoming(phi.getIncomingValue(entry), preheader);
      around->addIncoming(&phi, again);
      phi.setIncomingValue(entry, around);
      phi.setIncomingBlock(entry, outer);
    }
    begin = iteration->getIncomingValueForBlock(outer);
    slot = addCounter(outer);
    refill = atOuter.CreateBr(header);
    Emitter emit(refill);
    IRBuilder<> atCheck(check);
    atCheck.CreateCondBr(atCheck.CreateICmpULT(slot, atCheck.getInt64(batch)), body, again);
    IRBuilder<>(again).CreateBr(outer)->setMetadata(LLVMContext::MD_loop,
                                                    emit.loopIdentity(emit.unroll(1)));
    latch->getTerminator()->setMetadata(
        LLVMContext::MD_loop,
        emit.loopIdentity(MDNode::get(context, MDString::get(context, "llvm.loop.unroll.full"))));
    start = preheader->getTerminator();
  }

  /// Adds the early loads. The old ones stay for now, as other addresses may be formed with them.
  void fetch() {
    Emitter emit(refill);
    emit.ifThen(emit.CreateICmpULT(begin, counted.count), [&] {
      Value *last = emit.CreateSub(counted.count, emit.getInt64(1));
      for (Entry &entry : entries)
        entry.home = emit.local(ArrayType::get(entry.load->getType(), entry.source ? 1 : batch));
      for (unsigned index = 0; index < batch; ++index) {
        Value *iteration = emit.min(emit.CreateAdd(begin, emit.getInt64(index)), last);
        for (const Entry &entry : entries)
          if (!entry.source)
            emit.CreateStore(loadFrom(emit, entry, addressIn(emit, *entry.load, iteration)),
                             emit.CreateConstGEP1_32(entry.load->getType(), entry.home, index));
      }
    });
    emit.SetInsertPoint(start);
    emit.ifThen(emit.CreateIsNotNull(counted.count), [&] {
      for (const Entry &entry : entries)
        if (entry.source) emit.CreateStore(loadFrom(emit, entry, entry.first), entry.home);
    });
  }

  void replaceLoads() {
    for (const Entry &entry : entries) {
      Emitter emit(entry.load);
      Type *type = entry.load->getType();
      const Emitter::Variable value(
          emit, emit.CreateLoad(type, entry.source ? entry.home
                                                   : emit.CreateGEP(type, entry.home, slot)));
      // With a stride of 0, each iteration needs the store of the one before.
      if (entry.moves)
        emit.ifThen(emit.CreateNot(entry.moves),
                    [&] { value.set(loadFrom(emit, entry, entry.load->getPointerOperand())); });
      entry.load->replaceAllUsesWith(value.get());
      entry.load->eraseFromParent();
      if (entry.source)
        IRBuilder<>(entry.source).CreateStore(entry.source->getValueOperand(), entry.home);
    }
  }

private:
  struct Entry : Prefetch {
    Value *first = nullptr;
    Value *moves = nullptr;
    Value *home = nullptr;
  };

  static Value *loadFrom(Emitter &emit, const Entry &entry, Value *address) {
    Instruction *copy = entry.load->clone();
    copy->setOperand(LoadInst::getPointerOperandIndex(), address);
    return emit.Insert(copy);
  }

  Value *addressIn(Emitter &emit, LoadInst &load, Value *iteration) const {
    return recompute(load.getPointerOperand(), emit, [&](Value *leaf) -> Value * {
      if (const Induction *induction = counted.induction(leaf))
        return inductionValue(emit, induction->start, induction->step, iteration);
      return counted.loop->isLoopInvariant(leaf) ? leaf : nullptr;
    });
  }

  const CountedLoop &counted;
  const unsigned batch;
  BasicBlock *header, *preheader, *latch;
  SmallVector<Entry> entries;
  /// The first iteration of a batch, and the place within it.
  Value *begin = nullptr, *slot = nullptr;
  /// What runs once, and what runs before each batch, goes before these.
  Instruction *start = nullptr, *refill = nullptr;
};

} // namespace

SmallVector<Prefetch> findPrefetches(const LoopTree &tree) {
  SmallVector<Prefetch> found;
  if (ordersMemory(tree.body)) return found;
  for (const ReferenceGroup &group : tree.groups) {
    Loop *loop = group.loop ? tree.loops[*group.loop].loop : nullptr;
    const CountedLoop *counted = loop ? tree.facts().counted(*loop) : nullptr;
    if (!counted || !loop->isInnermost() || !counted->deadEnds.empty() ||
        !group.strides[*group.loop] || !group.movesAlong(*group.loop) ||
        any_of(tree.facts().accesses(*loop),
               [](const Access &each) { return !each.pointer || each.isAtomic(); }))
      continue;
    for (const Reference &member : group.members)
      if (const std::optional<Prefetch> prefetch = prefetchOf(member, group, tree))
        found.push_back(*prefetch);
  }
  return found;
}

void prefetchLoads(const LoopTree &tree, unsigned batch) {
  MapVector<unsigned, SmallVector<Prefetch>> byLoop;
  for (const Prefetch &each : findPrefetches(tree)) byLoop[*each.group->loop].push_back(each);
  std::vector<Batcher> batchers;
  for (const auto &[loop, prefetches] : byLoop) {
    Batcher &batcher = batchers.emplace_back(*tree.facts().counted(*tree.loops[loop].loop), batch);
    for (const Prefetch &each : prefetches) batcher.plan(each);
  }
  // Each step leaves what the next needs of the analyses as it was, in the other loops too.
  for (Batcher &batcher : batchers) batcher.stripMine();
  for (Batcher &batcher : batchers) batcher.fetch();
  for (Batcher &batcher : batchers) batcher.replaceLoads();
}

} // namespace offramp
