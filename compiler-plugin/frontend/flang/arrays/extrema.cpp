#include "frontend/flang/arrays/extrema.h"

#include <llvm/ADT/TypeSwitch.h>

using namespace mlir;

namespace offramp::flang {
namespace {

class Search {
public:
  Search(Operation *intrinsic, Value array, Value mask, bool isMax)
      : emit(intrinsic), array(array), mask(mask), isMax(isMax),
        type(hlfir::getFortranElementType(array.getType())),
        extents(hlfir::genExtentsVector(emit.location, emit, hlfir::Entity(array))) {}

  Value extremum() {
    const Value best = findBest();
    if (!type.isFloat()) return best;
    Value isFound = emit.createBool(emit.location, true);
    for (const Value extent : extents)
      isFound = emit.make<arith::AndIOp>(
          isFound, emit.compare(arith::CmpIPredicate::sgt, extent, emit.index(0)));
    if (mask)
      isFound = emit.compare(arith::CmpIPredicate::ne, emit.word(0),
                             reduce(emit.word(0), [&](ValueRange at, Value any) {
                               return emit.make<arith::OrIOp>(
                                   any, emit.select(isWanted(at), emit.word(1), emit.word(0)));
                             }));
    const auto &format = cast<FloatType>(type).getFloatSemantics();
    return emit.select(
        isFound, best,
        emit.createRealConstant(emit.location, type, APFloat::getLargest(format, isMax)));
  }

  /// One index for each dimension, or zeros if no element is wanted.
  Values location(Type indexType) {
    const Value best = findBest();
    const Value none = emit.word(INT64_MAX);
    const Value least = reduce(none, [&](ValueRange at, Value sofar) {
      Value position = emit.word(0);
      for (size_t dimension = extents.size(); dimension-- > 0;)
        position = emit.add(emit.multiply(position, emit.word(extents[dimension])),
                            emit.subtract(emit.word(at[dimension]), emit.word(1)));
      // Where all are NaNs, none is worse than the infinity that is left.
      const Value element = elementAt(at);
      const Value isBest =
          type.isFloat() ? emit.make<arith::OrIOp>(
                               emit.make<arith::CmpFOp>(arith::CmpFPredicate::OEQ, element, best),
                               emit.make<arith::CmpFOp>(arith::CmpFPredicate::OEQ, best, worst()))
                         : emit.compare(arith::CmpIPredicate::eq, element, best);
      return emit.make<arith::MinSIOp>(
          sofar, emit.select(emit.make<arith::AndIOp>(isWanted(at), isBest), position, none));
    });
    const Value isFound = emit.compare(arith::CmpIPredicate::ne, least, none);
    Values indices;
    Value rest = least;
    for (const Value extent : extents) {
      const Value divisor = emit.make<arith::MaxSIOp>(emit.word(extent), emit.word(1));
      const Value index = emit.add(emit.make<arith::RemUIOp>(rest, divisor), emit.word(1));
      indices.push_back(emit.convert(indexType, emit.select(isFound, index, emit.word(0))));
      rest = emit.make<arith::DivUIOp>(rest, divisor);
    }
    return indices;
  }

  Emitter emit;

private:
  Value reduce(Value initial, llvm::function_ref<Value(ValueRange, Value)> step) {
    const auto body = [&](Location, fir::FirOpBuilder &, ValueRange at, ValueRange running) {
      return Values{step(at, running.front())};
    };
    return hlfir::genLoopNestWithReductions(emit.location, emit, extents, initial, body, true)
        .front();
  }

  Value elementAt(ValueRange at) {
    return hlfir::loadElementAt(emit.location, emit, hlfir::Entity(array), at);
  }

  Value isWanted(ValueRange at) {
    if (!mask) return emit.createBool(emit.location, true);
    return emit.convert(emit.getI1Type(),
                        hlfir::loadElementAt(emit.location, emit, hlfir::Entity(mask), at));
  }

  Value worst() {
    if (auto real = dyn_cast<FloatType>(type))
      return emit.createRealConstant(emit.location, type,
                                     APFloat::getInf(real.getFloatSemantics(), isMax));
    const unsigned bits = type.getIntOrFloatBitWidth();
    return emit.make<arith::ConstantOp>(emit.getIntegerAttr(
        type, isMax ? APInt::getSignedMinValue(bits) : APInt::getSignedMaxValue(bits)));
  }

  Value findBest() {
    return reduce(worst(), [&](ValueRange at, Value best) -> Value {
      const Value element = emit.select(isWanted(at), elementAt(at), worst());
      if (type.isFloat())
        return isMax ? Value(emit.make<arith::MaxNumFOp>(best, element))
                     : emit.make<arith::MinNumFOp>(best, element);
      return isMax ? Value(emit.make<arith::MaxSIOp>(best, element))
                   : emit.make<arith::MinSIOp>(best, element);
    });
  }

  Value array, mask;
  bool isMax;
  Type type;
  Values extents;
};

/// Whether it searches a whole array of numbers, under no mask or one that is surely there.
template <class Op> bool isPlainSearch(Op intrinsic) {
  const hlfir::Entity array(intrinsic.getArray());
  const Value mask = intrinsic.getMask();
  return array.getFortranElementType().isIntOrFloat() && array.getRank() > 0 &&
         (!intrinsic.getDim() || array.getRank() == 1) &&
         (!mask || !hlfir::Entity(mask).mayBeOptional());
}

/// A location is an array expression, unless `dim` makes it a scalar.
Value asResult(Emitter &emit, Type type, ArrayRef<Value> indices) {
  if (!isa<hlfir::ExprType>(type)) return indices.front();
  const auto element = [&](Location, fir::FirOpBuilder &, ValueRange at) {
    Value chosen = indices.front();
    for (const auto [dimension, index] : llvm::enumerate(indices.drop_front()))
      chosen = emit.select(emit.compare(arith::CmpIPredicate::eq, at[0],
                                        emit.index(static_cast<int64_t>(dimension) + 2)),
                           index, chosen);
    return hlfir::Entity(chosen);
  };
  const Value shape = emit.make<fir::ShapeOp>(emit.index(std::ssize(indices)));
  return hlfir::genElementalOp(emit.location, emit, indices.front().getType(), shape, {}, element,
                               true, {}, type);
}

} // namespace

void expandExtrema(Operation *function) {
  function->walk([](Operation *operation) {
    const bool isMax = isa<hlfir::MaxvalOp, hlfir::MaxlocOp>(operation);
    const Value result =
        llvm::TypeSwitch<Operation *, Value>(operation)
            .Case<hlfir::MaxvalOp, hlfir::MinvalOp>([&](auto value) {
              return isPlainSearch(value)
                         ? Search(value, value.getArray(), value.getMask(), isMax).extremum()
                         : Value();
            })
            .Case<hlfir::MaxlocOp, hlfir::MinlocOp>([&](auto place) {
              if (!isPlainSearch(place) || place.getBack()) return Value();
              Search search(place, place.getArray(), place.getMask(), isMax);
              return asResult(search.emit, place.getType(),
                              search.location(hlfir::getFortranElementType(place.getType())));
            })
            .Default(Value());
    if (!result) return;
    operation->getResult(0).replaceAllUsesWith(result);
    operation->erase();
  });
}

} // namespace offramp::flang
