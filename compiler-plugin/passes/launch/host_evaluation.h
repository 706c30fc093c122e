// Which values of a kernel the host can compute before it launches the kernel.
//
// The host has the region's words, so it can repeat arithmetic on them exactly. It can also read
// its own copy of an object, but the device's copy may differ. What depends on such a load is only
// an estimate, and may decide how fast a kernel runs but never what it computes.
#pragma once

#include "passes/kernel/signature.h"
#include "passes/plan/version.h"

namespace offramp {

/// An integer in the host's copy of an object, or of the struct that a pointer leads to.
struct HostCopy {
  unsigned argument = 0;
  int64_t offset = 0;
};

/// What `value` loads, if it is a load that the host can repeat from its own copy.
std::optional<HostCopy> hostCopyOf(llvm::Value *value, const Signature &kernel,
                                   const VersionRequest &request);

bool hostCanCompute(llvm::Value *value, const Signature &kernel);
bool hostCanEstimate(llvm::Value *value, const Signature &kernel, const VersionRequest &request);

} // namespace offramp
