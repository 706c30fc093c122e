#include "passes/plan/interchange.h"

#include "passes/analysis/dependence.h"
#include "passes/ir/slice.h"
#include "passes/plan/hoister.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace offramp {
namespace {

/// A parallel loop shorter than this is better left where it is, to be unrolled.
constexpr uint64_t shortestMoved = 9;

/// What makes a loop count, apart from the blocks in which it does so.
struct Control {
  Value *count = nullptr;
  SmallVector<Induction, 2> inductions;
  /// Its loop or seq marker, or null.
  CallInst *marker = nullptr;
  DebugLoc location;
  MDNode *identity = nullptr;
};

bool mayWrapBelowZero(Value *count, unsigned depth = 0) {
  constexpr unsigned deepest = 6;
  auto *instruction = dyn_cast<Instruction>(count);
  if (!instruction || depth == deepest || !isPortableArithmetic(*instruction)) return false;
  const bool subtracts =
      match(count, m_Sub(m_Value(), m_Value())) || match(count, m_Add(m_Value(), m_Negative()));
  return (subtracts && !instruction->hasNoSignedWrap()) ||
         any_of(instruction->operands(),
                [&](Value *each) { return mayWrapBelowZero(each, depth + 1); });
}

class Interchanger {
public:
  Interchanger(Loop &outer, Subscripts &subscripts, Prover::Mode proofs)
      : outer(outer), inner(*outer.getSubLoops().front()), subscripts(subscripts),
        loops(subscripts.loops()), proofs(proofs), all{&outer, &inner} {
    // The loops of a `collapse` clause must stay together.
    while (all.back()->getSubLoops().size() == 1) {
      Loop *next = all.back()->getSubLoops().front();
      if (const std::optional<LoopDirective> directive = directiveOf(*next);
          directive && !directive->inner)
        break;
      all.push_back(next);
    }
  }

  std::optional<Restructuring> run() {
    const auto isFree = [&](Loop *loop) { return isFreelyParallel(*loop, subscripts, proofs); };
    if (!arePlain() || !isSequential() || !all_of(columns(), isFree) || !findCodeBetween() ||
        !staysInColumns())
      return std::nullopt;
    const LoopLabel moved = labelOf(outer, "", loops),
                    other = labelOf(*all.back(), directiveOf(*all.back())->variable, loops);
    auto controls = map_to_vector<0>(all, [&](Loop *loop) { return controlOf(*loop); });
    // A count such as `n - 1` may wrap just when the sequential loop is empty.
    IRBuilder<> before(outer.getLoopPreheader()->getTerminator());
    for (Control &control : drop_begin(controls))
      if (mayWrapBelowZero(control.count))
        control.count = before.CreateSelect(before.CreateIsNotNull(controls.front().count),
                                            control.count, before.getInt64(0));
    Instruction *start = &*bodyOf(*all.back())->getFirstInsertionPt();
    for (Instruction *instruction : between) instruction->moveBefore(start->getIterator());
    std::ranges::rotate(controls, controls.begin() + 1);
    for (const auto [control, loop] : zip(controls, all)) install(control, *loop);
    for (const Control &control : controls) {
      for (const Induction &induction : control.inductions) induction.phi->eraseFromParent();
      if (control.marker && !control.marker->use_empty())
        control.marker->replaceAllUsesWith(PoisonValue::get(control.marker->getType()));
      if (control.marker) control.marker->eraseFromParent();
    }
    // The old increments use variables that no longer reach them.
    for (BasicBlock *block : reverse(after))
      for (Instruction &instruction : make_early_inc_range(reverse(*block)))
        if (isInstructionTriviallyDead(&instruction)) instruction.eraseFromParent();
    return Restructuring{assumptions, moved.place,
                         moved.subject() + ": moved inside the " + other.subject()};
  }

private:
  ArrayRef<Loop *> columns() const { return ArrayRef(all).drop_front(); }

  /// All count with inductions alone, which are of no use afterwards.
  bool arePlain() {
    for (Loop *loop : all) {
      const CountedLoop *counted = loops.counted(*loop);
      const CallInst *call = loopMarker(*loop);
      if (!counted || !counted->deadEnds.empty() || !directiveOf(*loop) ||
          (loop == &outer && directiveOf(*loop)->inner) ||
          (call && call->arg_size() > marker::loopReductions) ||
          !bodyOf(*loop)->getSinglePredecessor())
        return false;
      for (PHINode &phi : loop->getHeader()->phis())
        if (!counted->induction(&phi) ||
            !all_of(phi.users(), [&](const User *user) { return counted->holds(user); }))
          return false;
    }
    const auto isLong = [&](Loop *loop) {
      const auto *count = dyn_cast<ConstantInt>(loops.counted(*loop)->count);
      return !count || count->getZExtValue() >= shortestMoved;
    };
    Hoister hoister(outer, loops, false);
    return any_of(columns(), isLong) && directiveOf(inner).value().tile.empty() &&
           all_of(columns(), [&](Loop *loop) {
             const CountedLoop &counted = *loops.counted(*loop);
             return hoister.can(counted.count) &&
                    all_of(counted.inductions, [&](const Induction &each) {
                      return hoister.can(each.start) && hoister.can(each.step);
                    });
           });
  }

  bool isSequential() {
    const LoopMode mode = directiveOf(outer).value().mode;
    return mode == LoopMode::Seq ||
           (mode == LoopMode::Auto &&
            checkLegality(outer, mode, subscripts, proofs).freedom == Legality::Serial);
  }

  bool findCodeBetween() {
    SmallVector<BasicBlock *> before{outer.getHeader()};
    for (const auto [around, loop] : zip(all, columns())) {
      const auto in = straightLine(bodyOf(*around), loop->getHeader()),
                 out = straightLine(loops.counted(*loop)->exit, around->getHeader());
      if (!in || !out) return false;
      append_range(before, *in);
      before.push_back(loop->getHeader());
      append_range(after, *out);
    }
    for (BasicBlock *block : before)
      for (Instruction &instruction : drop_end(*block)) {
        if (isa<PHINode>(instruction) || asCallTo(&instruction, marker::loop) ||
            asCallTo(&instruction, marker::seq))
          continue;
        const auto isWritten = [&](const Access &read) {
          return any_of(loops.accesses(outer), [&](const Access &other) {
            return other.writes && loops.mayShareObject(read, other);
          });
        };
        if (instruction.mayHaveSideEffects() || isa<AllocaInst>(instruction) ||
            any_of(accessesOf(instruction), isWritten))
          return false;
        between.push_back(&instruction);
      }
    return all_of(after, [](BasicBlock *block) {
      return none_of(*block, [](Instruction &each) {
        return each.mayReadOrWriteMemory() || each.mayHaveSideEffects();
      });
    });
  }

  bool staysInColumns() {
    const auto &accesses = loops.accesses(*all.back());
    for (const Access &write : accesses)
      for (const Access &other : accesses) {
        if (!write.writes || !loops.mayShareObject(write, other) ||
            (write.base == other.base && write.base && loops.isPrivate(*write.base, *all.back())))
          continue;
        if (!write.pointer || !other.pointer ||
            !meetOnlyInEqualIterations({columns(), write}, {columns(), other},
                                       outer.getParentLoop(), subscripts, proofs, assumptions))
          return false;
      }
    return true;
  }

  Control controlOf(Loop &loop) {
    const CountedLoop &counted = *loops.counted(loop);
    Hoister hoister(outer, loops, false);
    Control control{hoister.hoist(counted.count), counted.inductions, loopMarker(loop),
                    loop.getHeader()->getTerminator()->getDebugLoc(), loop.getLoopID()};
    for (Induction &induction : control.inductions) {
      induction.start = hoister.hoist(induction.start);
      induction.step = hoister.hoist(induction.step);
    }
    for (Instruction &instruction : *loop.getHeader())
      if (CallInst *call = asCallTo(&instruction, marker::seq)) control.marker = call;
    return control;
  }

  /// Makes `loop` count as `control` says.
  static void install(const Control &control, Loop &loop) {
    BasicBlock *header = loop.getHeader();
    IRBuilder<> top(header, header->begin()), bottom(loop.getLoopLatch()->getTerminator());
    const auto add = [&](const Induction &induction) {
      PHINode *phi = top.CreatePHI(induction.start->getType(), 2);
      phi->addIncoming(induction.start, loop.getLoopPreheader());
      phi->addIncoming(phi->getType()->isPointerTy()
                           ? bottom.CreatePtrAdd(phi, induction.step)
                           : bottom.CreateAdd(phi, induction.step, "", induction.noUnsignedWrap,
                                              induction.noSignedWrap),
                       loop.getLoopLatch());
      return phi;
    };
    for (const Induction &induction : control.inductions) {
      PHINode *phi = add(induction);
      phi->takeName(induction.phi);
      induction.phi->replaceAllUsesWith(phi);
    }
    auto *test = cast<BranchInst>(header->getTerminator());
    if (!loop.contains(test->getSuccessor(0))) test->swapSuccessors();
    test->setDebugLoc(control.location);
    loop.setLoopID(control.identity);
    IRBuilder<> builder(test);
    CallInst *call =
        control.marker ? builder.Insert(cast<CallInst>(control.marker->clone())) : nullptr;
    if (asCallTo(call ? call : static_cast<Value *>(test), marker::loop)) {
      call->setArgOperand(marker::loopCount, control.count);
      test->setCondition(builder.CreateIsNotNull(call));
      return;
    }
    test->setCondition(builder.CreateICmpULT(
        add({nullptr, top.getInt64(0), top.getInt64(1), false, true}), control.count));
  }

  Loop &outer, &inner;
  Subscripts &subscripts;
  Loops &loops;
  const Prover::Mode proofs;
  /// The sequential loop, and then the parallel ones.
  SmallVector<Loop *, 4> all;
  SmallVector<Instruction *> between;
  SmallVector<BasicBlock *> after;
  Assumptions assumptions;
};

} // namespace

std::optional<Restructuring> interchangeLoops(Subscripts &subscripts, Prover::Mode proofs) {
  for (Loop *loop : subscripts.loops().info().getLoopsInPreorder())
    if (loop->getSubLoops().size() == 1)
      if (std::optional<Restructuring> done = Interchanger(*loop, subscripts, proofs).run())
        return done;
  return std::nullopt;
}

} // namespace offramp
