#include "frontend/flang/source/text.h"

#include <llvm/ADT/StringExtras.h>

using namespace llvm;

namespace offramp::flang {

/// Tracks whether `next` opens, closes or lies in a character constant.
static bool isQuoted(char next, char &quote) {
  if (quote == 0 && next != '"' && next != '\'') return false;
  quote = quote == 0 ? next : quote == next ? '\0' : quote;
  return true;
}

std::string withoutBlanks(StringRef text) {
  std::string result;
  char quote = 0;
  for (const char next : text)
    if (isQuoted(next, quote) || !isSpace(next)) result += next;
  return result;
}

size_t findOutside(StringRef text, char wanted) {
  char quote = 0;
  int depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const char next = text[at];
    if (isQuoted(next, quote)) continue;
    if (next == wanted && depth == 0) return at;
    depth += (next == '(' || next == '[') - (next == ')' || next == ']');
  }
  return StringRef::npos;
}

SmallVector<StringRef> splitOutside(StringRef text, char separator) {
  SmallVector<StringRef> pieces;
  if (text.empty()) return pieces;
  for (size_t end = 0; end != StringRef::npos; text = text.substr(end + 1))
    pieces.push_back(text.take_front(end = findOutside(text, separator)));
  return pieces;
}

std::optional<StringRef> takeParenthesised(StringRef &text) {
  if (!text.starts_with("(")) return std::nullopt;
  const size_t length = findOutside(text.drop_front(), ')');
  if (length == StringRef::npos) return std::nullopt;
  const StringRef inside = text.substr(1, length);
  text = text.drop_front(length + 2);
  return inside;
}

StringRef takeName(StringRef &text) {
  if (text.empty() || isDigit(text.front())) return {};
  const StringRef name = text.take_while([](char c) { return isAlnum(c) || c == '_' || c == '$'; });
  text = text.drop_front(name.size());
  return name;
}

bool isName(StringRef text) { return !takeName(text).empty() && text.empty(); }

} // namespace offramp::flang
