// What a region does with each of its arguments and globals.
#pragma once

#include "contract/region.h"

#include <llvm/IR/Function.h>
#include <llvm/IR/PassManager.h>

namespace offramp {

/// The region's arguments, then its globals. The entry's parameters are their words.
struct Arguments {
  std::vector<RegionArgument> all;
  /// enum offramp_access, for each.
  std::vector<uint8_t> access;
  /// Aliasing is all that the runtime would have to rule out for `noalias` to hold everywhere.
  bool canBeChecked = false;
  /// And there is some to rule out.
  bool mayOverlap = false;
  /// It may store through a pointer that it has loaded.
  bool storesIndirectly = true;
  /// A copy of the entry that leaves the exposed scalars in memory; null if there are none.
  llvm::Function *inPlace = nullptr;

  unsigned wordCount() const { return all.empty() ? 0 : all.back().word + all.back().wordCount(); }
  /// The argument whose first word is the entry's parameter `word`, if there is one.
  std::optional<unsigned> startingAt(unsigned word) const;
};

/// Gives the entry its own copies of the scalars that need not stay in memory, and finds out how
/// the rest is accessed. `globals` are those of its last parameters, without the status.
Arguments analyseArguments(llvm::Function &entry, const Region &region,
                           llvm::ArrayRef<llvm::GlobalVariable *> globals,
                           llvm::FunctionAnalysisManager &analyses);

enum class Aliasing : uint8_t { WithScalars, AsDeclared, None };

/// Marks the parameters of a copy of the entry that overlap no other.
void assumeAliasing(llvm::Function &version, const Region &region, const Arguments &arguments,
                    Aliasing aliasing);

/// Lets a kernel take the old value of a result from its parameters, where the runtime says that
/// it may, since the result's address is across the bus. Returns whether there was one.
bool readOldValuesFromParameters(llvm::Function &kernel, const Arguments &arguments);

} // namespace offramp
