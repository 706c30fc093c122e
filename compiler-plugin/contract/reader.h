// Turns JSON back into a description. Every error names the key at fault.
#pragma once

#include "contract/descriptions.h"

#include <llvm/Support/Error.h>

namespace llvm {
class CallBase;
namespace json {
class Value;
} // namespace json
} // namespace llvm

namespace offramp {

enum class Provenance : uint8_t {
  /// A front end of this release wrote it, so a key that the schema lacks is a mistake.
  FrontEnd,
  /// Any release may have left it in an object. Unknown keys are skipped, and a number may stand
  /// for a flag or an enumerator.
  Stored
};

template <class Description>
llvm::Expected<Description> fromJson(const llvm::json::Value &value, Provenance provenance);

/// Reads the string that is the marker's first operand.
template <class Description>
llvm::Expected<Description> readDescription(const llvm::CallBase &marker, Provenance provenance);

/// The same for a marker that the verifier has passed.
template <class Description> Description descriptionOf(const llvm::CallBase &marker) {
  return llvm::cantFail(readDescription<Description>(marker, Provenance::Stored));
}

} // namespace offramp
