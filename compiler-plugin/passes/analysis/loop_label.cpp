#include "passes/analysis/loop_label.h"

#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace offramp {

LoopLabel labelOf(Loop &loop, std::string variable, Loops &loops) {
  if (const CountedLoop *counted = variable.empty() ? loops.counted(loop) : nullptr)
    for (const Induction &induction : counted->inductions)
      if (hasSourceName(*induction.phi)) variable = sourceName(*induction.phi);
  const CallInst *call = loopMarker(loop);
  return {variable,
          placeOf(call && call->getDebugLoc() ? call->getDebugLoc() : loop.getStartLoc())};
}

} // namespace offramp
