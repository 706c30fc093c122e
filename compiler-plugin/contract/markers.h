// The markers of docs/markers.md as calls in IR: how the passes find, read and remove them.
// Whatever reads a marker relies on verifyMarkers having passed it.
#pragma once

#include "contract/descriptions.h"

#include <llvm/IR/Instructions.h>

namespace offramp {

/// `value` if it is a call to the function `name`, else null.
llvm::CallInst *asCallTo(llvm::Value *value, llvm::StringRef name);
llvm::SmallVector<llvm::CallInst *> callsTo(llvm::Function &function, llvm::StringRef name);
/// The calls in every function, in the order of the module.
std::vector<llvm::CallBase *> callsOf(llvm::Module &module, llvm::StringRef name);

/// Tells the optimiser how little each marker does, and that none may be copied or merged.
void declareMarkerEffects(llvm::Module &module);

/// The clauses that hold on `deviceType`, which is a key of "device_types" or empty.
LoopDirective loopDirective(const llvm::CallInst &loopMarker, llvm::StringRef deviceType);
llvm::SmallVector<std::string> deviceTypesNamedBy(const llvm::CallInst &loopMarker);

/// Reads the description that is the first operand of `call`.
Reduction reductionOf(const llvm::CallInst &call);

/// Gives one marker of a region or a routine its serial meaning, and erases it.
void lowerSerially(llvm::CallInst &call);
/// The same for every such marker of `function`.
void lowerSerially(llvm::Function &function);

/// Erases a call, and what only it kept alive: its description and the callee's declaration.
void eraseMarker(llvm::CallBase &marker);

} // namespace offramp
