// The linker's half of calls between files: compiling the regions that were deferred.
#pragma once

#include "pipeline/link/link_unit.h"

#include <llvm/ADT/SmallString.h>

namespace offramp {

/// An object file that defines the code of every region in `units`. Errors in users' code go to
/// the context's handler.
llvm::Expected<llvm::SmallString<0>> completeRegions(llvm::ArrayRef<StoredUnit> units,
                                                     llvm::LLVMContext &context);

} // namespace offramp
