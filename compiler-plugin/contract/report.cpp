#include "contract/report.h"
#include "contract/stable_sort.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/Function.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/raw_ostream.h>

using namespace llvm;

namespace offramp {
namespace {

// LLVM's diagnostics take a position only in the form of debug information.
DiagnosticLocation locate(LLVMContext &context, const Place &place) {
  if (place.line == 0) return {};
  auto *file = DIFile::get(context, place.file, "");
  auto *scope = DISubprogram::getDistinct(context, file, "", "", file, place.line, nullptr,
                                          place.line, nullptr, 0, 0, DINode::FlagZero,
                                          DISubprogram::SPFlagDefinition, nullptr);
  return {DebugLoc(DILocation::get(context, place.line, place.column, scope))};
}

bool isFortran = false;
std::string plainPath(StringRef file);

void diagnose(const Function &function, const Place &place, const Twine &message,
              DiagnosticSeverity severity) {
  LLVMContext &context = function.getContext();
  // Flang would print the other kind with the function's LLVM type.
  if (isFortran) {
    const std::string text = formatv("{0}:{1}: {2}", plainPath(place.file), place.line, message);
    return context.diagnose(
        DiagnosticInfoGeneric(place.line == 0 ? message : Twine(text), severity));
  }
  context.diagnose(DiagnosticInfoUnsupported(function, message, locate(context, place), severity));
}

struct Line {
  std::string file;
  unsigned line;
  std::string text;
  bool operator==(const Line &) const = default;
};

std::vector<Line> &lines() {
  static std::vector<Line> pending;
  return pending;
}

/// Relative to the working directory, if it lies in it.
std::string plainPath(StringRef file) {
  SmallString<256> path(file), here;
  sys::path::remove_dots(path);
  if (!sys::fs::current_path(here)) sys::path::replace_path_prefix(path, (here + "/").str(), "");
  return path.str().str();
}

} // namespace

void useLanguageOf(const Options &options) { isFortran = options.isFortran; }
bool speaksFortran() { return isFortran; }

std::string userName(StringRef symbol) {
  // Flang puts a capital before each part of a name, and an underscore after an external one.
  if (symbol.starts_with("_Q")) return symbol.substr(symbol.find_last_of("BEFMNPSC") + 1).str();
  return isFortran && symbol.ends_with("_") ? symbol.drop_back().str() : demangle(symbol);
}

Place placeOf(const DebugLoc &location) {
  if (!location) return {};
  // Clang moves what an absolute path shares with the working directory into the directory.
  SmallString<256> file(location->getFilename());
  const DICompileUnit *unit = location->getScope()->getSubprogram()->getUnit();
  if (unit && location->getDirectory() != unit->getDirectory())
    sys::path::make_absolute(location->getDirectory(), file);
  return {file.str().str(), location.getLine(), location.getCol()};
}

void printReport() {
  stableSort(lines(), [](const Line &a, const Line &b) {
    return std::tie(a.file, a.line) < std::tie(b.file, b.line);
  });
  for (const Line &each : std::exchange(lines(), {}))
    errs() << each.file << ':' << each.line << ": " << each.text << '\n';
}

void error(const Function &function, const Place &place, const Twine &message) {
  diagnose(function, place, message, DS_Error);
}

void warn(const Function &function, const Place &place, const Twine &message) {
  diagnose(function, place, message, DS_Warning);
}

void report(const Function &function, const Place &place, const Twine &message,
            const Options &options) {
  if (options.report) {
    Line line{plainPath(place.file), place.line, message.str()};
    if (!is_contained(lines(), line)) lines().push_back(std::move(line));
  }
  LLVMContext &context = function.getContext();
  if (!context.getDiagHandlerPtr()->isPassedOptRemarkEnabled("offramp")) return;
  OptimizationRemark remark("offramp", "Report", locate(context, place), &function.getEntryBlock());
  remark << message.str();
  context.diagnose(remark);
}

} // namespace offramp
