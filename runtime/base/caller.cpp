#include "base/caller.h"

#include "base/handles.h"
#include "base/text.h"

#include <dlfcn.h>

#ifdef OFFRAMP_BACKTRACE_HEADER
#include OFFRAMP_BACKTRACE_HEADER
#include <cxxabi.h>
#include <mutex>
#endif

namespace offramp {
namespace {

#ifdef OFFRAMP_BACKTRACE_HEADER
std::string readableName(const char *symbol) {
  std::unique_ptr<char, Releaser<free>> demangled(
      symbol[0] == '_' ? abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr) : nullptr);
  return demangled ? demangled.get() : symbol;
}

/// Empty if there is no debug information. Only libraries that were loaded by the first call count.
std::string sourceLine(uintptr_t call) {
  static std::mutex mutex;
  std::lock_guard lock(mutex);
  auto ignore = [](void *, const char *, int) {};
  static backtrace_state *state = backtrace_create_state(nullptr, 0, ignore, nullptr);
  auto take = [](void *result, uintptr_t, const char *file, int line, const char *function) {
    if (file && line > 0)
      *static_cast<std::string *>(result) =
          format("%s:%d", file, line) + (function ? " in " + readableName(function) : "");
    return 1; // the innermost of the inlined functions is enough
  };
  std::string text;
  if (state) backtrace_pcinfo(state, call, take, ignore, &text);
  return text;
}
#else
std::string sourceLine(uintptr_t) { return {}; }
#endif

} // namespace

std::string describeCaller(const void *address) {
  // The return address itself may belong to the next line.
  if (std::string line = sourceLine(addressOf(address) - 1); !line.empty()) return line;
  Dl_info found;
  if (!dladdr(address, &found)) return format("%p", address);
  auto offset = [&](const void *base) { return size_t{addressOf(address) - addressOf(base)}; };
  if (found.dli_sname) return format("%s+%#zx", found.dli_sname, offset(found.dli_saddr));
  return format("%s+%#zx", found.dli_fname, offset(found.dli_fbase));
}

} // namespace offramp
