// The format of a call to printf, in the dialect of the GPUs.
#pragma once

#include <llvm/ADT/SmallVector.h>

#include <optional>
#include <string>

namespace llvm {
class CallInst;
class Value;
} // namespace llvm

namespace offramp {

struct PrintCall {
  /// Constant strings, widths and precisions are written into it, and `l` is the modifier for all
  /// 64-bit numbers.
  std::string format;
  llvm::SmallVector<llvm::Value *> arguments;
  /// The letter that converts each argument, or '*'. An int that must first be cut down to a signed
  /// or an unsigned char has 'b' or 'B', as NVIDIA's printf knows no `hh`.
  std::string conversions;
};

/// Nothing if the format is not a constant, or does not fit the arguments.
std::optional<PrintCall> simplifyPrintCall(const llvm::CallInst &call);

} // namespace offramp
