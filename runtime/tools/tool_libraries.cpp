#include "base/error.h"
#include "tools/tools.h"

#include <algorithm>
#include <cstring>
#include <dlfcn.h>

// Defined if the program, or a library that it has loaded, is a tool.
#pragma weak acc_register_library

namespace offramp {
namespace {

using Entry = decltype(&acc_register_library);

/// libgomp has a function of this name that only aborts.
bool belongsToLibgomp(Entry entry) {
  Dl_info found;
  return dladdr(reinterpret_cast<void *>(entry), &found) && std::strstr(found.dli_fname, "gomp.so");
}

} // namespace

void loadToolLibraries(const std::vector<std::string> &paths) {
  std::vector<Entry> entries;
  if (Entry linked = acc_register_library; linked && !belongsToLibgomp(linked))
    entries.push_back(linked);
  for (const std::string &path : paths) {
    void *library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (!library)
      throw Error(acc_error_system, format("cannot load a library of ACC_PROFLIB: %s", dlerror()));
    auto entry = reinterpret_cast<Entry>(dlsym(library, "acc_register_library"));
    if (!entry || belongsToLibgomp(entry))
      throw Error(acc_error_system,
                  "ACC_PROFLIB names " + path + ", which does not define acc_register_library");
    if (std::find(entries.begin(), entries.end(), entry) == entries.end()) entries.push_back(entry);
  }
  for (Entry entry : entries) entry(acc_prof_register, acc_prof_unregister, acc_prof_lookup);
}

} // namespace offramp
