// The little optimisation that regions get before they are analysed.
#pragma once

#include <llvm/IR/PassManager.h>

#include <memory>

namespace offramp {

/// Keeps loops as they were written: none is rotated, unrolled or merged, and no value is carried
/// from one iteration to the next that the user did not carry.
class Optimiser {
public:
  Optimiser();
  ~Optimiser();

  /// Inlines everything but recursion.
  void flatten(llvm::Module &module);
  /// Leaves loops with preheaders, single latches and exits of their own.
  void simplify(llvm::Function &function);
  /// Unrolls the loops whose metadata asks for it, and simplifies the result.
  void unrollMarked(llvm::Function &function);
  /// Only removes what is dead or trivial.
  void tidy(llvm::Function &function);

  /// With nothing remembered from before.
  llvm::FunctionAnalysisManager &freshAnalyses();

private:
  llvm::FunctionPassManager parse(llvm::StringRef pipeline);

  /// Hides PassBuilder.h, which takes seconds to parse.
  struct Managers;
  std::unique_ptr<Managers> managers;
  llvm::FunctionPassManager combining;
  llvm::FunctionPassManager promoting;
  llvm::FunctionPassManager hoisting;
  llvm::FunctionPassManager settling;
  llvm::FunctionPassManager tidying;
};

} // namespace offramp
