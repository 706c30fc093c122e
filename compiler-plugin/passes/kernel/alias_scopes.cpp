#include "passes/kernel/alias_scopes.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>

using namespace llvm;

namespace offramp {

void weakenNoAlias(Argument &parameter, const PointerUses &uses) {
  parameter.removeAttr(Attribute::NoAlias);
  if (uses.escapes || uses.isMixed || uses.isPassedOn) return;
  MDBuilder builder(parameter.getContext());
  MDNode *scope =
      MDNode::get(parameter.getContext(),
                  builder.createAnonymousAliasScope(builder.createAnonymousAliasScopeDomain()));
  const SmallPtrSet<const Instruction *, 32> own(
      from_range, map_range(uses.accesses, std::mem_fn(&Access::instruction)));
  for (Instruction &instruction : instructions(*parameter.getParent())) {
    if (!isa<LoadInst, StoreInst>(instruction) || instruction.isAtomic()) continue;
    const unsigned kind =
        own.contains(&instruction) ? LLVMContext::MD_alias_scope : LLVMContext::MD_noalias;
    instruction.setMetadata(kind, MDNode::concatenate(instruction.getMetadata(kind), scope));
  }
}

} // namespace offramp
