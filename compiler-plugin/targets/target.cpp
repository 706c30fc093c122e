#include "targets/target.h"

namespace offramp {

llvm::SmallVector<const Target *> wantedTargets(const Options &options) {
  llvm::SmallVector<const Target *> targets{&ptxTarget(), &openClTarget(), &cpuTarget()};
  erase_if(targets, [&](const Target *target) { return !target->isWanted(options); });
  return targets;
}

} // namespace offramp
