#include "targets/long_blocks.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>

using namespace llvm;

namespace offramp {

void splitLongBlocks(Function &function) {
  constexpr size_t longestWhole = 2000, pieceLength = 500;
  SmallVector<Instruction *> cuts;
  for (BasicBlock &block : function)
    if (hasNItemsOrMore(block, longestWhole))
      for (auto [index, instruction] :
           enumerate(make_range(block.getFirstNonPHIOrDbgOrAlloca(), block.end())))
        if (index % pieceLength == pieceLength - 1 && !instruction.isTerminator())
          cuts.push_back(&instruction);
  for (Instruction *cut : cuts) {
    BasicBlock *before = cut->getParent(), *after = before->splitBasicBlock(cut);
    before->getTerminator()->eraseFromParent();
    // The code generator would join blocks that a plain branch links.
    IRBuilder<> builder(before);
    auto *type = FunctionType::get(builder.getVoidTy(), false);
    builder.CreateCallBr(type, InlineAsm::get(type, "", "", true), after, {});
  }
}

} // namespace offramp
