#include "passes/kernel/jammed_body.h"

#include "passes/ir/functions.h"
#include "passes/kernel/atomic_combining.h"
#include "passes/kernel/cell.h"
#include "passes/schedule/prefix.h"
#include "passes/schedule/shared_addresses.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace offramp {
namespace {

void forCells(Emitter &emit, const NestReduction &each,
              function_ref<void(const Cell &, Value *offset)> visit) {
  for (uint64_t element = 0; element < each.smallCount; ++element)
    for (const Cell &cell : Cell::of(each.reduction, emit.getContext()))
      visit(cell, emit.getInt64(element * each.reduction.size));
}

} // namespace

std::array<unsigned, jammedLoops> memberOf(unsigned iteration, const NestSchedule &schedule) {
  std::array<unsigned, jammedLoops> member{};
  for (const auto [number, jam] : zip(member, schedule.jams)) {
    number = iteration % jam.count;
    iteration /= jam.count;
  }
  return member;
}

IterationCopies::IterationCopies(Function &body, const Nest &nest) : body(body), nest(nest) {
  Emitter emit(&body.getEntryBlock().front());
  for (const auto [index, each] : enumerate(nest.reductions)) {
    AllocaInst *copy = copies.emplace_back(
        emit.local(ArrayType::get(emit.getInt8Ty(), each.smallCount * each.reduction.size)));
    body.getArg(nest.copyAt(index))->replaceAllUsesWith(copy);
    forCells(emit, each, [&](const Cell &cell, Value *offset) {
      cell.store(emit, emit.CreatePtrAdd(copy, offset), cell.identity());
    });
  }
}

void IterationCopies::merge(JammedCopies &jammed, Value *counts) const {
  for (Instruction *end : returnsOf(body)) {
    Emitter emit(end);
    for (size_t iteration = 0; iteration <= jammed.size(); ++iteration) {
      const auto own = [&](Value *value) -> Value * {
        Value *copy = nullptr;
        if (iteration > 0) copy = jammed[iteration - 1].lookup(value);
        return copy ? copy : value;
      };
      for (const auto [index, each] : enumerate(nest.reductions))
        emit.ifThen(own(counts), [&] {
          forCells(emit, each, [&](const Cell &cell, Value *offset) {
            cell.accumulate(emit, emit.CreatePtrAdd(body.getArg(nest.copyAt(index)), offset),
                            cell.load(emit, emit.CreatePtrAdd(own(copies[index]), offset)));
          });
        });
    }
  }
}

void unrollInnerLoops(Function &body, unsigned count) {
  if (count == 0) return;
  const DominatorTree dominators(body);
  const LoopInfo loops(dominators);
  for (Loop *loop : loops.getLoopsInPreorder())
    if (loop->isInnermost() && hasUnrollTransformation(loop) == TM_Unspecified)
      addStringMetadataToLoop(loop, "llvm.loop.unroll.count", count);
}

Function &buildJammedBody(Function &plain, const Nest &nest, const NestSchedule &schedule,
                          Optimiser &optimiser, ArrayRef<FirstAlignment> alignments) {
  Function &body = *cloneWithParameters(plain, Type::getInt64Ty(plain.getContext()));
  const auto aligned = map_to_vector(
      alignments, [&](const FirstAlignment &each) { return &counterpartOf(*each.first, body); });
  const IterationCopies copies(body, nest);
  const auto parameters = to_vector_of<Value *>(make_pointer_range(body.args()));
  SmallVector<std::pair<unsigned, size_t>> moving;
  for (const auto [position, loop] :
       enumerate(ArrayRef(schedule.order).take_front(schedule.jams.size())))
    for (const unsigned operand : nest.moving(loop))
      if (schedule.jams[position].count > 1) moving.emplace_back(operand, position);
  const auto seeds =
      map_to_vector(moving, [&](const auto &each) { return parameters[each.first]; });

  JammedCopies jammed = unrollAndJam(
      body, seeds, schedule.jammed(), [&](IRBuilderBase &builder, size_t seed, unsigned iteration) {
        const auto [operand, position] = moving[seed];
        const unsigned member = memberOf(iteration, schedule)[position];
        if (member != 0 && schedule.jams[position].run != 1)
          return nest.advanced(builder, parameters, operand, builder.getInt64(member));
        // Equal steps let the addresses share one distance, which takes one register.
        SmallVector<Value *> current = parameters;
        for (unsigned step = 0; step < member; ++step)
          current[operand] = nest.advanced(builder, current, operand, parameters.back());
        return current[operand];
      });
  for (const auto [access, each] : zip(aligned, alignments))
    setLoadStoreAlignment(access, each.second);
  copies.merge(jammed, ConstantInt::getTrue(body.getContext()));
  optimiser.tidy(body);
  shareAddresses(body, ArrayRef(parameters).take_front(nest.stepAt(0)), optimiser);
  mergeAdditions(body);
  return body;
}

} // namespace offramp
