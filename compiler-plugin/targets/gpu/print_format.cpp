#include "targets/gpu/print_format.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace offramp {

std::optional<PrintCall> simplifyPrintCall(const CallInst &call) {
  StringRef format;
  if (!getConstantStringInfo(call.getArgOperand(0), format)) return std::nullopt;
  PrintCall result;
  unsigned next = 1;
  const auto take = [&]() { return next < call.arg_size() ? call.getArgOperand(next++) : nullptr; };
  const auto pass = [&](Value *argument, char conversion) {
    result.arguments.push_back(argument);
    result.conversions += conversion;
  };

  // NVIDIA's printf cannot be trusted to find its strings after a "%%".
  const auto printLetter = [&](char letter) {
    if (letter != '%') return result.format.push_back(letter);
    result.format += "%c";
    pass(ConstantInt::get(Type::getInt32Ty(call.getContext()), '%'), 'c');
  };

  while (!format.empty()) {
    const StringRef text = format.take_until([](char c) { return c == '%'; });
    result.format += text;
    format = format.drop_front(text.size());
    if (format.consume_front("%%"))
      printLetter('%');
    else if (format.consume_front("%")) {
      std::string specification = "%";
      for (; !format.empty() && StringRef("-+ #'.*0123456789").contains(format.front());
           format = format.drop_front()) {
        if (format.front() != '*') {
          if (format.front() != '\'') specification += format.front();
          continue;
        }
        Value *size = take();
        if (!size) return std::nullopt;
        const auto *constant = dyn_cast<ConstantInt>(size);
        const bool isKnown = constant && !constant->isNegative();
        specification += isKnown ? std::to_string(constant->getZExtValue()) : "*";
        if (!isKnown) pass(size, '*');
      }
      const StringRef modifiers =
          format.take_while([](char c) { return StringRef("hlzjtq").contains(c); });
      format = format.drop_front(modifiers.size());
      Value *argument = take();
      if (format.empty() || !argument) return std::nullopt;
      const char conversion = format.front();
      format = format.drop_front();

      StringRef string;
      if (conversion == 's' && specification == "%" && modifiers.empty() &&
          argument->getType()->isPointerTy() && getConstantStringInfo(argument, string)) {
        for (const char letter : string) printLetter(letter);
        continue;
      }
      const bool isByte = modifiers == "hh" && argument->getType()->isIntegerTy(32);
      if (StringRef("diouxX").contains(conversion) && !isByte)
        specification += modifiers.empty() || modifiers == "h" ? modifiers : "l";
      // Without it, PoCL prints with the precision of a float.
      if (StringRef("aAeEfFgG").contains(conversion)) specification += 'l';
      result.format += specification + conversion;
      pass(argument, !isByte ? conversion : StringRef("di").contains(conversion) ? 'b' : 'B');
    }
  }
  return result;
}

} // namespace offramp
