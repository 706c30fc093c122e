// Pieces of Fortran text after preprocessing.
#pragma once

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>

namespace offramp::flang {

/// Fixed form has no blanks left, so all matching is done without them. Those in quotes stay.
std::string withoutBlanks(llvm::StringRef text);

/// The first `wanted` outside quotes, parentheses and brackets, or npos.
size_t findOutside(llvm::StringRef text, char wanted);

/// The pieces between such separators; none for an empty text.
llvm::SmallVector<llvm::StringRef> splitOutside(llvm::StringRef text, char separator);

/// Takes "(...)" from the front of `text`, and returns what is inside.
std::optional<llvm::StringRef> takeParenthesised(llvm::StringRef &text);

llvm::StringRef takeName(llvm::StringRef &text);
bool isName(llvm::StringRef text);

} // namespace offramp::flang
