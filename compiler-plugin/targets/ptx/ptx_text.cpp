#include "targets/ptx/ptx_text.h"

#include "targets/ptx/cuda_toolkit.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

using namespace llvm;

namespace offramp {
namespace {

/// Lets the next kernel of the queue be launched early.
constexpr StringLiteral earlyLaunch = "griddepcontrol.launch_dependents;";
/// Waits for the kernel before. LLVM would move loads of read-only memory above the wait if it saw
/// it. So would ptxas, but it cannot move a load above an exit that depends on the clock. That exit
/// is never taken.
constexpr StringLiteral waitForEarlier[] = {
    "griddepcontrol.wait;",
    "{ .reg .b64 now; .reg .pred never; mov.u64 now, %clock64; setp.eq.s64 never, now, -1;",
    "  @never exit; }"};

/// Whether a line at the start of a kernel can run while the kernel before still does.
bool mayPrecedeWait(StringRef line) {
  const StringRef word = line.ltrim().take_until(isSpace);
  return word.empty() || word.starts_with("ld.param.") ||
         is_contained({".reg", ".loc", ".local", ".shared", "//"}, word) ||
         is_contained({"add", "and", "cvt", "cvta", "mad", "max", "min", "mov", "mul", "neg", "not",
                       "or", "selp", "setp", "shl", "shr", "sub", "xor"},
                      word.split('.').first);
}

/// 0 for an operand that is no register.
unsigned registerWidth(StringRef operand) {
  if (operand.starts_with("%rd")) return 64;
  if (operand.starts_with("%rs")) return 16;
  return operand.starts_with("%r") ? 32 : 0;
}

/// A store of fewer bits than its register has should drop the others. If a floating-point
/// instruction wrote that register, ptxas 13 converts the number instead; `cvt` is safe.
std::string narrowBeforeStore(StringRef line) {
  const auto [destination, source] = line.rsplit("], ");
  const StringRef opcode = line.ltrim().take_until(isSpace);
  unsigned width = 0;
  if (opcode.rsplit(".b").second.getAsInteger(10, width)) return line.str();

  std::string conversions;
  SmallVector<std::string> operands;
  for (const StringRef operand : split(source.trim("{};"), ", ")) {
    const bool isWider = registerWidth(operand) > width;
    operands.push_back(isWider ? "narrow" + utostr(operands.size()) : operand.str());
    if (isWider)
      conversions +=
          formatv(".reg .b32 {0}; cvt.u32.u{1} {0}, {2}; ", operands.back(), width, operand);
  }
  if (conversions.empty()) return line.str();
  const std::string list = join(operands, ", ");
  return formatv("\t{{ {0}{1}], {2}; }", conversions, destination.ltrim(),
                 operands.size() > 1 ? "{" + list + "}" : list);
}

} // namespace

std::string finishPtx(StringRef ptx) {
  std::string result;
  bool isInHeader = false, mustWait = false;
  for (const StringRef line : split(ptx.rtrim(), '\n')) {
    if (mustWait && !mayPrecedeWait(line)) {
      for (const StringRef instruction : waitForEarlier)
        result += (sm90Prefix + instruction + "\n").str();
      mustWait = false;
    }
    // Older cards hold fewer gangs, and would warn of a wish for more.
    if (StringRef rest = line;
        rest.consume_front(".minnctapersm ") && (rest.size() > 1 || rest > "4"))
      result += sm90Prefix;
    if (line.starts_with("\tst."))
      result += narrowBeforeStore(line);
    else
      result += line;
    result += '\n';
    if (line.starts_with(".visible .entry ")) isInHeader = true;
    if (!isInHeader || line != "{") continue;
    isInHeader = false;
    mustWait = true;
    result += (sm90Prefix + earlyLaunch + "\n").str();
  }
  return result;
}

} // namespace offramp
