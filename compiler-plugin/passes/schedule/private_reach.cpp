#include "passes/schedule/private_reach.h"

#include "passes/analysis/pointer_uses.h"
#include "passes/analysis/prover.h"
#include "passes/ir/slice.h"
#include "passes/schedule/tuning.h"

using namespace llvm;

namespace offramp {
namespace {

struct UsedPart {
  AllocaInst *array = nullptr;
  /// If the assumptions hold, each access lies below one of these offsets.
  SmallVector<Polynomial, 0> ends;
  Assumptions assumptions;
};

std::optional<UsedPart> findUsedPart(AllocaInst &array, const LoopTree &tree,
                                     const CallInst &call) {
  Subscripts &subscripts = tree.subscripts();
  const auto isKnown = [&](const Polynomial &polynomial) {
    return all_of(polynomial.symbols(), [&](Polynomial::Symbol symbol) {
      Value *value = subscripts.meaning(symbol).value;
      return value && isFunctionOf(value, [&](Value *leaf) {
               const auto *input = dyn_cast<Argument>(leaf);
               return input && input->getArgNo() >= tree.nest.firstInput() &&
                      input->getArgNo() < call.arg_size() && !input->getType()->isPointerTy() &&
                      isKnownAtLaunch(call.getArgOperand(input->getArgNo()));
             });
    });
  };
  const PointerUses uses = traceUses(array);
  if (uses.escapes || uses.isMixed || uses.isPassedOn) return std::nullopt;
  UsedPart part{&array, {}, {}};
  for (const Access &access : uses.accesses) {
    const Address address = subscripts.address(*access.pointer);
    Loop *innermost = tree.facts().loopOf(*access.instruction);
    Prover prover(subscripts, Prover::Mode::MayAssume, innermost);
    if (address.base != &array || !access.size || !prover.holds(address.offset, innermost))
      return std::nullopt;
    const std::optional<Interval> range = prover.range(address.offset.value, innermost, nullptr);
    if (!range || !isKnown(range->high) || !all_of(prover.assumptions(), isKnown))
      return std::nullopt;
    if (const Polynomial end = range->high + *access.size; !is_contained(part.ends, end))
      part.ends.push_back(end);
    append_range(part.assumptions, prover.assumptions());
  }
  const bool varies = any_of(part.ends, [](const Polynomial &end) { return !end.constant(); });
  return varies ? std::optional(part) : std::nullopt;
}

std::vector<UsedPart> findUsedParts(const LoopTree &tree, const CallInst &call) {
  std::vector<UsedPart> parts;
  for (Instruction &instruction : tree.body.getEntryBlock())
    if (auto *array = dyn_cast<AllocaInst>(&instruction);
        array && array->isStaticAlloca() &&
        *array->getAllocationSize(array->getDataLayout()) >= tuning::leastSharedPrivateBytes)
      if (std::optional<UsedPart> part = findUsedPart(*array, tree, call))
        parts.push_back(std::move(*part));
  return parts;
}

} // namespace

bool canShortenPrivates(const LoopTree &tree, const CallInst &call) {
  return !findUsedParts(tree, call).empty();
}

void shortenPrivates(const LoopTree &tree, const CallInst &call) {
  const auto parameters = to_vector_of<Value *>(make_pointer_range(tree.body.args()));
  for (const auto &[array, ends, assumptions] : findUsedParts(tree, call)) {
    IRBuilder<> builder(array);
    Value *declared =
        builder.getInt64(array->getAllocationSize(array->getDataLayout())->getFixedValue());
    Value *used = builder.getInt64(1);
    for (const Polynomial &end : ends)
      used = builder.CreateBinaryIntrinsic(Intrinsic::smax, used,
                                           tree.subscripts().emit(end, builder, parameters));
    used = builder.CreateSelect(emitCheck(assumptions, tree.subscripts(), builder, parameters),
                                builder.CreateBinaryIntrinsic(Intrinsic::smin, used, declared),
                                declared);
    array->setAllocatedType(builder.getInt8Ty());
    array->setOperand(0, used);
  }
}

} // namespace offramp
