// What the plugin's action asks of the rest of the front end. The action includes Flang's heaviest
// headers and is C++17, so this header stays small and plain.
#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace mlir {
class ModuleOp;
} // namespace mlir

namespace offramp::flang {

/// A line after preprocessing: in lower case, with its continuations and without comments.
struct SourceLine {
  std::string text;
  std::string file;
  unsigned number = 0;
};

/// An error of Flang's semantic analysis, and the bytes of the file that it is about.
struct Complaint {
  std::string message;
  size_t offset = 0;
  size_t size = 0;
};

/// What only Flang knows about the file.
struct Context {
  bool optimises = false;
  bool hasDebugInfo = false;
  /// The module variables that a `declare` directive names, each as "module%variable".
  std::set<std::string> declared;
};

/// One file on its way from directives to markers.
class Translation {
public:
  Translation();
  ~Translation();

  /// Returns free-form source in which calls stand for the directives, or nothing after an error.
  std::optional<std::string> rewrite(const std::vector<SourceLine> &lines);

  /// Turns those calls into markers. Returns false after an error.
  bool lower(mlir::ModuleOp module, const Context &context);

private:
  struct State;
  std::unique_ptr<State> state;
};

/// Whether the text after preprocessing has anything for `rewrite`.
bool needsRewriting(const std::string &text);

/// Whether the program is to be read as NVIDIA's compiler reads it.
bool isLenient();

bool mayBeLeniency(const Complaint &complaint);
/// Edits the source that the complaints are about. Returns whether anything changed.
bool applyLeniencies(std::string &source, std::vector<Complaint> complaints);

} // namespace offramp::flang
