// The C library functions that device code gets as bitcode, from targets/support.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace llvm {
class Module;
} // namespace llvm

namespace offramp {

bool isSupportFunction(llvm::StringRef name);

/// Gives each support function that `module` declares an internal definition.
void defineSupportFunctions(llvm::Module &module);

} // namespace offramp
