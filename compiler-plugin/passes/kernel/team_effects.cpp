#include "passes/kernel/team_effects.h"

#include "passes/kernel/sharing.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace offramp {
namespace {

/// A longer copy or fill is done by the whole team.
constexpr uint64_t shortBlock = 64;

void shareOutBlock(Emitter &emit, MemIntrinsic &block, Team team, Threads &threads) {
  auto *copy = dyn_cast<MemCpyInst>(&block);
  Align aligned = block.getDestAlign().valueOrOne();
  if (copy) aligned = std::min(aligned, copy->getSourceAlign().valueOrOne());
  const auto move = [&](uint64_t width, Value *begin, Value *end) {
    Type *type = emit.getIntNTy(8 * width);
    Value *thread = threads.index(emit, Team::Thread, team);
    emit.forRange(emit.CreateAdd(begin, thread), end, threads.count(emit, Team::Thread, team),
                  [&](Value *index) {
                    Value *bits =
                        copy ? emit.CreateLoad(type,
                                               emit.CreateGEP(type, copy->getRawSource(), index))
                             : cast<MemSetInst>(block).getValue();
                    emit.CreateStore(bits, emit.CreateGEP(type, block.getRawDest(), index));
                  });
  };
  const uint64_t width = copy ? std::min<uint64_t>(aligned.value(), 8) : 1;
  Value *length = emit.word(block.getLength());
  Value *words = emit.CreateUDiv(length, emit.getInt64(width));
  move(width, emit.getInt64(0), words);
  if (width > 1) move(1, emit.CreateMul(words, emit.getInt64(width)), length);
  block.eraseFromParent();
}

void guard(Instruction &effect, Ownership owner, Threads &threads) {
  Emitter emit(effect.getNextNode());
  const auto moveHere = [&] {
    effect.moveBefore(emit.GetInsertPoint());
    return &effect;
  };
  if (!owner.isLoose) threads.barrier(emit, owner.team);
  if (!effect.use_empty()) {
    const auto uses = to_vector(make_pointer_range(effect.uses()));
    Value *result = threads.broadcast(emit, owner.team, effect.getType(), moveHere);
    for (Use *use : uses) use->set(result);
    return;
  }
  auto *block = isa<MemCpyInst, MemSetInst>(effect) ? cast<MemIntrinsic>(&effect) : nullptr;
  const auto *length = block ? dyn_cast<ConstantInt>(block->getLength()) : nullptr;
  if (block && !owner.isLoose && (!length || length->getZExtValue() > shortBlock))
    shareOutBlock(emit, *block, owner.team, threads);
  else
    emit.ifThen(threads.isLeader(emit, owner.team), moveHere);
  if (!owner.isLoose) threads.barrier(emit, owner.team);
}

} // namespace

void guardTeamEffects(Function &function, Threads &threads) {
  SmallVector<std::pair<Instruction *, Ownership>> effects;
  for (Instruction &instruction : instructions(function))
    if (const auto owner = ownershipOf(instruction); owner && !isa<AllocaInst>(instruction))
      effects.emplace_back(&instruction, *owner);
  for (const auto &[effect, owner] : effects) guard(*effect, owner, threads);
}

} // namespace offramp
