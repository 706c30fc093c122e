#include "passes/extract/optimiser.h"

#include "contract/markers.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/ADT/StringExtras.h>

#include <llvm/Analysis/CallGraph.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ValueSymbolTable.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/Scalar/DeadStoreElimination.h>
#include <llvm/Transforms/Scalar/LICM.h>
#include <llvm/Transforms/Scalar/LoopUnrollPass.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <map>

using namespace llvm;

namespace offramp {
namespace {

/// Says what the marker says in terms that LLVM knows.
void lowerFresh(Function &function) {
  const auto calls = callsTo(function, marker::fresh);
  if (calls.empty()) return;
  const DominatorTree dominators(function);
  for (CallInst *call : calls) {
    auto *local = dyn_cast<AllocaInst>(call->getArgOperand(0)->stripPointerCasts());
    if (local && local->isStaticAlloca()) {
      // The marker may follow the object's initialisation.
      Instruction *first = call;
      SmallVector<Instruction *> pending{local};
      while (!pending.empty())
        for (User *user : pending.pop_back_val()->users()) {
          auto *use = cast<Instruction>(user);
          if (isa<GetElementPtrInst>(use)) pending.push_back(use);
          if (dominators.dominates(use, first)) first = use;
        }
      if (!first->isLifetimeStartOrEnd()) IRBuilder<>(first).CreateLifetimeStart(local);
    }
    call->eraseFromParent();
  }
}

/// SROA takes no notice of where a local's life starts. Without a store there, a variable that is
/// set under a condition, or in an inner loop, would seem to pass from one iteration to the next.
void forgetOldValues(Function &function) {
  constexpr uint64_t largestPromoted = 128;
  for (Instruction &instruction : instructions(function)) {
    auto *start = dyn_cast<LifetimeIntrinsic>(&instruction);
    auto *local = start ? dyn_cast<AllocaInst>(start->getArgOperand(0)) : nullptr;
    if (!local || start->getIntrinsicID() != Intrinsic::lifetime_start ||
        local->isArrayAllocation())
      continue;
    Type *type = local->getAllocatedType();
    if (function.getDataLayout().getTypeAllocSize(type) <= largestPromoted)
      IRBuilder<>(start->getNextNode())
          .CreateAlignedStore(UndefValue::get(type), local, local->getAlign());
  }
}

/// LLVM numbers the second value of one name, and a report should say `i`, not `i27`. One counter
/// serves the whole function, so a number is the user's own if it occurs twice, or stands alone.
void restoreNames(Function &function) {
  const ValueSymbolTable &names = *function.getValueSymbolTable();
  const auto split = [&](StringRef name) {
    const StringRef stem = name.rtrim("0123456789");
    unsigned number = 0;
    return std::pair(stem, to_integer(name.substr(stem.size()), number, 10) ? number : 0);
  };
  std::map<unsigned, unsigned> uses;
  for (const auto &entry : names) ++uses[split(entry.getKey()).second];
  for (Instruction &instruction : function.getEntryBlock()) {
    const auto [stem, number] = split(instruction.getName());
    if (isa<AllocaInst>(instruction) && number != 0 && names.lookup(stem) && uses[number] == 1 &&
        (uses.upper_bound(number) != uses.end() || (number > 1 && uses.contains(number - 1))))
      instruction.setName(stem.str() + ".");
  }
}

/// A report should call the elements of a local vector by its name, not by one of the library's.
void nameHeapBlocks(Function &function) {
  for (Instruction &instruction : instructions(function)) {
    auto *store = dyn_cast<StoreInst>(&instruction);
    if (!store || !isa<PHINode, CallInst>(store->getValueOperand()) ||
        !store->getValueOperand()->getType()->isPointerTy())
      continue;
    const auto *owner = dyn_cast<AllocaInst>(getUnderlyingObject(store->getPointerOperand()));
    if (!owner || !owner->getAllocatedType()->isStructTy()) continue;
    SmallVector<const Value *> sources;
    getUnderlyingObjects(store->getValueOperand(), sources);
    if (any_of(sources,
               [](const Value *source) { return asCallTo(const_cast<Value *>(source), "malloc"); }))
      store->getValueOperand()->setName(owner->getName() + ".");
  }
}

/// LICM would turn `(j + y) - 2` into `y + (j - 2)`, and forget that the sum does not overflow. A
/// `freeze` between the two steps keeps them as they are. The caller takes those out again.
SmallVector<WeakVH> shieldArithmetic(Function &function) {
  SmallVector<WeakVH> shields;
  for (Instruction &outer : instructions(function)) {
    if (!isa<OverflowingBinaryOperator>(outer) || !outer.hasNoSignedWrap() ||
        !outer.isAssociative())
      continue;
    for (Use &operand : outer.operands())
      if (auto *inner = dyn_cast<Instruction>(operand);
          inner && inner->getOpcode() == outer.getOpcode())
        operand = shields.emplace_back(new FreezeInst(inner, "", outer.getIterator()));
  }
  return shields;
}

/// A local whose size varies within a small bound gets room for the bound.
void fixBoundedSizes(Function &function, FunctionAnalysisManager &analyses) {
  constexpr uint64_t largestBound = 1024;
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    auto *local = dyn_cast<AllocaInst>(&instruction);
    if (!local || isa<Constant>(local->getArraySize())) continue;
    ScalarEvolution &evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
    const uint64_t count = evolution.getUnsignedRangeMax(evolution.getSCEV(local->getArraySize()))
                               .getLimitedValue(UINT32_MAX);
    if (count * function.getDataLayout().getTypeAllocSize(local->getAllocatedType()) > largestBound)
      continue;
    auto *fixed = new AllocaInst(ArrayType::get(local->getAllocatedType(), count), 0, nullptr,
                                 local->getAlign(), "", function.getEntryBlock().begin());
    IRBuilder<>(local).CreateLifetimeStart(fixed);
    fixed->takeName(local);
    local->replaceAllUsesWith(fixed);
    local->eraseFromParent();
  }
}

/// Flang's types say that a procedure's dummy arguments do not overlap. That holds within one call,
/// and not between the calls of a loop.
void forgetDummyArguments(Function &function) {
  for (Instruction &instruction : instructions(function)) {
    const MDNode *tag = instruction.getMetadata(LLVMContext::MD_tbaa);
    for (MDNode *type = tag ? dyn_cast<MDNode>(tag->getOperand(1)) : nullptr;
         type && type->getNumOperands() > 1;) {
      const auto *name = dyn_cast<MDString>(type->getOperand(0));
      type = dyn_cast<MDNode>(type->getOperand(1));
      if (name && name->getString() == "dummy arg data")
        instruction.setMetadata(
            LLVMContext::MD_tbaa,
            MDBuilder(function.getContext()).createTBAAStructTagNode(type, type, 0));
    }
  }
}

bool inlineCalls(Function &function, const SmallPtrSetImpl<Function *> &inlinable) {
  SmallVector<CallInst *> calls;
  for (Instruction &instruction : instructions(function))
    if (auto *call = dyn_cast<CallInst>(&instruction);
        call && inlinable.contains(call->getCalledFunction()))
      calls.push_back(call);
  bool changed = false;
  for (CallInst *call : calls) {
    InlineFunctionInfo inlined;
    changed |= InlineFunction(*call, inlined).isSuccess();
  }
  return changed;
}

} // namespace

struct Optimiser::Managers {
  PassBuilder builder;
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager calls;
  ModuleAnalysisManager modules;
};

Optimiser::~Optimiser() = default;

Optimiser::Optimiser() : managers(std::make_unique<Managers>()) {
  auto &[builder, loops, functions, calls, modules] = *managers;
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(calls);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, calls, modules);
  combining = parse("sroa<modify-cfg>,early-cse<memssa>,simplifycfg,"
                    "instcombine<no-verify-fixpoint>");
  promoting = parse("sroa<modify-cfg>,simplifycfg,adce");
  // Where the bounds are constant, LICM would keep memory in a register across an inner loop. The
  // load and store would then stand between the loops, and hide a reduction or prevent a collapse.
  LICMOptions withoutPromotion;
  withoutPromotion.MssaNoAccForPromotionCap = 0;
  hoisting.addPass(createFunctionToLoopPassAdaptor(LICMPass(withoutPromotion), true));
  settling = parse("early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,"
                   "loop-simplify,instsimplify");
  tidying = parse("sroa<modify-cfg>,simplifycfg,early-cse,adce,simplifycfg");
}

FunctionPassManager Optimiser::parse(StringRef pipeline) {
  FunctionPassManager passes;
  cantFail(managers->builder.parsePassPipeline(passes, pipeline));
  return passes;
}

FunctionAnalysisManager &Optimiser::freshAnalyses() {
  managers->loops.clear();
  managers->functions.clear();
  return managers->functions;
}

void Optimiser::simplify(Function &function) {
  for (FunctionPassManager *passes : {&combining, &promoting}) {
    forgetOldValues(function);
    passes->run(function, freshAnalyses());
  }
  const SmallVector<WeakVH> shields = shieldArithmetic(function);
  hoisting.run(function, managers->functions);
  for (Value *each : shields)
    if (auto *shield = cast_or_null<Instruction>(each)) {
      shield->replaceAllUsesWith(shield->getOperand(0));
      shield->eraseFromParent();
    }
  settling.run(function, freshAnalyses());
}

void Optimiser::unrollMarked(Function &function) {
  FunctionPassManager passes;
  passes.addPass(LoopUnrollPass(LoopUnrollOptions(2, /*OnlyWhenForced=*/true)));
  passes.run(function, freshAnalyses());
  simplify(function);
  DSEPass().run(function, freshAnalyses());
}

void Optimiser::tidy(Function &function) { tidying.run(function, freshAnalyses()); }

void Optimiser::flatten(Module &module) {
  declareMarkerEffects(module);
  SmallVector<Function *> calleesFirst;
  SmallPtrSet<Function *, 32> inlinable;
  {
    CallGraph graph(module);
    for (auto group = scc_begin(&graph); !group.isAtEnd(); ++group)
      for (const CallGraphNode *node : *group) {
        Function *function = node->getFunction();
        if (!function || function->isDeclaration()) continue;
        calleesFirst.push_back(function);
        if (!group.hasCycle()) inlinable.insert(function);
      }
  }
  for (Function *function : calleesFirst) {
    restoreNames(*function);
    lowerFresh(*function);
    if (!function->getName().starts_with("offramp.body.")) forgetDummyArguments(*function);
    inlineCalls(*function, inlinable);
    nameHeapBlocks(*function);
    if (function->hasLocalLinkage() && inlinable.contains(function)) {
      forgetOldValues(*function);
      tidy(*function);
      continue;
    }
    // A call through a pointer may turn out to be a direct one.
    constexpr unsigned maxRounds = 8;
    unsigned round = 0;
    do simplify(*function);
    while (++round < maxRounds && inlineCalls(*function, inlinable));
    fixBoundedSizes(*function, freshAnalyses());
  }
}

} // namespace offramp
