#include "pipeline/host/host_reads.h"

#include "contract/attributes.h"
#include "contract/report.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

using namespace llvm;

namespace offramp {
namespace {

constexpr StringLiteral hostCodeAttribute = "offramp-host-code";
/// Bounds what a long function adds to the time of its compilation.
constexpr size_t mostChecks = 48;

struct Read {
  Instruction *reader;
  Value *first, *size;
  Value *stride = nullptr, *count = nullptr;
};

bool isRealCall(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  return call && !isa<IntrinsicInst>(call) && !call->onlyAccessesInaccessibleMemory() &&
         !call->onlyWritesMemory();
}

class ReadFinder {
public:
  ReadFinder(Function &function, FunctionAnalysisManager &analyses)
      : loops(analyses.getResult<LoopAnalysis>(function)),
        dominators(analyses.getResult<DominatorTreeAnalysis>(function)),
        evolution(analyses.getResult<ScalarEvolutionAnalysis>(function)),
        expander(evolution, "read", false), word(Type::getInt64Ty(function.getContext())) {
    size_t found = 0;
    for (Instruction *instruction : to_vector(make_pointer_range(instructions(function))))
      if (std::optional<Read> read = readBy(*instruction);
          read && found < mostChecks && mayBeMapped(read->first))
        if (Instruction *point = placeCheck(*read)) {
          checks[point].push_back(*read);
          ++found;
        }
  }

  /// The reads to report before each instruction.
  MapVector<Instruction *, SmallVector<Read, 2>> checks;

private:
  std::optional<Read> readBy(Instruction &instruction) const {
    if (!instruction.getDebugLoc() || instruction.getDebugLoc().getLine() == 0) return std::nullopt;
    if (auto *load = dyn_cast<LoadInst>(&instruction); load && !load->getType()->isPointerTy())
      return Read{
          load, load->getPointerOperand(),
          ConstantInt::get(
              word, load->getDataLayout().getTypeStoreSize(load->getType()).getKnownMinValue())};
    if (auto *copy = dyn_cast<MemTransferInst>(&instruction))
      return Read{copy, copy->getRawSource(), copy->getLength()};
    if (auto *call = dyn_cast<CallInst>(&instruction);
        call && call->getCalledOperand()->getName() == "fwrite" && call->arg_size() == 4)
      return Read{call, call->getArgOperand(0), call->getArgOperand(1), call->getArgOperand(1),
                  call->getArgOperand(2)};
    return std::nullopt;
  }

  bool mayBeMapped(const Value *pointer) {
    const Value *object = getUnderlyingObject(pointer);
    if (pointer->getType()->getPointerAddressSpace() != 0) return false;
    if (const auto *global = dyn_cast<GlobalVariable>(object)) return !global->isConstant();
    if (!isa<AllocaInst>(object)) return true;
    const auto [known, isNew] = isCaptured.try_emplace(object);
    if (isNew) known->second = PointerMayBeCaptured(object, true);
    return known->second;
  }

  Instruction *placeCheck(Read &read) {
    const Loop *loop = loops.getLoopFor(read.reader->getParent());
    if (!loop || read.reader->getFunction()->hasOptNone() ||
        any_of(loop->blocks(), [](BasicBlock *block) { return any_of(*block, isRealCall); }))
      return read.reader;
    BasicBlock *latch = loop->getLoopLatch();
    BasicBlock *preheader = loop->getLoopPreheader();
    if (!preheader || !latch || loop->getExitingBlock() != latch || !isa<LoadInst>(read.reader) ||
        !dominators.dominates(read.reader->getParent(), latch))
      return nullptr;
    const auto *address = dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(read.first));
    const SCEV *repeats = evolution.getBackedgeTakenCount(loop);
    if (!address || address->getLoop() != loop || !address->isAffine() ||
        isa<SCEVCouldNotCompute>(repeats))
      return nullptr;
    const std::array<const SCEV *, 3> parts{
        address->getStart(), address->getStepRecurrence(evolution),
        evolution.getAddExpr(evolution.getTruncateOrZeroExtend(repeats, word),
                             evolution.getOne(word))};
    Instruction *point = preheader->getTerminator();
    if (!all_of(parts, [&](const SCEV *part) { return expander.isSafeToExpandAt(part, point); }))
      return nullptr;
    read.first = expander.expandCodeFor(parts[0], read.first->getType(), point);
    read.stride = expander.expandCodeFor(parts[1], word, point);
    read.count = expander.expandCodeFor(parts[2], word, point);
    return point;
  }

  LoopInfo &loops;
  DominatorTree &dominators;
  ScalarEvolution &evolution;
  SCEVExpander expander;
  Type *word;
  DenseMap<const Value *, bool> isCaptured;
};

void report(Instruction *point, ArrayRef<Read> reads) {
  Module &module = *point->getModule();
  IRBuilder<> builder(point);
  Type *pointer = builder.getPtrTy(), *word = builder.getInt64Ty();
  Value *flag =
      builder.CreateLoad(builder.getInt8Ty(), module.getOrInsertGlobal("offramp_checks_host_reads",
                                                                       builder.getInt8Ty()));
  builder.SetInsertPoint(
      SplitBlockAndInsertIfThen(builder.CreateIsNotNull(flag), point, false,
                                MDBuilder(module.getContext()).createUnlikelyBranchWeights()));
  const FunctionCallee callee =
      module.getOrInsertFunction("offramp_host_reads", builder.getVoidTy(), pointer,
                                 builder.getInt32Ty(), pointer, word, word, word);
  const auto wordOr = [&](Value *value, uint64_t otherwise) {
    return value ? builder.CreateZExtOrTrunc(value, word) : builder.getInt64(otherwise);
  };
  for (const Read &read : reads) {
    const Place place = placeOf(read.reader->getDebugLoc());
    CallInst *call = builder.CreateCall(
        callee, {builder.CreateGlobalString(place.file), builder.getInt32(place.line), read.first,
                 wordOr(read.size, 0), wordOr(read.stride, 0), wordOr(read.count, 1)});
    call->setDoesNotThrow();
    call->setMemoryEffects(MemoryEffects::inaccessibleMemOnly() |
                           MemoryEffects::argMemOnly(ModRefInfo::Ref));
  }
}

} // namespace

PreservedAnalyses HostReadsPass::run(Function &function, FunctionAnalysisManager &analyses) {
  if (!function.hasFnAttribute(hostCodeAttribute)) return PreservedAnalyses::all();
  function.removeFnAttr(hostCodeAttribute);
  const auto checks = ReadFinder(function, analyses).checks;
  for (const auto &[point, reads] : checks) report(point, reads);
  return checks.empty() ? PreservedAnalyses::all() : PreservedAnalyses::none();
}

void markHostCode(Module &module) {
  if (!module.getFunction("offramp_data_begin") && !module.getFunction("offramp_directive") &&
      !module.getFunction("offramp_compute"))
    return;
  for (Function &function : module)
    if (!function.isDeclaration() && !function.hasFnAttribute(kernelAttribute) &&
        !function.getName().starts_with("offramp") && !function.hasFnAttribute(Attribute::Naked))
      function.addFnAttr(hostCodeAttribute);
}

} // namespace offramp
