#include "passes/kernel/lockstep.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace offramp {
namespace {

/// What each iteration must have of its own: the parameters that move along `loop`, the effects,
/// and all that is computed from them.
SetVector<Value *> findVarying(const Nest &nest, unsigned loop) {
  SetVector<Value *> varying;
  for (const unsigned operand : nest.moving(loop)) varying.insert(nest.body->getArg(operand));
  for (Instruction &instruction : instructions(*nest.body))
    if (instruction.mayHaveSideEffects() || isa<AllocaInst>(instruction))
      varying.insert(&instruction);
  for (size_t next = 0; next < varying.size(); ++next) varying.insert_range(varying[next]->users());
  return varying;
}

bool preventsLockstep(Value *varying) {
  const auto *instruction = dyn_cast<Instruction>(varying);
  return instruction && (instruction->isTerminator() || isa<AllocaInst>(instruction) ||
                         (isa<CallBase>(instruction) && instruction->mayHaveSideEffects()));
}

} // namespace

std::optional<Lockstep> inLockstep(const Nest &nest, unsigned loop, unsigned width,
                                   unsigned limit) {
  // The iterations would update one copy of a reduction variable out of turn.
  if (!nest.reductions.empty()) return std::nullopt;
  const SetVector<Value *> varying = findVarying(nest, loop);
  if (varying.size() > limit || any_of(varying, preventsLockstep)) return std::nullopt;

  ValueToValueMapTy first;
  Function *body = CloneFunction(nest.body, first);
  IRBuilder<> atStart(&body->getEntryBlock().front());
  auto operands = to_vector_of<Value *>(make_pointer_range(body->args()));
  auto latest = map_to_vector(varying, [&](Value *each) -> Value * { return first[each]; });
  for (unsigned member = 1; member < width; ++member) {
    DenseMap<Value *, Value *> own;
    for (const unsigned operand : nest.moving(loop))
      own[body->getArg(operand)] = operands[operand] = nest.advanced(atStart, operands, operand);
    SmallVector<Instruction *> copies;
    for (const auto [original, previous] : zip(varying, latest)) {
      if (isa<Argument>(original)) continue;
      Instruction *copy = copies.emplace_back(cast<Instruction>(first[original])->clone());
      copy->insertAfter(cast<Instruction>(previous)->getIterator());
      own[first[original]] = previous = copy;
    }
    for (Instruction *copy : copies)
      for (Use &operand : copy->operands()) operand.set(own.lookup_or(operand, operand.get()));
  }
  return Lockstep{body, loop, width};
}

} // namespace offramp
