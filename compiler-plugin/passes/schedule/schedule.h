// How one kernel runs the nests of its piece. docs/schedules.md is the guide.
//
// A schedule is plain data. The cost model chooses it, checkSchedule says whether it is legal, and
// the emitters of kernel/ obey it. Its text is a list of steps, such as
//
//     inner(thread) order(1,0) block(16,16) jam(8/4,8/4) stage(0,1) chunk(16)
#pragma once

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <array>
#include <optional>
#include <string>

namespace offramp {

struct Block {
  unsigned vector = 1;
  unsigned workers = 1;

  unsigned threads() const { return vector * workers; }
  bool operator==(const Block &) const = default;
};

/// Unroll-and-jam along one loop: a thread takes `count` iterations, in runs of `run` neighbours.
/// The other threads' runs lie between its own.
struct Jam {
  unsigned count = 1;
  unsigned run = 1;

  static Jam ofNeighbours(unsigned count) { return {count, count}; }
  /// Of a thread's iteration `member` from its first one, where `threads` share the loop.
  unsigned distance(unsigned member, unsigned threads) const {
    return member / run * run * threads + member % run;
  }
  bool operator==(const Jam &) const = default;
};

inline constexpr size_t jammedLoops = 4;

struct NestSchedule {
  /// The nest's loops, the one that adjacent lanes take first.
  llvm::SmallVector<unsigned, 3> order;
  /// For the first loops of `order`.
  std::array<Jam, jammedLoops> jams;
  /// If not 0, each of the first three loops has a dimension of the launch, and rows would like
  /// this many lanes. Otherwise the loops are collapsed into one.
  unsigned gridLanes = 0;
  /// The neighbouring iterations whose accesses become one wide access, if the arrays are aligned.
  unsigned widened = 1;
  /// Of the innermost sequential loops; 0 leaves it to the back end.
  unsigned unroll = 0;
  /// If not 0, those loops take the loads of so many iterations at a time, where they can.
  unsigned prefetch = 0;

  unsigned jammed() const { return jams[0].count * jams[1].count * jams[2].count * jams[3].count; }
  /// The adjacent iterations of the first loop that a thread may take at once.
  unsigned neighbours() const { return std::max(jams[0].run, widened); }
  bool operator==(const NestSchedule &) const = default;
};

struct Schedule {
  /// Who runs the nests inside the outermost one.
  enum class Inner : uint8_t {
    /// The lanes of a gang or worker, as the plan has it.
    Lanes,
    /// The thread of the outer iteration, by itself.
    Thread,
    /// They are one sum, which several gangs share. Adjacent lanes take adjacent terms or results.
    SplitRows,
    SplitColumns,
    /// As `Thread`, with the nest's interior split from its boundary.
    Interior,
    /// As `Thread`, for tiles that leave out the iterations beyond a diagonal.
    Triangle
  };
  enum class Atomics : uint8_t {
    Plain,
    /// Each gang counts into a private copy of the array.
    Histogram,
    /// Additions to one address are summed within a thread and then within a warp.
    Runs,
    /// A gang takes all its values of a counter with one atomic operation.
    Counter
  };

  Inner inner = Inner::Lanes;
  /// One for each nest that has loops, outer ones first.
  llvm::SmallVector<NestSchedule, 1> nests;
  /// With a block, each gang takes a tile of the only nest. Otherwise the launch picks the block.
  std::optional<Block> block;
  /// The reference groups of that nest that pass through shared memory.
  llvm::SmallVector<unsigned, 2> staged;
  /// How much of a sequential loop is staged at a time.
  unsigned chunk = 0;
  Atomics atomics = Atomics::Plain;
  /// The threads' private arrays live in shared memory.
  bool sharesPrivates = false;

  bool isSplit() const { return inner == Inner::SplitRows || inner == Inner::SplitColumns; }
  bool isTiled() const { return block && !isSplit() && !sharesPrivates; }
  /// The word by which OFFRAMP_SKIP_VARIANTS knows its kind.
  llvm::StringRef strategy() const;
  bool operator==(const Schedule &) const = default;
};

std::string toString(const Schedule &schedule);
/// A nest for which the text has no `order` gets an empty one.
llvm::Expected<Schedule> parseSchedule(llvm::StringRef text);

} // namespace offramp
