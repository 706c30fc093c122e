#pragma once

#include <string_view>
#include <vector>

/// GCC writes PTX in a regular form, with one statement on each line.
namespace offramp::gomp {

struct PtxInstruction {
  /// A label, a directive or a comment has no opcode.
  explicit PtxInstruction(std::string_view line);

  std::string_view opcode;
  std::vector<std::string_view> operands;
  bool guarded = false;

  /// Whether it is unguarded, and has this opcode and this many operands.
  bool is(std::string_view wanted, size_t count) const {
    return !guarded && opcode == wanted && operands.size() == count;
  }
};

std::vector<std::string_view> linesOf(std::string_view text);

/// The registers that an operand names, such as the two of "{%r1,%r2}".
std::vector<std::string_view> registersIn(std::string_view operand);

} // namespace offramp::gomp
