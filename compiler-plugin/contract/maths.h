// The functions of <math.h> that the targets supply.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/IR/Intrinsics.h>

namespace llvm {
class Function;
} // namespace llvm

namespace offramp {

struct MathsFunction {
  /// Of the `double` version. That for `float` ends in "f".
  llvm::StringLiteral name;
  /// The result and then the parameters: 'f' for the floating type and 'i' for int.
  llvm::StringLiteral signature;
  llvm::Intrinsic::ID intrinsic = llvm::Intrinsic::not_intrinsic;
};

/// What a declaration or an intrinsic computes, or null.
const MathsFunction *findMathsFunction(const llvm::Function &function);

} // namespace offramp
