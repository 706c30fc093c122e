#include "passes/launch/variants.h"

#include "passes/analysis/pointer_uses.h"
#include "passes/kernel/sharing.h"

#include "passes/launch/host_evaluation.h"
#include "passes/schedule/atomics.h"
#include "passes/schedule/schedule_report.h"

#include <llvm/IR/Module.h>

using namespace llvm;

namespace offramp {
namespace {

bool endsRegion(const CallInst &call) { return isa<ReturnInst>(call.getNextNode()); }

/// A piece takes the entry's parameters, which are the words and perhaps the status. Then comes the
/// carry, and then the values that the host has worked out.
Signature signatureOf(Function &piece, const VersionRequest &request) {
  SmallVector<Parameter> parameters;
  for (const Argument &word : request.entry.args()) {
    const unsigned position = word.getArgNo();
    if (position >= request.arguments.wordCount())
      parameters.push_back({Role::Status});
    else if (word.getType()->isPointerTy())
      parameters.push_back({Role::Address, request.arguments.startingAt(position).value()});
    else
      parameters.push_back({Role::Word, position});
  }
  parameters.push_back({Role::Carry});
  for (unsigned index = 0; parameters.size() < piece.arg_size(); ++index)
    parameters.push_back({Role::HostValue, index});
  return {piece, parameters};
}

uint32_t flagsOf(const Kernel &kernel, const TargetTraits &target) {
  return (target.isGpu() ? OFFRAMP_KERNEL_SELF_ORDERING : 0) |
         (kernel.joinsGangs ? OFFRAMP_KERNEL_JOINS_GANGS : 0) |
         (kernel.hasWorkerBarriers ? OFFRAMP_KERNEL_VECTOR_SYNC : 0) |
         (kernel.wantsUsualBlock ? OFFRAMP_KERNEL_FIXED_BLOCK : 0);
}

std::string nameOf(const Choice &choice, size_t index, const Options &options) {
  if (choice.demand == Choice::Demand::WholeJams &&
      choice.schedule.inner != Schedule::Inner::Interior)
    return "jammed";
  if (!choice.isForced) return choice.schedule.strategy().str();
  return options.schedule == "all" ? std::to_string(index) : "forced";
}

[[maybe_unused]] bool isWellFormed(const Variant &variant) {
  const LaunchRequirements &needs = variant.kernel.requirements;
  const Block block = needs.block.value_or(Block());
  return (variant.isOptional || (!needs.condition && !needs.preference && !needs.needsWarps)) &&
         block.vector * block.workers >= 1 &&
         block.vector * block.workers <= variant.target->fixedGangThreads &&
         (!needs.sharedBytes ||
          (variant.target->isGpu() && hostCanCompute(needs.sharedBytes, variant.kernel.signature)));
}

} // namespace

std::optional<std::vector<Dispatch>> planDispatches(const Version &version,
                                                    const VersionRequest &request,
                                                    ArrayRef<const TargetTraits *> targets,
                                                    unsigned &variantCount) {
  const Region &region = request.region;
  const auto canEstimate = [&](Value *value, const Signature &kernel) {
    return hostCanEstimate(value, kernel, request);
  };
  if (version.isReported && !version.hasSerialLoop && region.construct != OFFRAMP_SERIAL &&
      all_of(version.pieces.calls, [&](CallInst *call) {
        return request.nests.callsIn(*call->getCalledFunction()).empty();
      }))
    report(request.entry, {region.file, region.line, region.column},
           version.pieces.calls.empty() ? "the region has no effect, and makes no kernel"
                                        : "the region has no loop to run in parallel",
           request.options);
  std::vector<Dispatch> dispatches;
  for (CallInst *call : version.pieces.calls) {
    Function &piece = *call->getCalledFunction();
    const bool isHot = !request.nests.callsIn(piece).empty() && !version.isFallback;
    PieceForms forms = buildForms(piece, request.nests, request.optimiser, isHot);
    for (const auto inner :
         {Schedule::Inner::Lanes, Schedule::Inner::Thread, Schedule::Inner::SplitRows})
      if (const PieceForm *form = forms.find(inner)) markSharing(*form->piece, request.nests);
    // With no mappings to bound a clamped subscript, a CPU mostly runs the version for overlap.
    if (!version.isRare && !region.hasNumGangs)
      addFormsWithoutTests(forms, request.nests, request.optimiser);
    const auto nests = request.nests.callsIn(piece);
    Dispatch &dispatch = dispatches.emplace_back();
    dispatch.call = call;
    dispatch.isOneGang = version.needsOneGang ||
                         (nests.empty() && (version.isSplit || region.construct == OFFRAMP_SERIAL));

    KernelOptions options;
    if (!nests.empty()) options.histograms = findHistograms(piece, request.nests);
    options.isLast = endsRegion(*call);
    options.hostCanCompute = hostCanCompute;
    options.hostCanEstimate = canEstimate;
    options.place = {region.file, region.line, region.column};
    if (version.pieces.calls.size() > 1 && !nests.empty())
      options.place = request.nests.calledBy(nests.front())->distribution.place;
    const uint32_t pieceFlags =
        (usesLoadedPointers(piece) ? OFFRAMP_KERNEL_LOADS_POINTERS : 0) |
        (version.hasSerialLoop && nests.empty() ? OFFRAMP_KERNEL_SERIAL_LOOP : 0);

    for (const TargetTraits *target : targets) {
      options.target = target;
      const SchedulingContext context{forms, *target, region.hasNumGangs || dispatch.isOneGang,
                                      !options.histograms.empty()};
      const Choices chosen =
          chooseSchedules({context, isHot, request.cached, request.options.schedule});
      if (version.isReported)
        reportSchedules(chosen, context, target == targets.front(),
                        version.deviceType.empty() ? "" : "on " + version.deviceType + ", ",
                        request.options);
      for (const auto [index, choice] : enumerate(chosen.choices)) {
        const PieceForm &form = *forms.find(choice.schedule.inner);
        std::optional<Kernel> kernel = emitKernel(signatureOf(*form.piece, request), form, choice,
                                                  request.nests, request.optimiser, options);
        if (!kernel) return std::nullopt;
        const uint32_t flags = pieceFlags | flagsOf(*kernel, *target);
        dispatch.variants.push_back({.name = nameOf(choice, index, request.options),
                                     .target = target,
                                     .kernel = std::move(*kernel),
                                     .flags = flags,
                                     .place = options.place,
                                     .index = variantCount++,
                                     .isOptional = index + 1 < chosen.choices.size(),
                                     .isHot = isHot,
                                     .isRare = version.isRare});
        assert(isWellFormed(dispatch.variants.back()));
      }
    }
  }
  return dispatches;
}

} // namespace offramp
