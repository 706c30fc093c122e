#include "passes/kernel/staging.h"

#include "passes/ir/functions.h"
#include "passes/ir/slice.h"
#include "passes/kernel/buffer_copy.h"
#include "passes/schedule/box_minimum.h"
#include "passes/schedule/tuning.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace offramp {
namespace {

/// The registers that hold cells between their loads and their stores to a buffer.
constexpr unsigned mostHeldBytes = 192;

/// Where the copies of one scope go, and what its sequential loop stands at there.
struct Scope {
  Instruction *start = nullptr;
  Instruction *end = nullptr;
  /// An i32: the iterations of this chunk.
  Value *length = nullptr;
  /// An i64: the iterations of the chunks before it.
  Value *done = nullptr;
  /// The loop's phis, and their values at the start of the chunk.
  DenseMap<Value *, Value *> atStart;
};

/// Adds an i32 that counts the iterations of a loop from 0.
PHINode *addCounter(BasicBlock *header, BasicBlock *latch) {
  IRBuilder<> builder(header, header->begin());
  PHINode *counter = builder.CreatePHI(builder.getInt32Ty(), 2);
  builder.SetInsertPoint(latch->getTerminator());
  for (BasicBlock *before : predecessors(header))
    counter->addIncoming(before == latch
                             ? builder.CreateAdd(counter, builder.getInt32(1), "", true, true)
                             : builder.getInt32(0),
                         before);
  return counter;
}

class Stager {
public:
  Stager(const LoopTree &tree, const StagingPlan &plan, const Tile &tile, Threads &threads)
      : tree(tree), plan(plan), tile(tile), threads(threads) {
    // The analyses hold only for as long as the blocks stay as they are.
    for (const Buffer &buffer : plan.buffers) {
      Source &source = sources.emplace_back();
      source.address = tree.subscripts().address(*buffer.group->members.front().access.pointer);
      source.mayBeWritten = tree.mayBeWritten(buffer.group->members.front().access);
      source.anchor = *buffer.group->members.front().access.pointer;
      if (buffer.group->hasRowPointers)
        source.table =
            tree.subscripts().address(cast<LoadInst>(source.address.base)->getPointerOperand());
      for (Instruction &instruction : instructions(tree.body))
        if (isAvailableForStaging(&instruction, *buffer.group, tree))
          source.available.insert(&instruction);
      if (const std::optional<unsigned> index = buffer.group->loop) {
        Loop &loop = *tree.loops[*index].loop;
        shapes.try_emplace(*index, Shape{loop.getLoopPreheader(),
                                         loop.getHeader(),
                                         loop.getLoopLatch(),
                                         *tree.facts().counted(loop),
                                         {from_range, loop.blocks()}});
        if (buffer.scope && loop.isInnermost() && hasUnrollTransformation(&loop) == TM_Unspecified)
          addStringMetadataToLoop(&loop, "llvm.loop.unroll.count", tuning::chunkUnroll);
      }
    }
  }

  void run(SmallPtrSetImpl<const Instruction *> &staged) {
    Emitter emit(&*tree.body.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    memory = emit.shared(emit.getInt8Ty(), plan.bytes);
    thread = emit.CreateAnd(
        emit.CreateTrunc(threads.index(emit, Team::Thread, Team::Gang), emit.getInt32Ty()),
        tile.threads - 1);
    scopes[std::nullopt] = {&*emit.GetInsertPoint(), returnsOf(tree.body).front(), nullptr, nullptr,
                            DenseMap<Value *, Value *>()};
    for (auto &[index, shape] : shapes) shape.absolute = addCounter(shape.header, shape.latch);
    for (const Buffer &buffer : plan.buffers)
      if (buffer.scope && !scopes.contains(buffer.scope))
        scopes[buffer.scope] =
            stripMine(shapes.find(*buffer.scope)->second, plan.extents[*buffer.scope]);
    for (const auto &[loop, scope] : scopes) copy(loop, scope);
    for (const Buffer &buffer : plan.buffers)
      for (const Reference &member : buffer.group->members) {
        redirect(member, buffer);
        staged.insert(member.access.instruction);
      }
  }

private:
  struct Source {
    Value *anchor = nullptr;
    bool mayBeWritten = false;
    Address address, table;
    SmallPtrSet<const Value *, 16> available;
  };
  struct Shape {
    BasicBlock *preheader, *header, *latch;
    CountedLoop counted;
    SmallPtrSet<BasicBlock *, 8> blocks;
    /// The number of the iteration in the loop, and in its chunk.
    Value *absolute = nullptr, *inChunk = nullptr;
  };

  /// Puts a loop over chunks around the loop, with a block before and after each chunk.
  Scope stripMine(Shape &shape, uint64_t length) {
    LLVMContext &context = tree.body.getContext();
    BasicBlock *exit = shape.counted.exit;
    const auto block = [&](BasicBlock *before) {
      return BasicBlock::Create(context, "chunk", &tree.body, before);
    };
    BasicBlock *outer = block(shape.header), *first = block(shape.header), *last = block(exit);
    shape.preheader->getTerminator()->replaceSuccessorWith(shape.header, outer);
    exit->replacePhiUsesWith(shape.header, outer);

    Scope scope;
    IRBuilder<> builder(outer);
    for (PHINode &phi : shape.header->phis()) {
      PHINode *carried = builder.CreatePHI(phi.getType(), 2, phi.getName());
      phi.replaceUsesWithIf(carried, [&](const Use &use) {
        return !shape.blocks.contains(cast<Instruction>(use.getUser())->getParent());
      });
      const int entering = phi.getBasicBlockIndex(shape.preheader);
      carried->addIncoming(phi.getIncomingValue(entering), shape.preheader);
      carried->addIncoming(&phi, last);
      phi.setIncomingValue(entering, carried);
      phi.setIncomingBlock(entering, first);
      scope.atStart[&phi] = carried;
    }
    PHINode *left = builder.CreatePHI(builder.getInt64Ty(), 2);
    builder.CreateCondBr(builder.CreateIsNotNull(left), first, exit);
    builder.SetInsertPoint(first);
    Value *taken = builder.CreateBinaryIntrinsic(Intrinsic::umin, left, builder.getInt64(length));
    scope.done = builder.CreateSub(shape.counted.count, left);
    scope.length = builder.CreateTrunc(taken, builder.getInt32Ty());
    scope.start = builder.CreateBr(shape.header);
    builder.SetInsertPoint(last);
    left->addIncoming(shape.counted.count, shape.preheader);
    left->addIncoming(builder.CreateSub(left, taken), last);
    scope.end = builder.CreateBr(outer);
    Emitter emit(scope.end);
    scope.end->setMetadata(LLVMContext::MD_loop, emit.loopIdentity(emit.unroll(1)));

    Instruction *test = shape.header->getTerminator();
    shape.inChunk = addCounter(shape.header, shape.latch);
    builder.SetInsertPoint(test);
    builder.CreateCondBr(builder.CreateICmpULT(shape.inChunk, scope.length),
                         test->getSuccessor(test->getSuccessor(0) == exit), last);
    test->eraseFromParent();
    return scope;
  }

  /// A value as it is in the tile's first iteration, at the start of the scope.
  Value *atCorner(Value *value, const Buffer &buffer, const Scope &scope, Emitter &emit,
                  Value *base = nullptr) {
    const Source &source = sources[&buffer - plan.buffers.data()];
    const auto again = [&](Value *operand) { return atCorner(operand, buffer, scope, emit); };
    return recompute(value, emit, [&](Value *leaf) -> Value * {
      if (base && leaf == source.address.base) return base;
      if (!isa<Instruction>(leaf) || source.available.contains(leaf)) return leaf;
      if (auto *load = dyn_cast<LoadInst>(leaf))
        return emit.CreateAlignedLoad(load->getType(), again(load->getPointerOperand()),
                                      load->getAlign());
      const std::optional<unsigned> loop = buffer.group->loop;
      const Induction *induction =
          loop ? shapes.find(*loop)->second.counted.induction(leaf) : nullptr;
      if (!induction) return nullptr;
      if (!buffer.scope) return again(induction->start);
      if (tree.variationOf(leaf) == 0) return scope.atStart.lookup(leaf);
      return inductionValue(emit, again(induction->start), again(induction->step), scope.done);
    });
  }

  BufferPlace placeOf(const Buffer &buffer, const Scope &scope, Emitter &emit) {
    const Source &source = sources[&buffer - plan.buffers.data()];
    const ReferenceGroup &group = *buffer.group;
    const auto strideIn = [&](const Address &address, unsigned loop) {
      return tree.subscripts().emit(address.offset.value.slope(tree.loops[loop].counter).value(),
                                    emit, [&](const Subscripts::Meaning &symbol) {
                                      return atCorner(symbol.value, buffer, scope, emit);
                                    });
    };
    BufferPlace place;
    place.shared = emit.CreateInBoundsPtrAdd(memory, emit.getInt64(buffer.offset));
    Value *back = emit.getInt64(0);
    for (const Buffer::Axis &axis : buffer.axes) {
      place.strides.push_back(axis.loop ? strideIn(source.address, *axis.loop)
                                        : emit.getInt64(group.size));
      place.tableStrides.push_back(axis.loop ? strideIn(source.table, *axis.loop)
                                             : emit.getInt64(0));
      back = emit.CreateSub(
          back, emit.CreateMul(place.strides.back(),
                               emit.getInt64(buffer.coordinateOf(group.members.front(), axis))));
      Value *iterations = emit.getInt32(1);
      if (axis.loop && *axis.loop < tree.nest.depth)
        iterations = tile.extents[*axis.loop];
      else if (axis.loop && axis.loop == buffer.scope)
        iterations = scope.length;
      else if (axis.loop && axis.loop == group.loop)
        iterations = emit.CreateTrunc(
            atCorner(shapes.find(*axis.loop)->second.counted.count, buffer, scope, emit),
            emit.getInt32Ty());
      if (axis.slide != 0) {
        Value *taps = emit.CreateSub(scope.length, emit.getInt32(1));
        iterations = emit.CreateAdd(iterations, taps);
        if (axis.slide < 0)
          back = emit.CreateSub(back, emit.CreateMul(place.strides.back(), emit.word(taps)));
      }
      place.iterations.push_back(iterations);
    }
    if (!group.hasRowPointers) {
      place.array = emit.CreatePtrAdd(atCorner(source.anchor, buffer, scope, emit), back);
      return place;
    }
    Value *slot = cast<LoadInst>(source.address.base)->getPointerOperand();
    place.table = atCorner(slot, buffer, scope, emit);
    Value *row = emit.CreateLoad(emit.getPtrTy(), place.table);
    place.array =
        emit.CreateAdd(emit.CreatePtrDiff(emit.getInt8Ty(),
                                          atCorner(source.anchor, buffer, scope, emit, row), row),
                       back);
    return place;
  }

  void copy(std::optional<unsigned> loop, const Scope &scope) {
    Emitter emit(scope.start);
    const auto buffers = to_vector(make_pointer_range(
        make_filter_range(plan.buffers, [&](const Buffer &each) { return each.scope == loop; })));
    if (buffers.empty()) return;
    // The barrier that frees the buffers can wait for the first loads, unless those must see
    // stores.
    bool isFree = !loop && tile.isFirst;
    const auto free = [&] {
      if (!std::exchange(isFree, true)) threads.barrier(emit, Team::Gang);
    };
    if (any_of(buffers, [&](const Buffer *each) {
          return sources[each - plan.buffers.data()].mayBeWritten;
        }))
      free();
    std::vector<BufferCopy> placed;
    placed.reserve(buffers.size());
    for (const Buffer *each : buffers)
      placed.emplace_back(*each, placeOf(*each, scope, emit), thread, tile.threads);

    SmallVector<std::tuple<const BufferCopy *, unsigned, Value *>> held;
    uint64_t heldBytes = 0;
    const auto fill = [&] {
      free();
      for (const auto &[into, round, value] : std::exchange(held, {}))
        into->fill(emit, round, value);
      heldBytes = 0;
    };
    for (const auto [each, own] : zip(buffers, placed))
      for (unsigned round = 0; round < own.rounds() && !each->loaded.empty(); ++round) {
        if ((heldBytes += each->group->size) > mostHeldBytes) fill();
        held.emplace_back(&own, round, own.load(emit, round));
      }
    const bool hasLoaded = !held.empty();
    fill();
    if (hasLoaded) threads.barrier(emit, Team::Gang);

    if (none_of(buffers, [](const Buffer *each) { return each->group->writes(); })) return;
    emit.SetInsertPoint(scope.end);
    threads.barrier(emit, Team::Gang);
    for (const auto [each, own] : zip(buffers, placed))
      if (!each->stored.empty()) own.storeAll(emit);
    if (!loop) return;
    // The code after the loop may read what other threads have just stored for it.
    BasicBlock *exit = shapes.find(*loop)->second.counted.exit;
    emit.SetInsertPoint(exit, exit->getFirstInsertionPt());
    threads.barrier(emit, Team::Gang);
  }

  void redirect(const Reference &member, const Buffer &buffer) {
    Instruction *access = member.access.instruction;
    IRBuilder<> builder(access);
    Value *cell = builder.getInt32(0);
    Value *origin = memory;
    int64_t constant = 0;
    for (const Buffer::Axis &axis : buffer.axes) {
      constant += buffer.coordinateOf(member, axis) * static_cast<int64_t>(axis.pitch);
      Value *place = nullptr;
      if (axis.loop && *axis.loop < tree.nest.depth)
        place = tile.places[*axis.loop];
      else if (axis.loop && axis.loop == buffer.group->loop)
        place = buffer.scope ? shapes.find(*axis.loop)->second.inChunk
                             : shapes.find(*axis.loop)->second.absolute;
      if (axis.slide != 0) {
        // As a step of its own, it leaves the unrolled taps constant distances apart.
        const auto step = [&](Value *cells, int64_t sign) {
          origin = builder.CreatePtrAdd(
              origin, builder.CreateMul(builder.CreateZExt(cells, builder.getInt64Ty()),
                                        builder.getInt64(sign * axis.pitch * buffer.group->size)));
        };
        if (axis.slide < 0)
          step(builder.CreateSub(scopes[buffer.scope].length, builder.getInt32(1)), 1);
        step(shapes.find(*buffer.scope)->second.inChunk, axis.slide);
      }
      if (place)
        cell = builder.CreateAdd(
            builder.CreateMul(place, builder.getInt32(axis.pitch), "", true, true), cell, "", true,
            true);
    }
    Value *bytes = builder.CreateMul(builder.CreateSExt(cell, builder.getInt64Ty()),
                                     builder.getInt64(buffer.group->size), "", true, true);
    member.access.pointer->set(builder.CreateInBoundsPtrAdd(
        builder.CreateInBoundsPtrAdd(origin, bytes),
        builder.getInt64(buffer.offset + constant * buffer.group->size)));
    setLoadStoreAlignment(access, Align(buffer.group->size));
    access->dropUnknownNonDebugMetadata();
  }

  const LoopTree &tree;
  const StagingPlan &plan;
  const Tile &tile;
  Threads &threads;
  std::vector<Source> sources;

  std::map<unsigned, Shape> shapes;
  std::map<std::optional<unsigned>, Scope> scopes;
  Value *memory = nullptr;
  Value *thread = nullptr;
};

} // namespace

void stageAccesses(const LoopTree &tree, const StagingPlan &plan, const Tile &tile,
                   Threads &threads, SmallPtrSetImpl<const Instruction *> &staged) {
  if (!plan.buffers.empty()) Stager(tree, plan, tile, threads).run(staged);
}

Value *emitStagingCondition(const LoopTree &tree, const StagingPlan &plan, IRBuilderBase &builder,
                            ArrayRef<Value *> operands, ArrayRef<Value *> counts) {
  Value *holds = builder.getTrue();
  for (const Buffer &buffer : plan.buffers) {
    for (const Polynomial &proviso : buffer.group->provisos)
      holds = builder.CreateAnd(
          builder.CreateIsNotNeg(emitBoxMinimum(proviso, tree, builder, operands, counts)), holds);
    // A loop that is staged whole must fit, and the loops around it must run.
    for (auto loop = buffer.scope ? std::nullopt : buffer.group->loop; loop;
         loop = tree.loops[*loop].parent) {
      Value *most = builder.getInt64(loop == buffer.group->loop ? plan.extents[*loop] : UINT64_MAX);
      holds = builder.CreateAnd(
          builder.CreateICmpULT(builder.CreateSub(emitCount(*loop, tree, builder, operands, counts),
                                                  builder.getInt64(1)),
                                most),
          holds);
    }
  }
  return holds;
}

} // namespace offramp
