#include "core/program/build_log.h"

#include "core/support/error.h"

#include <algorithm>
#include <charconv>
#include <set>

namespace gpucontext {
namespace {

constexpr size_t shortSource = 60, contextLines = 2, maxPlaces = 20;

// Clang writes "file:12:3", NVRTC "file(12)" and ptxas "line 12;".
std::set<size_t> linesNamedIn(std::string_view log) {
  std::set<size_t> lines;
  for (size_t at = 1; at < log.size() && lines.size() < maxPlaces; ++at) {
    if (log[at - 1] != ':' && log[at - 1] != '(' && !log.substr(0, at).ends_with("line ")) continue;
    size_t line = 0;
    if (std::from_chars(log.data() + at, log.data() + log.size(), line).ec != std::errc()) continue;
    lines.insert(line);
    at = std::min(log.find('\n', at), log.size());
  }
  return lines;
}

} // namespace

void failBuild(std::string_view log, std::string_view source) {
  log = log.substr(0, log.find('\0'));
  std::string text = "the program did not build:\n" + std::string(log);
  if (!text.ends_with('\n')) text += '\n';
  const std::set<size_t> named = linesNamedIn(log);
  const bool whole = static_cast<size_t>(std::ranges::count(source, '\n')) <= shortSource;
  for (size_t number = 1; !source.empty(); ++number) {
    const std::string_view line = source.substr(0, source.find('\n'));
    source.remove_prefix(std::min(line.size() + 1, source.size()));
    const auto near = named.lower_bound(number - std::min(number, contextLines));
    if (whole || (near != named.end() && *near <= number + contextLines))
      text.append(format("%5zu | ", number)).append(line).append("\n");
  }
  throw Error(GPUCTX_ERROR_BUILD, text);
}

} // namespace gpucontext
