// Calls to the C and C++ libraries, in the few forms that the targets understand.
#pragma once

#include "offramp/abi.h"

#include <llvm/IR/Module.h>

namespace offramp {

/// A function that stops device code, with its one argument as the start of the message.
inline constexpr llvm::StringLiteral failureSymbol = "offramp.fail";
/// `void (ptr target)`: the same, for a call whose target has no device code.
inline constexpr llvm::StringLiteral unknownCallSymbol = "offramp.unknown_call";

/// Whether device code gets this function of the host from us, whatever the host has for it.
bool isLibraryFunction(const llvm::Function &function);

/// Whether it is declared as a routine, so that another file may define its own under that name.
bool mayBeProgramsOwn(const llvm::Function &function);
/// On such a declaration in code that is stored for the link: it is not yet taken for the
/// library's.
inline constexpr llvm::StringLiteral undecidedAttribute = "offramp-undecided";

llvm::GlobalVariable *declareStatus(llvm::Module &module);

/// Replaces `at` and the rest of its block by a stop. Only the first thread to fail prints the
/// message, so that a million failures print one.
void stopWithReport(llvm::Instruction &at, llvm::Value *status, offramp_failure failure,
                    llvm::Value *line, llvm::StringRef format,
                    llvm::ArrayRef<llvm::Value *> values);

/// Turns all output into printf, every way to fail into a report and a stop, and maths calls into
/// intrinsics where there are any. A library function that is only declared is taken to be the
/// standard one.
void rewriteLibraryCalls(llvm::Function &function);

} // namespace offramp
