#include "passes/plan/restructure.h"

#include "contract/writer.h"

#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace offramp {

std::optional<LoopDirective> directiveOf(const Loop &loop) {
  LoopDirective directive;
  if (const CallInst *call = loopMarker(loop)) {
    if (!deviceTypesNamedBy(*call).empty()) return std::nullopt;
    directive = loopDirective(*call, "");
  } else if (any_of(*loop.getHeader(),
                    [](Instruction &each) { return asCallTo(&each, marker::seq); })) {
    directive.mode = LoopMode::Seq;
  }
  if (directive.inner && loop.getParentLoop())
    if (const std::optional<LoopDirective> outer = directiveOf(*loop.getParentLoop()))
      directive.mode = outer->mode;
  return directive;
}

bool hasCollapsedChild(const Loop &loop) {
  return any_of(loop, [](const Loop *child) {
    const std::optional<LoopDirective> directive = directiveOf(*child);
    return !directive || directive->inner;
  });
}

bool isFreelyParallel(Loop &loop, Subscripts &subscripts, Prover::Mode proofs) {
  const std::optional<LoopDirective> directive = directiveOf(loop);
  const CountedLoop *counted = subscripts.loops().counted(loop);
  return directive && directive->mode != LoopMode::Seq && directive->ceiling != Level::Seq &&
         counted && counted->deadEnds.empty() &&
         checkLegality(loop, directive->mode, subscripts, proofs).freedom == Legality::Any;
}

std::optional<SmallVector<BasicBlock *>> straightLine(BasicBlock *first, BasicBlock *end) {
  SmallVector<BasicBlock *> blocks;
  for (BasicBlock *block = first; block != end; block = block->getSingleSuccessor()) {
    if (!block || !block->getSinglePredecessor() || isa<PHINode>(block->front()))
      return std::nullopt;
    blocks.push_back(block);
  }
  return blocks;
}

BasicBlock *bodyOf(const Loop &loop) {
  const Instruction *test = loop.getHeader()->getTerminator();
  return test->getSuccessor(loop.contains(test->getSuccessor(0)) ? 0 : 1);
}

PHINode *addCounter(const LoopBlocks &blocks, Type *type) {
  PHINode *phi = IRBuilder<>(blocks.header, blocks.header->begin()).CreatePHI(type, 2);
  phi->addIncoming(ConstantInt::get(type, 0), blocks.from);
  phi->addIncoming(IRBuilder<>(blocks.latch->getTerminator())
                       .CreateAdd(phi, ConstantInt::get(type, 1), "", true, true),
                   blocks.latch);
  return phi;
}

PHINode *addDirective(const LoopBlocks &blocks, const LoopDirective &directive,
                      ArrayRef<Value *> operands, const DebugLoc &location) {
  IRBuilder<> builder(blocks.header);
  Module &module = *blocks.header->getModule();
  FunctionCallee callee = module.getOrInsertFunction(
      marker::loop,
      FunctionType::get(builder.getInt1Ty(),
                        {builder.getPtrTy(), builder.getInt64Ty(), builder.getInt64Ty()}, true));
  declareMarkerEffects(module);
  PHINode *counter = addCounter(blocks, builder.getInt64Ty());
  SmallVector<Value *> all{
      builder.CreateGlobalString(writeDescription(LoopDescription{directive, {}})), counter};
  append_range(all, operands);
  builder.SetCurrentDebugLocation(location);
  builder.CreateCondBr(
      builder.CreateIsNotNull(builder.CreateCall(cast<Function>(callee.getCallee()), all)),
      blocks.body, blocks.exit);
  return counter;
}

SmallVector<Loop *> loopsWithFreeGangs(Loops &loops, bool isSplit) {
  SmallVector<Loop *> outermost = loops.children(nullptr);
  if (!isSplit && (outermost.size() != 1 || !loopMarker(*outermost.front()))) outermost.clear();
  return outermost;
}

} // namespace offramp
