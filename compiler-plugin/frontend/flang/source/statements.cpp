#include "frontend/flang/source/statements.h"

#include "frontend/flang/source/text.h"

#include <llvm/ADT/StringExtras.h>

using namespace llvm;

namespace offramp::flang {
namespace {

std::string takeLabel(StringRef &text) {
  const StringRef digits = text.take_while(isDigit);
  text = text.drop_front(digits.size());
  return digits.ltrim('0').str();
}

std::optional<LoopControl> readControl(StringRef text, char separator) {
  const StringRef variable = takeName(text);
  if (variable.empty() || !text.consume_front("=") || text.starts_with("=")) return std::nullopt;
  const SmallVector<StringRef> bounds = splitOutside(text, separator);
  if (bounds.size() < 2 || bounds.size() > 3) return std::nullopt;
  return LoopControl{variable.str(), bounds[0].str(), bounds[1].str(),
                     bounds.size() == 3 ? bounds[2].str() : "1"};
}

bool readConcurrent(StringRef text, DoLoop &loop) {
  std::optional<StringRef> header = takeParenthesised(text);
  if (!header || findOutside(text, '=') != StringRef::npos) return false;
  if (const size_t colon = findOutside(*header, ':'); header->substr(colon).starts_with("::")) {
    loop.indexType = header->take_front(colon);
    header = header->drop_front(colon + 2);
  }
  for (const StringRef piece : splitOutside(*header, ',')) {
    if (const std::optional<LoopControl> control = readControl(piece, ':'))
      loop.controls.push_back(*control);
    else
      loop.mask = piece;
  }
  while (!text.empty()) {
    const StringRef kind = takeName(text);
    std::optional<StringRef> list = takeParenthesised(text);
    if (!list) return false;
    if (kind == "shared" || kind == "default") continue;
    Clause clause{kind == "local" ? "private" : kind == "reduce" ? "reduction" : "firstprivate"};
    clause.namesVariables = true;
    if (kind == "reduce") {
      clause.modifiers.push_back(list->split(':').first.str());
      list = list->split(':').second;
    }
    for (const StringRef variable : splitOutside(*list, ','))
      clause.operands.push_back({variable.str()});
    loop.locality.push_back(std::move(clause));
  }
  return loop.isConcurrent = true;
}

std::optional<DoLoop> readDo(StringRef text) {
  DoLoop loop;
  StringRef named = text;
  if (const StringRef name = takeName(named); named.consume_front(":") && !name.empty()) {
    loop.name = name;
    text = named;
  }
  if (!text.consume_front("do")) return std::nullopt;
  loop.endLabel = takeLabel(text);
  text.consume_front(",");
  if (const std::optional<LoopControl> control = readControl(text, ','))
    loop.controls.push_back(*control);
  else if (text.consume_front("concurrent") ? !readConcurrent(text, loop)
           : text.consume_front("while")    ? !takeParenthesised(text) || !text.empty()
                                            : !text.empty())
    return std::nullopt;
  return loop;
}

bool isEndDo(StringRef text) {
  return text.consume_front("enddo") && (text.empty() || isName(text));
}

} // namespace

std::vector<Statement> splitStatements(const std::vector<SourceLine> &lines) {
  std::vector<Statement> statements;
  for (const SourceLine &line : lines) {
    // Neither a directive nor the text of a Hollerith format ends at a semicolon.
    const StringRef whole = StringRef(line.text).trim();
    const bool isOne = whole.starts_with("!") || whole.ltrim("0123456789 ").starts_with("format");
    for (StringRef text : isOne ? SmallVector<StringRef>{whole} : splitOutside(whole, ';')) {
      text = text.trim();
      std::string label = takeLabel(text);
      if (!text.empty() || !label.empty())
        statements.push_back(
            {{line.file, line.number, 1}, label, text.ltrim().str(), withoutBlanks(text)});
    }
  }
  return statements;
}

std::vector<Statement> withoutLabelledLoops(std::vector<Statement> statements) {
  std::vector<std::vector<std::string>> ends(statements.size());
  const auto replace = [](Statement &statement, const std::string &text) {
    statement.compact = withoutBlanks(statement.text = text);
  };
  for (const DoLoop &loop : findLoops(statements)) {
    if (loop.endLabel.empty()) continue;
    const std::string name = loop.name.empty() ? "" : loop.name + ":";
    StringRef control = StringRef(statements[loop.begin].compact).drop_front(name.size() + 2);
    takeLabel(control);
    replace(statements[loop.begin], name + " do " + control.ltrim(',').str());
    if (isEndDo(statements[loop.end].compact)) replace(statements[loop.end], "continue");
    ends[loop.end].push_back("end do " + loop.name);
  }
  std::vector<Statement> result;
  for (const auto [statement, own] : zip(statements, ends)) {
    result.push_back(statement);
    for (const std::string &end : reverse(own))
      result.push_back({statement.place, "", end, withoutBlanks(end)});
  }
  return result;
}

std::vector<DoLoop> findLoops(const std::vector<Statement> &statements) {
  std::vector<DoLoop> loops;
  SmallVector<size_t> open;
  for (const auto [index, statement] : enumerate(statements)) {
    if (std::optional<DoLoop> loop = readDo(statement.compact)) {
      loop->begin = index;
      open.push_back(loops.size());
      loops.push_back(std::move(*loop));
      continue;
    }
    const size_t depth = open.size();
    while (!open.empty() && !statement.label.empty() &&
           loops[open.back()].endLabel == statement.label)
      loops[open.pop_back_val()].end = index;
    if (open.size() == depth && depth != 0 && isEndDo(statement.compact))
      loops[open.pop_back_val()].end = index;
  }
  erase_if(loops, [](const DoLoop &loop) { return loop.end == 0; });
  return loops;
}

} // namespace offramp::flang
