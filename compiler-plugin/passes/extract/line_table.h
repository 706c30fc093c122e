// The source locations of device code, without the host's types and variables.
#pragma once

#include "contract/options.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/DIBuilder.h>

namespace offramp {

/// Cloning debug information would copy every type of a C++ file, so this builds it afresh.
class LineTable {
public:
  LineTable(llvm::Module &device, const llvm::Module &host, const Options &options);

  /// Replaces the host's locations in `clone`, whose instructions were copied from `original`.
  void translate(llvm::Function &clone, const llvm::Function &original);
  void finish() { builder.finalize(); }

private:
  llvm::DISubprogram *translate(const llvm::DISubprogram &subprogram);
  llvm::DILocation *translate(const llvm::DILocation *location);

  llvm::DIBuilder builder;
  llvm::DICompileUnit *unit = nullptr;
  llvm::DenseMap<const llvm::MDNode *, llvm::MDNode *> translations;
};

} // namespace offramp
