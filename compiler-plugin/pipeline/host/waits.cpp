#include "pipeline/host/waits.h"

#include "contract/report.h"
#include "offramp/abi.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/MemoryBuiltins.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include <map>

using namespace llvm;

namespace offramp {
namespace {

/// What a piece of host code means for the kernels before it.
enum class Bearing : uint8_t {
  None,
  /// It cannot tell, but may take long, so nothing should be held back meanwhile.
  Delays,
  Observes,
  Launches
};

constexpr unsigned orderOperand = 3;

class WaitMover {
public:
  WaitMover(Function &compute, FunctionAnalysisManager &analyses, const Options &options)
      : compute(compute), module(*compute.getParent()), analyses(analyses), options(options) {}

  void run() {
    findLaunchingFunctions();
    for (Function *function : launching) findPoints(*function);
    for (Function *function : launching) settleIn(*function);
    for (Function *function : launching) markSequels(*function);
  }

private:
  struct Point {
    Instruction *instruction;
    Bearing bearing;
  };

  void findLaunchingFunctions() {
    const auto addCallers = [&](Function &callee) {
      for (User *user : callee.users())
        if (auto *call = dyn_cast<CallBase>(user);
            call && call->getCalledOperand() == &callee &&
            none_of(*call->getFunction(),
                    [](BasicBlock &each) { return each.getTerminatingMustTailCall(); }))
          launching.insert(call->getFunction());
    };
    addCallers(compute);
    for (size_t next = 0; next < launching.size(); ++next)
      if (isOurs(*launching[next])) addCallers(*launching[next]);
  }

  /// Whether a call reaches this very code, and not a copy that may know nothing of runs.
  static bool isOurs(const Function &function) {
    return function.hasExactDefinition() && function.isDSOLocal();
  }

  bool returnsOpen(Function &function) const {
    return function.hasLocalLinkage() && all_of(function.uses(), [&](Use &use) {
             auto *call = dyn_cast<CallBase>(use.getUser());
             return call && call->isCallee(&use) && launching.contains(call->getFunction());
           });
  }

  Bearing bearingOf(CallBase &call) {
    Function *callee = call.getCalledFunction();
    if (!callee) return Bearing::Observes;
    if (callee == &compute || (launching.contains(callee) && isOurs(*callee)))
      return Bearing::Launches;
    // The runtime settles in these if it must.
    if (is_contained({"offramp_data_begin", "offramp_data_end", "offramp_directive",
                      "offramp_use_device", "offramp_host_reads", "offramp_await_downloads"},
                     callee->getName()))
      return Bearing::None;
    if (!call.doesNotThrow()) return Bearing::Observes;
    if (auto *intrinsic = dyn_cast<IntrinsicInst>(&call))
      return intrinsic->isAssumeLikeIntrinsic() || call.onlyAccessesArgMemory() ||
                     is_contained({Intrinsic::stacksave, Intrinsic::stackrestore},
                                  intrinsic->getIntrinsicID())
                 ? Bearing::None
                 : Bearing::Observes;
    const TargetLibraryInfo &library =
        analyses.getResult<TargetLibraryAnalysis>(*call.getFunction());
    if (LibFunc known{}; library.getLibFunc(call, known) &&
                         (call.onlyWritesMemory() || call.onlyReadsMemory() ||
                          isAllocationFn(&call, &library) || getFreedOperand(&call, &library)))
      return Bearing::None;
    return isBlind(*callee) ? Bearing::Delays : Bearing::Observes;
  }

  Bearing bearingOf(Instruction &instruction) {
    if (instruction.isAtomic() || instruction.isVolatile() || isa<ResumeInst>(instruction))
      return Bearing::Observes;
    auto *call = dyn_cast<CallBase>(&instruction);
    return call ? bearingOf(*call) : Bearing::None;
  }

  bool isBlind(Function &function) {
    if (function.isDeclaration() || function.isInterposable()) return false;
    // A function that calls itself counts as observing.
    if (const auto [known, isNew] = blind.try_emplace(&function, false); !isNew)
      return known->second;
    const bool result = all_of(instructions(function), [&](Instruction &each) {
      return bearingOf(each) <= Bearing::Delays;
    });
    return blind[&function] = result;
  }

  void findPoints(Function &function) {
    for (Instruction &each : instructions(function)) {
      const Bearing bearing = !isa<ReturnInst>(each)  ? bearingOf(each)
                              : returnsOpen(function) ? Bearing::Launches
                                                      : Bearing::Observes;
      if (bearing != Bearing::None) points[each.getParent()].push_back({&each, bearing});
    }
    for (Loop *loop : analyses.getResult<LoopAnalysis>(function)) liftPoints(*loop);
  }

  /// A loop that launches nothing is one point before it, so that no call is added to its body.
  void liftPoints(Loop &loop) {
    Bearing whole = Bearing::Delays;
    for (BasicBlock *block : loop.blocks())
      for (const Point &point : points[block]) whole = std::max(whole, point.bearing);
    if (whole == Bearing::Launches) {
      for (Loop *inner : loop) liftPoints(*inner);
      return;
    }
    const auto entries = make_filter_range(predecessors(loop.getHeader()),
                                           [&](BasicBlock *each) { return !loop.contains(each); });
    if (any_of(entries, [](BasicBlock *each) { return isa<CallBase>(each->getTerminator()); }))
      return;
    for (BasicBlock *block : loop.blocks()) points[block].clear();
    for (BasicBlock *entry : entries) points[entry].push_back({entry->getTerminator(), whole});
  }

  /// Puts a call before each point that a run may reach while it is open.
  void settleIn(Function &function) {
    SetVector<BasicBlock *> enteredOpen;
    const auto walk = [&](BasicBlock &block, bool isOpen) {
      for (const Point &point : points[&block]) {
        if (isOpen && point.bearing != Bearing::Launches)
          reached[point.instruction] = std::max(reached.lookup(point.instruction), point.bearing);
        if (point.bearing != Bearing::Delays) isOpen = point.bearing == Bearing::Launches;
      }
      if (isOpen) enteredOpen.insert_range(successors(&block));
    };
    if (isOurs(function) && !function.use_empty()) enteredOpen.insert(&function.getEntryBlock());
    for (BasicBlock &block : function) walk(block, false);
    for (size_t next = 0; next < enteredOpen.size(); ++next) walk(*enteredOpen[next], true);
    for (const auto &[instruction, bearing] : std::exchange(reached, {})) {
      IRBuilder<> builder(instruction);
      builder
          .CreateCall(module.getOrInsertFunction(
              bearing == Bearing::Observes ? "offramp_settle" : "offramp_start_held",
              builder.getVoidTy()))
          ->setDoesNotThrow();
    }
  }

  /// Whether some path from the point after `index` comes to a launch before anything observes.
  bool leadsToLaunch(BasicBlock &start, size_t index) {
    SetVector<BasicBlock *> later;
    const auto search = [&](BasicBlock &block, size_t first) {
      for (const Point &point : drop_begin(points[&block], first))
        if (point.bearing != Bearing::Delays) return point.bearing == Bearing::Launches;
      later.insert_range(successors(&block));
      return false;
    };
    bool isFound = search(start, index + 1);
    for (size_t next = 0; !isFound && next < later.size(); ++next)
      isFound = search(*later[next], 0);
    return isFound;
  }

  void markSequels(Function &function) {
    SmallVector<std::pair<CallInst *, bool>> calls;
    for (BasicBlock &block : function)
      for (size_t index = 0; index < points[&block].size(); ++index)
        if (auto *call = dyn_cast<CallInst>(points[&block][index].instruction);
            call && call->getCalledFunction() == &compute)
          calls.emplace_back(call, leadsToLaunch(block, index));
    for (const auto [call, isFollowed] : calls) {
      IRBuilder<> builder(call);
      SmallVector<Value *> arguments(call->args());
      SmallVector<Type *> types(call->getFunctionType()->params());
      arguments.push_back(
          builder.getInt32(isFollowed ? OFFRAMP_CONSTRUCT_FOLLOWS : OFFRAMP_ANYTHING_FOLLOWS));
      types.push_back(builder.getInt32Ty());
      builder
          .CreateCall(
              module.getOrInsertFunction("offramp_compute_in_run",
                                         FunctionType::get(builder.getVoidTy(), types, false)),
              arguments)
          ->setDoesNotThrow();
      const Place place = placeOf(call->getDebugLoc());
      if (isFollowed && place.line != 0 && isa<ConstantPointerNull>(arguments[orderOperand]))
        report(function, place,
               "the wait is dropped when the data is present and another construct follows",
               options);
      call->eraseFromParent();
    }
  }

  Function &compute;
  Module &module;
  FunctionAnalysisManager &analyses;
  const Options &options;
  SetVector<Function *> launching;
  DenseMap<Function *, bool> blind;
  std::map<BasicBlock *, SmallVector<Point>> points;
  MapVector<Instruction *, Bearing> reached;
};

} // namespace

void moveWaits(Module &module, FunctionAnalysisManager &analyses, const Options &options) {
  if (Function *compute = module.getFunction("offramp_compute");
      compute && options.hostOptimises && !options.keepsWaits)
    WaitMover(*compute, analyses, options).run();
}

} // namespace offramp
