#include "passes/launch/launch.h"

#include "passes/analysis/pointer_uses.h"
#include "passes/ir/slice.h"
#include "passes/kernel/sharing.h"
#include "passes/kernel/window.h"

#include <llvm/IR/Module.h>

using namespace llvm;

namespace offramp {
namespace {

bool endsRegion(const CallInst &call) { return isa<ReturnInst>(call.getNextNode()); }

} // namespace

std::optional<std::pair<unsigned, int64_t>> hostCopyOf(Value *value,
                                                       const VersionRequest &request) {
  auto *load = dyn_cast<LoadInst>(value);
  auto *object = load ? dyn_cast<Argument>(baseOf(load->getPointerOperand())) : nullptr;
  if (!object || !load->isSimple() || !load->getType()->isIntegerTy()) return std::nullopt;
  const DataLayout &layout = load->getDataLayout();
  const auto index = request.arguments.startingAt(object->getArgNo());
  const auto offset = load->getPointerOperand()->getPointerOffsetFrom(object, layout);
  if (!index || !offset || *index >= request.region.arguments.size()) return std::nullopt;
  const RegionArgument &argument = request.arguments.all[*index];
  if (argument.kind != OFFRAMP_ARGUMENT_OBJECT || *offset < 0 ||
      *offset + layout.getTypeStoreSize(load->getType()) > argument.size)
    return std::nullopt;
  return {{*index, *offset}};
}

bool isForeseeable(Value *value, const VersionRequest &request) {
  return isFunctionOf(value, [&](Value *leaf) {
    auto *parameter = dyn_cast<Argument>(leaf);
    if (!parameter) return hostCopyOf(leaf, request).has_value();
    // The host has neither the carry nor the hidden parameters.
    const unsigned position = parameter->getArgNo();
    return position != request.entry.arg_size() &&
           position < parameter->getParent()->arg_size() - HiddenParameterCount;
  });
}

std::optional<std::vector<Launch>>
planLaunches(const Version &version, const VersionRequest &request, unsigned &kernelCount) {
  const Region &region = request.region;
  const auto foreseeable = [&](Value *value) { return isForeseeable(value, request); };
  std::vector<Launch> launches;
  for (CallInst *call : version.pieces.calls) {
    Function &piece = *call->getCalledFunction();
    markSharing(piece, request.nests);
    const auto nests = request.nests.callsIn(piece);
    Launch &launch = launches.emplace_back();
    launch.call = call;
    launch.isOneGang = version.needsOneGang ||
                       (nests.empty() && (version.isSplit || region.construct == OFFRAMP_SERIAL));

    KernelOptions options;
    options.hasFixedGangs = region.hasNumGangs || launch.isOneGang;
    options.isLast = endsRegion(*call);
    options.isHot = !nests.empty() && !version.isFallback;
    options.isForeseeable = foreseeable;
    options.place = {region.file, region.line, region.column};
    if (version.pieces.calls.size() > 1 && !nests.empty())
      options.place = request.nests.calledBy(nests.front())->schedule.place;
    const uint32_t flags =
        (usesLoadedPointers(piece) ? OFFRAMP_KERNEL_LOADS_POINTERS : 0) |
        (version.hasSerialLoop && nests.empty() ? OFFRAMP_KERNEL_SERIAL_LOOP : 0);

    SmallVector<const Argument *, 2> windows{nullptr};
    if (const Argument *counters = nests.empty() ? nullptr : findCounters(piece, request.nests))
      windows.push_back(counters);
    for (const bool forGpu : {true, false})
      for (const Argument *counters : windows) {
        options.forGpu = forGpu;
        options.counters = counters;
        std::optional<Kernel> kernel = scheduleKernel(piece, request.nests, options);
        if (!kernel) return std::nullopt;
        Variant &variant = launch.variants.emplace_back();
        variant.kernel = std::move(*kernel);
        variant.forGpu = forGpu;
        if (counters) variant.counters = request.arguments.startingAt(counters->getArgNo());
        variant.flags = flags | (forGpu ? OFFRAMP_KERNEL_SELF_ORDERING : 0) |
                        (variant.kernel.joinsGangs ? OFFRAMP_KERNEL_JOINS_GANGS : 0) |
                        (variant.kernel.hasWorkerBarriers ? OFFRAMP_KERNEL_VECTOR_SYNC : 0);
        if (variant.kernel.wishes.isInLockstep && !variant.kernel.wantsFewGangs)
          variant.flags |= OFFRAMP_KERNEL_FIXED_BLOCK;
        variant.place = options.place;
        variant.index = kernelCount++;
        variant.isHot = options.isHot;
        variant.isRare = version.isRare;
      }
  }
  return launches;
}

} // namespace offramp
