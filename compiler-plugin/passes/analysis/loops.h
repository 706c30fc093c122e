// What is known about the loops of one function, for as long as its blocks stay as they are.
#pragma once

#include "passes/analysis/access.h"
#include "passes/analysis/counted_loop.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/PassManager.h>

#include <map>

namespace offramp {

class Loops {
public:
  Loops(llvm::Function &function, llvm::FunctionAnalysisManager &analyses);

  llvm::LoopInfo &info() const { return loopInfo; }
  llvm::DominatorTree &dominators() const { return dominatorTree; }
  llvm::Loop *loopOf(const llvm::Instruction &instruction) const {
    return loopInfo.getLoopFor(instruction.getParent());
  }
  /// The loops directly inside `loop`, or the outermost ones for null, in program order.
  llvm::SmallVector<llvm::Loop *> children(const llvm::Loop *loop) const;

  /// Null if the loop is not counted.
  const CountedLoop *counted(llvm::Loop &loop);
  const llvm::SmallVector<Access, 0> &accesses(const llvm::Loop &loop);
  /// Must follow every change to instructions that access memory.
  void forgetAccesses() { knownAccesses.clear(); }
  /// Must follow the replacement of a header phi.
  void forgetCounts() { countedLoops.clear(); }

  /// Whether two accesses may touch the same object, in the same iteration or in different ones.
  bool mayShareObject(const Access &a, const Access &b) const;
  /// Whether `value` is the same in every iteration, wherever it is computed.
  bool isInvariant(llvm::Value *value, const llvm::Loop &loop);
  bool runsInEveryIteration(const llvm::BasicBlock &block, const llvm::Loop &loop) const;
  /// Whether no value passes through the object into an iteration of `loop`, or out of one.
  bool isPrivate(llvm::Value &object, const llvm::Loop &loop);
  /// The locals whose addresses go where they cannot be followed.
  llvm::ArrayRef<llvm::Value *> escapedLocals();

private:
  bool isOverwrittenFirst(llvm::AllocaInst &local, const llvm::Loop &loop);

  llvm::Function &function;
  llvm::LoopInfo &loopInfo;
  llvm::DominatorTree &dominatorTree;
  llvm::AAResults &aliases;
  std::map<const llvm::Loop *, std::optional<CountedLoop>> countedLoops;
  std::map<const llvm::Loop *, llvm::SmallVector<Access, 0>> knownAccesses;
  std::optional<llvm::SmallVector<llvm::Value *>> escaped;
};

} // namespace offramp
