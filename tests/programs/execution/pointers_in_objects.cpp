// A region reaches present data through references, smart pointers and pointers in objects.
#include "checks.h"

#include <memory>
#include <vector>

namespace {

constexpr int n = 100;

struct Grid {
  int count = n;
  double *u = nullptr;
  std::vector<double> v = std::vector<double>(n, 1);
  double table[4] = {};
  std::unique_ptr<Grid> coarser = nullptr;
};

void smartPointers() {
  double u[n] = {};
  const auto shared = std::make_shared<Grid>();
  const auto unique = std::make_unique<Grid>();
  const std::unique_ptr<Grid> none;
  shared->u = u;
#pragma acc parallel loop copy(shared->u[0 : n])
  for (int i = 0; i < shared->count; i++) shared->u[i] += i;
#pragma acc data copy(unique->v, unique->table)
#pragma acc parallel loop
  for (int i = 0; i < unique->count; i++) {
    unique->v[i] += none ? none->v[i] : unique->coarser ? 0 : i;
    if (i < 4) (*unique).table[i] = i;
  }
  EXPECT(u[9] == 9 && unique->v[9] == 10 && unique->table[3] == 3);
}

template <class Number> struct Stepper {
  Grid &grid;
  const Number &step;
  Number &total;

  Number stepOf(int i) const { return step * i; }
  void run() {
#pragma acc parallel loop
    for (int i = 0; i < grid.count; i++) {
      grid.u[i] += stepOf(i);
#pragma acc atomic
      total += 1;
    }
  }
};

void referenceMembers() {
  static const double constant = 2;
  double u[n] = {}, total = 0, step = 0;
  Grid grid{.u = u};
#pragma acc data copy(u, total, step)
  {
#pragma acc serial
    step = 3;
    Stepper<double>{grid, constant, total}.run();
    Stepper<double>{grid, step, total}.run();
  }
  EXPECT(u[9] == 45 && total == 2 * n);
}

struct Clock {
  double step = 2;
  int ticks = 0, visits = 0;
};

struct Timer {
  std::unique_ptr<Clock> clock = std::make_unique<Clock>();

  void read(double *into) {
#pragma acc parallel loop async(1) present(into[0 : n])
    for (int i = 0; i < n; i++) into[i] += clock->step;
  }
  void visit() {
#pragma acc serial async(1)
    clock->visits++;
  }
};

void hostChangesAReferent() {
  Timer timer;
  double sums[n] = {};
#pragma acc data copy(sums)
  {
    for (int pass = 0; pass < 20; pass++) {
      if (pass % 5 == 0) timer.visit();
      timer.read(sums);
      timer.clock->ticks++;
    }
#pragma acc wait
  }
  EXPECT(sums[9] == 40 && timer.clock->ticks == 20 && timer.clock->visits == 4);
}

struct View {
  double *values;
  double &at(int i) const { return values[i]; }
};

template <class Body> void forAll(Body body) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++) body(i);
}

Grid global;
std::vector<double> globalVector;
double fromGlobals(int i) {
  return global.u[i] + globalVector[i] * static_cast<double>(globalVector.size());
}

void indirectUses() {
  double u[n + 1] = {}, sums[n];
  Grid grid{.u = u}, *pointer = &grid;
  struct {
    View view;
    void add(int i) { view.at(i + 1) += 1; }
  } shifted{{u}};
#pragma acc data copy(u[1 : n])
#pragma acc parallel loop
  for (int i = 0; i < n; i++) shifted.add(i);
  global.u = u;
  globalVector.assign(n, 0);
#pragma acc data copy(u, grid.v, globalVector) copyout(sums)
  {
    forAll([=](int i) { pointer->u[i] += pointer->v[i] += pointer->count; });
#pragma acc parallel loop
    for (int i = 0; i < n; i++) globalVector[i] = i;
#pragma acc parallel loop
    for (int i = 0; i < n; i++) sums[i] = fromGlobals(i);
  }
  EXPECT(grid.v[9] == n + 1 && sums[9] == n + 2 + 9 * n);
}

void scatter(double *into, const int *where) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++) into[where[i]] += 1;
}

void pointerInItsNeighbour() {
  double both[2 * n] = {}, *second = both + n - 10;
  int where[n], low[n];
  for (int i = 0; i < n; i++) where[i] = 10 + i, low[i] = i;
#pragma acc data copy(both[0 : n], second[10 : n])
  {
    scatter(second, where);
    scatter(both, low);
  }
  EXPECT(both[0] == 1 && both[n] == 1 && both[2 * n - 1] == 1);
}

void scatterBelowSection(double *into, const int *where, int first) {
#pragma acc data copy(into[first : n])
  scatter(into, where);
}

void pointerBelowItsSection() {
  double all[3 * n] = {};
  int where[n];
  for (int i = 0; i < n; i++) where[i] = i;
#pragma acc data copy(all[0 : n + 10])
  {
    scatterBelowSection(all, where, n + 10);
    scatterBelowSection(all, where, 2 * n);
    scatterBelowSection(all + 10, where, n);
  }
  EXPECT(all[0] == 2 && all[10] == 3 && all[n] == 1 && all[n + 10] == 0);
}

} // namespace

int main() {
  smartPointers();
  referenceMembers();
  hostChangesAReferent();
  indirectUses();
  pointerInItsNeighbour();
  pointerBelowItsSection();
  return failures != 0;
}
