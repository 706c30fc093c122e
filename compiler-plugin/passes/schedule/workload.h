// What one iteration of a nest asks of the arithmetic units and of the registers.
#pragma once

#include "passes/schedule/loop_tree.h"
#include "passes/schedule/schedule.h"

namespace offramp {

/// A rough count of the instructions in one call; nothing if it has loops or calls.
std::optional<unsigned> costOf(const llvm::Function &function);

/// How often the code in a sequential loop runs for one iteration of the nest, if sizes are usual.
double repeatsOf(std::optional<unsigned> loop, const LoopTree &tree);
double usualCountOf(unsigned loop, const LoopTree &tree);
/// The iterations up to which one thread runs the sequential loops faster than lanes would.
uint64_t longestShortLoop(const LoopTree &tree);

/// Amounts by the set of the nest's loops along which they vary. A jam repeats only those that vary
/// along its loop.
class Workload {
public:
  /// The branches that differ between iterations, with divisions and calls, which have some inside.
  unsigned branches = 0;

  explicit Workload(const LoopTree &tree);

  /// These are all for one thread's jammed iterations. Accesses to arrays are not counted.
  double instructions(const NestSchedule &nest) const { return total(executed, nest); }
  double codeSize(const NestSchedule &nest) const { return total(written, nest); }
  double registers(const NestSchedule &nest) const { return total(live, nest); }
  /// Of the arrays that an iteration has to itself; nothing if a size is not constant.
  std::optional<uint64_t> privateBytes = 0;

private:
  using Amounts = std::map<unsigned, double>;
  static double total(const Amounts &amounts, const NestSchedule &nest);
  void findPeak(const LoopTree &tree, llvm::ArrayRef<llvm::Instruction *> order,
                const llvm::SmallPtrSetImpl<const llvm::Value *> &addresses);

  Amounts executed, written, live;
};

} // namespace offramp
