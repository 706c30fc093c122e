// The calls that a front end leaves for the directives outside regions.
#pragma once

#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/JSON.h>

namespace offramp {

/// Reads a description. An absent key is false, zero or empty.
class Description {
public:
  explicit Description(llvm::json::Object object) : object(std::move(object)) {}
  /// From the first argument of a marker.
  explicit Description(const llvm::CallBase &marker);

  int64_t integer(llvm::StringRef key) const { return object.getInteger(key).value_or(0); }
  bool flag(llvm::StringRef key) const { return object.getBoolean(key).value_or(false); }
  std::string text(llvm::StringRef key) const { return object.getString(key).value_or("").str(); }
  Description part(llvm::StringRef key) const;
  std::vector<Description> parts(llvm::StringRef key) const;
  std::vector<std::string> texts(llvm::StringRef key) const;

private:
  llvm::json::Object object;
};

/// The calls of a marker, in the order of the module.
std::vector<llvm::CallBase *> callsOf(llvm::Module &module, llvm::StringRef marker);

/// Erases a call, and what only it kept alive: its description and the callee's declaration.
void eraseMarker(llvm::CallBase &marker);

} // namespace offramp
