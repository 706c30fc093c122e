// The function through which a region's words reach its body.
#pragma once

#include "contract/region.h"

#include <llvm/IR/IRBuilder.h>

namespace offramp {

/// Whether the argument's first word is an address.
bool isAddress(const RegionArgument &argument);

/// Loads the first `count` of `types` from an array of words. The rest are null.
llvm::SmallVector<llvm::Value *> loadWords(llvm::IRBuilderBase &builder, llvm::Value *array,
                                           llvm::ArrayRef<llvm::Type *> types, size_t count);

/// The bits of a value of up to 8 bytes as an i64, and back.
llvm::Value *toWord(llvm::IRBuilderBase &builder, llvm::Value *value);
llvm::Value *fromWord(llvm::IRBuilderBase &builder, llvm::Value *word, llvm::Type *type);

/// A local that holds `words`.
llvm::AllocaInst *copyOfWords(llvm::IRBuilderBase &builder, llvm::ArrayRef<llvm::Value *> words,
                              llvm::StringRef name);

/// Builds a function with one parameter for each word, `ptr` for an address and an integer
/// otherwise. It gives the body its own copies of values and pointers. A SCALAR's slot is its
/// address.
llvm::Function *buildEntry(const Region &region);

/// Builds `void (ptr words)`, the serial host version. It calls the body, markers and all.
llvm::Function *buildHostVersion(const Region &region);

/// Gives the markers inside regions and routines their serial meaning. Runs last.
void lowerMarkersSerially(llvm::Module &module);

} // namespace offramp
