#include "base/text.h"

#include <cinttypes>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <memory>

namespace offramp {

std::string format(const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  char *text = nullptr;
  int length = vasprintf(&text, pattern, arguments);
  va_end(arguments);
  if (length < 0) throw std::bad_alloc();
  std::unique_ptr<char, void (*)(void *)> owner(text, std::free);
  return {text, static_cast<size_t>(length)};
}

std::string roundBytes(double bytes) {
  if (bytes < 1024) return format("%.0f B", bytes);
  const char *prefix = "KMGTPE";
  while ((bytes /= 1024) >= 1024 && prefix[1]) ++prefix;
  return format("%.1f %ciB", bytes, *prefix);
}

std::string describeBytes(uint64_t bytes) {
  std::string exact = format("%" PRIu64 " byte%s", bytes, bytes == 1 ? "" : "s");
  return bytes < 1024 ? exact : exact + " (" + roundBytes(static_cast<double>(bytes)) + ")";
}

std::string indentDetail(const std::string &text) {
  std::string indented;
  for (char c : text) indented.append(1, c).append(c == '\n' ? 2 : 0, ' ');
  return indented;
}

void printError(const std::string &text) { std::fwrite(text.data(), 1, text.size(), stderr); }

} // namespace offramp
