// Puts calls to the C library, which device code has, in place of those to Flang's runtime:
//
//   io = BeginExternalListOutput(6)
//   OutputAscii(io, "at", 2)            ->   printf(" at %d\n", i)
//   OutputInteger32(io, i)
//   EndIoStatement(io)
//
// Integer powers become products. What cannot be rewritten is left for checkDeviceCode.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace offramp {

void rewriteFortranCalls(llvm::Function &function);

/// Whether it is the constant in which Flang describes a derived type.
bool isTypeDescription(const llvm::GlobalVariable &global);

/// Once calls are direct, descriptors need not lead to their types, and so to every type-bound
/// procedure. A type that is still compared with another stays, for checkDeviceCode to refuse.
void dropTypeDescriptions(llvm::Module &module);

} // namespace offramp
