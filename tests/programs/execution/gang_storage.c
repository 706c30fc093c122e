// Outermost loops of a parallel region that pass values on through a gang's own variables.
#include "checks.h"

#include <math.h>

enum { N = 50000, BINS = 16 };
static double a[N], out[N];

static void tableOfEachGang(void) {
#pragma acc parallel
  {
    double table[64];
#pragma acc loop vector
    for (int k = 0; k < 64; k++) table[k] = k + a[k];
#pragma acc loop
    for (int k = 0; k < 64; k++) table[k] *= 2;
#pragma acc loop gang vector
    for (int i = 0; i < N; i++) out[i] = table[i % 64];
  }
  for (int i = 0; i < N; i++) EXPECT(out[i] == 2 * (i % 64 + a[i % 64]));
}

static void tableUnderReduction(void) {
  long total = 0;
#pragma acc parallel num_gangs(7) reduction(+ : total)
  {
    int table[10];
#pragma acc loop
    for (int k = 0; k < 10; k++) table[k] = k;
#pragma acc loop reduction(+ : total)
    for (int i = 0; i < N; i++) total += table[i % 10];
  }
  EXPECT(total == 45L * N / 10);
}

static void sumOfEachGang(void) {
#pragma acc parallel num_gangs(5)
  {
    double sum = 0;
#pragma acc loop worker vector reduction(+ : sum)
    for (int k = 0; k < 300; k++) sum += a[k];
#pragma acc loop gang
    for (int i = 0; i < N; i++) out[i] = sum;
  }
  for (int i = 0; i < N; i++) EXPECT(out[i] == 600);
}

static void sumNeededWhole(void) {
  double spread = 0;
#pragma acc parallel reduction(+ : spread)
  {
    double sum = 0;
#pragma acc loop
    for (int i = 0; i < N; i++) sum += a[i];
#pragma acc loop reduction(+ : spread)
    for (int i = 0; i < N; i++) spread += (a[i] - sum / N) * (a[i] - sum / N);
  }
  EXPECT(spread == N);
}

// OpenACC gives these loops to the gangs, whatever other level they name.
static void partsMerged(void) {
  double total = 0, largest = 0, added = 0;
#pragma acc parallel num_gangs(6) reduction(+ : total) reduction(max : largest) copy(added)
  {
    double sum = 0, most = 0;
#pragma acc loop vector reduction(+ : sum) reduction(max : most)
    for (int i = 0; i < N; i++) {
      sum += a[i];
      most = fmax(most, a[i]);
    }
    total += 0.5 * sum;
    if (most > largest) largest = most;
#pragma acc atomic
    added += sum;
  }
  EXPECT(total == N && largest == 3 && added == 2 * N);
}

static void histogramOfEachGang(void) {
  int counts[BINS] = {0};
#pragma acc parallel
  {
    int own[BINS];
#pragma acc loop vector
    for (int k = 0; k < BINS; k++) own[k] = 0;
#pragma acc loop gang vector
    for (int i = 0; i < N; i++) {
#pragma acc atomic
      own[i % BINS]++;
    }
#pragma acc loop vector
    for (int k = 0; k < BINS; k++)
      if (own[k] != 0) {
#pragma acc atomic
        counts[k] += own[k];
      }
  }
  for (int k = 0; k < BINS; k++) EXPECT(counts[k] == N / BINS);
}

static void workArrayOfTwoLoops(int width) {
  double work[8], total = 0;
#pragma acc parallel private(work) reduction(+ : total)
  {
#pragma acc loop
    for (int i = 0; i < N; i++) {
      for (int k = 0; k < width; k++) work[k] = a[i] + k;
      out[i] = work[i % width];
    }
#pragma acc loop reduction(+ : total)
    for (int i = 0; i < N; i++) {
      for (int k = 0; k < width; k++) work[k] = k;
      total += work[i % width];
    }
  }
  for (int i = 0; i < N; i++) EXPECT(out[i] == a[i] + i % width);
  EXPECT(total == 2 * N);
}

int main(void) {
  for (int i = 0; i < N; i++) a[i] = i % 2 ? 3 : 1;
  tableOfEachGang();
  tableUnderReduction();
  sumOfEachGang();
  sumNeededWhole();
  partsMerged();
  histogramOfEachGang();
  workArrayOfTwoLoops(5);
  return failures != 0;
}
