// Loops whose control flow, counts or storage are not of the usual kind.
#include "checks.h"

#include <stddef.h>

enum { N = 256, WIDE = 10002 };
static double x[N], y[N], grid[N][N];

static void cycle_with_two_entries(void) {
  for (int i = 0; i < N; i++) x[i] = 16, y[i] = 0;
#pragma acc parallel loop copy(x, y)
  for (int i = 0; i < N; i++) {
    int round = 0;
    if (i % 2) goto add;
  halve:
    x[i] /= 2;
  add:
    y[i] += x[i];
    if (++round < 4) goto halve;
  }
  for (int i = 0; i < N; i++) EXPECT(y[i] == (i % 2 ? 30 : 15));
}

static void load_between_strided_stores(int side) {
  static float pairs[N][2];
#pragma acc parallel loop copy(pairs, y)
  for (int i = 0; i < N; i++) {
    pairs[i][0] = (float)i;
    y[i] = pairs[i][side];
    pairs[i][1] = -1;
  }
  for (int i = 0; i < N; i++) EXPECT(y[i] == i);
}

static void running_value_of_a_reduction(int count) {
  double total = 0;
#pragma acc parallel loop gang reduction(+ : total) copyout(grid)
  for (int j = 0; j < N; j++) {
    const double start = total;
    for (int i = 0; i < count; i++) grid[j][i] = ++total - start;
  }
  for (int j = 0; j < N; j++) EXPECT(grid[j][N - 1] == N);
}

static void reduced_section_read_again(void) {
  double sums[8] = {0}, seen = 0;
#pragma acc parallel num_gangs(1) copy(sums, seen)
  {
#pragma acc loop vector reduction(+ : sums[2 : 3])
    for (int i = 0; i < 999; i++) sums[2 + i % 3] += 1;
    seen = sums[3];
  }
  EXPECT(seen == 333);
}

// `none - 1` is no count and no size, as nothing that uses it runs.
static void wraps_when_empty(size_t none) {
  y[0] = 1;
#pragma acc parallel loop copy(grid)
  for (size_t j = 0; j < N; j++)
    if (none > 0)
      for (size_t i = 0; i < none - 1; i++) grid[j][i] = 0;
#pragma acc kernels copy(y) copyin(grid)
  for (size_t j = 0; j < none; j++)
    for (size_t i = 0; i < none - 1; i++) y[i] = y[i] / 2 + grid[j][i];
  const int length = (int)none;
#pragma acc parallel loop copy(y)
  for (int j = 0; j < length; j++) {
    double line[length - 1];
    for (int i = 0; i < length - 1; i++) line[i] = i + j;
    for (int i = 0; i < length - 1; i++) y[j] += line[i] * line[length - 2 - i];
  }
  EXPECT(y[0] == 1 && grid[0][0] == 1);
}

static void aligned_private_array(int count) {
#pragma acc parallel loop gang num_gangs(4) copyout(y)
  for (int j = 0; j < N; j++) {
    _Alignas(64) double line[WIDE];
    for (int i = 0; i < 8; i++) line[i] = j;
    for (int i = 8; i < count; i++) line[i] = line[i - 8] + 1;
    y[j] = line[count - 1];
  }
  for (int j = 0; j < N; j++) EXPECT(y[j] == j + N / 8.0 - 1);
}

static const struct {
  double mass;
} species[4] = {{1}, {4}, {12}, {16}};
#pragma acc declare copyin(species)

#pragma acc routine seq
static int is_carbon(const void *kind) { return kind == &species[2]; }

static void mixed_operations(int shift) {
#pragma acc parallel loop copyout(x, y)
  for (int i = 0; i < N; i++) {
    double product = 1;
    for (int k = 0; k < shift; k++) {
#pragma acc atomic
      product *= -2;
    }
    x[i] = (double)((__int128)(product * i) + 1);
    y[i] = is_carbon(&species[i % 4]);
  }
  for (int i = 0; i < N; i++)
    EXPECT(x[i] == (double)(1 - ((__int128)i << shift)) && y[i] == (i % 4 == 2));
}

int main(void) {
  const volatile int zero = 0;
  cycle_with_two_entries();
  load_between_strided_stores(zero);
  running_value_of_a_reduction(N + zero);
  reduced_section_read_again();
  wraps_when_empty(zero);
  aligned_private_array(N + zero);
  mixed_operations(61 + zero);
  return failures != 0;
}
