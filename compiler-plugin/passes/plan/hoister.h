// Moves values that do not change in a loop to its preheader.
#pragma once

#include "passes/analysis/loops.h"

namespace offramp {

class Hoister {
public:
  /// `promised` says that a clause has vouched for the loads among the values.
  Hoister(llvm::Loop &loop, Loops &loops, bool promised)
      : loop(loop), loops(loops), promised(promised) {}

  bool can(llvm::Value *value);
  llvm::Value *hoist(llvm::Value *value);

private:
  bool canLoad(llvm::LoadInst &load);
  bool isReadBefore(llvm::Value &object);

  llvm::Loop &loop;
  Loops &loops;
  bool promised;
};

/// Loads the members of the region's structs, such as `grid->nx`, before the outermost loop that
/// cannot change them. Sizes then count as inputs of a nest, which a launch can estimate. Returns
/// whether there were any.
bool hoistMembers(Loops &loops);

} // namespace offramp
