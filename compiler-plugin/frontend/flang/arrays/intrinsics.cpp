#include "frontend/flang/arrays/intrinsics.h"

#include "frontend/flang/arrays/reducer.h"

#include <flang/Optimizer/Builder/Character.h>
#include <llvm/ADT/TypeSwitch.h>

using namespace mlir;

namespace offramp::flang {
namespace {

/// The last operation of type `Op` that `value` leads to through descriptors and declarations.
template <class Op> Op laterUse(Value value) {
  for (Operation *user : value.getUsers()) {
    if (auto found = dyn_cast<Op>(user)) return found;
    if (isa<fir::LoadOp, fir::BoxAddrOp, hlfir::DeclareOp>(user))
      if (const Op found = laterUse<Op>(user->getResult(0))) return found;
  }
  return {};
}

void eraseWithUsers(Operation *operation) {
  while (!operation->use_empty()) eraseWithUsers(*operation->user_begin());
  operation->erase();
}

class Expansion {
public:
  explicit Expansion(Operation *intrinsic)
      : intrinsic(intrinsic), result(intrinsic), emit(intrinsic) {}

  void run() {
    const bool isMax = isa<hlfir::MaxvalOp, hlfir::MaxlocOp>(intrinsic);
    const Value value =
        llvm::TypeSwitch<Operation *, Value>(intrinsic)
            .Case<hlfir::MaxvalOp, hlfir::MinvalOp>([&](auto op) {
              return reduce(op.getArray(), op.getDim(), op.getMask(),
                            [&](Reducer over) { return Values{over.extremum(isMax)}; });
            })
            .Case<hlfir::MaxlocOp, hlfir::MinlocOp>([&](auto op) {
              if (op.getBack() && hlfir::Entity(op.getBack()).mayBeOptional()) return Value();
              const Value back = op.getBack() ? emit.convert(emit.getI1Type(), scalar(op.getBack()))
                                              : emit.createBool(emit.location, false);
              return reduce(op.getArray(), op.getDim(), op.getMask(),
                            [&](Reducer over) { return over.locateExtremum(isMax, back); });
            })
            .Case([&](hlfir::CShiftOp op) { return rotate(op); })
            .Case([&](fir::CallOp call) { return expandCall(call); })
            .Default(Value());
    if (!value) return;
    result->getResult(0).replaceAllUsesWith(value);
    if (descriptor)
      dropDescriptor();
    else
      intrinsic->erase();
    dropTemporaries();
  }

private:
  void dropDescriptor() {
    for (Operation *load : descriptor.getUsers())
      for (Operation *user : load->getUsers())
        if (auto dimension = dyn_cast<fir::BoxDimsOp>(user))
          dimension.getExtent().replaceAllUsesWith(resultExtents[*constantOf(dimension.getDim())]);
        else if (isa<fir::BoxEleSizeOp>(user))
          user->getResult(0).replaceAllUsesWith(
              emit.convert(user->getResult(0).getType(), resultExtents.front()));
    eraseWithUsers(descriptor.getDefiningOp());
  }

  Type resultType() const { return result->getResult(0).getType(); }
  Type elementType() const { return hlfir::getFortranElementType(resultType()); }

  Value scalar(Value entity) {
    return hlfir::loadTrivialScalar(emit.location, emit, hlfir::Entity(entity));
  }

  /// What the program passed, or null if it is absent. An expression need not be stored first.
  Value argument(unsigned position) {
    Value value = intrinsic->getOperand(position);
    while (auto conversion = value.getDefiningOp<fir::ConvertOp>()) value = conversion.getValue();
    auto box = value.getDefiningOp<fir::EmboxOp>();
    auto stored = box ? box.getMemref().getDefiningOp<hlfir::AssociateOp>()
                      : value.getDefiningOp<hlfir::AssociateOp>();
    if (stored) temporaries.insert(stored);
    return stored ? stored.getSource() : value.getDefiningOp<fir::AbsentOp>() ? Value() : value;
  }

  void dropTemporaries() {
    for (Operation *stored : temporaries)
      if (!isStillUsed(stored)) eraseWithUsers(stored);
  }

  static bool isStillUsed(Operation *operation) {
    return llvm::any_of(operation->getUsers(), [](Operation *user) {
      return isa<fir::EmboxOp, fir::ConvertOp>(user) ? isStillUsed(user)
                                                     : !isa<hlfir::EndAssociateOp>(user);
    });
  }

  Value elemental(ArrayRef<Value> extents, llvm::function_ref<Value(ValueRange)> element) {
    resultExtents.assign(extents);
    const auto each = [&](Location, fir::FirOpBuilder &, ValueRange at) {
      return hlfir::Entity(emit.convert(elementType(), element(at)));
    };
    return hlfir::genElementalOp(emit.location, emit, elementType(),
                                 emit.genShape(emit.location, extents), {}, each, true, {},
                                 resultType());
  }

  /// `over` gives one value for a line, and for a whole array one or as many as it has dimensions.
  Value reduce(Value array, Value dim, Value mask, llvm::function_ref<Values(Reducer)> over) {
    const hlfir::Entity entity(array);
    const int64_t dimension = !dim || entity.getRank() == 1 ? 0 : constantOf(dim).value_or(-1);
    const Type type = entity.getFortranElementType();
    if (!(type.isIntOrFloat() || isa<fir::LogicalType>(type)) || entity.getRank() < 1 ||
        dimension < 0 || dimension > entity.getRank() ||
        (mask && hlfir::Entity(mask).mayBeOptional()))
      return {};
    const Reducer whole(emit, array, mask);
    if (dimension > 0) {
      Values others = whole.extents;
      others.erase(others.begin() + dimension - 1);
      return elemental(others,
                       [&](ValueRange at) { return over(whole.line(dimension - 1, at)).front(); });
    }
    const Values values = over(whole);
    if (!isa<hlfir::ExprType>(resultType())) return emit.convert(resultType(), values.front());
    return elemental(emit.index(std::ssize(values)), [&](ValueRange at) {
      Value chosen = values.front();
      for (int64_t each = 1; each < std::ssize(values); ++each)
        chosen = emit.select(emit.compare(arith::CmpIPredicate::eq, at[0], emit.index(each + 1)),
                             values[each], chosen);
      return chosen;
    });
  }

  /// A routine with no result allocates one, in the descriptor that it takes first.
  bool findResult() {
    auto conversion = intrinsic->getNumOperands() > 0
                          ? intrinsic->getOperand(0).getDefiningOp<fir::ConvertOp>()
                          : nullptr;
    descriptor = conversion ? conversion.getValue() : Value();
    if (!descriptor || !descriptor.getDefiningOp<fir::AllocaOp>()) return false;
    result = laterUse<hlfir::AsExprOp>(descriptor);
    if (auto address = result ? nullptr : laterUse<fir::BoxAddrOp>(descriptor))
      result = laterUse<fir::LoadOp>(address);
    return result != nullptr;
  }

  Value expandCall(fir::CallOp call) {
    StringRef name = call.getCallee() ? call.getCallee()->getRootReference().getValue() : "";
    const unsigned first = call.getNumResults() == 0;
    if (!name.consume_front("_FortranA") || (first == 1 && !findResult())) return {};
    const bool hasDim = name.consume_back("Dim");
    const auto operand = [&](unsigned position) { return call.getOperand(position); };
    const Value dim = hasDim ? operand(name == "Findloc" ? 4 : 2) : Value();
    if (name.starts_with("Norm2"))
      return reduce(argument(first), dim, {}, [](Reducer over) { return Values{over.norm()}; });
    if (name == "Findloc") {
      const Value array = argument(1), wanted = argument(2);
      if (hlfir::getFortranElementType(wanted.getType()) !=
          hlfir::getFortranElementType(array.getType()))
        return {};
      const Value value = scalar(wanted);
      return reduce(array, dim, argument(6 + hasDim),
                    [&](Reducer over) { return over.locate(value, operand(7 + hasDim)); });
    }
    using Kind = arith::AtomicRMWKind;
    for (const auto &[prefix, kind] : {std::pair("IAll", Kind::andi),
                                       {"IAny", Kind::ori},
                                       {"IParity", Kind::xori},
                                       {"Parity", Kind::xori}})
      if (name.starts_with(prefix))
        return reduce(argument(first), dim, name == "Parity" ? Value() : argument(4 + hasDim),
                      [&](Reducer over) { return Values{over.bits(kind)}; });
    if (name == "Spread")
      return spread(argument(1), constantOf(operand(2)).value_or(0), operand(3));
    if (name.starts_with("Transfer")) return transfer(name == "Transfer" ? Value() : operand(5));
    return name == "Adjustl" || name == "Adjustr" ? adjust(name == "Adjustl") : Value();
  }

  Value spread(Value source, int64_t dim, Value copies) {
    hlfir::Entity entity(source);
    if (dim < 1 || dim > entity.getRank() + 1 || !fir::isa_trivial(elementType())) return {};
    if (entity.isScalar()) entity = hlfir::Entity(scalar(source));
    Values extents;
    if (entity.isArray()) extents = hlfir::genExtentsVector(emit.location, emit, entity);
    extents.insert(
        extents.begin() + dim - 1,
        emit.make<arith::MaxSIOp>(emit.convert(emit.getIndexType(), copies), emit.index(0)));
    return elemental(extents, [&](ValueRange at) {
      Values own = at;
      own.erase(own.begin() + dim - 1);
      return hlfir::loadElementAt(emit.location, emit, entity, own);
    });
  }

  Value rotate(hlfir::CShiftOp shift) {
    const hlfir::Entity array(shift.getArray()), amounts(shift.getShift());
    const int64_t dim = (shift.getDim() ? constantOf(shift.getDim()).value_or(0) : 1) - 1;
    if (dim < 0 || dim >= array.getRank() || !fir::isa_trivial(elementType())) return {};
    const Values extents = hlfir::genExtentsVector(emit.location, emit, array);
    const Value length = emit.make<arith::MaxSIOp>(extents[dim], emit.index(1));
    const auto forwards = [&](Value amount) {
      const Value rest = emit.make<arith::RemSIOp>(emit.convert(length.getType(), amount), length);
      return emit.select(emit.compare(arith::CmpIPredicate::slt, rest, emit.index(0)),
                         emit.add(rest, length), rest);
    };
    const Value common = amounts.isScalar() ? forwards(scalar(amounts)) : Value();
    const std::optional<int64_t> constant =
        amounts.getType().isInteger(32) ? constantOf(amounts) : std::nullopt;
    return elemental(extents, [&](ValueRange at) {
      Values from = at, line = at;
      line.erase(line.begin() + dim);
      const Value moved = emit.add(
          at[dim],
          common ? common : forwards(hlfir::loadElementAt(emit.location, emit, amounts, line)));
      from[dim] = emit.select(emit.compare(arith::CmpIPredicate::sgt, moved, length),
                              emit.subtract(moved, length), moved);
      if (constant) {
        // The passes can then see that the subscript is affine away from the boundary.
        const Value plain = emit.add(at[dim], emit.index(*constant));
        from[dim] = emit.select(*constant < 0
                                    ? emit.compare(arith::CmpIPredicate::sgt, plain, emit.index(0))
                                    : emit.compare(arith::CmpIPredicate::sle, plain, extents[dim]),
                                plain, from[dim]);
      }
      return hlfir::loadElementAt(emit.location, emit, array, from);
    });
  }

  /// The address of an argument whose size is a constant, or null.
  Value fixedArgument() {
    auto conversion = intrinsic->getOperand(1).getDefiningOp<fir::ConvertOp>();
    auto box = conversion ? conversion.getValue().getDefiningOp<fir::EmboxOp>() : nullptr;
    return box && !box.getSlice() &&
                   !fir::hasDynamicSize(fir::unwrapRefType(box.getMemref().getType()))
               ? box.getMemref()
               : Value();
  }

  Value transfer(Value size) {
    const Value source = fixedArgument();
    if (!source || !fir::isa_trivial(elementType()) || (size && constantOf(size).value_or(0) < 1))
      return {};
    const uint64_t bytes = emit.sizeOf(fir::unwrapRefType(source.getType())),
                   each = emit.sizeOf(elementType());
    const auto count =
        size ? *constantOf(size) : static_cast<int64_t>(llvm::divideCeil(bytes, each));
    const Value copy = emit.local(fir::SequenceType::get({count}, elementType()));
    emit.make<LLVM::MemcpyOp>(emit.pointer(copy), emit.pointer(source),
                              emit.word(static_cast<int64_t>(std::min(bytes, count * each))),
                              false);
    const auto element = [&](ValueRange at) {
      return emit.load(emit.make<fir::CoordinateOp>(fir::ReferenceType::get(elementType()), copy,
                                                    emit.subtract(at[0], emit.index(1))));
    };
    return isa<hlfir::ExprType>(resultType()) ? elemental(emit.index(count), element)
                                              : element(emit.index(1));
  }

  /// Both turn the text round, by the blanks at one end.
  Value adjust(bool toLeft) {
    const Value source = fixedArgument();
    auto type =
        source ? dyn_cast<fir::CharacterType>(fir::unwrapRefType(source.getType())) : nullptr;
    if (!type || type.getFKind() != 1) return {};
    const Value length = emit.index(type.getLen()), copy = emit.local(type);
    resultExtents = {length};
    const auto letter = [&](Value text, Value at) {
      const Type byte = emit.getI8Type();
      return emit.make<fir::CoordinateOp>(
          fir::ReferenceType::get(byte),
          emit.convert(emit.getRefType(emit.getVarLenSeqTy(byte)), text), at);
    };
    const auto fromEnd = [&](Value at) {
      return toLeft ? emit.subtract(at, emit.index(1)) : emit.subtract(length, at);
    };
    const Value blanks =
        hlfir::genLoopNestWithReductions(
            emit.location, emit, length, length,
            [&](Location, fir::FirOpBuilder &, ValueRange at, ValueRange least) {
              const Value isBlank = emit.compare(
                  arith::CmpIPredicate::eq, emit.word(emit.load(letter(source, fromEnd(at[0])))),
                  emit.word(' '));
              return Values{emit.make<arith::MinSIOp>(
                  least[0], emit.select(isBlank, length, emit.subtract(at[0], emit.index(1))))};
            })
            .front();
    hlfir::genLoopNestWithReductions(
        emit.location, emit, length, {},
        [&](Location, fir::FirOpBuilder &, ValueRange at, ValueRange) {
          const Value turned = emit.make<arith::RemUIOp>(
              emit.add(at[0], emit.subtract(blanks, emit.index(1))), length);
          emit.store(emit.load(letter(source, fromEnd(emit.add(turned, emit.index(1))))),
                     letter(copy, fromEnd(at[0])));
          return Values();
        });
    auto variable = emit.make<hlfir::DeclareOp>(copy, ".tmp.adjusted", Value(), length);
    return emit.make<hlfir::AsExprOp>(resultType(), variable.getBase(),
                                      emit.createBool(emit.location, false));
  }

  Operation *intrinsic, *result;
  Emitter emit;
  Value descriptor;
  /// Or its length, if it is a text.
  Values resultExtents;
  llvm::SetVector<Operation *> temporaries;
};

/// The text without its last blanks is a substring, which needs no copy.
void expandTrim(hlfir::CharTrimOp trim) {
  hlfir::Entity text(trim.getChr());
  if (!text.isVariable()) return;
  Emitter emit(trim);
  const Value address = hlfir::genVariableRawAddress(emit.location, emit, text);
  const Value whole =
      emit.convert(emit.getIndexType(), hlfir::genCharLength(emit.location, emit, text));
  const Value trimmed = fir::factory::CharacterExprHelper(emit, emit.location)
                            .createLenTrim(fir::CharBoxValue(address, whole));
  // The bound lets a concatenation have room of a constant size.
  const Value length = emit.make<arith::MinUIOp>(emit.convert(emit.getIndexType(), trimmed), whole);
  const Type unknown = fir::ReferenceType::get(hlfir::getFortranElementType(trim.getType()));
  auto part =
      emit.make<hlfir::DeclareOp>(emit.convert(unknown, address), ".tmp.trimmed", Value(), length);
  for (Operation *user : llvm::to_vector(trim->getUsers()))
    if (isa<hlfir::GetLengthOp>(user)) {
      user->getResult(0).replaceAllUsesWith(emit.convert(emit.getIndexType(), length));
      user->erase();
    } else if (isa<hlfir::AssociateOp>(user)) {
      user->replaceAllUsesWith(
          Values{part.getBase(), part.getOriginalBase(), emit.createBool(emit.location, false)});
      user->erase();
    } else if (isa<hlfir::ConcatOp, hlfir::CmpCharOp, hlfir::IndexOp, hlfir::AssignOp>(user)) {
      user->replaceUsesOfWith(trim, part.getBase());
    }
  if (llvm::all_of(trim->getUsers(), llvm::IsaPred<hlfir::DestroyOp>)) eraseWithUsers(trim);
}

/// `lbound` or `ubound` of a whole array, which the runtime writes through its first argument.
bool expandBounds(Operation *operation) {
  auto call = dyn_cast<fir::CallOp>(operation);
  const StringRef name =
      call && call.getCallee() ? call.getCallee()->getRootReference().getValue() : "";
  const bool isUpper = name == "_FortranAUbound";
  if (!isUpper && name != "_FortranALbound") return false;
  auto array = call.getOperand(1).getDefiningOp<fir::ConvertOp>();
  const std::optional<int64_t> kind = constantOf(call.getOperand(2));
  if (!array || !kind || hlfir::Entity(array.getValue()).isAssumedRank()) return false;
  Emitter emit(call);
  const Type type = emit.getIntegerType(8 * *kind);
  const Value bounds = emit.convert(emit.getRefType(emit.getVarLenSeqTy(type)), call.getOperand(0));
  for (int dimension = 0; dimension < hlfir::Entity(array.getValue()).getRank(); ++dimension) {
    const Value at = emit.index(dimension);
    auto own = emit.make<fir::BoxDimsOp>(array.getValue(), at);
    Value bound =
        emit.select(emit.compare(arith::CmpIPredicate::eq, own.getExtent(), emit.index(0)),
                    emit.index(1), own.getLowerBound());
    if (isUpper) bound = emit.add(bound, emit.subtract(own.getExtent(), emit.index(1)));
    emit.store(emit.convert(type, bound),
               emit.make<fir::CoordinateOp>(emit.getRefType(type), bounds, at));
  }
  return true;
}

/// A structure constructor goes on to set every component.
bool isNeedlessInitialisation(Operation *operation) {
  auto call = dyn_cast<fir::CallOp>(operation);
  if (!call || !call.getCallee() || call.getCallee()->getRootReference() != "_FortranAInitialize")
    return false;
  Operation *source = call.getOperand(0).getDefiningOp();
  while (isa_and_nonnull<fir::ConvertOp, fir::EmboxOp>(source))
    source = source->getOperand(0).getDefiningOp();
  auto object = dyn_cast_or_null<hlfir::DeclareOp>(source);
  return object && object.getUniqName() == "ctor.temp" &&
         !fir::isRecordWithAllocatableMember(
             hlfir::getFortranElementType(object.getBase().getType()));
}

} // namespace

void rebaseShiftedArrays(ModuleOp module) {
  module.walk([](Operation *shift) {
    if (!isa<hlfir::CShiftOp, hlfir::EOShiftOp>(shift)) return;
    const hlfir::Entity array(shift->getOperand(0));
    if (!array.isVariable() || !array.mayHaveNonDefaultLowerBounds()) return;
    Emitter emit(shift);
    const Value box = hlfir::genVariableBox(emit.location, emit, array);
    const auto whole = emit.make<hlfir::DeclareOp>(
        emit.make<fir::ReboxOp>(box.getType(), box, Value(), Value()), ".tmp.shifted");
    shift->setOperand(0, whole->getResult(0));
  });
}

void expandIntrinsics(Operation *function) {
  SmallVector<Operation *> found;
  function->walk([&](Operation *each) {
    if (isa<hlfir::MaxvalOp, hlfir::MinvalOp, hlfir::MaxlocOp, hlfir::MinlocOp, hlfir::CharTrimOp,
            hlfir::CShiftOp, fir::CallOp>(each))
      found.push_back(each);
  });
  for (Operation *each : found)
    if (auto trim = dyn_cast<hlfir::CharTrimOp>(each))
      expandTrim(trim);
    else if (isNeedlessInitialisation(each) || expandBounds(each))
      each->erase();
    else
      Expansion(each).run();
}

} // namespace offramp::flang
