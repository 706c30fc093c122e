// Messages from the passes, at the user's own file and line.
#pragma once

#include "contract/options.h"

#include <llvm/ADT/Twine.h>

#include <string>

namespace llvm {
class DebugLoc;
class Function;
} // namespace llvm

namespace offramp {

struct Place {
  std::string file;
  unsigned line = 0;
  unsigned column = 0;
};

/// The innermost source position of `location`; line 0 if it has none.
Place placeOf(const llvm::DebugLoc &location);

/// Sets the language of the messages from here on.
void useLanguageOf(const Options &options);
bool speaksFortran();

/// The name that the user knows a function or a global by.
std::string userName(llvm::StringRef symbol);

/// `function` is any function with a body in the context that is being compiled.
void error(const llvm::Function &function, const Place &place, const llvm::Twine &message);
void warn(const llvm::Function &function, const Place &place, const llvm::Twine &message);

/// One line of the report: printed by printReport under -Minfo=accel, and a remark under
/// -Rpass=offramp.
void report(const llvm::Function &function, const Place &place, const llvm::Twine &message,
            const Options &options);

/// Prints the lines so far in the order of their places, and each only once.
void printReport();

} // namespace offramp
