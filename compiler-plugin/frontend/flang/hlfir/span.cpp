#include "frontend/flang/hlfir/span.h"

#include <flang/Optimizer/Dialect/FIROps.h>
#include <mlir/Dialect/ControlFlow/IR/ControlFlowOps.h>

using namespace mlir;

namespace offramp::flang {

Span::Span(Operation *begin, Operation *end) : begin(begin), end(end) {
  Block *first = begin->getBlock();
  Block *last = end ? end->getBlock() : nullptr;
  if (first == last) return;
  llvm::SetVector<Block *> outside;
  outside.insert(&first->getParent()->front());
  if (last) outside.insert(last);
  for (size_t next = 0; next < outside.size(); ++next)
    if (outside[next] != first) outside.insert_range(outside[next]->getSuccessors());

  for (size_t next = 0; next <= blocks.size(); ++next) {
    Block *from = next == 0 ? first : blocks[next - 1];
    if (isa<func::ReturnOp>(from->back())) finalReturn = &from->back();
    for (BlockOperand &to : from->back().getBlockOperands())
      if (!outside.contains(to.get()) && to.get() != first)
        blocks.insert(to.get());
      else if (to.get() != last)
        exits.push_back(&to);
  }
}

bool Span::contains(Operation *operation) const {
  operation = begin->getParentRegion()->findAncestorOpInRegion(*operation);
  if (!operation) return false;
  Block *block = operation->getBlock();
  const bool isInFirst = block == begin->getBlock(), isInLast = end && block == end->getBlock();
  if (!isInFirst && !isInLast) return blocks.contains(block);
  return (!isInFirst || begin->isBeforeInBlock(operation)) &&
         (!isInLast || operation->isBeforeInBlock(end));
}

void Span::walk(llvm::function_ref<void(Operation *)> visit) const {
  SmallVector<Operation *> all;
  const auto add = [&](Operation *from) {
    for (; from && from != end; from = from->getNextNode()) all.push_back(from);
  };
  add(begin->getNextNode());
  for (Block *block : blocks) add(&block->front());
  if (end && end->getBlock() != begin->getBlock()) add(&end->getBlock()->front());
  for (Operation *operation : all) operation->walk(visit);
}

Block *Span::moveInto(mlir::Region &target) const {
  Block *first = begin->getBlock();
  Block *entry = &target.back();
  const bool isOneBlock = end && end->getBlock() == first;
  entry->getOperations().splice(entry->end(), first->getOperations(),
                                std::next(begin->getIterator()),
                                isOneBlock ? end->getIterator() : first->end());
  if (isOneBlock) return entry;
  for (Block *block : blocks) block->moveBefore(&target, target.end());
  OpBuilder builder = OpBuilder::atBlockEnd(first);
  if (!end) {
    fir::UnreachableOp::create(builder, begin->getLoc());
    return nullptr;
  }
  Block *last = end->getBlock();
  cf::BranchOp::create(builder, begin->getLoc(), last->splitBlock(end));
  last->moveBefore(&target, target.end());
  return last;
}

} // namespace offramp::flang
