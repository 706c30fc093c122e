#include "passes/schedule/inner_loops.h"

#include "passes/ir/emitter.h"
#include "passes/ir/slice.h"
#include "passes/schedule/tuning.h"
#include "passes/schedule/workload.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace offramp {
namespace {

CallInst *runSerially(Emitter &emit, const Nest &nest, SmallVector<Value *> operands,
                      unsigned loop) {
  if (loop == nest.depth) return emit.CreateCall(nest.body, operands);
  const auto moving = nest.moving(loop);
  SmallVector<Emitter::Variable> inductions;
  for (const unsigned operand : drop_begin(moving))
    inductions.emplace_back(emit, operands[operand], nest.distribution.labels[loop].variable + ".");
  CallInst *call = nullptr;
  emit.forRange(emit.getInt64(0), operands[loop], emit.getInt64(1), [&](Value *iteration) {
    operands[loop] = iteration;
    for (const auto [operand, variable] : zip(drop_begin(moving), inductions))
      operands[operand] = variable.get();
    call = runSerially(emit, nest, operands, loop + 1);
    for (const auto [operand, variable] : zip(drop_begin(moving), inductions))
      variable.set(nest.advanced(emit, operands, operand, emit.getInt64(1)));
  });
  return call;
}

/// LLVM's unroller cannot count a loop whose bounds vary, even if they vary together.
void countPlainly(Loop &loop, const CountedLoop &counted) {
  auto *test = cast<BranchInst>(loop.getHeader()->getTerminator());
  const auto *comparison = dyn_cast<ICmpInst>(test->getCondition());
  if (comparison && isa<Constant>(comparison->getOperand(1))) return;
  IRBuilder<> builder(&loop.getHeader()->front());
  PHINode *counter = builder.CreatePHI(builder.getInt64Ty(), 2);
  counter->addIncoming(builder.getInt64(0), loop.getLoopPreheader());
  builder.SetInsertPoint(test);
  counter->addIncoming(builder.CreateAdd(counter, builder.getInt64(1)), loop.getLoopLatch());
  test->setCondition(builder.CreateICmp(test->getSuccessor(0) == counted.exit ? CmpInst::ICMP_EQ
                                                                              : CmpInst::ICMP_NE,
                                        counter, counted.count));
}

struct UnrollLimits {
  uint64_t iterations, instructions;
};

/// The longest of the loops around whose variables alone decide `value`, as in the triangular loops
/// of a small factorisation. Unrolling those makes the value a constant.
std::optional<uint64_t> longestDeciding(Value *value, const Loop &loop, Loops &loops) {
  uint64_t longest = 0;
  const bool isDecided = isFunctionOf(value, [&](Value *leaf) {
    for (Loop *around = loop.getParentLoop(); around; around = around->getParentLoop()) {
      const CountedLoop *counted = loops.counted(*around);
      const Induction *induction = counted ? counted->induction(leaf) : nullptr;
      if (!induction || !isa<Constant>(induction->step)) continue;
      const auto start = longestDeciding(induction->start, *around, loops);
      auto count = counted->constantCount();
      if (!count) count = longestDeciding(counted->count, *around, loops);
      longest = std::max(longest, count.value_or(0));
      return start && count;
    }
    return false;
  });
  return isDecided ? std::optional(longest) : std::nullopt;
}

/// Such an array stays in memory for as long as any of its subscripts varies.
bool indexesSmallLocal(const Loop &loop, Loops &loops) {
  return any_of(loops.accesses(loop), [&](const Access &access) {
    const auto *local = dyn_cast_or_null<AllocaInst>(access.base);
    const auto size = local ? local->getAllocationSize(local->getDataLayout()) : std::nullopt;
    return size && *size <= tuning::mostPrivateBytesInRegisters &&
           !loop.isLoopInvariant(*access.pointer);
  });
}

struct Unrolled {
  uint64_t instructions = 0;
  /// Otherwise it stays a loop, or holds one.
  bool isFlat = true;
};

/// Marks the loops to unroll within `loop`. Returns what it will be once that is done.
Unrolled markShortLoops(Loop &loop, Loops &loops, UnrollLimits limits, bool &anyMarked) {
  Unrolled body;
  for (BasicBlock *block : loop.blocks())
    if (loops.info().getLoopFor(block) == &loop) body.instructions += block->size();
  for (Loop *inner : loop) {
    const Unrolled own = markShortLoops(*inner, loops, limits, anyMarked);
    body = {body.instructions + own.instructions, body.isFlat && own.isFlat};
  }
  const Unrolled stays{body.instructions, false};
  const CountedLoop *counted = loops.counted(loop);
  if (!body.isFlat || !counted || hasUnrollTransformation(&loop) != TM_Unspecified) return stays;
  const std::optional<uint64_t> count = counted->constantCount();
  if (!count) {
    const std::optional<uint64_t> side = longestDeciding(counted->count, loop, loops);
    return side && *side <= limits.iterations ? Unrolled{body.instructions * (*side + 1) / 2}
                                              : stays;
  }
  const uint64_t most =
      limits.instructions * (indexesSmallLocal(loop, loops) ? tuning::unrollingForPrivates : 1);
  if (*count > limits.iterations || *count * body.instructions > most) return stays;
  countPlainly(loop, *counted);
  addStringMetadataToLoop(&loop, "llvm.loop.unroll.full", 1);
  anyMarked = true;
  return {*count * body.instructions};
}

/// The accesses to an element that may stay in a register while `loop` runs.
SmallVector<Access> findElement(Loop &loop, Loops &loops) {
  const auto &accesses = loops.accesses(loop);
  for (const Access &store : accesses) {
    if (!isa<StoreInst>(store.instruction) || !loop.isLoopInvariant(*store.pointer) ||
        !loops.runsInEveryIteration(*store.instruction->getParent(), loop))
      continue;
    SmallVector<Access> own;
    const bool isAlone = all_of(accesses, [&](const Access &other) {
      if (!other.pointer || other.pointer->get() != store.pointer->get())
        return areApart(store, other) || !loops.mayShareObject(store, other);
      own.push_back(other);
      return isa<LoadInst, StoreInst>(other.instruction) && !other.isAtomic() &&
             !other.instruction->isVolatile() &&
             getLoadStoreType(other.instruction) == getLoadStoreType(store.instruction);
    });
    if (isAlone) return own;
  }
  return {};
}

void keepInRegister(ArrayRef<Access> accesses, const CountedLoop &counted) {
  Instruction *model = accesses.front().instruction;
  Value *element = *accesses.front().pointer;
  Type *type = getLoadStoreType(model);
  const Align alignment = getLoadStoreAlignment(model);
  const AAMDNodes aliasing = model->getAAMetadata();
  Emitter emit(counted.loop->getLoopPreheader()->getTerminator());
  AllocaInst *home = emit.local(type);
  for (const Access &access : accesses) access.pointer->set(home);
  Value *runs = emit.CreateIsNotNull(counted.count);
  emit.CreateStore(Constant::getNullValue(type), home);
  emit.ifThen(runs, [&] {
    LoadInst *load = emit.CreateAlignedLoad(type, element, alignment);
    load->setAAMetadata(aliasing);
    emit.CreateStore(load, home);
  });
  emit.SetInsertPoint(counted.exit, counted.exit->getFirstInsertionPt());
  emit.ifThen(runs, [&] {
    emit.CreateAlignedStore(emit.CreateLoad(type, home), element, alignment)
        ->setAAMetadata(aliasing);
  });
}

bool keepOneElement(Function &body, Optimiser &optimiser) {
  Loops loops(body, optimiser.freshAnalyses());
  for (Loop *loop : loops.info().getLoopsInPreorder()) {
    const CountedLoop *counted = loops.counted(*loop);
    if (!counted || !counted->deadEnds.empty() || !counted->exit->getSinglePredecessor()) continue;
    if (const SmallVector<Access> accesses = findElement(*loop, loops); !accesses.empty()) {
      keepInRegister(accesses, *counted);
      return true;
    }
  }
  return false;
}

} // namespace

void serialiseNests(Function &body, NestTable &nests) {
  for (auto calls = nests.callsIn(body); !calls.empty(); calls = nests.callsIn(body))
    for (CallInst *call : calls) {
      Emitter emit(call);
      CallInst *iteration =
          runSerially(emit, *nests.calledBy(call), SmallVector<Value *>(call->args()), 0);
      call->eraseFromParent();
      InlineFunctionInfo inlined;
      InlineFunction(*iteration, inlined, false, nullptr, false);
    }
}

void unrollShortLoops(Function &body, Optimiser &optimiser) {
  // Each round gives constant counts to the triangular loops of the next level.
  constexpr unsigned mostRounds = 3;
  for (unsigned round = 0; round < mostRounds; ++round) {
    bool anyMarked = false;
    Loops loops(body, optimiser.freshAnalyses());
    for (Loop *loop : loops.children(nullptr))
      markShortLoops(*loop, loops,
                     {tuning::mostUnrolledIterations, tuning::mostUnrolledInstructions}, anyMarked);
    if (!anyMarked) return;
    optimiser.unrollMarked(body);
  }
}

void unrollWindows(const CallInst &call, const Nest &nest, Optimiser &optimiser) {
  if (!nest.distribution.gangDimension || costOf(*nest.body)) return;
  bool anyMarked = false;
  {
    const LoopTree tree(*nest.body, nest, call);
    for (const auto [index, each] : enumerate(tree.loops)) {
      size_t taps = 0;
      for (const ReferenceGroup &group : tree.groups)
        if (group.loop == index && !is_contained(group.strides, std::nullopt) &&
            group.movesAlong(index) && tree.slides(group, index) &&
            !group.members.front().isConditional)
          taps += group.members.size();
      if (taps != 0 && !each.parent && each.count && *each.count <= tuning::mostWindowTaps / taps &&
          none_of(tree.facts().accesses(*each.loop), std::mem_fn(&Access::writes)))
        markShortLoops(*each.loop, tree.facts(),
                       {tuning::mostWindowTaps, tuning::mostWindowInstructions}, anyMarked);
    }
  }
  if (anyMarked) optimiser.unrollMarked(*nest.body);
}

void splitRecordCopies(Function &body) {
  constexpr uint64_t mostWords = 16;
  for (Instruction &instruction : make_early_inc_range(instructions(body))) {
    auto *copy = dyn_cast<MemTransferInst>(&instruction);
    const auto *length = copy ? dyn_cast<ConstantInt>(copy->getLength()) : nullptr;
    if (!length || copy->isVolatile() || isa<AllocaInst>(baseOf(copy->getRawDest())) ||
        isa<AllocaInst>(baseOf(copy->getRawSource())))
      continue;
    const Align word = commonAlignment(std::min({copy->getDestAlign().valueOrOne(),
                                                 copy->getSourceAlign().valueOrOne(), Align(8)}),
                                       length->getZExtValue());
    if (length->getZExtValue() > mostWords * word.value()) continue;
    IRBuilder<> builder(copy);
    const auto at = [&](Value *record, size_t index) {
      return builder.CreateInBoundsPtrAdd(record, builder.getInt64(index * word.value()));
    };
    SmallVector<Value *> words;
    while (words.size() * word.value() < length->getZExtValue())
      words.push_back(builder.CreateAlignedLoad(builder.getIntNTy(8 * word.value()),
                                                at(copy->getRawSource(), words.size()), word));
    for (const auto [index, value] : enumerate(words))
      builder.CreateAlignedStore(value, at(copy->getRawDest(), index), word);
    copy->eraseFromParent();
  }
}

void keepElementsInRegisters(Function &body, Optimiser &optimiser) {
  constexpr unsigned mostElements = 16;
  for (unsigned kept = 0; kept < mostElements && keepOneElement(body, optimiser); ++kept)
    optimiser.simplify(body);
}

} // namespace offramp
