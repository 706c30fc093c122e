#include "passes/plan/column_sums.h"

#include "passes/ir/functions.h"
#include "passes/plan/interchange.h"

using namespace llvm;

namespace offramp {
namespace {

bool isReductionAfterInterchange(Function &function, Optimiser &optimiser) {
  for (const bool isInterchanged : {false, true}) {
    optimiser.simplify(function);
    Loops loops(function, optimiser.freshAnalyses());
    Subscripts subscripts(loops);
    const auto all = loops.info().getLoopsInPreorder();
    if (all.size() != 2 || !all[0]->contains(all[1])) return false;
    if (isInterchanged)
      return checkLegality(*all[1], LoopMode::Auto, subscripts, Prover::Mode::MayAssume).freedom ==
             Legality::Any;
    if (!interchangeLoops(subscripts, Prover::Mode::MayAssume)) return false;
  }
  return false;
}

} // namespace

bool becomesColumnSums(Function &region, Optimiser &optimiser) {
  const auto reductions = callsTo(region, marker::reduction);
  if (reductions.size() != 1) return false;
  const auto *count = dyn_cast<ConstantInt>(declaredReduction(*reductions.front()).count);
  if ((count && count->isOne()) || any_of(accessesOf(region), [&](const Access &access) {
        return access.writes && access.instruction != reductions.front() &&
               access.base != reductions.front();
      }))
    return false;
  Function &trial = *cloneWithParameters(region, {});
  lowerSerially(trial);
  const bool result = isReductionAfterInterchange(trial, optimiser);
  optimiser.freshAnalyses();
  trial.eraseFromParent();
  return result;
}

} // namespace offramp
