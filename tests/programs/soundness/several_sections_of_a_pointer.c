// One pointer reaches each of the sections of its array that are present.
#include "../execution/checks.h"

static double first[1000], second[1000];

static void halos(double *a, double *b) {
  a[0] = 7;
#pragma acc parallel loop copyin(a[0 : 100]) copyout(a[900 : 100])
  for (int i = 0; i < 100; i++) a[900 + i] = a[i];
  EXPECT(a[900] == 7);
#pragma acc enter data copyin(b[0 : 100])
#pragma acc enter data copyin(b[900 : 100])
#pragma acc parallel loop
  for (int i = 900; i < 1000; i++) b[i] += 1;
#pragma acc parallel loop
  for (int i = 0; i < 100; i++) b[i] = b[999 - i] + 1;
#pragma acc exit data copyout(b[0 : 100], b[900 : 100])
  EXPECT(b[0] == 2 && b[900] == 1);
}

int main(void) {
  halos(first, second);
  return failures != 0;
}
