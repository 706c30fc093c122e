// A kernels region gives the serial result, whatever its dependences, sizes and overlaps.
#include "checks.h"

#include <math.h>
#include <string.h>

enum { SIDE = 24, CELLS = SIDE * SIDE };
static volatile int side_in = SIDE;
static double got[2 * CELLS], want[2 * CELLS];

// Each case is a macro, so that its twin without a directive gives the expected result.
#define BOTH(name, parameters, body)                                                               \
  static double name##_serial parameters {                                                         \
    double result = 0;                                                                             \
    body return result;                                                                            \
  }                                                                                                \
  static double name parameters {                                                                  \
    double result = 0;                                                                             \
    _Pragma("acc kernels copy(all[0 : 2 * CELLS])") { body }                                       \
    return result;                                                                                 \
  }

BOTH(shifted, (double *all, double *to, const double *from, int n),
     for (int i = 0; i < n; i++) to[i] = from[i] + 1;)

BOTH(rows_of_any_pitch, (double *all, int rows, int columns, int pitch),
     for (int j = 0; j < rows; j++) for (int i = 0; i < columns; i++)
         all[j * pitch + i] = 2 * all[j * pitch + i] + j;)

BOTH(wavefront, (double *all, int n),
     for (int j = 1; j < n; j++) for (int i = 1; i < n; i++)
         all[j * n + i] = all[(j - 1) * n + i] - all[(j - 1) * n + i - 1];)

BOTH(normalise, (double *all, int n), double largest = 0;
     for (int i = 0; i < n; i++) largest = fmax(largest, all[i]);
     for (int i = 0; i < n; i++) all[i] -= largest; for (int i = 0; i < n; i++) result += all[i];)

BOTH(
    until_settled, (double *all, int n), double change = 1; while (change > 0) {
      change = 0;
      for (int i = 0; i < n; i++) {
        double half = floor(all[i] / 2);
        if (all[i] - half > change) change = all[i] - half;
        all[i] = half;
      }
      result += 1;
    })

BOTH(
    swapping, (double *all, int n, int steps), double *now = all; double *next = all + CELLS;
    for (int step = 0; step < steps; step++) {
      _Pragma("acc loop independent") for (int i = 1; i < n - 1; i++) next[i] =
          now[i - 1] + now[i + 1] + step;
      double *old = now;
      now = next;
      next = old;
    } result = now[n / 2];)

BOTH(last_values, (double *all, int rows, int columns), int i = -1; int j; int at = -1;
     for (j = 0; j < rows; j++) for (i = 0; i < columns; i++) if (all[j * SIDE + i] == 5)
         at = j * SIDE + i;
     result = 1e6 * at + 1e3 * j + i;)

BOTH(
    elimination, (double *all, int n), for (int k = 0; k < 4; k++) {
      for (int i = k + 1; i < n; i++)
        for (int j = k + 1; j < n; j++) all[i * n + j] -= all[i * n + k] * all[k * n + j];
    })

BOTH(prefix_sums, (double *all, int n), for (int i = 1; i < n; i++) all[i] += all[i - 1];
     if (all[n - 1] > 0) for (int i = 0; i < n; i++) all[n + i] = -all[i];)

BOTH(
    within, (double *all, int n, int limit), _Bool every = 1; _Bool some = 0;
    for (int i = 0; i < n; i++) {
      const double x = all[i];
      every = every && x < limit;
      some = some || x < limit;
    } result = 2 * every + some;)

BOTH(row_sums, (double *all, int n),
     for (int j = 0; j < n; j++) for (int i = 0; i < n; i++) all[CELLS + j] += all[j * n + i];)

BOTH(
    moments, (double *all, double *restrict sums, const double *restrict x, int n),
    for (int i = 0; i < n; i++) {
      if (sums) sums[0] += x[i];
      if (sums) sums[1] += x[i] * x[i];
    })

BOTH(
    marks, (double *all, int n), for (int i = 0; i < n; i++) all[i * i % 97] = -1;
    for (int i = 0; i < n; i++) {
      all[i * i % 89] = -2;
      all[i * i % 83] = -3;
    })

BOTH(unsigned_neighbours, (double *all, unsigned n, unsigned back),
     for (unsigned i = 1; i < n; i++) all[i] += all[i - 1];
     for (unsigned j = 1; j < n; j++) for (unsigned i = 0; i < n; i++) all[j * n + i] +=
     all[j * n + i - back];)

// `restrict` says nothing of a pointer that is based on the restricted one.
static void through_derived_pointer(double *restrict all, int n) {
  double *start = all, *next = start + 1;
#pragma acc kernels copy(all[0 : 2 * CELLS])
  for (int i = 0; i < n; i++) next[i] += all[i];
}

static void reset(void) {
  for (int i = 0; i < 2 * CELLS; i++) got[i] = want[i] = i * 7 % 11;
}

static int agree(double offloaded, double serial) {
  int same = offloaded == serial;
  for (int i = 0; i < 2 * CELLS; i++) same &= got[i] == want[i];
  reset();
  return same;
}

#define COMPARE(name, ...) EXPECT(agree(name(got, __VA_ARGS__), name##_serial(want, __VA_ARGS__)))

int main(void) {
  const int n = side_in, cells = n * n;
  reset();
  for (int gap = 0; gap <= cells; gap += gap < 2 ? 1 : cells / 2 - 1)
    EXPECT(
        agree(shifted(got, got + gap, got, cells), shifted_serial(want, want + gap, want, cells)));
  COMPARE(rows_of_any_pitch, n, n, n);
  COMPARE(rows_of_any_pitch, n, n, n - 1);
  COMPARE(rows_of_any_pitch, n, n, 0);
  COMPARE(wavefront, n);
  COMPARE(normalise, cells);
  COMPARE(until_settled, cells);
  COMPARE(swapping, cells, 5);
  COMPARE(last_values, n, n);
  COMPARE(last_values, n, 0);
  COMPARE(last_values, 0, n);
  COMPARE(elimination, n);
  COMPARE(prefix_sums, cells);
  COMPARE(row_sums, n);
  COMPARE(marks, cells);
  COMPARE(unsigned_neighbours, n, 1);
  COMPARE(unsigned_neighbours, n, n);
  through_derived_pointer(got, cells);
  for (int i = 0; i < cells; i++) want[i + 1] += want[i];
  EXPECT(agree(0, 0));
  EXPECT(agree(moments(got, got + cells, got, cells),
               moments_serial(want, want + cells, want, cells)));
  EXPECT(agree(moments(got, NULL, got, cells), 0));
  for (int limit = 0; limit <= 12; limit += 6) COMPARE(within, cells, limit);
  return failures != 0;
}
