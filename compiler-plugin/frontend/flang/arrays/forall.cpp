#include "frontend/flang/arrays/forall.h"

#include <flang/Optimizer/Analysis/AliasAnalysis.h>
#include <mlir/Transforms/RegionUtils.h>

using namespace mlir;

namespace offramp::flang {
namespace {

hlfir::YieldOp yieldOf(mlir::Region &region) {
  return dyn_cast<hlfir::YieldOp>(region.front().back());
}

/// The variables that the statements below `root` assign.
Values assignedIn(Operation *root) {
  Values targets;
  root->walk([&](hlfir::RegionAssignOp each) {
    targets.push_back(yieldOf(each.getLhsRegion()).getEntity());
  });
  return targets;
}

bool mayOverlap(Value address, ValueRange targets) {
  // No assignment of numbers changes a descriptor or an index.
  if (fir::isBoxAddress(address.getType()) || address.getDefiningOp<hlfir::ForallIndexOp>())
    return false;
  return llvm::any_of(
      targets, [&](Value target) { return !fir::AliasAnalysis().alias(address, target).isNo(); });
}

bool mayRead(Operation &operation, ValueRange targets) {
  const auto effects = getEffectsRecursively(&operation);
  return !effects || llvm::any_of(*effects, [&](const MemoryEffects::EffectInstance &effect) {
    return isa<MemoryEffects::Read>(effect.getEffect()) &&
           (!effect.getValue() || mayOverlap(effect.getValue(), targets));
  });
}

bool mayRead(mlir::Region &expression, ValueRange targets) {
  const hlfir::Entity result(yieldOf(expression).getEntity());
  return (result.isVariable() && mayOverlap(result, targets)) ||
         llvm::any_of(expression.front().without_terminator(),
                      [&](Operation &each) { return mayRead(each, targets); });
}

bool givesNumber(Operation &operation) {
  return operation.getNumResults() == 1 && fir::isa_trivial(operation.getResult(0).getType());
}

bool canExpand(Operation &statement, Operation *outermost) {
  const auto canExpandAll = [&](mlir::Region &body) {
    return llvm::all_of(body.front(), [&](Operation &each) { return canExpand(each, outermost); });
  };
  if (auto forall = dyn_cast<hlfir::ForallOp>(statement)) {
    llvm::SetVector<Value> used;
    getUsedValuesDefinedAbove(forall->getRegions().drop_back(), used);
    return canExpandAll(forall.getBody()) && llvm::none_of(used, [&](Value each) {
             return outermost->isAncestor(each.getParentRegion()->getParentOp());
           });
  }
  if (auto mask = dyn_cast<hlfir::ForallMaskOp>(statement)) return canExpandAll(mask.getBody());
  auto assignment = dyn_cast<hlfir::RegionAssignOp>(statement);
  if (!assignment) return isa<hlfir::ForallIndexOp, fir::FirEndOp>(statement);
  hlfir::YieldOp left = yieldOf(assignment.getLhsRegion());
  return left && left.getCleanup().empty() && assignment.getUserDefinedAssignment().empty() &&
         isa<fir::ReferenceType>(left.getEntity().getType()) &&
         fir::isa_trivial(fir::unwrapRefType(left.getEntity().getType())) &&
         llvm::all_of(left->getBlock()->without_terminator(), [&](Operation &each) {
           return givesNumber(each) || !mayRead(each, left.getEntity());
         });
}

class ForallExpander {
public:
  explicit ForallExpander(Operation *outermost) : emit(outermost) {}

  void expand(Operation &statement) {
    emit.location = statement.getLoc();
    if (auto forall = dyn_cast<hlfir::ForallOp>(statement)) expand(forall);
    if (auto mask = dyn_cast<hlfir::ForallMaskOp>(statement)) expand(mask);
    if (auto assignment = dyn_cast<hlfir::RegionAssignOp>(statement)) expand(assignment);
  }

private:
  struct Index {
    hlfir::ForallOp forall;
    Value first, step;
  };
  /// Emits a value for the iteration that has the given subscripts, which count from 1.
  using Expression = std::function<Value(ValueRange)>;

  void expand(hlfir::ForallOp forall) {
    const Type type = emit.getIndexType();
    const auto bound = [&](mlir::Region &region) { return emit.convert(type, evaluate(region)); };
    const Value first = bound(forall.getLbRegion()), last = bound(forall.getUbRegion());
    const Value step =
        forall.getStepRegion().empty() ? emit.index(1) : bound(forall.getStepRegion());
    indices.push_back({forall, first, step});
    extents.push_back(emit.genExtentFromTriplet(emit.location, first, last, step, type));
    for (Operation &each : forall.getBody().front()) expand(each);
    indices.pop_back();
    extents.pop_back();
  }

  void expand(hlfir::ForallMaskOp mask) {
    const size_t firstSaved = saved.size();
    masks.push_back(expressionOf(mask.getMaskRegion(), assignedIn(mask)));
    for (Operation &each : mask.getBody().front()) expand(each);
    masks.pop_back();
    release(firstSaved);
  }

  void expand(hlfir::RegionAssignOp assignment) {
    const size_t firstSaved = saved.size();
    const Values target = assignedIn(assignment);
    const Expression right = expressionOf(assignment.getRhsRegion(), target);
    const auto left = assignment.getLhsRegion().front().without_terminator();
    llvm::DenseMap<Operation *, Expression> subscripts;
    for (Operation &each : left)
      if (mayRead(each, target))
        subscripts[&each] = save(each.getResult(0).getType(), [&](ValueRange) {
          for (Operation &earlier : llvm::make_range(left.begin(), std::next(each.getIterator())))
            emit.clone(earlier, mapping);
          return mapping.lookup(each.getResult(0));
        });
    forEachIteration([&](ValueRange at) {
      const Value value = right(at);
      for (Operation &each : left)
        if (const Expression subscript = subscripts.lookup(&each))
          mapping.map(each.getResult(0), subscript(at));
        else
          emit.clone(each, mapping);
      const Value address = mapping.lookupOrDefault(target[0]);
      emit.store(emit.convert(fir::unwrapRefType(address.getType()), value), address);
    });
    release(firstSaved);
  }

  Value evaluate(mlir::Region &region) {
    for (Operation &each : region.front().without_terminator()) emit.clone(each, mapping);
    hlfir::YieldOp yield = yieldOf(region);
    const Value value = hlfir::loadTrivialScalar(
        emit.location, emit, hlfir::Entity(mapping.lookupOrDefault(yield.getEntity())));
    for (Block &cleanup : yield.getCleanup())
      for (Operation &each : cleanup.without_terminator()) emit.clone(each, mapping);
    return value;
  }

  Expression expressionOf(mlir::Region &region, ValueRange targets) {
    Expression direct = [this, &region](ValueRange) { return evaluate(region); };
    if (!mayRead(region, targets)) return direct;
    return save(hlfir::getFortranElementType(yieldOf(region).getEntity().getType()), direct);
  }

  /// Evaluates the expression now, for all iterations that the masks leave.
  Expression save(Type type, const Expression &expression) {
    const Type element = type.isInteger(1) ? fir::LogicalType::get(emit.getContext(), 1) : type;
    const Value address = emit.make<fir::AllocMemOp>(
        fir::SequenceType::get(fir::SequenceType::Shape(extents.size(), ShapedType::kDynamic),
                               element),
        ValueRange(), extents);
    saved.push_back(address);
    const Value shape = emit.make<fir::ShapeOp>(extents);
    const auto slot = [this, address, shape, element, rank = extents.size()](ValueRange at) {
      return emit.make<fir::ArrayCoorOp>(fir::ReferenceType::get(element), address, shape, Value(),
                                         at.take_front(rank), ValueRange());
    };
    forEachIteration(
        [&](ValueRange at) { emit.store(emit.convert(element, expression(at)), slot(at)); });
    return [this, slot, type](ValueRange at) { return emit.convert(type, emit.load(slot(at))); };
  }

  void release(size_t first) {
    while (saved.size() > first) emit.make<fir::FreeMemOp>(saved.pop_back_val());
  }

  void forEachIteration(llvm::function_ref<void(ValueRange)> body) {
    const OpBuilder::InsertionGuard guard(emit);
    Values at(indices.size());
    for (size_t level = indices.size(); level-- > 0;) {
      // An index that counts in its own type keeps the subscripts free of truncations.
      Index &index = indices[level];
      const Value variable = index.forall.getForallIndexValue();
      const Value step = emit.convert(variable.getType(), index.step);
      auto loop = emit.make<fir::DoLoopOp>(emit.index(1), extents[level], emit.index(1), true,
                                           false, emit.convert(variable.getType(), index.first));
      emit.setInsertionPointToStart(loop.getBody());
      at[level] = loop.getInductionVar();
      const Value value = loop.getRegionIterArgs()[0];
      auto next = emit.make<arith::AddIOp>(value, step, arith::IntegerOverflowFlags::nsw);
      emit.make<fir::ResultOp>(next.getResult());
      emit.setInsertionPoint(next);
      mapping.map(variable, value);
      for (hlfir::ForallIndexOp name : index.forall.getBody().getOps<hlfir::ForallIndexOp>()) {
        mapping.map(name.getResult(), emit.local(value.getType()));
        emit.store(value, mapping.lookup(name.getResult()));
      }
    }
    for (const Expression &mask : masks) {
      const Value holds = emit.convert(emit.getI1Type(), mask(at));
      emit.setInsertionPointToStart(&emit.make<fir::IfOp>(holds, false).getThenRegion().front());
    }
    body(at);
  }

  Emitter emit;
  IRMapping mapping;
  SmallVector<Index> indices;
  Values extents, saved;
  SmallVector<Expression> masks;
};

} // namespace

void expandForalls(Operation *function) {
  function->walk<WalkOrder::PreOrder>([](hlfir::ForallOp forall) {
    if (canExpand(*forall, forall)) {
      ForallExpander(forall).expand(*forall);
      forall.erase();
    }
    return WalkResult::skip();
  });
}

} // namespace offramp::flang
