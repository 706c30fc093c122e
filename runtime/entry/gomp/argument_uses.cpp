#include "entry/gomp/argument_uses.h"

#include "entry/gomp/ptx_text.h"

#include <charconv>
#include <set>
#include <unordered_map>

namespace offramp::gomp {

/// Ignores the order of the instructions: a register is taken to hold whatever it ever holds.
class ArgumentUses::Tracker {
public:
  explicit Tracker(ArgumentUses &uses) : uses(uses) {}

  void run(const std::vector<PtxInstruction> &instructions) {
    for (const PtxInstruction &instruction : instructions) findSources(instruction);
    uses.understood = !values.empty();
    for (size_t known = 0; known != values.size();) {
      known = values.size();
      for (const PtxInstruction &instruction : instructions) follow(instruction);
    }
  }

private:
  static constexpr uint8_t array = 0;
  /// The address of the array of arguments, one of its entries, or a word that one leads to.
  struct Value {
    uint8_t way;
    size_t entry;
    bool operator==(const Value &) const = default;
  };

  void findSources(const PtxInstruction &instruction) {
    if (instruction.is("ld.param.u64", 2) && instruction.operands[1] == "[%in_ar0]")
      values.emplace(instruction.operands[0], Value{array, 0});
    if (instruction.is("cvta.shared.u64", 2) && instruction.operands[1] == "__oacc_bcast")
      broadcastBuffers.insert(instruction.operands[0]);
  }

  void follow(const PtxInstruction &instruction) {
    std::string_view opcode = instruction.opcode;
    const std::vector<std::string_view> &operands = instruction.operands;
    size_t followed = 0;
    if (operands.size() >= 2) {
      if (opcode.starts_with("ld.")) return load(opcode, operands[0], operands[1]);
      // A register that is broadcast to the workers comes back under its own name.
      if (opcode.starts_with("st.") && isBroadcast(operands[0])) return;
      if (opcode.starts_with("mov.") || opcode.starts_with("shfl.")) {
        for (Value value : valuesIn(operands[1]))
          for (std::string_view target : registersIn(operands[0])) assign(target, value);
        followed = 2;
      }
    }
    for (size_t i = followed; i < operands.size(); ++i)
      for (Value value : valuesIn(operands[i])) lose(value);
  }

  void load(std::string_view opcode, std::string_view targets, std::string_view address) {
    bool words = opcode.ends_with("64");
    for (Value from : valuesIn(address)) {
      size_t offset = 0;
      if (size_t plus = address.find('+'); plus != address.npos)
        if (*std::from_chars(&address[plus + 1], &address.back(), offset).ptr != ']') offset = 1;
      if (from.way == array && (!words || offset % 8 != 0)) return lose(from);
      size_t entry = offset / 8;
      for (std::string_view target : registersIn(targets)) {
        if (from.way == array) assign(target, {direct, entry++});
        if (from.way == direct && words) assign(target, {indirect, from.entry});
      }
      // A pointer might be put together again from smaller pieces.
      if (from.way == direct && !words) lose({indirect, from.entry});
    }
  }

  bool isBroadcast(std::string_view address) const {
    std::vector<std::string_view> registers = registersIn(address);
    return registers.size() == 1 && broadcastBuffers.contains(registers[0]);
  }

  std::vector<Value> valuesIn(std::string_view operand) const {
    std::vector<Value> found;
    for (std::string_view name : registersIn(operand))
      if (auto known = values.find(name); known != values.end()) found.push_back(known->second);
    return found;
  }

  void assign(std::string_view name, Value value) {
    if (values.emplace(name, value).first->second != value) lose(value);
  }

  void lose(Value value) {
    if (value.way == array) uses.understood = false;
    if (uses.written.size() <= value.entry) uses.written.resize(value.entry + 1);
    uses.written[value.entry] |= value.way;
  }

  ArgumentUses &uses;
  std::unordered_map<std::string_view, Value> values;
  std::set<std::string_view> broadcastBuffers;
};

ArgumentUses::ArgumentUses(std::string_view ptx) {
  std::vector<PtxInstruction> instructions;
  for (std::string_view line : linesOf(ptx)) {
    // Only inline assembly puts several statements on a line.
    if (line.find(';') != line.rfind(';')) return;
    instructions.emplace_back(line);
  }
  Tracker(*this).run(instructions);
}

} // namespace offramp::gomp
