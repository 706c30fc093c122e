// Everything that is done through one pointer, also inside the functions that it is passed to.
#pragma once

#include "passes/analysis/access.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace offramp {

struct PointerUses {
  llvm::SmallVector<Access, 0> accesses;
  /// The address is stored or turned into a number, or goes where it cannot be followed.
  bool escapes = false;
  /// It is one of several that a phi or a select chooses from.
  bool isMixed = false;
  /// It is passed to a function that stays a call.
  bool isPassedOn = false;

  bool reads() const;
  bool writes() const;
};

enum class Passing : uint8_t { Follow, FollowCall, Ignore };

/// `passing` says what to do about a use as an argument of a defined function.
PointerUses traceUses(llvm::Value &pointer,
                      llvm::function_ref<Passing(llvm::Use &)> passing = nullptr);

/// Those of `function` and its callees whose pointers come from neither a parameter nor a local.
llvm::SmallVector<Access, 0> accessesThroughLoadedPointers(llvm::Function &function);
inline bool usesLoadedPointers(llvm::Function &function) {
  return !accessesThroughLoadedPointers(function).empty();
}

} // namespace offramp
