// A target turns scheduled kernels into one kind of code. docs/targets.md says how to add one.
//
// The input has the host's triple and data layout, and everything but recursion is inlined.
// contract/attributes.h lists the attributes that a kernel may have.
//
// A GPU kernel is an external function whose parameters are `i64`, or `ptr` into global memory, the
// latter with `noalias` and `readonly` where they hold. Pointers are generic: each target infers
// address spaces. Globals in TargetTraits::sharedAddressSpace are a gang's shared memory. A kernel
// may call the primitives in contract/gpu_primitives.h.
//
// A CPU kernel is an external offramp_cpu_kernel.
//
// Either may hold atomics, fences, printf, maths calls, acc_on_device and __offramp_stop. Atomics
// and fences have the scope of the device, unless their sync scope is "block" or "host".
#pragma once

#include "contract/options.h"
#include "contract/target_code.h"
#include "contract/target_traits.h"

#include <llvm/IR/Module.h>

#include <memory>

namespace offramp {

class Target {
public:
  virtual ~Target() = default;

  /// As --offramp-targets spells it.
  virtual llvm::StringRef name() const = 0;
  virtual const TargetTraits &traits() const = 0;
  /// Whether the user's flags ask for it, and the machine has the tools that it needs.
  virtual bool isWanted(const Options &options) const = 0;
  /// Whether `emit` takes long enough to get a thread of its own. It then has no `host`.
  virtual bool runsInBackground() const { return false; }

  /// Returns code objects for the image, or links code into `host`. Errors go to the context of
  /// `kernels`.
  virtual TargetCode emit(std::unique_ptr<llvm::Module> kernels, llvm::Module *host,
                          const Options &options) const = 0;
};

const Target &ptxTarget();
const Target &openClTarget();
/// Its kernels keep their names in the host's module, and become internal.
const Target &cpuTarget();

/// The slowest first, and the CPU last.
llvm::SmallVector<const Target *> wantedTargets(const Options &options);

} // namespace offramp
