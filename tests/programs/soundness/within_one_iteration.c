// `independent` speaks of two iterations and of shared memory. Each function leans on something
// else: the order within one iteration, a gang's own variables, or a later loop.
#include "../execution/checks.h"

#include <math.h>
#include <stddef.h>

enum { N = 1000, W = 64 };
static double a[N], b[N];
static int out[N];

static void fill(void) {
  for (int i = 0; i < N; i++) a[i] = i, b[i] = 1;
}

static void updateThroughOtherName(double *p, double *q, int n) {
#pragma acc parallel loop copy(p[0 : n]) copy(b)
  for (int i = 0; i < n; i++) {
    if (i >= n - 1) p[n - 1] *= 2;
    b[i] = q[i];
  }
  EXPECT(b[n - 1] == 2 * (n - 1) && b[1] == 1);
}

static void updateReadByLaterLoop(double *p, double *q, int n) {
#pragma acc parallel num_gangs(1) copy(p[0 : n], b)
  {
#pragma acc loop gang
    for (int i = 0; i < n; i++)
      if (i == 3) p[3] += 5;
#pragma acc loop gang
    for (int i = 0; i < n; i++) b[i] = q[i];
  }
  EXPECT(b[3] == 8);
}

static void chosenWorkArray(int width) {
  int left[W], right[W];
#pragma acc parallel private(left, right) copyout(out)
  {
    left[0] = right[0] = 0;
#pragma acc loop gang
    for (int i = 0; i < N; i++) {
      int *work = i % 3 ? left : right;
      for (int k = 0; k < width; k++) work[k] = i + k;
      out[i] = work[i % width];
    }
  }
  for (int i = 0; i < N; i++) EXPECT(out[i] == i + i % width);
}

static void rememberedResult(void) {
  int key = -1, square = 0;
#pragma acc parallel loop gang num_gangs(3) firstprivate(key, square) copyout(out)
  for (int i = 0; i < N; i++) {
    if (key != i / 10) key = i / 10, square = key * key;
    out[i] = square;
  }
  for (int i = 0; i < N; i++) EXPECT(out[i] == (i / 10) * (i / 10));
}

static void chosenExtremes(void) {
  double most = 0, least = 1e9;
#pragma acc parallel loop reduction(max : most) reduction(min : least) copyin(a)
  for (int i = 0; i < N; i++) {
    const double x = a[i];
    most = x < 300 ? fmax(x, most) : most;
    least = i % 7 != 6 ? least : x < least ? x : least;
  }
  EXPECT(most == 299 && least == 6);
}

static void oddCounts(size_t n, size_t step, int end) {
  int down = 0, wrapped = 0;
#pragma acc kernels
  {
    for (size_t i = n - 1; i < n; i += step) down += a[i] >= 0;
    for (unsigned char i = 250; i != end; i++) wrapped += a[i] >= 0;
  }
  EXPECT(down == (int)n / 2 && wrapped == 6 + end);
}

static void pointerKeptInTable(int which) {
#pragma acc kernels copy(a, b)
  {
    double *table[2] = {b, a};
    const double last = a[N - 1];
    for (int i = 0; i < N; i++) table[which][i] -= last;
  }
  for (int i = 0; i < N; i++) EXPECT(a[i] == i - (N - 1));
}

int main(int argc, char **argv) {
  (void)argv;
  fill(), updateThroughOtherName(a, a, N);
  fill(), updateReadByLaterLoop(a, a, N);
  chosenWorkArray(argc + 10);
  rememberedResult();
  fill(), chosenExtremes();
  oddCounts(100, -1 - argc, argc + 9);
  pointerKeptInTable(argc);
  return failures != 0;
}
