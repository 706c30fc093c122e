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

} // namespace offramp
