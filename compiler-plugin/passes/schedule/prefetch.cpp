#include "passes/schedule/prefetch.h"

#include "passes/ir/emitter.h"
#include "passes/ir/slice.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace offramp {
namespace {

/// Whether two iterations of the group's loop touch either the same element or none in common.
bool stepsByElements(const ReferenceGroup &group) {
  return all_of(group.strides[*group.loop]->terms(),
                [&](const auto &term) { return term.second % group.size == 0; });
}

/// By how many iterations the store comes later to an element than the load.
std::optional<int64_t> lagOf(const Reference &store, const Reference &load, unsigned loop) {
  auto shift = store.shift;
  shift[loop] = load.shift[loop];
  if (shift != load.shift || store.field != load.field) return std::nullopt;
  return load.shift[loop] - store.shift[loop];
}

/// Whether each iteration makes the access, at a fixed distance from that of the one before.
bool isRegular(const Reference &member, const ReferenceGroup &group, const LoopTree &tree) {
  Loop &loop = *tree.loops[*group.loop].loop;
  return isa<LoadInst, StoreInst>(member.access.instruction) && !member.isConditional &&
         !member.access.instruction->isVolatile() && group.strides[*group.loop] &&
         group.provisos.empty() && isFunctionOf(*member.access.pointer, [&](Value *leaf) {
           return loop.isLoopInvariant(leaf) || tree.facts().counted(loop)->induction(leaf);
         });
}

std::optional<Prefetch> prefetchOf(const Reference &member, const ReferenceGroup &group,
                                   const LoopTree &tree) {
  Loops &loops = tree.facts();
  Loop &loop = *tree.loops[*group.loop].loop;
  auto *load = dyn_cast<LoadInst>(member.access.instruction);
  if (!load || tree.variationOf(load) == 0 || !isRegular(member, group, tree)) return std::nullopt;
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

/// Puts a copy of a loop before it, which runs all the whole batches.
class Batcher {
public:
  Batcher(unsigned index, const LoopTree &tree, unsigned batch)
      : index(index), tree(tree), loop(*tree.loops[index].loop),
        counted(*tree.facts().counted(*tree.loops[index].loop)), batch(batch),
        header(loop.getHeader()), preheader(loop.getLoopPreheader()),
        before(preheader->getTerminator()), atRefill(header->getContext()) {}

  void run(ArrayRef<Prefetch> prefetches) {
    Value *moves = before.getTrue();
    for (const Prefetch &each : prefetches)
      if (!each.source && each.group->writes())
        moves = before.CreateAnd(before.CreateIsNotNull(strideOf(*each.load)), moves);
    copyLoop(moves);
    for (const Prefetch &each : prefetches) fetch(each);
    // Otherwise the optimiser keeps each iteration's distance from the first in a register.
    for (const ReferenceGroup &group : tree.groups)
      for (const Reference &member : group.members)
        if (group.loop == index && isRegular(member, group, tree))
          stepAddress(*member.access.instruction);
  }

private:
  Value *addressIn(IRBuilder<> &builder, Instruction &access, Value *iteration) const {
    return recompute(getLoadStorePointerOperand(&access), builder, [&](Value *leaf) -> Value * {
      if (const Induction *induction = counted.induction(leaf))
        return inductionValue(builder, induction->start, induction->step, iteration);
      return loop.isLoopInvariant(leaf) ? leaf : nullptr;
    });
  }

  /// It means nothing unless there is a whole batch.
  Value *strideOf(Instruction &access) {
    Value *&stride = strides[getLoadStorePointerOperand(&access)];
    if (!stride)
      stride = before.CreateFreeze(
          before.CreatePtrDiff(before.getInt8Ty(), addressIn(before, access, before.getInt64(1)),
                               addressIn(before, access, before.getInt64(0))));
    return stride;
  }

  /// With a stride of 0, for which `moves` is false, each iteration needs the store before it.
  void copyLoop(Value *moves) {
    LLVMContext &context = header->getContext();
    Function *function = header->getParent();
    SmallVector<BasicBlock *> blocks;
    for (BasicBlock *block : loop.blocks())
      copy[block] = blocks.emplace_back(CloneBasicBlock(block, copy, "", function));
    remapInstructionsInBlocks(blocks, copy);
    inner = cast<BasicBlock>(copy[header]);
    latch = cast<BasicBlock>(copy[loop.getLoopLatch()]);
    BasicBlock *outer = BasicBlock::Create(context, "", function, inner),
               *again = BasicBlock::Create(context, "", function, inner);
    refill = BasicBlock::Create(context, "", function, inner);
    preheader->getTerminator()->replaceSuccessorWith(header, outer);

    IRBuilder<> atOuter(outer), atAgain(again);
    const auto carry = [&](Value *start, Value *next) {
      PHINode *phi = atOuter.CreatePHI(start->getType(), 2);
      phi->addIncoming(start, preheader);
      phi->addIncoming(next, again);
      return phi;
    };
    for (PHINode &phi : header->phis()) {
      auto *own = cast<PHINode>(copy[&phi]);
      const int entry = phi.getBasicBlockIndex(preheader);
      PHINode *around = carry(phi.getIncomingValue(entry), own);
      for (const auto &[each, from] : {std::pair(&phi, outer), {own, refill}}) {
        each->setIncomingValue(entry, around);
        each->setIncomingBlock(entry, from);
      }
    }
    Value *size = before.getInt64(batch);
    begin = carry(before.getInt64(0), size);
    begin->setIncomingValue(1, atAgain.CreateNUWAdd(begin, size));
    Value *isWhole = atOuter.CreateICmpUGE(atOuter.CreateSub(counted.count, begin), size);
    atOuter.CreateCondBr(atOuter.CreateAnd(isWhole, moves), refill, header);
    Emitter back(atAgain.CreateBr(outer));
    again->getTerminator()->setMetadata(LLVMContext::MD_loop, back.loopIdentity(back.unroll(1)));
    atRefill.SetInsertPoint(IRBuilder<>(refill).CreateBr(inner));

    slot = addInduction(before.getInt64(0), before.getInt64(1));
    auto *test = cast<BranchInst>(inner->getTerminator());
    const bool endsIfTrue = test->getSuccessor(0) == counted.exit;
    test->setCondition(
        IRBuilder<>(test).CreateICmp(endsIfTrue ? CmpInst::ICMP_EQ : CmpInst::ICMP_NE, slot, size));
    test->replaceSuccessorWith(counted.exit, again);
    latch->getTerminator()->setMetadata(
        LLVMContext::MD_loop,
        back.loopIdentity(MDNode::get(context, MDString::get(context, "llvm.loop.unroll.full"))));
  }

  Value *addInduction(Value *start, Value *step) {
    PHINode *phi = PHINode::Create(start->getType(), 2, "", inner->begin());
    IRBuilder<> builder(latch->getTerminator());
    phi->addIncoming(start, refill);
    phi->addIncoming(start->getType()->isPointerTy() ? builder.CreatePtrAdd(phi, step)
                                                     : builder.CreateAdd(phi, step),
                     latch);
    return phi;
  }

  void fetch(const Prefetch &prefetch) {
    auto *load = cast<LoadInst>(copy[prefetch.load]);
    Type *type = load->getType();
    const unsigned count = prefetch.source ? 1 : batch;
    Emitter emit(load);
    Value *home = emit.local(ArrayType::get(type, count));
    Value *address = addressIn(atRefill, *prefetch.load, begin);
    for (unsigned next = 0; next < count; ++next) {
      if (next != 0) address = atRefill.CreatePtrAdd(address, strideOf(*prefetch.load));
      Instruction *early = atRefill.Insert(load->clone());
      early->setOperand(LoadInst::getPointerOperandIndex(), address);
      atRefill.CreateStore(early, atRefill.CreateConstGEP1_32(type, home, next));
    }
    load->replaceAllUsesWith(
        emit.CreateLoad(type, prefetch.source ? home : emit.CreateGEP(type, home, slot)));
    copy.erase(prefetch.load);
    load->eraseFromParent();
    if (auto *store = prefetch.source ? cast<StoreInst>(copy[prefetch.source]) : nullptr)
      IRBuilder<>(store).CreateStore(store->getValueOperand(), home);
  }

  void stepAddress(Instruction &access) {
    if (auto *own = cast_or_null<Instruction>(copy.lookup(&access)))
      own->setOperand(isa<LoadInst>(own) ? LoadInst::getPointerOperandIndex()
                                         : StoreInst::getPointerOperandIndex(),
                      addInduction(addressIn(atRefill, access, begin), strideOf(access)));
  }

  const unsigned index;
  const LoopTree &tree;
  const Loop &loop;
  const CountedLoop &counted;
  const unsigned batch;
  BasicBlock *header, *preheader;
  IRBuilder<> before, atRefill;
  DenseMap<Value *, Value *> strides;
  ValueToValueMapTy copy;
  /// The block that starts a batch, and the header and the latch of the copy.
  BasicBlock *refill = nullptr, *inner = nullptr, *latch = nullptr;
  /// The first iteration of a batch, and the place within it.
  PHINode *begin = nullptr;
  Value *slot = nullptr;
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
  // A loop keeps its blocks and its values, so the analyses still hold for the next.
  for (const auto &[loop, prefetches] : byLoop) Batcher(loop, tree, batch).run(prefetches);
}

} // namespace offramp
