// Makes one call of a nest's body run several iterations, instruction by instruction:
//
//     s = 0;                            s0 = 0, s1 = 0;
//     for (k...) s += a[j][k] * b[k];   for (k...) { t = b[k]; s0 += a[j][k] * t; s1 += a[j+1][k] *
//     t; } if (s > 0) c[j] = s;              if (s0 > 0) c[j] = s0;  if (s1 > 0) c[j+1] = s1;
//
// What is the same in all of them is done once, and all their loads come before their stores. Code
// under a branch that they may take differently is repeated as a whole.
//
// The iterations must be free to run at the same time, and must share no reduction variable.
#pragma once

#include <llvm/IR/Function.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

#include <deque>
#include <llvm/IR/IRBuilder.h>

namespace offramp {

/// For each iteration after the first, its own version of each value.
using JammedCopies = std::deque<llvm::ValueToValueMapTy>;

/// The `seeds` are the parameters that tell the iterations apart. `seedFor` computes one of them
/// for a later iteration, at the start of the body. The body's Variation must be structured.
JammedCopies unrollAndJam(
    llvm::Function &body, llvm::ArrayRef<llvm::Value *> seeds, unsigned iterations,
    llvm::function_ref<llvm::Value *(llvm::IRBuilderBase &, size_t seed, unsigned iteration)>
        seedFor);

} // namespace offramp
