// std::sort without recursion, which OpenCL lacks and which hides a region's accesses.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace offramp {

/// If `function` is the recursive part of the library's sort, gives it a stack of its own. Unlike
/// other recursion, its depth is bounded: by twice the logarithm of the length.
void removeSortRecursion(llvm::Function &function);

} // namespace offramp
