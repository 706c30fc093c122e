// Which reference groups of a tiled nest can pass through shared memory, and their buffers there.
//
//     tile {                          tile {
//       for (k...)                      for (chunk of k) {
//         s += a[i][k];       ->          buffer[i][k] = a[i][k];  (the gang, lanes along k)
//     }                                   for (k in chunk) s += buffer[i][k];
//                                       } }
//
// The gang copies in just the elements that its iterations read, and copies out just those that
// they write. So the accesses must be unconditional and affine, and nothing else in their scope may
// need them in their old order.
#pragma once

#include "passes/schedule/loop_tree.h"
#include "passes/schedule/schedule.h"

namespace offramp {

/// The sequential loop for each chunk of which the group is staged, or nothing if it is staged once
/// for the tile. That is so if it lies in no loop, or if loops around its own only repeat it.
std::optional<unsigned> scopeOf(const ReferenceGroup &group, const LoopTree &tree);

/// Whether a gang can use `value` as it is where the scope of `group` starts, or must compute it.
bool isAvailableForStaging(llvm::Value *value, const ReferenceGroup &group, const LoopTree &tree);

/// 1 or -1 if the group's sequential loop moves a window over the same row as the nest's `loop`
/// does, with it or against it. Both loops then share one axis of the buffer. Otherwise 0.
int slideOf(const ReferenceGroup &group, unsigned loop, const LoopTree &tree);

/// Why the group cannot be staged; empty if it can.
std::string stagingObstacle(const ReferenceGroup &group, const LoopTree &tree);

struct Buffer {
  struct Axis {
    /// Nothing for the fields of a record.
    std::optional<unsigned> loop;
    /// The shift, or the field in elements, of its first cell.
    int64_t first = 0;
    /// Its cells with the halo, and how many of them the copying counts through.
    uint64_t extent = 1;
    uint64_t enumerated = 1;
    /// In elements.
    uint64_t pitch = 1;
    /// As slideOf has it.
    int slide = 0;
  };
  /// Cells that accesses reach in the first iteration: the first and the last along each axis.
  using Box = llvm::SmallVector<std::pair<int64_t, int64_t>, 4>;

  const ReferenceGroup *group = nullptr;
  std::optional<unsigned> scope;
  /// In the order of their strides in the array, the smallest first.
  llvm::SmallVector<Axis, 4> axes;
  llvm::SmallVector<Box, 1> loaded;
  llvm::SmallVector<Box, 1> stored;
  /// In the gang's shared memory.
  uint64_t offset = 0;

  uint64_t cells() const;
  int64_t coordinateOf(const Reference &reference, const Axis &axis) const;
};

struct StagingPlan {
  std::vector<Buffer> buffers;
  /// For each loop of the tree: the iterations of a tile or of a chunk, or 0.
  llvm::SmallVector<uint64_t> extents;
  uint64_t bytes = 0;
};

/// `schedule` must be tiled, and none of its groups may have an obstacle.
StagingPlan planStaging(const LoopTree &tree, const Schedule &schedule);

} // namespace offramp
