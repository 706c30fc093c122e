#include "passes/schedule/workload.h"

#include "passes/schedule/tuning.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/ProfDataUtils.h>
#include <numeric>

using namespace llvm;

namespace offramp {
namespace {

unsigned costOf(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  const Intrinsic::ID id = call ? call->getIntrinsicID() : Intrinsic::not_intrinsic;
  if (instruction.isIntDivRem() || instruction.getOpcode() == Instruction::FDiv ||
      id == Intrinsic::sqrt)
    return tuning::divisionCost;
  const bool isSimple = !call || isa<MinMaxIntrinsic>(call) ||
                        is_contained({Intrinsic::fmuladd, Intrinsic::fma, Intrinsic::fabs,
                                      Intrinsic::maxnum, Intrinsic::minnum, Intrinsic::abs},
                                     id);
  return isSimple ? 1 : tuning::mathsCost;
}

/// Whether the block lies behind a branch that is hardly ever taken, as in a complex product.
bool isRare(const BasicBlock &block, const LoopTree &tree) {
  constexpr uint64_t rarely = 1000;
  for (const DomTreeNode *node = tree.facts().dominators().getNode(&block); node;
       node = node->getIDom()) {
    const BasicBlock *before = node->getBlock()->getSinglePredecessor();
    uint64_t taken = 0, other = 0;
    if (!before || !isa<BranchInst>(before->getTerminator()) ||
        !extractBranchWeights(*before->getTerminator(), taken, other))
      continue;
    if (before->getTerminator()->getSuccessor(0) != node->getBlock()) std::swap(taken, other);
    if (taken * rarely < other) return true;
  }
  return false;
}

/// The values that serve only to form addresses or to count loops, and those with no use at all.
SmallPtrSet<const Value *, 32> findAddresses(ArrayRef<Instruction *> order, const LoopTree &tree) {
  SmallPtrSet<const Value *, 32> addresses;
  for (const TreeLoop &each : tree.loops)
    if (each.loop && each.isUniform) {
      addresses.insert(each.loop->getHeader()->getTerminator());
      for (const Induction &induction : tree.facts().counted(*each.loop)->inductions)
        addresses.insert(induction.phi);
    }
  for (const Instruction *instruction : reverse(order)) {
    const auto isAddress = [&](const Use &use) {
      return addresses.contains(use.getUser()) ||
             getLoadStorePointerOperand(use.getUser()) == instruction;
    };
    if (!instruction->mayReadOrWriteMemory() && !instruction->isTerminator() &&
        !instruction->isIntDivRem() && !isa<SelectInst, PHINode>(instruction) &&
        all_of(instruction->uses(), isAddress))
      addresses.insert(instruction);
  }
  return addresses;
}

} // namespace

std::optional<unsigned> costOf(const Function &function) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> backEdges;
  FindFunctionBackedges(function, backEdges);
  if (!backEdges.empty()) return std::nullopt;
  unsigned cost = 0;
  for (const Instruction &instruction : instructions(function)) {
    const auto *call = dyn_cast<CallInst>(&instruction);
    if (call && (!call->getCalledFunction() || !call->getCalledFunction()->isDeclaration()))
      return std::nullopt;
    cost += costOf(instruction);
  }
  return cost;
}

double usualCountOf(unsigned loop, const LoopTree &tree) {
  const TreeLoop &own = tree.loops[loop];
  if (own.count) return static_cast<double>(std::max<uint64_t>(*own.count, 1));
  if (!own.loop) return tuning::usualSize;
  return own.parent || !own.loop->isInnermost() || !own.isUniform ? tuning::usualNestedTripCount
                                                                  : tuning::usualTripCount;
}

uint64_t longestShortLoop(const LoopTree &tree) {
  int64_t size = sizeof(float);
  for (const ReferenceGroup &group : tree.groups) {
    if (group.loop && group.writes())
      return tuning::mostTermsInThread / (tree.loops.size() - tree.nest.depth);
    if (group.loop) size = std::max(size, group.size);
  }
  return std::max<uint64_t>(tuning::lineBytes / size, tuning::mostTermsInThread);
}

double repeatsOf(std::optional<unsigned> loop, const LoopTree &tree) {
  return loop ? usualCountOf(*loop, tree) * repeatsOf(tree.loops[*loop].parent, tree) : 1;
}

Workload::Workload(const LoopTree &tree) {
  SmallVector<Instruction *> order;
  for (BasicBlock *block : ReversePostOrderTraversal(&tree.body))
    append_range(order, make_pointer_range(*block));
  const auto addresses = findAddresses(order, tree);
  for (const Instruction *instruction : order) {
    if (const auto *local = dyn_cast<AllocaInst>(instruction)) {
      const auto size = local->getAllocationSize(tree.body.getDataLayout());
      privateBytes = size && privateBytes ? std::optional(*privateBytes + size->getFixedValue())
                                          : std::nullopt;
    }
    const unsigned variation = tree.variationOf(instruction);
    const auto *branch = dyn_cast<BranchInst>(instruction);
    if (addresses.contains(instruction) || isa<PHINode>(instruction) ||
        (branch && branch->isUnconditional()))
      continue;
    written[variation] += costOf(*instruction);
    if (isRare(*instruction->getParent(), tree)) continue;
    const auto leadsToRare = [&](const BasicBlock *next) { return isRare(*next, tree); };
    if (variation != 0 && ((branch && none_of(successors(branch), leadsToRare)) ||
                           (costOf(*instruction) > 1 && !instruction->getType()->isIntegerTy(32))))
      ++branches;
    if (isa<LoadInst, StoreInst>(instruction)) continue;
    // There are half as many units for doubles.
    executed[variation] += costOf(*instruction) * (instruction->getType()->isDoubleTy() ? 2 : 1) *
                           repeatsOf(tree.loopAround(*instruction), tree);
  }
  findPeak(tree, order, addresses);
}

void Workload::findPeak(const LoopTree &tree, ArrayRef<Instruction *> order,
                        const SmallPtrSetImpl<const Value *> &addresses) {
  DenseMap<const Value *, size_t> position;
  DenseMap<const Loop *, size_t> loopEnd;
  for (const auto [index, instruction] : enumerate(order)) {
    position[instruction] = index;
    for (const Loop *loop = tree.facts().loopOf(*instruction); loop; loop = loop->getParentLoop())
      loopEnd[loop] = index;
  }
  struct Life {
    size_t begin, end;
    unsigned variation;
    double words;
  };
  std::vector<Life> lives;
  std::vector<double> change(order.size() + 1);
  for (const auto [index, value] : enumerate(order)) {
    if (addresses.contains(value) || !value->getType()->isSized() ||
        value->getType()->isIntegerTy(1) || isa<AllocaInst>(value))
      continue;
    size_t end = index;
    for (const User *user : value->users()) {
      // A value on its way into a phi takes the phi's register.
      if (isa<PHINode>(user)) continue;
      end = std::max(end, position.lookup(user));
      for (const Loop *loop = tree.facts().loopOf(*cast<Instruction>(user));
           loop && !loop->contains(value); loop = loop->getParentLoop())
        end = std::max(end, loopEnd[loop]);
    }
    if (const Loop *loop = tree.facts().loopOf(*value);
        loop && isa<PHINode>(value) && loop->getHeader() == value->getParent())
      end = std::max(end, loopEnd[loop]);
    const uint64_t words = divideCeil(
        tree.body.getDataLayout().getTypeStoreSize(value->getType()).getKnownMinValue(), 4);
    const Life &life =
        lives.emplace_back(index, end, tree.variationOf(value), static_cast<double>(words));
    const double weight = life.words * (1 << (2 * popcount(life.variation)));
    change[life.begin] += weight;
    change[life.end] -= weight;
  }
  std::partial_sum(change.begin(), change.end(), change.begin());
  // What follows the loops can take its values one after another.
  for (const auto [index, instruction] : enumerate(order))
    if (!loopEnd.empty() && !tree.facts().loopOf(*instruction)) change[index] = 0;
  const size_t peak = max_element(change) - change.begin();
  for (const Life &life : lives)
    if (life.begin <= peak && peak < life.end) live[life.variation] += life.words;
}

double Workload::total(const Amounts &amounts, const NestSchedule &nest) {
  double sum = 0;
  for (const auto &[variation, each] : amounts) {
    double amount = each;
    for (const auto [loop, jam] : zip(nest.order, nest.jams))
      if ((variation >> loop) & 1) amount *= jam.count;
    sum += amount;
  }
  return sum;
}

} // namespace offramp
