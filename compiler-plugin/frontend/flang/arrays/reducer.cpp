#include "frontend/flang/arrays/reducer.h"
#include <cfloat>
#include <mlir/Dialect/Math/IR/Math.h>

using namespace mlir;
using arith::CmpIPredicate;

namespace offramp::flang {

Reducer::Reducer(Emitter &emit, Value array, Value mask)
    : extents(hlfir::genExtentsVector(emit.location, emit, hlfir::Entity(array))), emit(emit),
      array(array), mask(mask), type(hlfir::getFortranElementType(array.getType())) {}

Reducer Reducer::line(size_t dimension, ValueRange others) const {
  Reducer result = *this;
  result.extents = {extents[dimension]};
  result.fixed = others;
  result.fixed.insert(result.fixed.begin() + dimension, Value());
  return result;
}

Value Reducer::reduce(Value initial, llvm::function_ref<Value(ValueRange, Value)> step) {
  const auto body = [&](Location, fir::FirOpBuilder &, ValueRange at, ValueRange running) {
    return Values{step(at, running.front())};
  };
  return hlfir::genLoopNestWithReductions(emit.location, emit, extents, initial, body, true)
      .front();
}

Value Reducer::load(Value from, ValueRange at) {
  Values indices = fixed.empty() ? Values(at) : fixed;
  llvm::replace(indices, Value(), at.front());
  return hlfir::loadElementAt(emit.location, emit, hlfir::Entity(from), indices);
}

Value Reducer::isWanted(ValueRange at) {
  return mask ? emit.convert(emit.getI1Type(), load(mask, at))
              : emit.createBool(emit.location, true);
}

Value Reducer::equal(Value a, Value b) {
  if (type.isFloat()) return emit.make<arith::CmpFOp>(arith::CmpFPredicate::OEQ, a, b);
  if (type.isInteger()) return emit.compare(CmpIPredicate::eq, a, b);
  return emit.compare(CmpIPredicate::eq, emit.convert(emit.getI1Type(), a),
                      emit.convert(emit.getI1Type(), b));
}

Value Reducer::worst(bool isMax) {
  if (auto real = dyn_cast<FloatType>(type))
    return emit.createRealConstant(emit.location, type,
                                   APFloat::getInf(real.getFloatSemantics(), isMax));
  const unsigned bits = type.getIntOrFloatBitWidth();
  return emit.make<arith::ConstantOp>(emit.getIntegerAttr(
      type, isMax ? APInt::getSignedMinValue(bits) : APInt::getSignedMaxValue(bits)));
}

Value Reducer::best(bool isMax, Test measure) {
  return reduce(worst(isMax), [&](ValueRange at, Value sofar) -> Value {
    const Value element = emit.select(isWanted(at), measure(load(array, at)), worst(isMax));
    if (type.isFloat())
      return isMax ? Value(emit.make<arith::MaxNumFOp>(sofar, element))
                   : emit.make<arith::MinNumFOp>(sofar, element);
    return isMax ? Value(emit.make<arith::MaxSIOp>(sofar, element))
                 : emit.make<arith::MinSIOp>(sofar, element);
  });
}

Value Reducer::extremum(bool isMax) {
  const Value found = best(isMax, std::identity());
  if (!type.isFloat()) return found;
  Value isFound = emit.createBool(emit.location, true);
  for (const Value extent : extents)
    isFound =
        emit.make<arith::AndIOp>(isFound, emit.compare(CmpIPredicate::sgt, extent, emit.index(0)));
  if (mask)
    isFound = emit.compare(CmpIPredicate::ne, emit.word(0),
                           reduce(emit.word(0), [&](ValueRange at, Value any) {
                             return emit.make<arith::OrIOp>(
                                 any, emit.select(isWanted(at), emit.word(1), emit.word(0)));
                           }));
  const auto &format = cast<FloatType>(type).getFloatSemantics();
  return emit.select(
      isFound, found,
      emit.createRealConstant(emit.location, type, APFloat::getLargest(format, isMax)));
}

/// Squares of real(4) fit in real(8). Those of real(8) are first scaled by the largest magnitude.
Value Reducer::norm() {
  const Type wide = emit.getF64Type();
  const auto number = [&](double value) {
    return emit.createRealConstant(emit.location, wide, APFloat(value));
  };
  Value scale = number(1);
  if (type == wide) {
    const Value largest = best(true, [&](Value each) { return emit.make<math::AbsFOp>(each); });
    scale = emit.make<arith::MinNumFOp>(emit.make<arith::MaxNumFOp>(largest, number(DBL_MIN)),
                                        number(1 / DBL_MIN));
  }
  const Value factor = emit.make<arith::DivFOp>(number(1), scale);
  const Value squares = reduce(number(0), [&](ValueRange at, Value sum) {
    const Value each = emit.make<arith::MulFOp>(emit.convert(wide, load(array, at)), factor);
    return emit.make<arith::AddFOp>(sum, emit.make<arith::MulFOp>(each, each));
  });
  return emit.convert(type, emit.make<arith::MulFOp>(scale, emit.make<math::SqrtOp>(squares)));
}

Value Reducer::bits(arith::AtomicRMWKind kind) {
  const Value identity = emit.word(kind == arith::AtomicRMWKind::andi ? -1 : 0);
  return reduce(identity, [&](ValueRange at, Value sofar) {
    return arith::getReductionOp(kind, emit, emit.location, sofar,
                                 emit.select(isWanted(at), emit.word(load(array, at)), identity));
  });
}

Values Reducer::locateExtremum(bool isMax, Value back) {
  const Value found = best(isMax, std::identity());
  // Where all are NaNs, none is worse than the infinity that is left.
  const Value fitsAny =
      type.isFloat() ? equal(found, worst(isMax)) : emit.createBool(emit.location, false);
  return locateIf([&](Value each) { return emit.make<arith::OrIOp>(equal(each, found), fitsAny); },
                  back);
}

Values Reducer::locate(Value wanted, Value back) {
  return locateIf([&](Value each) { return equal(each, wanted); }, back);
}

/// The last position is the one whose negative is least.
Values Reducer::locateIf(Test fits, Value back) {
  const Value sign = emit.select(back, emit.word(-1), emit.word(1));
  const Value none = emit.word(INT64_MAX);
  const Value least = reduce(none, [&](ValueRange at, Value sofar) {
    Value position = emit.word(0);
    for (size_t dimension = extents.size(); dimension-- > 0;)
      position = emit.add(emit.multiply(position, emit.word(extents[dimension])),
                          emit.subtract(emit.word(at[dimension]), emit.word(1)));
    const Value counts = emit.make<arith::AndIOp>(isWanted(at), fits(load(array, at)));
    return emit.make<arith::MinSIOp>(sofar,
                                     emit.select(counts, emit.multiply(position, sign), none));
  });
  const Value isFound = emit.compare(CmpIPredicate::ne, least, none);
  Values indices;
  Value rest = emit.multiply(least, sign);
  for (const Value extent : extents) {
    const Value divisor = emit.make<arith::MaxSIOp>(emit.word(extent), emit.word(1));
    const Value index = emit.add(emit.make<arith::RemUIOp>(rest, divisor), emit.word(1));
    indices.push_back(emit.select(isFound, index, emit.word(0)));
    rest = emit.make<arith::DivUIOp>(rest, divisor);
  }
  return indices;
}

} // namespace offramp::flang
