#include "core/support/shared_library.h"

#include "core/support/error.h"

#include <dlfcn.h>

namespace gpucontext {

SharedLibrary::SharedLibrary(std::initializer_list<const char *> names, const char *advice) {
  std::string reason;
  for (const char *candidate : names) {
    name = candidate;
    handle = dlopen(candidate, RTLD_LAZY | RTLD_LOCAL);
    if (handle) return;
    if (reason.empty()) reason = dlerror();
  }
  fail(GPUCTX_ERROR_UNAVAILABLE, "%s; %s", reason.c_str(), advice);
}

void *SharedLibrary::find(const char *symbol) const { return dlsym(handle, symbol); }

void *SharedLibrary::require(const char *symbol) const {
  void *address = find(symbol);
  if (!address) fail(GPUCTX_ERROR_UNAVAILABLE, "%s is too old: it lacks %s", name.c_str(), symbol);
  return address;
}

} // namespace gpucontext
