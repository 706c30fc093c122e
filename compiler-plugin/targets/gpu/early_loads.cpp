#include "targets/gpu/early_loads.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace offramp {
namespace {

/// Each load that waits for its use holds registers.
constexpr unsigned mostBytesAhead = 128;
/// These bound the compile time.
constexpr unsigned longestAddress = 24;
constexpr unsigned mostWritesPassed = 32;

bool becomesBranch(const Instruction &instruction) {
  if (const auto *branch = dyn_cast<BranchInst>(&instruction)) return branch->isConditional();
  if (instruction.isIntDivRem())
    return instruction.getType()->getScalarSizeInBits() > 32 &&
           !isa<Constant>(instruction.getOperand(1));
  const auto *call = dyn_cast<CallInst>(&instruction);
  if (instruction.getOpcode() == Instruction::FDiv ||
      (call && call->getIntrinsicID() == Intrinsic::sqrt))
    return instruction.getType()->getScalarSizeInBits() > 32 || !instruction.hasApproxFunc();
  return instruction.isTerminator() || (call && !isa<IntrinsicInst>(call));
}

bool usesLoad(const Instruction &instruction) {
  return isa<FPMathOperator>(instruction) && !isa<PHINode>(instruction) &&
         any_of(instruction.operands(), IsaPred<LoadInst>);
}

class Hoister {
public:
  Hoister(Function &function, FunctionAnalysisManager &analyses)
      : function(function), aliases(analyses.getResult<AAManager>(function)),
        dominators(analyses.getResult<DominatorTreeAnalysis>(function)),
        postDominators(analyses.getResult<PostDominatorTreeAnalysis>(function)),
        loops(analyses.getResult<LoopAnalysis>(function)) {}

  void run() {
    SmallPtrSet<BasicBlock *, 32> done;
    ReversePostOrderTraversal<Function *> order(&function);
    // A cycle with two entries is not among the loops.
    if (containsIrreducibleCFG<BasicBlock *>(order, loops)) return;
    for (BasicBlock *first : order) {
      restart();
      for (BasicBlock *block = first; block && done.insert(block).second; block = sequel(*block))
        for (Instruction &instruction : make_early_inc_range(*block)) visit(instruction);
    }
  }

private:
  void restart() {
    obstacle = nullptr;
    writes.clear();
    bytesAhead = 0;
  }

  void pass(Instruction &instruction) {
    const auto *call = dyn_cast<CallBase>(&instruction);
    if (instruction.mayWriteToMemory()) writes.push_back(&instruction);
    if (instruction.isAtomic() || instruction.isVolatile() || (call && call->isConvergent()) ||
        !isGuaranteedToTransferExecutionToSuccessor(&instruction) ||
        writes.size() > mostWritesPassed)
      restart();
  }

  /// The next block that runs just when this one does, unless a loop lies between them.
  BasicBlock *sequel(BasicBlock &block) {
    BasicBlock *next = postDominators.getNode(&block)->getIDom()->getBlock();
    if (!next || !dominators.properlyDominates(&block, next)) return nullptr;
    SetVector<BasicBlock *> between(succ_begin(&block), succ_end(&block));
    for (size_t index = 0; index < between.size(); ++index) {
      BasicBlock *each = between[index];
      if (each == &block || loops.isLoopHeader(each) ||
          loops.getLoopFor(each) != loops.getLoopFor(&block))
        return nullptr;
      if (each == next) continue;
      for (Instruction &instruction : *each) pass(instruction);
      between.insert_range(successors(each));
    }
    return next;
  }

  /// Appends what must move to have `value` at the obstacle, operands first.
  bool collect(Value *value, SetVector<Instruction *> &moved, unsigned depth) const {
    auto *instruction = dyn_cast<Instruction>(value);
    if (!instruction || dominators.dominates(instruction, obstacle) || moved.contains(instruction))
      return true;
    if (instruction == obstacle || depth + moved.size() > longestAddress ||
        instruction->mayReadOrWriteMemory() || becomesBranch(*instruction) ||
        !isSafeToSpeculativelyExecute(instruction) ||
        !all_of(instruction->operands(),
                [&](Value *operand) { return collect(operand, moved, depth + 1); }))
      return false;
    moved.insert(instruction);
    return true;
  }

  void hoist(LoadInst &load) {
    const uint64_t bytes = function.getDataLayout().getTypeStoreSize(load.getType());
    if (bytesAhead + bytes > mostBytesAhead) return restart();
    const MemoryLocation place = MemoryLocation::get(&load);
    SetVector<Instruction *> moved;
    if (!collect(load.getPointerOperand(), moved, 0) || any_of(writes, [&](Instruction *write) {
          return isModSet(aliases.getModRefInfo(write, place));
        }))
      return;
    moved.insert(&load);
    for (Instruction *each : moved) each->moveBefore(obstacle->getIterator());
    bytesAhead += std::max<uint64_t>(bytes, 4);
  }

  void visit(Instruction &instruction) {
    auto *load = dyn_cast<LoadInst>(&instruction);
    if (obstacle && load && load->isSimple()) return hoist(*load);
    if (!obstacle && (becomesBranch(instruction) || isa<StoreInst>(instruction) ||
                      (hasRegisters && usesLoad(instruction))))
      obstacle = &instruction;
    if (obstacle) pass(instruction);
  }

  Function &function;
  AAResults &aliases;
  DominatorTree &dominators;
  PostDominatorTree &postDominators;
  LoopInfo &loops;
  /// ptxas uses the registers that it was granted only if the loads come first.
  const bool hasRegisters = function.hasFnAttribute("nvvm.minctasm");
  /// Loads move to just before this, if it is set.
  Instruction *obstacle = nullptr;
  /// Since the obstacle.
  SmallVector<Instruction *> writes;
  uint64_t bytesAhead = 0;
};

} // namespace

PreservedAnalyses EarlyLoadsPass::run(Function &function, FunctionAnalysisManager &analyses) {
  Hoister(function, analyses).run();
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}

} // namespace offramp
