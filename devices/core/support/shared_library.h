#pragma once

#include <initializer_list>
#include <string>

namespace gpucontext {

/// A driver or optional library. It is never closed, since drivers leave threads behind.
class SharedLibrary {
public:
  /// Opens the first of `names` that loads. `advice` says how to get the library.
  SharedLibrary(std::initializer_list<const char *> names, const char *advice);
  /// Whatever the application has loaded, called `description` in messages.
  explicit SharedLibrary(const char *description) : name(description) {}

  template <class Function> void bind(Function *&function, const char *symbol) const {
    function = reinterpret_cast<Function *>(require(symbol));
  }
  template <class Function> void bindIfPresent(Function *&function, const char *symbol) const {
    function = reinterpret_cast<Function *>(find(symbol));
  }

  void *find(const char *symbol) const;
  void *require(const char *symbol) const;

private:
  void *handle = nullptr; // RTLD_DEFAULT
  std::string name;
};

/// A table of functions, loaded on first use. A failure to load is tried again the next time.
template <class Table> const Table &loaded() {
  static const Table table;
  return table;
}

// For the members and the constructor of such a table, which has a `library` in scope.
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define GPUCONTEXT_DECLARE_FUNCTION(symbol) decltype(&::symbol) symbol = nullptr;
#define GPUCONTEXT_BIND_FUNCTION(symbol) library.bind(symbol, #symbol);

} // namespace gpucontext
