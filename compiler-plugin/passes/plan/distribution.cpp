#include "passes/plan/distribution.h"

#include "passes/analysis/carried.h"
#include "passes/analysis/pointer_uses.h"
#include "passes/analysis/privatisation.h"
#include "passes/ir/slice.h"
#include "passes/plan/collapse.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace offramp {
namespace {

/// Along rows, a gang for each fills a GPU from about this many, and finds its row in the cache. A
/// thread for each column needs many more. With 50 columns, two passes took 4,498 us in one kernel.
constexpr int64_t mostRows = 256, mostColumns = 32 << 10;
constexpr int64_t shortestPass = 512;
/// Of all iterations together. Fewer do not repay another launch.
constexpr int64_t leastTerms = 1 << 20;
constexpr uint64_t largestLocal = 64;

bool sums(Loop &pass, Loops &loops) {
  return !reductionsInMemory(pass, loops).empty() ||
         any_of(classifyCarried(*loops.counted(pass)),
                [](const Carried &each) { return each.kind == Carried::Reduction; });
}

/// The counts for which distributing the loop pays, if it has the shape for that.
std::optional<Assumptions> whenPassesAreLong(Loop &loop, Subscripts &subscripts) {
  Loops &loops = subscripts.loops();
  const SmallVector<Loop *> passes = loops.children(&loop);
  const auto isRegular = [&](Loop *each) {
    const std::optional<LoopDirective> directive = directiveOf(*each);
    const CountedLoop *counted = loops.counted(*each);
    return directive && directive->mode != LoopMode::Seq && directive->gangStatic == 0 && counted &&
           counted->deadEnds.empty() && subscripts.isKnownAtLaunch(subscripts.count(*each).value);
  };
  if (passes.size() < 2 || !isRegular(&loop) || !all_of(passes, isRegular) ||
      !isKnownAtLaunch(loops.counted(loop)->count) || hasCollapsedChild(loop) ||
      none_of(passes, [&](Loop *each) { return sums(*each, loops); }))
    return std::nullopt;
  Loop &first = *passes.front();
  const Polynomial results = subscripts.count(loop).value;
  Polynomial terms = 1;
  for (Loop *each = &first;; each = each->getSubLoops().front()) {
    terms = terms * subscripts.count(*each).value;
    if (each->getSubLoops().size() != 1 || !isRegular(each->getSubLoops().front())) break;
  }
  const bool hasRows = any_of(first.getLoopsInPreorder(), [&](Loop *each) {
    return scatter(*each, first, subscripts) < scatter(loop, first, subscripts);
  });
  Assumptions pays{Polynomial(hasRows ? mostRows : mostColumns) - results, terms - shortestPass,
                   results * terms - leastTerms};
  if (any_of(pays, [](const Polynomial &each) { return each.constant().value_or(0) < 0; }))
    return std::nullopt;
  return pays;
}

class Distributor {
public:
  Distributor(Loop &loop, Subscripts &subscripts)
      : loop(loop), subscripts(subscripts), loops(subscripts.loops()),
        counted(*loops.counted(loop)), function(*loop.getHeader()->getParent()),
        cut(loops.counted(*loops.children(&loop).front())->exit) {}

  std::optional<Assumptions> run() {
    if (!isPlain() || !findCrossings()) return std::nullopt;
    Assumptions assumptions;
    SmallVector<Loop *> parallel = loops.children(&loop);
    parallel.push_back(&loop);
    for (Loop *each : parallel) {
      const Legality legality =
          checkLegality(*each, directiveOf(*each)->mode, subscripts, Prover::Mode::MayAssume);
      if (legality.freedom != Legality::Any) return std::nullopt;
      append_range(assumptions, legality.assumptions);
    }
    rewrite();
    return assumptions;
  }

private:
  bool isPlain() {
    const auto staysInside = [&](PHINode &phi) {
      return counted.induction(&phi) &&
             all_of(phi.users(), [&](User *user) { return counted.holds(user); });
    };
    return all_of(loop.getHeader()->phis(), staysInside) &&
           reductionsInMemory(loop, loops).empty() && bodyOf(loop)->getSinglePredecessor() &&
           cut->getSinglePredecessor() && counted.exit->getSinglePredecessor() &&
           !isa<PHINode>(counted.exit->front()) && !isa<PHINode>(cut->front()) &&
           loops.runsInEveryIteration(*cut, loop);
  }

  bool isLate(const Instruction &instruction) const {
    return loop.contains(&instruction) &&
           loops.dominators().dominates(cut, instruction.getParent());
  }

  bool isEarly(Value *value) const {
    const auto *instruction = dyn_cast<Instruction>(value);
    return instruction && loop.contains(instruction) && !isLate(*instruction) &&
           !counted.induction(value);
  }

  /// Notes what the later part must be given, so that it can compute `value`.
  bool note(Value *value) {
    if (!isEarly(value)) return true;
    auto *instruction = cast<Instruction>(value);
    if (isPortableArithmetic(*instruction) && !isa<FPMathOperator>(instruction))
      return all_of(instruction->operands(), [&](Value *each) { return note(each); });
    numbers.insert(instruction);
    return value->getType()->isIntegerTy() || value->getType()->isFloatingPointTy();
  }

  bool findCrossings() {
    for (Instruction &instruction : instructions(function)) {
      if (isLate(instruction) &&
          !all_of(instruction.operands(), [&](Value *each) { return note(each); }))
        return false;
      auto *local = dyn_cast<AllocaInst>(&instruction);
      if (!local) continue;
      const PointerUses uses = traceUses(*local);
      if (uses.escapes || uses.isMixed || uses.isPassedOn || loop.contains(local)) return false;
      bool isUsedEarly = false, isUsedLate = false, isWritten = false;
      for (const Access &access : uses.accesses) {
        isUsedEarly |= isEarly(access.instruction);
        isUsedLate |= isLate(*access.instruction);
        isWritten |= access.writes && loop.contains(access.instruction);
      }
      if (!isWritten) continue;
      // Each part gets its own, as a local that two kernels name would be one for all iterations.
      if (!loops.isPrivate(*local, loop)) {
        if (!local->hasMetadata(keptMetadata)) return false;
        continue;
      }
      const std::optional<TypeSize> size = local->getAllocationSize(local->getDataLayout());
      if (!size || *size > largestLocal || any_of(local->users(), [&](User *user) {
            return isa<GetElementPtrInst>(user) && !loop.contains(cast<Instruction>(user));
          }))
        return false;
      locals.emplace_back(local, isUsedEarly && isUsedLate);
    }
    return true;
  }

  /// An array with an element for each iteration.
  AllocaInst *keep(Type *type, const Twine &name) {
    IRBuilder<> builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    Value *count =
        recompute(counted.count, builder, [](Value *leaf) { return dyn_cast<Argument>(leaf); });
    AllocaInst *array = builder.CreateAlloca(type, count, name);
    array->setMetadata(keptMetadata, MDNode::get(function.getContext(), {}));
    return array;
  }

  void rewrite() {
    const LoopBlocks blocks{loop.getLoopPreheader(), loop.getHeader(), bodyOf(loop),
                            loop.getLoopLatch(), counted.exit};
    PHINode *iteration = addCounter(blocks, counted.count->getType());
    SmallVector<Use *> crossings;
    for (BasicBlock *block : loop.blocks())
      for (Instruction &instruction : *block)
        for (Use &operand : instruction.operands())
          if (isLate(instruction) && isEarly(operand) && operand != iteration)
            crossings.push_back(&operand);
    const auto element = [&](IRBuilder<> &builder, AllocaInst *array, Value *number) {
      return builder.CreateInBoundsGEP(array->getAllocatedType(), array, number);
    };

    // The copy comes first, and ends each iteration at the cut.
    ValueToValueMapTy copy;
    SmallVector<BasicBlock *> copies;
    for (BasicBlock *block : loop.blocks())
      copy[block] = copies.emplace_back(CloneBasicBlock(block, copy, "", &function));
    remapInstructionsInBlocks(copies, copy);
    auto *firstHeader = cast<BasicBlock>(copy[blocks.header]),
         *firstEnd = cast<BasicBlock>(copy[cut]);
    BasicBlock *between = BasicBlock::Create(function.getContext(), "", &function, blocks.header),
               *next = BasicBlock::Create(function.getContext(), "", &function, between),
               *start = BasicBlock::Create(function.getContext(), "", &function, cut);
    blocks.from->getTerminator()->replaceSuccessorWith(blocks.header, firstHeader);
    firstHeader->getTerminator()->replaceSuccessorWith(blocks.exit, between);
    firstEnd->getSinglePredecessor()->getTerminator()->replaceSuccessorWith(firstEnd, next);
    IRBuilder<>(between).CreateBr(blocks.header);
    blocks.header->replacePhiUsesWith(blocks.from, between);

    IRBuilder<> atEnd(next), atStart(start);
    DenseMap<Value *, Value *> given;
    for (Instruction *number : numbers) {
      AllocaInst *array = keep(number->getType(), number->getName());
      atEnd.CreateStore(copy[number], element(atEnd, array, copy[iteration]));
      given[number] = atStart.CreateLoad(number->getType(), element(atStart, array, iteration));
    }
    for (const auto &[local, crosses] : locals) {
      Instruction *own = local->clone();
      own->insertBefore(local->getIterator());
      own->setName(local->getName() + ".");
      local->replaceUsesWithIf(own, [&](const Use &use) {
        return is_contained(copies, cast<Instruction>(use.getUser())->getParent());
      });
      atStart.CreateLifetimeStart(local);
      if (!crosses) continue;
      // As bytes, since the padding of a union's type may hold another member.
      const uint64_t size = local->getAllocationSize(local->getDataLayout())->getFixedValue();
      AllocaInst *array = keep(ArrayType::get(atEnd.getInt8Ty(), size), local->getName());
      array->setAlignment(local->getAlign());
      const Align align = commonAlignment(local->getAlign(), size);
      atEnd.CreateMemCpy(element(atEnd, array, copy[iteration]), align, own, align, size);
      atStart.CreateMemCpy(local, align, element(atStart, array, iteration), align, size);
    }
    const auto atCut = [&](Value *value) {
      return recompute(value, atStart, [&](Value *leaf) {
        return isEarly(leaf) && leaf != iteration ? given.lookup(leaf) : leaf;
      });
    };
    for (Use *use : crossings) use->set(atCut(*use));
    for (PHINode &phi : blocks.header->phis()) {
      auto *increment = cast<Instruction>(phi.getIncomingValueForBlock(blocks.latch));
      cast<PHINode>(copy[&phi])
          ->addIncoming(atEnd.Insert(cast<Instruction>(copy[increment])->clone()), next);
      phi.setIncomingValueForBlock(blocks.latch, atStart.Insert(increment->clone()));
    }
    atEnd.CreateBr(firstHeader);
    atStart.CreateBr(cut);
    blocks.header->getTerminator()->replaceSuccessorWith(blocks.body, start);
  }

  static constexpr StringLiteral keptMetadata = "offramp.kept";

  Loop &loop;
  Subscripts &subscripts;
  Loops &loops;
  const CountedLoop &counted;
  Function &function;
  /// The block after the first pass.
  BasicBlock *cut;
  /// What the earlier part computes for the later one, and cannot be worked out again.
  SetVector<Instruction *> numbers;
  /// The loop's private locals, and whether both parts use each.
  SmallVector<std::pair<AllocaInst *, bool>> locals;
};

} // namespace

bool hasLongPasses(Subscripts &subscripts, bool isSplit) {
  return any_of(loopsWithFreeGangs(subscripts.loops(), isSplit),
                [&](Loop *loop) { return whenPassesAreLong(*loop, subscripts).has_value(); });
}

std::optional<Restructuring> distributeLoop(Subscripts &subscripts, bool forAnyCounts) {
  for (Loop *loop : subscripts.loops().children(nullptr)) {
    const std::optional<Assumptions> pays = whenPassesAreLong(*loop, subscripts);
    if (!pays) continue;
    const LoopLabel label = labelOf(*loop, directiveOf(*loop)->variable, subscripts.loops());
    if (std::optional<Assumptions> holds = Distributor(*loop, subscripts).run()) {
      if (!forAnyCounts) append_range(*holds, *pays);
      return Restructuring{*holds, label.place,
                           label.subject() + ": each of its passes is a kernel of its own, in a "
                                             "launch with few iterations and long passes"};
    }
  }
  return std::nullopt;
}

} // namespace offramp
