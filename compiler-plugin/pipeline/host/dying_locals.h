// An async download into a local that has gone would overwrite whatever took its place on the
// stack. So the end of such a local's life waits for it, and the end of main waits for all.
#pragma once

#include <llvm/IR/Module.h>

namespace offramp {

/// The markers must not have been lowered yet.
void awaitDownloadsIntoDyingLocals(llvm::Module &module);

} // namespace offramp
