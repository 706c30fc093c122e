#include "entry/gomp/ptx_text.h"

#include <algorithm>

namespace offramp::gomp {
namespace {

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t;") + 1);
}

std::string_view takeWord(std::string_view &text) {
  std::string_view word = text.substr(0, text.find_first_of(" \t"));
  text = trimmed(text.substr(word.size()));
  return word;
}

} // namespace

PtxInstruction::PtxInstruction(std::string_view line) {
  line = trimmed(line);
  if (line.empty() || line[0] == '.' || line[0] == '/' || line.back() == ':') return;
  if (line[0] == '@') {
    guarded = true;
    line = trimmed(line.substr(std::min(line.find('%'), line.size())));
    takeWord(line);
  }
  opcode = takeWord(line);
  int depth = 0;
  size_t start = 0;
  for (size_t at = 0; at <= line.size() && !line.empty(); ++at) {
    char next = at < line.size() ? line[at] : ',';
    depth += (next == '{' || next == '(') - (next == '}' || next == ')');
    if (next != ',' || (depth > 0 && at < line.size())) continue;
    operands.push_back(trimmed(line.substr(start, at - start)));
    start = at + 1;
  }
}

std::vector<std::string_view> linesOf(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(lines.back().size() + 1, text.size()));
  }
  return lines;
}

std::vector<std::string_view> registersIn(std::string_view operand) {
  std::vector<std::string_view> registers;
  for (size_t at = operand.find('%'); at != operand.npos; at = operand.find('%', at + 1))
    registers.push_back(operand.substr(at, operand.find_first_of(",+-|;]}) \t", at) - at));
  return registers;
}

} // namespace offramp::gomp
