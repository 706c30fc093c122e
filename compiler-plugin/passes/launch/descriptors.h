// The static data of offramp/abi.h that describes compiled regions.
#pragma once

#include "passes/arguments/reach.h"
#include "passes/launch/launch.h"
#include "targets/targets.h"

namespace offramp {

struct PackagedKernel {
  /// Its function is gone; only what the descriptor needs is read.
  Variant variant;
  std::string name;
  llvm::SmallVector<offramp_parameter> parameters;
};

struct CompiledRegion {
  const Region *region = nullptr;
  Arguments arguments;
  llvm::SmallVector<llvm::GlobalVariable *> hostGlobals;
  Reaches reaches;
  llvm::Function *drive = nullptr;
  llvm::GlobalVariable *kernelArray = nullptr;
  std::vector<PackagedKernel> kernels;
  bool wantsDisjoint = false;
  uint64_t carryBytes = 0;
};

/// An array of `count` kernel descriptors, which defineDescriptors fills in.
llvm::GlobalVariable *createKernelArray(llvm::Module &host, unsigned count);

/// The CPU kernels must be in `host` by now. Returns the image, which no optimisation removes or
/// changes, as a destructor hands it to the runtime.
llvm::GlobalVariable *defineDescriptors(llvm::Module &host, llvm::ArrayRef<CompiledRegion> regions,
                                        const TargetText &openCl);

void addPtx(llvm::GlobalVariable &image, const TargetText &ptx, unsigned cubinArchitecture);

} // namespace offramp
