#include "targets/gpu/aligned_path.h"

#include "contract/attributes.h"
#include "passes/ir/functions.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace offramp {
namespace {

constexpr unsigned widestAccessShift = 4;

/// An access that is better aligned than it says, if its array is.
struct Gain {
  Instruction *access;
  Align alignment;
};

using Gains = MapVector<Argument *, SmallVector<Gain>>;

Gains findGains(Function &kernel, ScalarEvolution &evolution) {
  Gains gains;
  for (Instruction &access : instructions(kernel)) {
    if (!isa<LoadInst, StoreInst>(access) || access.isAtomic() || access.isVolatile()) continue;
    const SCEV *address = evolution.getSCEV(getLoadStorePointerOperand(&access));
    const auto *base = dyn_cast<SCEVUnknown>(evolution.getPointerBase(address));
    auto *array = base ? dyn_cast<Argument>(base->getValue()) : nullptr;
    if (!array) continue;
    const SCEV *offset = evolution.removePointerBase(address);
    const Align alignment(1U << std::min(evolution.getMinTrailingZeros(offset), widestAccessShift));
    if (alignment > getLoadStoreAlignment(&access)) gains[array].push_back({&access, alignment});
  }
  return gains;
}

/// Whether the access would be split up, or a loop could merge it with the next.
bool pays(const Gain &gain, ScalarEvolution &evolution, const LoopInfo &loops) {
  Instruction &access = *gain.access;
  const uint64_t size = access.getDataLayout().getTypeStoreSize(getLoadStoreType(&access));
  if (size > getLoadStoreAlignment(&access).value()) return true;
  if (size >= gain.alignment.value() || !loops.getLoopFor(access.getParent())) return false;
  const SCEV *address = evolution.getSCEV(getLoadStorePointerOperand(&access));
  if (evolution.isLoopInvariant(address, loops.getLoopFor(access.getParent()))) return false;
  return any_of(*access.getParent(), [&](Instruction &other) {
    return other.getOpcode() == access.getOpcode() &&
           evolution.computeConstantDifference(
               evolution.getSCEV(getLoadStorePointerOperand(&other)), address) == size;
  });
}

void addPath(Function &kernel, const Gains &gains) {
  BasicBlock &entry = kernel.getEntryBlock();
  BasicBlock *body = SplitBlock(&entry, entry.begin());
  moveLocalsBefore(*body, *entry.getTerminator());
  ValueToValueMapTy map;
  SmallVector<BasicBlock *> copies;
  for (BasicBlock *block : to_vector(make_pointer_range(drop_begin(kernel))))
    map[block] = copies.emplace_back(CloneBasicBlock(block, map, ".aligned", &kernel));
  remapInstructionsInBlocks(copies, map);

  IRBuilder<> builder(entry.getTerminator());
  Value *stray = builder.getInt64(0);
  for (const auto &[array, accesses] : gains) {
    Align needed;
    for (const Gain &gain : accesses) {
      setLoadStoreAlignment(cast<Instruction>(map[gain.access]), gain.alignment);
      needed = std::max(needed, gain.alignment);
    }
    Value *address = builder.CreatePtrToInt(array, builder.getInt64Ty());
    stray = builder.CreateOr(builder.CreateAnd(address, needed.value() - 1), stray);
  }
  ReplaceInstWithInst(entry.getTerminator(),
                      BranchInst::Create(copies.front(), body, builder.CreateIsNull(stray)));
}

} // namespace

PreservedAnalyses AlignedPathPass::run(Function &function, FunctionAnalysisManager &analyses) {
  if (!function.hasFnAttribute(kernelAttribute)) return PreservedAnalyses::all();
  auto &evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
  const LoopInfo &loops = analyses.getResult<LoopAnalysis>(function);
  Gains gains = findGains(function, evolution);
  gains.remove_if([&](const auto &array) {
    return none_of(array.second, [&](const Gain &gain) { return pays(gain, evolution, loops); });
  });
  if (gains.empty()) return PreservedAnalyses::all();
  addPath(function, gains);
  return PreservedAnalyses::none();
}

} // namespace offramp
