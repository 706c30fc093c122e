// The standard library without recursion, which OpenCL lacks and which hides a region's accesses.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace offramp {

/// If `function` is the recursive part of the library's sort, gives it a stack of its own. Unlike
/// other recursion, its depth is bounded: by twice the logarithm of the length.
void removeSortRecursion(llvm::Function &function);

/// std::uniform_int_distribution calls itself for a range that is wider than its engine's. Three
/// levels give 64 bits from any of the standard's engines, which have at least 24.
void unrollDistribution(llvm::Function &function);

} // namespace offramp
