// Estimates how long a GPU takes for one iteration of a nest under a schedule.
//
// An iteration loads four resources of a multiprocessor: its instruction slots, its first-level
// cache and shared memory, its share of the second-level cache, and its share of the memory. The
// busiest decides the time, and memory runs at its full rate only with enough loads in flight.
#pragma once

#include "passes/schedule/workload.h"

namespace offramp {

struct Estimate {
  /// Cycles of one multiprocessor for a warp of iterations.
  double issue = 0;
  double level1 = 0;
  double level2 = 0;
  double memory = 0;
  /// Of one thread, and the threads that then fit on a multiprocessor.
  double registers = 0;
  double threads = 0;
  double bytesInFlight = 0;
  /// The share of the memory's traffic that is loads.
  double loaded = 1;
  /// What the shape of a gang, and the length of the code, add.
  double slowdown = 1;
  /// The share of the lanes that have an iteration.
  double occupied = 1;

  double time() const;
};

class CostModel {
public:
  explicit CostModel(const LoopTree &tree) : tree(tree), workload(tree) {}

  const LoopTree &tree;
  const Workload workload;

  /// `nest` is the schedule's entry for the tree, and `schedule` must be legal.
  Estimate estimate(const NestSchedule &nest, const Schedule &schedule) const;
  /// With the lanes along the innermost sequential loops instead, and no reuse between iterations.
  Estimate estimateLanesInside() const;
  /// Whether a warp's access to the group takes many more transactions than its bytes need.
  bool isScattered(const ReferenceGroup &group, const NestSchedule &nest,
                   const Schedule &schedule) const;
  /// Whether every iteration of every loop around it touches new elements.
  bool isStreamed(const ReferenceGroup &group) const;
};

} // namespace offramp
