#include "passes/plan/interchange.h"

#include "passes/analysis/dependence.h"
#include "passes/plan/hoister.h"

#include <llvm/IR/IRBuilder.h>

using namespace llvm;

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

class Interchanger {
public:
  Interchanger(Loop &outer, Subscripts &subscripts, Prover::Mode proofs)
      : outer(outer), inner(*outer.getSubLoops().front()), subscripts(subscripts),
        loops(subscripts.loops()), proofs(proofs) {}

  std::optional<Restructuring> run() {
    if (!arePlain() || !isSequential() || !isFreelyParallel(inner, subscripts, proofs) ||
        !canFollow() || !findCodeBetween() || !staysInColumns())
      return std::nullopt;
    const LoopLabel moved = labelOf(outer, "", loops),
                    other = labelOf(inner, directiveOf(inner)->variable, loops);
    const Control sequential = controlOf(outer), parallel = controlOf(inner);
    Instruction *start = &*bodyOf(inner)->getFirstInsertionPt();
    for (Instruction *instruction : between) instruction->moveBefore(start->getIterator());
    install(parallel, outer);
    install(sequential, inner);
    for (const Control *control : {&sequential, &parallel}) {
      for (const Induction &induction : control->inductions) induction.phi->eraseFromParent();
      if (control->marker && !control->marker->use_empty())
        control->marker->replaceAllUsesWith(PoisonValue::get(control->marker->getType()));
      if (control->marker) control->marker->eraseFromParent();
    }
    return Restructuring{assumptions, moved.place,
                         moved.subject() + ": moved inside the " + other.subject()};
  }

private:
  /// Both count with inductions alone, which are of no use afterwards.
  bool arePlain() {
    for (Loop *loop : {&outer, &inner}) {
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
    const CountedLoop &counted = *loops.counted(inner);
    const auto *count = dyn_cast<ConstantInt>(counted.count);
    const LoopDirective directive = directiveOf(inner).value();
    Hoister hoister(outer, loops, false);

    return (!count || count->getZExtValue() >= shortestMoved) && directive.tile.empty() &&
           hoister.can(counted.count) && all_of(counted.inductions, [&](const Induction &each) {
             return hoister.can(each.start) && hoister.can(each.step);
           });
  }

  /// The loops of a `collapse` clause must stay together, and so stay inside.
  bool canFollow() {
    for (Loop *loop = &inner; loop->getSubLoops().size() == 1;) {
      loop = loop->getSubLoops().front();
      if (const std::optional<LoopDirective> directive = directiveOf(*loop);
          !directive || directive->inner)
        return false;
    }
    return true;
  }

  bool isSequential() {
    const LoopMode mode = directiveOf(outer).value().mode;
    return mode == LoopMode::Seq ||
           (mode == LoopMode::Auto &&
            checkLegality(outer, mode, subscripts, proofs).freedom == Legality::Serial);
  }

  bool findCodeBetween() {
    auto before = straightLine(bodyOf(outer), inner.getHeader());
    const auto after = straightLine(loops.counted(inner)->exit, outer.getHeader());
    if (!before || !after) return false;
    before->insert(before->begin(), outer.getHeader());
    before->push_back(inner.getHeader());
    for (BasicBlock *block : *before)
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
    return all_of(*after, [](BasicBlock *block) {
      return none_of(*block, [](Instruction &each) {
        return each.mayReadOrWriteMemory() || each.mayHaveSideEffects();
      });
    });
  }

  bool staysInColumns() {
    const std::array<Loop *, 1> column{&inner};
    const auto &accesses = loops.accesses(inner);
    for (const Access &write : accesses)
      for (const Access &other : accesses) {
        if (!write.writes || !loops.mayShareObject(write, other) ||
            (write.base == other.base && write.base && loops.isPrivate(*write.base, inner)))
          continue;
        if (!write.pointer || !other.pointer ||
            !meetOnlyInEqualIterations({column, write}, {column, other}, outer.getParentLoop(),
                                       subscripts, proofs, assumptions))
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
  SmallVector<Instruction *> between;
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
