// private, firstprivate and reduction on every kind of variable, and the implicit rules for
// scalars.
#include "check.h"
#include <complex.h>
#include <stdlib.h>

enum { N = 500 };
static volatile int eight = 8;
static double total;
struct Tally {
  int count;
  double sums[2];
};

static void privateArraysAndSections(void) {
  int n = eight, whole[8] = {-1}, out[N], *part = calloc(n + 4, sizeof *part);
#pragma acc parallel loop gang private(whole, part[4 : n]) copyout(out)
  for (int i = 0; i < N; i++) {
    for (int k = 0; k < n; k++) whole[k] = i + k, part[4 + k] = 2 * k;
    out[i] = whole[i % n] + part[4 + i % n];
  }
  CHECK_EACH(i, N, out[i] == i + 3 * (i % 8));
  CHECK(whole[0] == -1 && part[5] == 0);
  free(part);
}

static void variableLengthArrays(int n, int m) {
  int work[n], grid[n][m], table[n], counts[m], out[N];
  for (int k = 0; k < n; k++) work[k] = -1, table[k] = k * k;
  for (int k = 0; k < m; k++) counts[k] = 1;
#pragma acc parallel loop gang private(work, grid) firstprivate(table) reduction(+ : counts)
  for (int i = 0; i < N; i++) {
    for (int k = 0; k < n; k++) work[k] = i + table[k];
    for (int k = 0; k < n; k++)
      for (int l = 0; l < m; l++) grid[k][l] = work[k] + l;
    out[i] = grid[i % n][i % m];
    counts[i % m]++;
  }
  CHECK_EACH(i, N, out[i] == i + (i % n) * (i % n) + i % m);
  CHECK_EACH(k, m, counts[k] == 1 + N / m);
  CHECK(work[0] == -1);
}

static void firstprivates(void) {
  int table[100], out[N], scalar = 7;
  struct Tally small = {3, {1, 2}};
  for (int i = 0; i < 100; i++) table[i] = i * i;
#pragma acc parallel num_gangs(3) firstprivate(table[10 : 50], small, scalar) copyout(out)
  {
    scalar += 1, small.count += 1, table[10] = 0;
#pragma acc loop gang
    for (int i = 0; i < N; i++) out[i] = table[10 + i % 50] + small.count * scalar;
  }
  CHECK_EACH(i, N, out[i] == (i % 50 ? table[10 + i % 50] : 0) + 32);
  CHECK(scalar == 7 && small.count == 3 && table[10] == 100);
}

static void reductions(void) {
  double complex z = 1;
  struct Tally tally = {0, {0, 0}}, holder = {5, {0, 0}};
  long pair[2] = {0, 10}, difference = 0;
#pragma acc parallel loop reduction(+ : z, tally, holder.count, total, pair[1])                    \
    reduction(- : difference)
  for (int i = 0; i < N; i++) {
    z += i * I;
    tally.count++, tally.sums[i % 2] += i;
    holder.count += 2, total += 0.5, pair[1] += i, difference -= i;
  }
  const int sum = N * (N - 1) / 2;
  CHECK(z == 1 + sum * I);
  CHECK(tally.count == N && tally.sums[0] + tally.sums[1] == sum);
  CHECK(holder.count == 5 + 2 * N && total == N / 2 && difference == -sum);
  CHECK(pair[0] == 0 && pair[1] == 10 + sum);
}

static void innerLoopsJoinAnOuterReduction(void) {
  long sum = 0, rows[20] = {0};
#pragma acc parallel reduction(+ : sum) copy(rows)
#pragma acc loop gang
  for (int i = 0; i < 20; i++) {
#pragma acc loop vector reduction(+ : rows[i])
    for (int j = 0; j < N; j++) sum += i, rows[i] += j;
  }
  CHECK(sum == 190 * N);
  CHECK_EACH(i, 20, rows[i] == N * (N - 1) / 2);
}

static void reducedSectionsAreCopied(void) {
  int bins = eight, table[40] = {0};
  long *counts = calloc(bins, sizeof *counts);
#pragma acc parallel default(present)
  {
#pragma acc loop gang reduction(+ : counts[0 : bins], table)
    for (int i = 0; i < 400; i++) counts[i % bins]++, table[i % 40]++;
  }
  CHECK(counts[3] == 50 && table[39] == 10);
  free(counts);
}

static void scalarsUnderKernels(void) {
  int i, last = -1, carried = 0, a[N];
  double scratch;
  for (int round = 0; round < 3; round++) {
#pragma acc kernels
    {
      for (i = 0; i < N; i++) {
        scratch = 2.0 * i;
        a[i] = scratch + carried;
        if (i % 7 == 0) last = i;
      }
      carried++;
    }
  }
  CHECK(last == (N - 1) / 7 * 7);
  CHECK_EACH(k, N, a[k] == 2 * k + 2);
}

static void presentScalarsStayOnTheDevice(void) {
  int sum = 1, seen = 0;
#pragma acc enter data copyin(sum)
#pragma acc parallel loop reduction(+ : sum)
  for (int i = 0; i < N; i++) sum++;
  CHECK(sum == (hasSeparateMemory() ? 1 : N + 1));
#pragma acc kernels
  seen = sum;
#pragma acc exit data delete(sum)
  CHECK(seen == N + 1);
}

int main(void) {
  privateArraysAndSections();
  variableLengthArrays(eight, eight - 3);
  firstprivates();
  reductions();
  innerLoopsJoinAnOuterReduction();
  reducedSectionsAreCopied();
  scalarsUnderKernels();
  presentScalarsStayOnTheDevice();
  return failures != 0;
}
