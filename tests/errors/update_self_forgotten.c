// The host reads results that are still on the device.
// env: OFFRAMP_CHECK=stale
// expect: update_self_forgotten.c:14, but the device holds a newer value
#include <stdio.h>

static double a[100];

int main(void) {
  double sum = 0;
#pragma acc data copy(a)
  {
#pragma acc parallel loop
    for (int i = 50; i < 100; i++) a[i] = i;
    for (int i = 0; i < 100; i++) sum += a[i];
  }
  printf("%g\n", sum);
  return 0;
}
