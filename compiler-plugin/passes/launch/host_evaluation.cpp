#include "passes/launch/host_evaluation.h"

#include "passes/analysis/pointer_uses.h"
#include "passes/ir/slice.h"

using namespace llvm;

namespace offramp {
namespace {

bool isKnownParameter(Value *value, const Signature &kernel) {
  const auto *parameter = dyn_cast<Argument>(value);
  return parameter && kernel.of(*parameter).isKnownToHost();
}

} // namespace

std::optional<HostCopy> hostCopyOf(Value *value, const Signature &kernel,
                                   const VersionRequest &request) {
  auto *load = dyn_cast<LoadInst>(value);
  auto *object = load ? dyn_cast<Argument>(baseOf(load->getPointerOperand())) : nullptr;
  if (!object || !load->isSimple() || !load->getType()->isIntegerTy()) return std::nullopt;
  const DataLayout &layout = load->getDataLayout();
  const auto [role, index] = kernel.of(*object);
  const auto offset = load->getPointerOperand()->getPointerOffsetFrom(object, layout);
  if (role != Role::Address || !offset || index >= request.region.arguments.size())
    return std::nullopt;
  const RegionArgument &argument = request.arguments.all[index];
  // To read managed memory, the host would take its page from the device.
  const bool isBehindPointer = argument.kind == OFFRAMP_ARGUMENT_POINTER &&
                               !request.options.managed && !request.options.unified;
  const uint64_t size = isBehindPointer                            ? argument.structSize
                        : argument.kind == OFFRAMP_ARGUMENT_OBJECT ? argument.size
                                                                   : 0;
  if (*offset < 0 || *offset + layout.getTypeStoreSize(load->getType()) > size) return std::nullopt;
  return HostCopy{index, *offset};
}

bool hostCanCompute(Value *value, const Signature &kernel) {
  return isFunctionOf(value, [&](Value *leaf) { return isKnownParameter(leaf, kernel); });
}

bool hostCanEstimate(Value *value, const Signature &kernel, const VersionRequest &request) {
  return isFunctionOf(value, [&](Value *leaf) {
    return isKnownParameter(leaf, kernel) || hostCopyOf(leaf, kernel, request);
  });
}

} // namespace offramp
