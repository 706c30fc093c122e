#include "frontend/flang/hlfir/liveness.h"

#include <mlir/Interfaces/LoopLikeInterface.h>

using namespace mlir;

namespace offramp::flang {
namespace {

bool isLocal(const Variable &scalar) {
  hlfir::DeclareOp root = scalar.root;
  auto storage = root.getMemref().getDefiningOp<fir::AllocaOp>();
  return scalar.components.empty() && storage && storage->hasOneUse() &&
         !has(root, VariableFlag::target) && !has(root, VariableFlag::internal_assoc);
}

bool overwrites(OpOperand &use) {
  return isa<hlfir::AssignOp, fir::StoreOp>(use.getOwner()) && use.getOperandNumber() == 1;
}

class ReadFinder {
public:
  ReadFinder(const Variable &scalar, const PassingWrites &passing) : passing(passing) {
    for (OpOperand &use : scalar.root->getUses()) {
      (overwrites(use) ? writes : reads).insert(use.getOwner());
      for (Operation *around = use.getOwner(); (around = around->getParentOp());)
        holders.insert(around);
    }
  }

  bool findsFrom(Operation *point) {
    Block *block = point->getBlock();
    if (const std::optional<bool> found = scan(point->getNextNode())) return *found;
    llvm::SetVector<Block *> later;
    later.insert_range(block->getSuccessors());
    bool leaves = later.empty();
    for (size_t next = 0; next < later.size(); ++next) {
      const std::optional<bool> found = scan(&later[next]->front());
      if (found == true) return true;
      if (found) continue;
      later.insert_range(later[next]->getSuccessors());
      leaves |= later[next]->hasNoSuccessors();
    }
    Operation *around = block->getParentOp();
    if (!leaves || isa<func::FuncOp>(around)) return false;
    return (!isa<fir::IfOp>(around) && readsInside(around)) || findsFrom(around);
  }

private:
  /// Whether a read comes before a write from here to the end of the block; nothing if neither
  /// does.
  std::optional<bool> scan(Operation *from) {
    for (; from; from = from->getNextNode()) {
      if (reads.contains(from) || readsInside(from)) return true;
      if (!writes.contains(from)) continue;
      Operation *end = passing.lookup(from);
      return end && passed.insert(end).second && findsFrom(end);
    }
    return std::nullopt;
  }

  bool readsInside(Operation *operation) {
    if (!holders.contains(operation)) return false;
    for (mlir::Region &region : operation->getRegions())
      for (Block &block : region)
        if (scan(&block.front()) == true) return true;
    return false;
  }

  const PassingWrites &passing;
  llvm::DenseSet<Operation *> reads, writes, holders, passed;
};

} // namespace

bool isReadAfter(const Variable &scalar, Operation *point, const PassingWrites &passing) {
  return point && ReadFinder(scalar, passing).findsFrom(point);
}

bool isLiveAfter(const Variable &scalar, Operation *point, const PassingWrites &passing) {
  return !isLocal(scalar) || isReadAfter(scalar, point, passing);
}

bool isConfined(const Variable &scalar) {
  return isLocal(scalar) && llvm::all_of(scalar.root->getUses(), [](OpOperand &use) {
           return isa<fir::LoadOp>(use.getOwner()) || overwrites(use);
         });
}

} // namespace offramp::flang
