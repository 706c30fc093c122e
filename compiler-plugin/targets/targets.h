// Turns scheduled kernels into PTX, OpenCL C and host code.
//
// The input has the host's triple and data layout, and everything but recursion is inlined.
//
// A GPU kernel is an external function with the attribute "offramp-kernel", whose value is its
// largest number of threads. Its parameters are `i64`, or `ptr` into global memory, the latter
// with `noalias` and `readonly` where they hold. Pointers are generic: each target infers address
// spaces. Globals in address space 3 are a gang's shared memory. A kernel may call the primitives
// in gpu_primitives.h.
//
// A CPU kernel is an external offramp_cpu_kernel with the attribute "offramp-kernel".
//
// Either may hold atomics, fences, printf, maths calls, acc_on_device and __offramp_stop. Atomics
// and fences have the scope of the device, unless their sync scope is "block" or "host".
#pragma once

#include "contract/options.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/IR/Module.h>

#include <memory>
#include <string>

namespace offramp {

struct TargetText {
  /// Empty if the target was left out of this build.
  std::string text;
  /// Why a kernel is missing from `text`, by its name, such as "it calls the recursive function f".
  llvm::StringMap<std::string> limits;
  /// Machine code, if it was asked for.
  std::string binary;
};

TargetText emitPtx(std::unique_ptr<llvm::Module> kernels, const Options &options);
TargetText emitOpenCl(std::unique_ptr<llvm::Module> kernels, const Options &options);

/// Finishes CPU kernels and links them into `host`, where they keep their names and become
/// internal. One whose name ends in cpuV3Suffix is compiled for x86-64-v3.
void emitCpu(std::unique_ptr<llvm::Module> kernels, llvm::Module &host, const Options &options);

inline constexpr llvm::StringLiteral cpuV3Suffix = "_v3";

} // namespace offramp
