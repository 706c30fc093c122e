#pragma once

#include "device/context.h"

namespace offramp {

/// Errors about data, with the mappings nearby and what to try.
[[noreturn]] OFFRAMP_SHARED void failAbsent(Context &context, const DataAction &action);
[[noreturn]] OFFRAMP_SHARED void failPartlyPresent(Context &context, const DataAction &action);
/// A region uses a pointer that leads to no device memory.
[[noreturn]] void failUnmappedPointer(Context &context, const char *name, uintptr_t target);
/// `what` completes "cannot allocate N bytes for ...".
[[noreturn]] OFFRAMP_SHARED void failAllocation(Context &context, gpuctx_status status,
                                                uint64_t size, const std::string &what);

/// Such as "'a[0:n]', 800 bytes at 0x1000, mapped at solver.c:12".
std::string describe(const Placement &mapping);

} // namespace offramp
