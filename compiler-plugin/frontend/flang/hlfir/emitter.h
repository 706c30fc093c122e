// Builds Flang's IR at one place, with what the markers need besides.
#pragma once

#include "contract/writer.h"

#include <flang/Optimizer/Builder/FIRBuilder.h>
#include <flang/Optimizer/Builder/HLFIRTools.h>
#include <flang/Optimizer/HLFIR/HLFIROps.h>
#include <mlir/Dialect/LLVMIR/LLVMDialect.h>
#include <mlir/IR/IRMapping.h>

namespace offramp::flang {

using Values = llvm::SmallVector<mlir::Value>;

class Emitter : public fir::FirOpBuilder {
public:
  /// Builds before `operation`, with its location.
  explicit Emitter(mlir::Operation *operation);

  template <class Op, class... Operands> Op make(Operands &&...operands) {
    return Op::create(*this, location, std::forward<Operands>(operands)...);
  }

  mlir::Type pointerType() { return mlir::LLVM::LLVMPointerType::get(getContext()); }
  mlir::Value convert(mlir::Type type, mlir::Value value);
  mlir::Value index(int64_t number) {
    return createIntegerConstant(location, getIndexType(), number);
  }
  mlir::Value word(int64_t number) { return createIntegerConstant(location, getI64Type(), number); }
  mlir::Value word(mlir::Value number) { return convert(getI64Type(), number); }
  mlir::Value pointer(mlir::Value address) { return convert(pointerType(), address); }
  mlir::Value null() { return make<mlir::LLVM::ZeroOp>(pointerType()); }
  mlir::Value isNull(mlir::Value address);
  mlir::Value load(mlir::Value address) { return make<fir::LoadOp>(address); }
  void store(mlir::Value value, mlir::Value address) { make<fir::StoreOp>(value, address); }
  mlir::Value local(mlir::Type type) { return createTemporary(location, type); }

  mlir::Value add(mlir::Value a, mlir::Value b) {
    return createOrFold<mlir::arith::AddIOp>(location, a, b);
  }
  mlir::Value subtract(mlir::Value a, mlir::Value b) {
    return createOrFold<mlir::arith::SubIOp>(location, a, b);
  }
  mlir::Value multiply(mlir::Value a, mlir::Value b) {
    return createOrFold<mlir::arith::MulIOp>(location, a, b);
  }
  mlir::Value compare(mlir::arith::CmpIPredicate predicate, mlir::Value a, mlir::Value b) {
    return createOrFold<mlir::arith::CmpIOp>(location, predicate, a, b);
  }
  mlir::Value select(mlir::Value condition, mlir::Value yes, mlir::Value no) {
    return createOrFold<mlir::arith::SelectOp>(location, condition, yes, no);
  }
  /// Runs `body` if `condition` holds or is null.
  void ifThen(mlir::Value condition, llvm::function_ref<void()> body);
  /// Ends the program with a message at this place if `condition` holds.
  void failIf(mlir::Value condition, const std::string &message);

  /// The address of at least so many bytes of zeros, which stand in for an absent variable.
  mlir::Value zeros(uint64_t bytes);

  /// Calls a C function. A null `result` is void, and the operands after `fixed` are variadic.
  mlir::Value call(llvm::StringRef name, mlir::Type result, mlir::ValueRange fixed,
                   std::optional<mlir::ValueRange> variadic = std::nullopt);

  template <class Description> mlir::Value describe(const Description &description) {
    return text(writeDescription(description));
  }

  /// Both fail for a type whose size is known only at run time.
  uint64_t sizeOf(mlir::Type type);
  uint64_t alignmentOf(mlir::Type type);

  mlir::Location location;

private:
  mlir::Value text(const std::string &contents);
  mlir::Type inMemory(mlir::Type type);
};

/// The value of an integer constant, through any conversions.
std::optional<int64_t> constantOf(mlir::Value value);

/// Erases the operation, and then whatever computed only its operands.
void eraseWithOperands(mlir::Operation *operation);

} // namespace offramp::flang
