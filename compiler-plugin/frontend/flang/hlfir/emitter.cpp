#include "frontend/flang/hlfir/emitter.h"

#include <flang/Optimizer/Builder/Runtime/RTBuilder.h>
#include <flang/Optimizer/CodeGen/TypeConverter.h>
#include <flang/Runtime/stop.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/xxhash.h>
#include <mlir/IR/Matchers.h>

using namespace mlir;
using namespace Fortran::runtime;

namespace offramp::flang {

Emitter::Emitter(Operation *operation)
    : FirOpBuilder(operation, fir::getKindMapping(operation)), location(operation->getLoc()) {}

Value Emitter::convert(Type type, Value value) {
  if (value.getType() == type) return value;
  if (auto constant = value.getDefiningOp<arith::ConstantOp>();
      constant && type.isIntOrIndex() && isa<IntegerAttr>(constant.getValue()))
    return createIntegerConstant(location, type, *constantOf(value));
  return createConvertWithVolatileCast(location, type, value);
}

Value Emitter::isNull(Value address) {
  return compare(arith::CmpIPredicate::eq, word(address), word(0));
}

void Emitter::ifThen(Value condition, llvm::function_ref<void()> body) {
  if (!condition) return body();
  genIfThen(location, convert(getI1Type(), condition)).genThen(body).end();
}

Value Emitter::zeros(uint64_t bytes) {
  bytes = llvm::PowerOf2Ceil(std::max<uint64_t>(bytes, 512));
  const std::string name = "offramp.zeros." + std::to_string(bytes);
  auto global = getModule().lookupSymbol<LLVM::GlobalOp>(name);
  if (!global) {
    const InsertionGuard here(*this);
    setInsertionPointToStart(getModule().getBody());
    const Type type = LLVM::LLVMArrayType::get(getI8Type(), bytes);
    global = make<LLVM::GlobalOp>(type, false, LLVM::Linkage::Internal, name, Attribute(), 16);
    createBlock(&global.getInitializerRegion());
    make<LLVM::ReturnOp>(make<LLVM::ZeroOp>(type).getResult());
  }
  return make<LLVM::AddressOfOp>(global);
}

void Emitter::failIf(Value condition, const std::string &message) {
  auto place = location->findInstanceOf<FileLineColLoc>();
  const std::string full =
      llvm::formatv("offramp: {0}:{1}: {2}", place.getFilename().str(), place.getLine(), message);
  ifThen(condition, [&] {
    func::FuncOp stop = fir::runtime::getRuntimeFunc<mkRTKey(StopStatementText)>(location, *this);
    make<fir::CallOp>(stop, fir::runtime::createArguments(*this, location, stop.getFunctionType(),
                                                          text(full), word(std::ssize(full)),
                                                          createBool(location, true),
                                                          createBool(location, false)));
  });
}

Value Emitter::text(const std::string &contents) {
  const std::string name = "offramp.description." + llvm::utohexstr(llvm::xxh3_64bits(contents));
  auto global = getModule().lookupSymbol<LLVM::GlobalOp>(name);
  if (!global) {
    const InsertionGuard here(*this);
    setInsertionPointToStart(getModule().getBody());
    global = make<LLVM::GlobalOp>(LLVM::LLVMArrayType::get(getI8Type(), contents.size() + 1), true,
                                  LLVM::Linkage::Private, name, getStringAttr(contents + '\0'));
  }
  return make<LLVM::AddressOfOp>(global);
}

Value Emitter::call(StringRef name, Type result, ValueRange fixed,
                    std::optional<ValueRange> variadic) {
  // The program may have its own interface to a routine of the runtime.
  if (auto declared = getModule().lookupSymbol<func::FuncOp>(name)) {
    auto own = make<fir::CallOp>(declared, fixed);
    return result ? own.getResult(0) : Value();
  }
  auto function = getModule().lookupSymbol<LLVM::LLVMFuncOp>(name);
  if (!function) {
    const InsertionGuard here(*this);
    setInsertionPointToStart(getModule().getBody());
    function = make<LLVM::LLVMFuncOp>(
        name, LLVM::LLVMFunctionType::get(result ? result : LLVM::LLVMVoidType::get(getContext()),
                                          llvm::to_vector(fixed.getTypes()), variadic.has_value()));
  }
  Values operands(fixed);
  if (variadic) llvm::append_range(operands, *variadic);
  return make<LLVM::CallOp>(function, operands).getResult();
}

Type Emitter::inMemory(Type type) {
  const fir::LLVMTypeConverter converter(getModule(), false, false, DataLayout(getModule()));
  const auto box = dyn_cast<fir::BaseBoxType>(type);
  return box ? converter.convertBoxTypeAsStruct(box) : converter.convertType(type);
}

uint64_t Emitter::sizeOf(Type type) {
  if (type.isIntOrFloat() && llvm::isPowerOf2_32(type.getIntOrFloatBitWidth()))
    return llvm::divideCeil(type.getIntOrFloatBitWidth(), 8);
  const Type lowered = inMemory(type);
  const DataLayout layout(getModule());
  return llvm::alignTo(layout.getTypeSize(lowered).getFixedValue(),
                       layout.getTypeABIAlignment(lowered));
}

uint64_t Emitter::alignmentOf(Type type) {
  return DataLayout(getModule()).getTypeABIAlignment(inMemory(type));
}

std::optional<int64_t> constantOf(Value value) {
  while (auto conversion = value.getDefiningOp<fir::ConvertOp>()) value = conversion.getValue();
  APInt number;
  return matchPattern(value, m_ConstantInt(&number)) ? std::optional(number.getSExtValue())
                                                     : std::nullopt;
}

void eraseWithOperands(Operation *operation) {
  llvm::SetVector<Operation *> pending;
  for (Operation *next = operation; next || !pending.empty();) {
    if (next) {
      next->walk([&](Operation *part) {
        pending.remove(part);
        for (const Value operand : part->getOperands())
          if (Operation *source = operand.getDefiningOp(); source && !next->isAncestor(source))
            pending.insert(source);
      });
      next->erase();
    }
    next = pending.empty() ? nullptr : pending.pop_back_val();
    // A variable stays, as others may hold on to it.
    if (next &&
        (isa<hlfir::DeclareOp, fir::AllocaOp, arith::ConstantOp>(next) || !isOpTriviallyDead(next)))
      next = nullptr;
  }
}

} // namespace offramp::flang
