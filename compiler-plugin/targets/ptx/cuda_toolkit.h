// The two parts of a CUDA toolkit that the PTX target uses.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace offramp {

/// The toolkit is that of CUDA_HOME, CUDA_PATH or CUDAToolkit_ROOT, else that of the ptxas on the
/// PATH, else the one that Offramp was built with.
bool hasCudaToolkit();

/// Replaces the maths that is no PTX instruction by libdevice's. False after reporting an error.
bool linkLibdevice(llvm::Module &module);

/// Machine code for an architecture such as 90.
llvm::Expected<std::string> assemblePtx(llvm::StringRef ptx, unsigned architecture);

/// Starts a line of PTX that counts only from sm_90 on; see OFFRAMP_CODE_SELF_ORDERING.
inline constexpr llvm::StringLiteral sm90Prefix = "//@sm_90 ";

} // namespace offramp
