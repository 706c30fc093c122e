// What has to be done to PTX after LLVM has written it.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace offramp {

/// Starts each kernel with the wait for the one before it, and avoids what ptxas miscompiles.
std::string finishPtx(llvm::StringRef ptx);

} // namespace offramp
