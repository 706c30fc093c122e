#include "passes/launch/variants.h"

#include "passes/analysis/pointer_uses.h"
#include "passes/kernel/sharing.h"
#include "passes/kernel/window.h"
#include "passes/launch/host_evaluation.h"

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
  const bool prefersUsualBlock =
      kernel.wishes.isInLockstep && !kernel.wantsFewGangs && !kernel.requirements.block;
  return (target.isGpu() ? OFFRAMP_KERNEL_SELF_ORDERING : 0) |
         (kernel.joinsGangs ? OFFRAMP_KERNEL_JOINS_GANGS : 0) |
         (kernel.hasWorkerBarriers ? OFFRAMP_KERNEL_VECTOR_SYNC : 0) |
         (prefersUsualBlock ? OFFRAMP_KERNEL_FIXED_BLOCK : 0);
}

struct NamedKernel {
  std::string name;
  Kernel kernel;
};

/// The kernels of a piece for one target, in the order in which a launch tries them. Empty after an
/// error.
std::vector<NamedKernel> scheduleVariants(const Signature &piece, NestTable &nests,
                                          KernelOptions options) {
  std::optional<Kernel> general = scheduleKernel(piece, nests, options);
  if (!general) return {};
  std::vector<NamedKernel> kernels;
  if (!nests.callsIn(piece.function()).empty())
    options.counters = findCounters(piece.function(), nests);
  if (options.counters) {
    std::optional<Kernel> window = scheduleKernel(piece, nests, options);
    if (!window) return {};
    kernels.push_back({"window", std::move(*window)});
  }
  kernels.push_back({"general", std::move(*general)});
  return kernels;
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
  std::vector<Dispatch> dispatches;
  for (CallInst *call : version.pieces.calls) {
    Function &piece = *call->getCalledFunction();
    markSharing(piece, request.nests);
    const auto nests = request.nests.callsIn(piece);
    Dispatch &dispatch = dispatches.emplace_back();
    dispatch.call = call;
    dispatch.isOneGang = version.needsOneGang ||
                         (nests.empty() && (version.isSplit || region.construct == OFFRAMP_SERIAL));

    KernelOptions options;
    options.hasFixedGangs = region.hasNumGangs || dispatch.isOneGang;
    options.isLast = endsRegion(*call);
    options.isHot = !nests.empty() && !version.isFallback;
    options.hostCanEstimate = canEstimate;
    options.place = {region.file, region.line, region.column};
    if (version.pieces.calls.size() > 1 && !nests.empty())
      options.place = request.nests.calledBy(nests.front())->schedule.place;
    const uint32_t pieceFlags =
        (usesLoadedPointers(piece) ? OFFRAMP_KERNEL_LOADS_POINTERS : 0) |
        (version.hasSerialLoop && nests.empty() ? OFFRAMP_KERNEL_SERIAL_LOOP : 0);

    const Signature signature = signatureOf(piece, request);
    for (const TargetTraits *target : targets) {
      options.target = target;
      std::vector<NamedKernel> kernels = scheduleVariants(signature, request.nests, options);
      if (kernels.empty()) return std::nullopt;
      for (NamedKernel &each : kernels) {
        const uint32_t flags = pieceFlags | flagsOf(each.kernel, *target);
        dispatch.variants.push_back({.name = std::move(each.name),
                                     .target = target,
                                     .kernel = std::move(each.kernel),
                                     .flags = flags,
                                     .place = options.place,
                                     .index = variantCount++,
                                     .isOptional = &each != &kernels.back(),
                                     .isHot = options.isHot,
                                     .isRare = version.isRare});
        assert(isWellFormed(dispatch.variants.back()));
      }
    }
  }
  return dispatches;
}

} // namespace offramp
