// What Clang puts into a host function that means nothing on a device.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace offramp {

/// Removes exception handling, instrumentation, and the attributes that name the host's processor
/// or forbid optimisation.
void removeHostHabits(llvm::Function &function);

} // namespace offramp
