#include "passes/plan/version.h"

#include "passes/analysis/pointer_uses.h"
#include "passes/ir/functions.h"
#include "passes/plan/column_sums.h"
#include "passes/plan/distribution.h"
#include "passes/plan/fusion.h"
#include "passes/plan/hoister.h"
#include "passes/plan/interchange.h"
#include "passes/plan/likely_extents.h"
#include "passes/plan/likely_windows.h"
#include "passes/plan/long_siblings.h"
#include "passes/plan/outline.h"
#include "passes/plan/private_sizes.h"
#include "passes/plan/region_reductions.h"
#include "passes/plan/scattered_counts.h"
#include "passes/plan/triangles.h"
#include "passes/plan/unflatten.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Local.h>

#include <set>

using namespace llvm;

namespace offramp {
namespace {

Function *buildCheck(const VersionRequest &request,
                     function_ref<Value *(IRBuilder<> &, ArrayRef<Value *> words)> emit) {
  IRBuilder<> builder(request.host.getContext());
  Function *check = Function::Create(
      FunctionType::get(builder.getInt1Ty(), request.entry.getFunctionType()->params(), false),
      GlobalValue::InternalLinkage, "offramp.check", request.host);
  builder.SetInsertPoint(BasicBlock::Create(builder.getContext(), "", check));
  builder.CreateRet(emit(builder, to_vector_of<Value *>(make_pointer_range(check->args()))));
  return check;
}

Function *buildInPlaceCheck(const VersionRequest &request) {
  const Arguments &arguments = request.arguments;
  const auto exposed =
      find_if(arguments.access, [](uint8_t access) { return access & OFFRAMP_ACCESS_EXPOSED; });
  const unsigned word = arguments.all[exposed - arguments.access.begin()].word;
  return buildCheck(request, [&](IRBuilder<> &builder, ArrayRef<Value *> words) {
    return builder.CreateICmpEQ(words[word + 1], builder.getInt64(OFFRAMP_IN_PLACE));
  });
}

void tell(const Plan &plan, const Version &version, const VersionRequest &request) {
  const std::string prefix = version.deviceType.empty() ? "" : "on " + version.deviceType + ", ";
  const Region &region = request.region;
  const Place whole{region.file, region.line, region.column};
  for (const LoopRemark &remark : plan.remarks) {
    const Place &place = remark.place.line != 0 ? remark.place : whole;
    if (remark.isWarning)
      warn(request.entry, place, prefix + remark.text);
    else
      report(request.entry, place, prefix + remark.text, request.options);
  }
  if (version.isConditional())
    report(request.entry, whole,
           prefix + "a second version runs if " +
               (version.needsDisjoint ? "the arrays may overlap" : "") +
               (version.needsDisjoint && !version.checks.empty() ? " or " : "") +
               (!version.checks.empty() ? "the sizes let iterations meet" : ""),
           request.options);
}

/// No launch can rule such a pointer out, so the slow version runs more often than a user expects.
void tellOfLoadedPointers(const VersionRequest &request) {
  const Region &region = request.region;
  for (const auto [scalar, access] : zip(request.arguments.all, request.arguments.access))
    if (access & OFFRAMP_ACCESS_BEHIND_POINTERS)
      report(
          request.entry, {region.file, region.line, region.column},
          "a pointer that the region loads may point to '" + scalar.text +
              "', so a slower version runs on multicore or if it is present; use a local variable",
          request.options);
}

void assume(const Assumptions &assumptions, const Subscripts &subscripts,
            SmallVectorImpl<Function *> &checks, const VersionRequest &request) {
  if (!assumptions.empty())
    checks.push_back(buildCheck(request, [&](IRBuilder<> &builder, ArrayRef<Value *> words) {
      return emitCheck(assumptions, subscripts, builder, words);
    }));
}

/// Applies the transformations that come before the plan, for as long as any is possible.
std::vector<LoopRemark> restructure(Version &version, bool mayGuess,
                                    const VersionRequest &request) {
  std::vector<LoopRemark> remarks;
  for (;;) {
    Loops loops(*version.function, request.optimiser.freshAnalyses());
    Subscripts subscripts(loops);
    const bool hasFreeGangs = !request.region.hasNumGangs;
    std::optional<Restructuring> done;
    if (version.isSplit) done = fuseNests(subscripts, Prover::Mode::MayAssume);
    if (!done && hasFreeGangs) done = interchangeLoops(subscripts, Prover::Mode::MayAssume);
    if (!done) done = fuseAroundSums(subscripts, Prover::Mode::MayAssume);
    if (!done) done = countAtomically(*version.function);
    if (!done && hasFreeGangs) done = squareTriangle(subscripts, version.isSplit);
    const bool isGuess = !done;
    if (!done && hasFreeGangs && mayGuess) done = unflattenLoop(subscripts, version.isSplit);
    if (!done) return remarks;
    assume(done->assumptions, subscripts, isGuess ? version.guessChecks : version.checks, request);
    if (!done->remark.empty()) remarks.push_back({done->place, done->remark});
    request.optimiser.simplify(*version.function);
  }
}

/// Gives each long pass of a loop a nest of its own. Returns whether there was any.
bool distribute(Version &version, const VersionRequest &request) {
  for (bool isFirst = true;; isFirst = false) {
    Loops loops(*version.function, request.optimiser.freshAnalyses());
    Subscripts subscripts(loops);
    // A forced schedule is for trying every kernel, whatever its size.
    const std::optional<Restructuring> done =
        distributeLoop(subscripts, !request.options.schedule.empty());
    if (!done) return !isFirst;
    assume(done->assumptions, subscripts, version.guessChecks, request);
    if (isFirst && version.deviceType.empty())
      report(request.entry, done->place, done->remark, request.options);
    removeUnreachableBlocks(*version.function);
    request.optimiser.simplify(*version.function);
  }
}

/// Puts the guesses in place of the version's parameters.
void specialise(Version &version, ArrayRef<LikelyValue> guesses, const VersionRequest &request) {
  version.guessChecks.push_back(buildCheck(request, [&](IRBuilder<> &builder,
                                                        ArrayRef<Value *> words) {
    Value *holds = builder.getTrue();
    for (const auto [parameter, value] : guesses) {
      Constant *likely = ConstantInt::getSigned(parameter->getType(), value, true);
      version.function->getArg(parameter->getArgNo())->replaceAllUsesWith(likely);
      holds = builder.CreateAnd(builder.CreateICmpEQ(words[parameter->getArgNo()], likely), holds);
    }
    return holds;
  }));
}

/// Each of the `cases` is for a version, and has the same parameters.
void tellOfGuesses(ArrayRef<SmallVector<LikelyValue>> cases, const VersionRequest &request) {
  if (cases.empty() || cases.front().empty()) return;
  const Region &region = request.region;
  SmallVector<std::string> parts;
  for (const auto [index, guess] : enumerate(cases.front())) {
    const auto values =
        map_range(cases, [&](const auto &each) { return itostr(each[index].value); });
    for (const RegionArgument &argument : request.arguments.all)
      if (argument.word == guess.parameter->getArgNo())
        parts.push_back(argument.text + " = " + join(values, " or "));
  }
  report(request.entry, {region.file, region.line, region.column},
         "specialised for " + join(parts, ", ") + "; another version takes other values",
         request.options);
}

/// `Specialised` is `Fast` with guesses, such as the likely extents. It may find none to make. The
/// two before it add a guess that most launches do not meet: a window's radius, or few and long
/// passes.
enum class Ambition : uint8_t { InPlace, OneWindow, Distributed, Specialised, Fast, Safe };

/// Whether a `parallel` region may run as a `kernels` region would. That has the meaning of one
/// gang, which the compiler may choose, and needs every variable to last from one kernel to the
/// next.
bool canSplit(const VersionRequest &request) {
  const auto lastsOneKernel = [](const auto &pair) {
    const auto [argument, access] = pair;
    return argument.kind == OFFRAMP_ARGUMENT_SCALAR && (access & OFFRAMP_ACCESS_WRITE) &&
           !(access & OFFRAMP_ACCESS_ESCAPES);
  };
  const auto isDynamic = [](const Instruction &instruction) {
    const auto *local = dyn_cast<AllocaInst>(&instruction);
    return local && !local->isStaticAlloca();
  };
  // A split region has no copy of its own, so only its loops' reductions may use that.
  const auto needsCopy = [](CallInst *call) {
    if (!reductionOf(*call).ofRegion) return false;
    const PointerUses uses = traceUses(*call);
    return uses.escapes || any_of(uses.accesses, [](const Access &access) {
             return !asCallTo(access.instruction, marker::reduction);
           });
  };
  return !request.region.hasNumGangs &&
         none_of(callsTo(request.entry, marker::reduction), needsCopy) &&
         none_of(zip(request.arguments.all, request.arguments.access), lastsOneKernel) &&
         none_of(instructions(request.entry), isDynamic);
}

constexpr StringLiteral forColumnSums = "each element of the reduced array is a sum of its own";
constexpr StringLiteral forLongLoops = "that is faster in a launch with long loops";

void discard(Version &version) {
  for (Function *check : concat<Function *>(version.checks, version.guessChecks))
    check->eraseFromParent();
}

/// `splitBecause` is empty, or the reason to split a `parallel` region at its nests. Nothing after
/// an error, and a version with no function if there is nothing to distribute.
std::optional<Version> buildVersion(const VersionRequest &request, StringRef deviceType,
                                    Ambition ambition, ArrayRef<LikelyValue> guesses,
                                    const std::string &splitBecause = "") {
  const Region &region = request.region;
  const Arguments &arguments = request.arguments;
  const bool isFast = ambition != Ambition::InPlace && ambition != Ambition::Safe;
  Version version;
  version.deviceType = deviceType;
  version.isFallback = !isFast || region.isRare;
  version.isReported = !version.isFallback && ambition == Ambition::Specialised;
  version.isSplit = region.construct == OFFRAMP_KERNELS || !splitBecause.empty();
  version.needsDisjoint = isFast && arguments.canBeChecked && arguments.mayOverlap &&
                          region.construct != OFFRAMP_SERIAL;
  const bool isInPlace = ambition == Ambition::InPlace;
  Function &function =
      *(version.function = cloneWithParameters(isInPlace ? *arguments.inPlace : request.entry, {}));
  if (isInPlace) version.checks.push_back(buildInPlaceCheck(request));
  if (isFast && ambition != Ambition::Fast && !guesses.empty())
    specialise(version, guesses, request);
  const bool isDisjoint =
      version.needsDisjoint || (arguments.canBeChecked && !arguments.mayOverlap);
  assumeAliasing(function, region, arguments,
                 isInPlace    ? Aliasing::WithScalars
                 : isDisjoint ? Aliasing::None
                              : Aliasing::AsDeclared);
  if (splitBecause == forColumnSums) lowerSerially(function);
  if (!splitBecause.empty())
    for (CallInst *call : callsTo(function, marker::reduction))
      if (reductionOf(*call).ofRegion) lowerSerially(*call);
  request.optimiser.simplify(function);
  if (isFast && any_of(arguments.all, std::mem_fn(&RegionArgument::structSize))) {
    Loops loops(function, request.optimiser.freshAnalyses());
    if (hoistMembers(loops)) request.optimiser.simplify(function);
  }
  if (function.arg_size() > arguments.wordCount() && hasUnknownSizes(function)) {
    Loops loops(function, request.optimiser.freshAnalyses());
    if (boundPrivateSizes(function, loops, request.options.privateBytes,
                          region.construct != OFFRAMP_SERIAL))
      request.optimiser.simplify(function);
  }
  const bool sumsColumns =
      isFast && !version.isSplit && becomesColumnSums(function, request.optimiser);

  Plan plan;
  if (region.construct != OFFRAMP_SERIAL) {
    const std::vector<LoopRemark> remarks =
        isFast ? restructure(version, version.isReported, request) : std::vector<LoopRemark>();
    if (ambition == Ambition::Distributed && !distribute(version, request)) {
      discard(version);
      return Version();
    }
    Loops loops(function, request.optimiser.freshAnalyses());
    Subscripts subscripts(loops);
    plan = planNests({region, deviceType, isFast ? Prover::Mode::MayAssume : Prover::Mode::Outright,
                      version.isSplit},
                     subscripts);
    const std::optional<Assumptions> areLong = version.isReported && !version.isSplit
                                                   ? whenSiblingsAreLong(function, plan, subscripts)
                                                   : std::nullopt;
    if (!version.isSplit) gatherRegionReductions(function, plan, region, loops);
    const std::string mustSplit = sumsColumns ? forColumnSums.str() : plan.needsGangBarrier;
    if ((!mustSplit.empty() || areLong) && plan.areNestsFree && canSplit(request)) {
      discard(version);
      SmallVector<Function *, 1> ifLong;
      // A forced schedule is for trying every kernel, whatever its size.
      if (mustSplit.empty() && request.options.schedule.empty())
        assume(*areLong, subscripts, ifLong, request);
      std::optional<Version> split =
          buildVersion(request, deviceType, ambition, guesses,
                       mustSplit.empty() ? forLongLoops.str() : mustSplit);
      if (split) append_range(split->guessChecks, ifLong);
      return split;
    }
    assume(plan.assumptions, subscripts, version.checks, request);
    append_range(plan.remarks, remarks);
  }
  if (!splitBecause.empty())
    plan.remarks.push_back(
        {{}, "each loop of the region is a kernel of its own, because " + splitBecause});
  version.hasSerialLoop = plan.hasSerialLoop;
  version.needsOneGang = plan.needsOneGang;
  if (version.isReported) tell(plan, version, request);
  if (isInPlace && plan.hasSerialLoop && deviceType.empty()) tellOfLoadedPointers(request);

  outlineNests(function, plan.drafts, request.nests);
  for (Function *each : request.nests.tree(function)) request.optimiser.tidy(*each);
  const std::optional<Pieces> pieces =
      version.isSplit ? splitAtNests(function, request.nests, request.optimiser,
                                     {region.file, region.line, region.column})
                      : keepWhole(function);
  if (!pieces) return std::nullopt;
  version.pieces = *pieces;
  return version;
}

} // namespace

std::vector<Version> buildVersions(const VersionRequest &request) {
  std::set<std::string, std::greater<>> deviceTypes{""};
  for (const CallInst *call : callsTo(request.entry, marker::loop))
    for (const std::string &name : deviceTypesNamedBy(*call)) deviceTypes.insert(name);
  const Region &region = request.region;
  SmallVector<LikelyValue> guesses;
  std::vector<SmallVector<LikelyValue>> windows;
  bool mayDistribute = false;
  if (!region.isRare && region.construct != OFFRAMP_SERIAL) {
    Loops loops(request.entry, request.optimiser.freshAnalyses());
    Subscripts subscripts(loops);
    guesses = guessExtents(request.entry, subscripts);
    windows = guessWindows(loops);
    mayDistribute =
        canSplit(request) && hasLongPasses(subscripts, region.construct == OFFRAMP_KERNELS);
  }
  tellOfGuesses(guesses, request);
  tellOfGuesses(windows, request);

  struct Attempt {
    Ambition ambition;
    SmallVector<LikelyValue> guesses;
  };
  std::vector<Attempt> attempts;
  if (request.arguments.inPlace) attempts.push_back({Ambition::InPlace, {}});
  for (const SmallVector<LikelyValue> &window : windows)
    attempts.push_back(
        {Ambition::OneWindow, to_vector(concat<const LikelyValue>(window, guesses))});
  if (mayDistribute) attempts.push_back({Ambition::Distributed, guesses});
  for (const Ambition ambition : {Ambition::Specialised, Ambition::Fast, Ambition::Safe})
    attempts.push_back({ambition, guesses});

  std::vector<Version> versions;
  for (const std::string &deviceType : deviceTypes)
    for (const auto &[ambition, own] : attempts) {
      if (ambition == Ambition::Fast && versions.back().guessChecks.empty()) continue;
      std::optional<Version> version =
          buildVersion(request, deviceType, ambition, own,
                       ambition == Ambition::Distributed ? forLongLoops.str() : "");
      if (!version) return {};
      if (!version->function) continue;
      version->isRare =
          region.isRare || (ambition == Ambition::Safe && !versions.back().needsDisjoint);
      versions.push_back(std::move(*version));
      if (!versions.back().isConditional() && versions.back().guessChecks.empty()) break;
    }
  return versions;
}

} // namespace offramp
