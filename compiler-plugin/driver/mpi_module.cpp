#include "driver/mpi_module.h"

#include "driver/installation.h"
#include "driver/process.h"
#include "driver/usage_error.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <regex>
#include <set>
#include <sstream>
#include <unistd.h>

namespace offramp::driver {
namespace {

namespace fs = std::filesystem;

std::string contentsOf(const fs::path &path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

/// Empty if no folder of the -I flags has it.
fs::path findIncluded(const Arguments &arguments, const std::string &name) {
  std::error_code unreadable;
  for (size_t at = 0; at < arguments.size(); ++at) {
    if (!arguments[at].starts_with("-I")) continue;
    const bool isSeparate = arguments[at] == "-I" && at + 1 < arguments.size();
    const fs::path path = fs::path(isSeparate ? arguments[++at] : arguments[at].substr(2)) / name;
    if (fs::exists(path, unreadable)) return path;
  }
  return {};
}

/// The header with all that it includes, except `MPI_Sizeof`, which needs real(16).
std::string flattened(const fs::path &header) {
  std::string text;
  std::ifstream file(header);
  for (std::string line; std::getline(file, line);) {
    const size_t first = line.find_first_not_of(' '), quote = line.find('\'');
    if (first == line.npos || line[first] == '!') continue;
    if (line.compare(first, 9, "include '") != 0)
      text += line + '\n';
    else if (const std::string name = line.substr(quote + 1, line.rfind('\'') - quote - 1);
             name != "mpif-sizeof.h")
      text += flattened(header.parent_path() / name);
  }
  return text;
}

/// The subroutines that `use mpi, only:` may name, which are those of the C header.
std::string externals(const fs::path &folder, std::string declared) {
  std::string header = contentsOf(folder / "mpi.h") + contentsOf(folder / "mpi_proto.h") +
                       contentsOf(folder / "mpio.h");
  for (std::string *text : {&header, &declared})
    std::ranges::transform(*text, text->begin(), ::tolower);
  const auto matches = [](const std::string &text, const std::regex &pattern) {
    return std::set<std::string>(std::sregex_token_iterator(text.begin(), text.end(), pattern, 1),
                                 {});
  };
  const std::set<std::string> known = matches(declared, std::regex(R"(\b(mpi_\w+))"));
  std::string text;
  for (const std::string &name : matches(header, std::regex(R"(\bint +(mpi_\w+) *\()")))
    if (!known.contains(name)) text += "external " + name + '\n';
  return text;
}

fs::path cacheFolder() {
  if (std::string chosen = setting("OFFRAMP_CACHE_DIR"); !chosen.empty()) return chosen;
  const std::string caches = setting("XDG_CACHE_HOME");
  return (caches.starts_with('/') ? caches : setting("HOME") + "/.cache") + "/offramp";
}

} // namespace

std::string provideMpiModule(const Arguments &arguments, const std::string &flang) {
  const fs::path header = findIncluded(arguments, "mpif.h");
  const fs::path module = findIncluded(arguments, "mpi.mod");
  // Flang's own module files are text, and gfortran's are compressed with gzip.
  if (header.empty() || (!module.empty() && std::ifstream(module).get() != 0x1f)) return "";
  const std::string declarations = flattened(header);
  const fs::path folder =
      cacheFolder() /
      ("mpi-" + std::to_string(std::hash<std::string>()(flang + '\n' + declarations)));
  std::error_code failure;
  if (fs::exists(folder / "mpi.mod", failure)) return folder;

  // Compilers run side by side, so the folder appears whole or not at all.
  const fs::path draft = folder.string() + "." + std::to_string(getpid());
  fs::create_directories(draft, failure);
  if (failure)
    throw UsageError("cannot write MPI's module to '" + draft.string() + "': " + failure.message() +
                     "; set OFFRAMP_CACHE_DIR to a folder that can be written");
  std::ofstream(draft / "mpif.h") << declarations;
  std::ofstream(draft / "mpi.f90") << "module mpi\nimplicit none\ninclude 'mpif.h'\n"
                                   << externals(header.parent_path(), declarations) << "end\n";
  const int status = run({flang, "-fsyntax-only", "-w", "-J", draft, draft / "mpi.f90"});
  if (status == 0) fs::rename(draft, folder, failure);
  fs::remove_all(draft, failure);
  if (status != 0) throw UsageError("Flang cannot compile '" + header.string() + "'");
  return folder;
}

} // namespace offramp::driver
