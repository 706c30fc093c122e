// Which values of a `kernels` region the host can work out, and which exist only on the device.
#pragma once

#include "passes/extract/optimiser.h"
#include "passes/plan/nest.h"

#include <llvm/ADT/SmallPtrSet.h>

namespace offramp {

struct Residence {
  /// The instructions that must run in a kernel. None is a phi or a terminator.
  llvm::SmallPtrSet<llvm::Instruction *, 32> onDevice;
  /// The originals of the nests' small reductions, each used only just before and after its nest.
  llvm::DenseMap<const llvm::Value *, llvm::CallInst *> originals;
  /// The locals that the host reads, and the calls that stand for reading them.
  llvm::SmallVector<std::pair<llvm::AllocaInst *, llvm::CallInst *>> fetches;
};

/// Rewrites `region` so that its control flow depends only on the host's values and on fetched
/// ones. A loop without nests becomes a call, and a phi of the device's values a local.
Residence chooseResidence(llvm::Function &region, NestTable &nests, Optimiser &optimiser);

/// A local of `region` through which a value of `type` passes between pieces.
llvm::AllocaInst *createSlot(llvm::Function &region, llvm::Type *type);

} // namespace offramp
