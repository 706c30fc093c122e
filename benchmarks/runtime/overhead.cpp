// What the runtime costs around an empty kernel, on the device that ACC_DEVICE_TYPE selects. Run it
// again with OFFRAMP_TRACE set for the cost of tracing.
#include "hand_region.h"

#include <offramp/replay.h>

#include <benchmark/benchmark.h>

#include <random>

namespace offramp::test {
namespace {

constexpr int batch = 1000;
using Cell = std::array<int, 4>;

/// A region on two present arrays, the first of which can be moved.
struct Launcher {
  Launcher(Cell &a, Cell &b)
      : first(a.data()), second(b.data()),
        region({section(OFFRAMP_PRESENT, "a[0:4]", first, 0, 4),
                section(OFFRAMP_PRESENT, "b[0:4]", second, 0, 4)}) {
    region.kernel.flags = OFFRAMP_KERNEL_SELF_ORDERING;
    region.code.wants_disjoint = 1;
    region.pointer("a", first, updates, 0)
        .reaching(0, sizeof(Cell))
        .pointer("b", second, reads, 1)
        .reaching(0, sizeof(Cell));
  }
  void moveTo(Cell &cell) { region.directive.values[0].base = first = cell.data(); }

  int *first;
  int *second;
  HandRegion region;
};

struct Mapped {
  explicit Mapped(size_t count) : cells(count) {
    for (Cell &cell : cells) acc_create(&cell, sizeof cell);
  }
  ~Mapped() {
    for (Cell &cell : cells) acc_delete(&cell, sizeof cell);
  }
  std::vector<Cell> cells;
};

template <class Step> void inBatches(benchmark::State &state, int queue, Step step) {
  while (state.KeepRunningBatch(batch)) {
    for (int i = 0; i < batch; ++i) step();
    acc_wait(queue);
  }
}

/// All of a construct but its kernel: the runtime's own share, with no driver under it.
void constructAlone(benchmark::State &state) {
  Mapped mapped(2);
  Launcher launcher(mapped.cells[0], mapped.cells[1]);
  launcher.region.launches = 0;
  inBatches(state, 1, [&] { launcher.region.run(1); });
}

void launchSync(benchmark::State &state) {
  Mapped mapped(2);
  Launcher launcher(mapped.cells[0], mapped.cells[1]);
  inBatches(state, 1, [&] { launcher.region.run(); });
}

void launchBesideMappings(benchmark::State &state) {
  Mapped mapped(state.range(0));
  Launcher launcher(mapped.cells[0], mapped.cells[1]);
  inBatches(state, 1, [&] { launcher.region.run(1); });
}

/// Each launch is on another mapping, in an order that no cache can follow.
void launchAmongMappings(benchmark::State &state) {
  Mapped mapped(state.range(0));
  Launcher launcher(mapped.cells[0], mapped.cells[1]);
  std::minstd_rand random(1); // NOLINT(bugprone-random-generator-seed)
  inBatches(state, 1, [&] {
    launcher.moveTo(mapped.cells[2 + random() % (mapped.cells.size() - 2)]);
    launcher.region.run(1);
  });
}

/// Every thread has its own queue, and all use the same present data.
void launchAsync(benchmark::State &state) {
  static Cell a, b;
  acc_create(&a, sizeof a);
  acc_create(&b, sizeof b);
  Launcher launcher(a, b);
  inBatches(state, state.thread_index(), [&] { launcher.region.run(state.thread_index()); });
}

void replay(benchmark::State &state) {
  Mapped mapped(2);
  Launcher launcher(mapped.cells[0], mapped.cells[1]);
  if (acc_get_device_type() == acc_device_host)
    return state.SkipWithError("the host cannot record");
  offramp_record_begin(1);
  for (int i = 0; i < batch; ++i) launcher.region.run(1);
  offramp_recording *recording = offramp_record_end(1);
  offramp_replay(recording, acc_async_sync);
  while (state.KeepRunningBatch(batch)) offramp_replay(recording, acc_async_sync);
  offramp_free_recording(recording);
}

void mapAndUnmap(benchmark::State &state) {
  Cell cell;
  for ([[maybe_unused]] auto round : state) {
    acc_create(&cell, sizeof cell);
    acc_delete(&cell, sizeof cell);
  }
}

void copySmallArrays(benchmark::State &state) {
  std::vector<std::array<Cell, 2>> cells(state.range(0));
  std::vector<Clause> clauses;
  clauses.reserve(cells.size());
  for (auto &pair : cells) clauses.push_back(whole(OFFRAMP_COPY, "cell", pair[0]));
  HandRegion region(clauses);
  for ([[maybe_unused]] auto round : state) region.run();
}

BENCHMARK(constructAlone)->UseRealTime();
BENCHMARK(launchSync)->UseRealTime();
BENCHMARK(launchAsync)->Threads(1)->Threads(8)->UseRealTime();
BENCHMARK(launchBesideMappings)->Arg(10)->Arg(1000000)->Iterations(100 * batch)->UseRealTime();
BENCHMARK(launchAmongMappings)->Arg(10)->Arg(1000000)->Iterations(100 * batch)->UseRealTime();
BENCHMARK(replay)->UseRealTime();
BENCHMARK(mapAndUnmap)->UseRealTime();
BENCHMARK(copySmallArrays)->Arg(1)->Arg(8)->UseRealTime();

} // namespace
} // namespace offramp::test

BENCHMARK_MAIN();
