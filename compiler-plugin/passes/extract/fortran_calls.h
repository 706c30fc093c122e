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

} // namespace offramp
