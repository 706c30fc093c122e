// The stored form of what one object keeps for the link.
#pragma once

#include "contract/options.h"
#include "contract/region.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Error.h>

namespace offramp {

/// The linker joins the units of the objects that it really uses in this section.
inline constexpr llvm::StringLiteral linkSection = "offramp_link";

struct StoredUnit {
  /// JSON: the options and the regions. Empty if the object only offers routines.
  llvm::StringRef description;
  llvm::StringRef bitcode;
};

/// The regions' bodies and codes are stored by name.
std::string storeUnit(const llvm::Module &code, llvm::ArrayRef<Region> regions,
                      const Options &options);

llvm::Expected<std::vector<StoredUnit>> splitUnits(llvm::StringRef section);

struct UnitRegions {
  Options options;
  std::vector<Region> regions;
};

/// Finds the bodies in `linked`, and declares the codes there.
llvm::Expected<UnitRegions> loadRegions(const StoredUnit &unit, llvm::Module &linked);

} // namespace offramp
