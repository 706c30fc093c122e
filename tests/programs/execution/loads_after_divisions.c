// Loads that are moved up past a division still see the stores and the conditions before them.
#include "checks.h"

enum { COUNT = 1000 };

static void chain(double *a, double *b, const double *divisor) {
#pragma acc parallel loop present(a[0 : COUNT], b[0 : COUNT], divisor[0 : COUNT])
  for (int i = 0; i < COUNT; i++) {
    a[i] /= divisor[i];
    b[i] += 1;
  }
}

static void storeThenLoad(double *a, const int *slot) {
#pragma acc parallel loop present(a[0 : COUNT]) copyin(slot[0 : COUNT])
  for (int i = 0; i < COUNT; i += 2) {
    if (slot[i] % 4 == 0) a[slot[i]] = a[i] / 3;
    a[i + 1] = a[i];
  }
}

static void guarded(double *a, const double *maybe) {
#pragma acc parallel loop present(a[0 : COUNT]) deviceptr(maybe)
  for (int i = 0; i < COUNT; i++) {
    a[i] = 6 / a[i];
    if (maybe) a[i] += maybe[i];
  }
}

int main(void) {
  double a[COUNT], divisor[COUNT];
  int slot[COUNT];
  for (int i = 0; i < COUNT; i++) a[i] = 10, divisor[i] = 2, slot[i] = i;
#pragma acc data copy(a) copyin(divisor)
  {
    chain(a, a, divisor);
    storeThenLoad(a, slot);
    guarded(a, 0);
  }
  for (int i = 0; i < COUNT; i++) EXPECT(a[i] == (i % 4 < 2 ? 3 : 1));
  return failures != 0;
}
