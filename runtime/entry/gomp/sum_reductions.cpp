#include "entry/gomp/sum_reductions.h"

#include "entry/gomp/ptx_text.h"

#include <algorithm>
#include <optional>
#include <span>

namespace offramp::gomp {
namespace {

using Lines = std::span<const std::string_view>;

/// The body of the loop. For integers, `old` is `expected`, and the two moves are missing.
///     mov old, expected;  add sum, term, old;  mov desired, sum
///     atom.cas seen, address, expected, desired
struct Attempt {
  size_t first; // line
  std::string type, bits, seen, address, expected, old, term;
};

/// The loop starts from a guess of zero and then tries what it saw. An `atomic` starts with a load.
bool retries(Lines before, const Attempt &attempt) {
  bool guesses = false, repeats = false;
  for (std::string_view line : before.last(std::min<size_t>(before.size(), 40))) {
    PtxInstruction move(line);
    if (!move.is("mov.u" + attempt.bits, 2) || move.operands[0] != attempt.expected) continue;
    guesses |= move.operands[1] == "0";
    repeats |= move.operands[1] == attempt.seen;
  }
  return guesses && repeats;
}

std::optional<Attempt> attemptEndingAt(Lines lines, size_t last) {
  if (last < 3 || lines[last].find("atom.cas.b") == std::string_view::npos) return std::nullopt;
  PtxInstruction swap(lines[last]);
  if (!swap.is("atom.cas.b64", 4) && !swap.is("atom.cas.b32", 4)) return std::nullopt;
  std::string bits(swap.opcode.substr(swap.opcode.size() - 2));
  std::string_view old = swap.operands[2], sum = swap.operands[3];
  PtxInstruction add(lines[last - 1]);
  bool floating = add.is("mov.b" + bits, 2) && add.operands[0] == sum;
  if (floating) {
    PtxInstruction move(lines[last - 3]);
    if (!move.is("mov.b" + bits, 2) || move.operands[1] != old) return std::nullopt;
    old = move.operands[0];
    sum = add.operands[1];
    add = PtxInstruction(lines[last - 2]);
  }
  std::string type = (floating ? "f" : "u") + bits;
  if (!add.is("add." + type, 3) || add.operands[0] != sum ||
      (add.operands[1] == old) == (add.operands[2] == old))
    return std::nullopt;
  Attempt attempt{last - (floating ? 3 : 1),
                  type,
                  bits,
                  std::string(swap.operands[0]),
                  std::string(swap.operands[1]),
                  std::string(swap.operands[2]),
                  std::string(old),
                  std::string(add.operands[add.operands[1] == old ? 2 : 1])};
  if (!attempt.term.starts_with('%') || !retries(lines.first(attempt.first), attempt))
    return std::nullopt;
  return attempt;
}

/// Adds first, and then lets the attempt seem to succeed on the value that was there. A term of
/// zero, as most gangs of a short loop have, needs only a load.
std::string rewritten(const Attempt &a, Lines body) {
  std::string text = "{\n.reg .pred %adds, %swaps;\n";
  if (a.type == "f32") {
    // This addition alone flushes subnormal numbers, so a term below 2^-100 takes the loop.
    text += ".reg .f32 %size;\nabs.f32 %size," + a.term +
            ";\nsetp.geu.f32 %adds,%size,0f0D800000;\n"
            "setp.neu.and.f32 %swaps,%size,0f00000000,!%adds;\n";
  } else {
    text += a.type == "f64" ? "setp.neu.f64 %adds," + a.term + ",0d0000000000000000;\n"
                            : "setp.ne." + a.type + " %adds," + a.term + ",0;\n";
    text += "setp.eq.u32 %swaps,1,0;\n";
  }
  text += "@%adds atom.add." + a.type + " " + a.old + "," + a.address + "," + a.term + ";\n";
  text += "@!%adds ld.volatile." + a.type + " " + a.old + "," + a.address + ";\n";
  text += "mov.b" + a.bits + " " + a.expected + "," + a.old + ";\n";
  for (std::string_view line : body.first(body.size() - 1)) text.append(line).push_back('\n');
  text += "@%swaps " + std::string(body.back()) + "\n";
  return text + "@!%swaps mov.b" + a.bits + " " + a.seen + "," + a.expected + ";\n}";
}

} // namespace

std::string withAtomicSums(std::string_view ptx) {
  // PTX older than 5.0 has no target with an atomic addition of doubles.
  if (ptx.find("atom.cas.b") == ptx.npos || ptx.find("\n.version 3.") != ptx.npos ||
      ptx.find("\n.version 4.") != ptx.npos)
    return std::string(ptx);
  std::vector<std::string_view> lines = linesOf(ptx);
  std::vector<std::string> result(lines.begin(), lines.end());
  bool changed = false;
  for (size_t last = 0; last < lines.size(); ++last) {
    std::optional<Attempt> attempt = attemptEndingAt(lines, last);
    if (!attempt) continue;
    for (size_t line = attempt->first; line < last; ++line) result[line].clear();
    result[last] =
        rewritten(*attempt, Lines(lines).subspan(attempt->first, last + 1 - attempt->first));
    changed = true;
  }
  std::string text;
  text.reserve(ptx.size());
  for (const std::string &line : result) {
    bool old = line == ".target sm_30" || line == ".target sm_35" || line == ".target sm_53";
    text.append(changed && old ? ".target sm_60" : line).push_back('\n');
  }
  return text;
}

} // namespace offramp::gomp
