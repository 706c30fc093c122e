// Turns a description into the JSON that a marker or a link unit holds.
#pragma once

#include "contract/descriptions.h"

#include <llvm/Support/JSON.h>

namespace offramp {

/// Keys at their defaults are left out, and bytes that are not UTF-8 are replaced.
template <class Description> llvm::json::Object toJson(const Description &description);

/// The text of a marker's first operand.
template <class Description> std::string writeDescription(const Description &description) {
  std::string text;
  llvm::raw_string_ostream(text) << llvm::json::Value(toJson(description));
  return text;
}

} // namespace offramp
