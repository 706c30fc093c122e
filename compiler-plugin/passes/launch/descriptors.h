// The static data of offramp/abi.h that describes compiled regions.
#pragma once

#include "contract/target_code.h"
#include "passes/arguments/reach.h"
#include "passes/launch/variants.h"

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
  llvm::GlobalVariable *variantArray = nullptr;
  std::vector<PackagedKernel> kernels;
  bool wantsDisjoint = false;
  uint64_t carryBytes = 0;
};

/// An array of `count` offramp_variant, which defineDescriptors fills in.
llvm::GlobalVariable *createVariantArray(llvm::Module &host, unsigned count);

/// The CPU kernels must be in `host` by now. Returns the image, which is still empty. No
/// optimisation removes or changes it, as a destructor hands it to the runtime.
llvm::GlobalVariable *defineDescriptors(llvm::Module &host, llvm::ArrayRef<CompiledRegion> regions);

void fillImage(llvm::GlobalVariable &image, llvm::ArrayRef<TargetCode> codes);

} // namespace offramp
