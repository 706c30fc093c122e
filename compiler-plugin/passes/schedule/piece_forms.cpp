#include "passes/schedule/piece_forms.h"

#include "passes/analysis/pointer_uses.h"
#include "passes/ir/functions.h"
#include "passes/schedule/diagonal.h"
#include "passes/schedule/inner_loops.h"
#include "passes/schedule/interior.h"
#include "passes/schedule/nest_operands.h"
#include "passes/schedule/prefix.h"

using namespace llvm;

namespace offramp {
namespace {

/// The calls of the nests that have loops, outer ones first.
SmallVector<CallInst *> loopNestsOf(Function &piece, NestTable &nests) {
  SmallVector<CallInst *> calls;
  for (Function *function : nests.tree(piece))
    for (CallInst *call : nests.callsIn(*function))
      if (nests.calledBy(call)->depth > 0) calls.push_back(call);
  return calls;
}

bool hasFreeRoot(ArrayRef<CallInst *> calls, NestTable &nests) {
  if (calls.empty()) return false;
  const Nest &root = *nests.calledBy(calls.front());
  const Distribution &shared = root.distribution;
  return shared.gangDimension == 0U && !shared.hasSiblings && shared.chunk == 0 &&
         !isOnCycle(*calls.front()->getParent()) &&
         loopNestsOf(*root.body, nests).size() + 1 == calls.size();
}

/// A copy of the piece with bodies of its own, down to the outermost nest with loops. One thread
/// runs each iteration of that nest.
Function &copyInThreads(Function &piece, NestTable &nests) {
  Function &copy = *cloneWithParameters(piece, {});
  for (CallInst *call : nests.callsIn(copy)) {
    Nest nest = *nests.calledBy(call);
    nest.body =
        nest.depth == 0 ? &copyInThreads(*nest.body, nests) : cloneWithParameters(*nest.body, {});
    if (nest.depth > 0) nest.distribution.split = Split::Threads;
    call->setCalledFunction(nest.body);
    nests.add(std::move(nest));
  }
  return copy;
}

void sinkAllOperands(Function &function, NestTable &nests) {
  for (CallInst *call : nests.callsIn(function))
    sinkAllOperands(*sinkOperands(*call, nests).getCalledFunction(), nests);
}

class FormBuilder {
public:
  FormBuilder(NestTable &nests, Optimiser &optimiser) : nests(nests), optimiser(optimiser) {}

  PieceForm finish(Function &piece, bool isHot) {
    for (CallInst *call : loopNestsOf(piece, nests)) {
      Function &body = *call->getCalledFunction();
      if (!isLeaf(*call)) continue;
      splitRecordCopies(body);
      optimiser.simplify(body);
      unrollShortLoops(body, optimiser);
      if (isHot) unrollWindows(*call, *nests.calledBy(call), optimiser);
      keepElementsInRegisters(body, optimiser);
      widenSubscripts(*nests.calledBy(&reduceAtomics(*call, nests)));
    }
    return describe(piece);
  }

  PieceForm describe(Function &piece) {
    const auto calls = loopNestsOf(piece, nests);
    PieceForm form{&piece, {}, hasFreeRoot(calls, nests)};
    for (CallInst *call : calls) {
      const Nest &nest = *nests.calledBy(call);
      form.nests.push_back(
          {call, &nest,
           isLeaf(*call) ? std::make_unique<LoopTree>(*nest.body, nest, *call) : nullptr});
    }
    return form;
  }

  void addThreadForms(Function &piece, PieceForms &forms) {
    Function &serial = copyInThreads(piece, nests);
    CallInst *root = loopNestsOf(serial, nests).front();
    serialiseNests(*root->getCalledFunction(), nests);
    sinkAllOperands(serial, nests);
    root = loopNestsOf(serial, nests).front();
    optimiser.simplify(*root->getCalledFunction());
    widenSubscripts(*nests.calledBy(root));
    Function &rolled = *cloneWithParameters(*root->getCalledFunction(), {});
    forms.rolled = std::make_unique<LoopTree>(
        rolled, nests.add(withBody(*nests.calledBy(root), rolled)), *root);
    forms.thread = finish(serial, true);
  }

  /// The inner nest is shared with the form `lanes`, which must be finished.
  std::optional<PieceForm> splitFormOf(const PieceForm &lanes) {
    if (lanes.nests.size() != 2 || !lanes.nests.front().nest->reductions.empty() ||
        !onlySums(lanes.nests.back()))
      return std::nullopt;
    const PieceForm::Entry &root = lanes.nests.front();
    if (!canRunPrefixTwice(*lanes.nests.back().call,
                           LoopTree(*root.nest->body, *root.nest, *root.call),
                           LaterWrites::BelongToTheirIteration) ||
        writesInputsOf(lanes))
      return std::nullopt;
    return describe(copyInThreads(*lanes.piece, nests));
  }

private:
  bool isLeaf(CallInst &call) {
    const Nest &nest = *nests.calledBy(&call);
    return nests.callsIn(*nest.body).empty();
  }

  static Nest withBody(Nest nest, Function &body) {
    nest.body = &body;
    return nest;
  }

  static bool onlySums(const PieceForm::Entry &inner) {
    constexpr size_t mostScalars = 8;
    size_t scalars = 0;
    for (const auto [index, each] : enumerate(inner.nest->reductions)) {
      const auto *count =
          dyn_cast<ConstantInt>(inner.call->getArgOperand(inner.nest->countAt(index)));
      scalars +=
          each.isSmall && count && count->isOne() ? each.reduction.leaves.size() : mostScalars + 1;
    }
    return scalars != 0 && scalars <= mostScalars && inner.tree && inner.tree->canJam() &&
           none_of(inner.tree->groups,
                   [](const ReferenceGroup &group) { return group.writes(); }) &&
           none_of(accessesOf(*inner.nest->body), [&](const Access &access) {
             return access.isAtomic() || (access.writes && !inner.tree->isLocal(access));
           });
  }

  /// Whether the outer body may store what the sum reads. The prefix leaves such a store out.
  bool writesInputsOf(const PieceForm &lanes) {
    const PieceForm::Entry &root = lanes.nests.front();
    const LoopTree outer(*root.nest->body, *root.nest, *root.call);
    const PieceForm::Entry &inner = lanes.nests.back();
    const auto isHardToFollow = [](Argument &array) {
      const PointerUses uses = traceUses(array);
      return uses.escapes || uses.isMixed;
    };
    return any_of(accessesOf(*root.nest->body), [&](const Access &write) {
      if (!write.writes || write.instruction == inner.call || (write.base && outer.isLocal(write)))
        return false;
      auto *array = dyn_cast_or_null<Argument>(write.base);
      if (!array || !array->hasNoAliasAttr() || isHardToFollow(*array))
        return !outer.facts().dominators().dominates(inner.call, write.instruction);
      return any_of(drop_begin(inner.call->args(), inner.nest->firstInput()), [&](Value *input) {
        return input->getType()->isPointerTy() && baseOf(input) == array;
      });
    });
  }

  NestTable &nests;
  Optimiser &optimiser;
};

} // namespace

const LoopTree *PieceForm::soleTree() const {
  const bool isSole =
      hasFreeRoot && nests.size() == 1 && nests.front().nest->distribution.split == Split::Threads;
  return isSole ? nests.front().tree.get() : nullptr;
}

const PieceForm *PieceForms::find(Schedule::Inner inner) const {
  if (inner == Schedule::Inner::Lanes) return &lanes;
  const std::optional<PieceForm> &form = inner == Schedule::Inner::Thread     ? thread
                                         : inner == Schedule::Inner::Interior ? interior
                                         : inner == Schedule::Inner::Triangle ? triangle
                                                                              : split;
  return form ? &*form : nullptr;
}

PieceForms buildForms(Function &piece, NestTable &nests, Optimiser &optimiser, bool isHot) {
  PieceForms forms;
  FormBuilder builder(nests, optimiser);
  const auto calls = loopNestsOf(piece, nests);
  const bool hasChoice =
      hasFreeRoot(calls, nests) && nests.calledBy(calls.front())->distribution.mayRunInThreads;
  // A nest that the plan has left to its workers only for the sake of that choice goes back.
  for (CallInst *call : calls) {
    Distribution &distribution = nests.calledBy(call)->distribution;
    if (distribution.prefersLanesBelow || (hasChoice && isHot)) continue;
    serialiseNests(*call->getCalledFunction(), nests);
    distribution.split = Split::Threads;
  }
  if (hasChoice && isHot) builder.addThreadForms(piece, forms);
  sinkAllOperands(piece, nests);
  forms.lanes = builder.finish(piece, isHot);
  if (hasChoice && isHot) forms.split = builder.splitFormOf(forms.lanes);
  return forms;
}

void addFormsWithoutTests(PieceForms &forms, NestTable &nests, Optimiser &optimiser) {
  const PieceForm &whole = forms.thread ? *forms.thread : forms.lanes;
  if (!whole.soleTree()) return;
  if (testsDiagonal(*whole.soleTree())) {
    Function &lifted = copyInThreads(*whole.piece, nests);
    liftDiagonal(*loopNestsOf(lifted, nests).front(), nests, optimiser);
    forms.triangle = FormBuilder(nests, optimiser).describe(lifted);
  }
  if (!testsBoundary(*whole.soleTree(), *whole.nests.front().call)) return;
  Function &piece = copyInThreads(*whole.piece, nests);
  narrowToInterior(*loopNestsOf(piece, nests).front(), nests, optimiser);
  PieceForm form = FormBuilder(nests, optimiser).describe(piece);
  if (irregularitiesOf(*whole.soleTree()) & ~irregularitiesOf(*form.soleTree()))
    forms.interior = std::move(form);
}

} // namespace offramp
