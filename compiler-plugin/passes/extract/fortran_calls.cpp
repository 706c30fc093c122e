#include "passes/extract/fortran_calls.h"

#include "contract/attributes.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace offramp {
namespace {

/// The name of the routine of Flang's runtime that is called, without its prefix.
StringRef runtimeRoutineOf(const Value &value) {
  const auto *call = dyn_cast<CallInst>(&value);
  StringRef name = call ? call->getCalledOperand()->getName() : "";
  return name.consume_front("_FortranA") ? name : "";
}

class Printer {
public:
  explicit Printer(Instruction &at) : builder(&at) {}

  void addText(Value *text, Value *length) {
    StringRef known;
    const auto *count = dyn_cast<ConstantInt>(length);
    if (count && getConstantStringInfo(text, known, false)) {
      for (const char letter : known.take_front(count->getZExtValue()))
        format.append(letter == '%' ? 2 : 1, letter);
      return;
    }
    add("%.*s", {builder.CreateTrunc(length, builder.getInt32Ty()), text});
  }

  /// Returns false for an item that is no scalar of a built-in type.
  bool addItem(CallInst &item) {
    StringRef kind = runtimeRoutineOf(item);
    if (!kind.consume_front("ioOutput")) return false;
    Value *first = item.getArgOperand(1);
    const auto real = [&](unsigned operand) {
      return builder.CreateFPExt(item.getArgOperand(operand), builder.getDoubleTy());
    };
    const std::string number = kind.ends_with("32") ? "%.7g" : "%.15g";
    const bool isText = kind == "Ascii";
    if (!(isText && followsText)) format += ' ';
    followsText = isText;
    if (isText)
      addText(first, item.getArgOperand(2));
    else if (kind.starts_with("Integer"))
      add("%ld", builder.CreateSExtOrTrunc(first, builder.getInt64Ty()));
    else if (kind.starts_with("Real"))
      add(number, real(1));
    else if (kind.starts_with("Complex"))
      add("(" + number + "," + number + ")", {real(1), real(2)});
    else if (kind == "Logical")
      add("%c", builder.CreateSelect(first, builder.getInt32('T'), builder.getInt32('F')));
    else
      return false;
    return true;
  }

  void add(const std::string &text, ArrayRef<Value *> more = {}) {
    format += text;
    append_range(values, more);
  }

  void print(bool isError) {
    values.front() = builder.CreateGlobalString(format + "\n", "format");
    CallInst *call = builder.CreateCall(
        builder.GetInsertBlock()->getModule()->getOrInsertFunction(
            "printf", FunctionType::get(builder.getInt32Ty(), builder.getPtrTy(), true)),
        values);
    if (isError) call->addFnAttr(Attribute::get(call->getContext(), standardErrorAttribute));
  }

private:
  IRBuilder<> builder;
  std::string format;
  SmallVector<Value *> values{nullptr};
  bool followsText = false;
};

void rewritePrint(CallInst &begin) {
  const auto *unit = dyn_cast<ConstantInt>(begin.getArgOperand(0));
  if (!unit || (!unit->isZero() && unit->getZExtValue() != 6)) return;
  SmallVector<CallInst *> calls;
  for (Instruction &later : make_range(begin.getIterator(), begin.getParent()->end()))
    if (is_contained(later.operands(), &begin) && isa<CallInst>(later))
      calls.push_back(cast<CallInst>(&later));
  if (calls.size() != begin.getNumUses() || calls.empty() ||
      any_of(calls, [](CallInst *call) { return !call->use_empty(); }))
    return;
  Printer printer(*calls.back());
  if (!all_of(drop_end(calls), [&](CallInst *item) { return printer.addItem(*item); })) return;
  printer.print(unit->isZero());
  for (CallInst *call : calls) call->eraseFromParent();
  begin.eraseFromParent();
}

/// Integer powers by multiplication. The product is the one that Flang's host code would make.
void expandPower(IntrinsicInst &power) {
  const auto *exponent = dyn_cast<ConstantInt>(power.getArgOperand(1));
  IRBuilder<> builder(&power);
  builder.setFastMathFlags(power.getFastMathFlags());
  Type *type = power.getType();
  Value *result = nullptr;
  if (!exponent) {
    result = builder.CreateCall(
        power.getModule()->getOrInsertFunction(type->isFloatTy() ? "__powisf2" : "__powidf2",
                                               power.getFunctionType()),
        to_vector_of<Value *>(power.args()));
  } else {
    Value *square = power.getArgOperand(0), *one = ConstantFP::get(type, 1);
    for (uint64_t rest = exponent->getValue().abs().getZExtValue(); rest != 0; rest /= 2) {
      if (rest % 2 != 0) result = result ? builder.CreateFMul(result, square) : square;
      if (rest > 1) square = builder.CreateFMul(square, square);
    }
    result = !result ? one : exponent->isNegative() ? builder.CreateFDiv(one, result) : result;
  }
  power.replaceAllUsesWith(result);
  power.eraseFromParent();
}

} // namespace

void rewriteFortranCalls(Function &function) {
  SmallVector<WeakVH> calls;
  for (Instruction &instruction : instructions(function))
    if (isa<CallInst>(instruction)) calls.emplace_back(&instruction);
  for (Value *each : calls) {
    auto *call = cast_or_null<CallInst>(each);
    if (!call) continue;

    const Type *type = call->getType();
    if (runtimeRoutineOf(*call) == "ioBeginExternalListOutput") {
      rewritePrint(*call);
    } else if (runtimeRoutineOf(*call) == "PointerAssociateScalar") {
      // This gives a Cray pointee its address, which comes first in the descriptor.
      IRBuilder<>(call).CreateStore(call->getArgOperand(1), call->getArgOperand(0));
      call->eraseFromParent();
    } else if (call->getIntrinsicID() == Intrinsic::powi &&
               (type->isFloatTy() || type->isDoubleTy())) {
      expandPower(*cast<IntrinsicInst>(call));
    } else if (call->getIntrinsicID() == Intrinsic::fptosi_sat) {
      // Fortran does not say what a number out of range gives, and not every device saturates.
      IRBuilder<> builder(call);
      call->replaceAllUsesWith(
          builder.CreateFreeze(builder.CreateFPToSI(call->getArgOperand(0), call->getType())));
      call->eraseFromParent();
    }
  }
}

bool isTypeDescription(const GlobalVariable &global) {
  return global.getName().starts_with("_Q") && global.getName().contains("XdtX");
}

void dropTypeDescriptions(Module &module) {
  for (GlobalVariable &global : module.globals())
    if (isTypeDescription(global))
      global.replaceUsesWithIf(Constant::getNullValue(global.getType()), [](Use &use) {
        return isa<StoreInst, InsertValueInst, ConstantAggregate>(use.getUser());
      });
}

} // namespace offramp
